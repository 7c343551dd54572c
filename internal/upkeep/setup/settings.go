package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/system/safefile"
	"lore/internal/system/textfile"
)

// The keys of Claude Code's settings that setup changes.
const (
	retentionKey    = "cleanupPeriodDays"
	pluginsKey      = "enabledPlugins"
	marketplacesKey = "extraKnownMarketplaces"
)

// An object is a JSON object whose members keep their order, and their values' spelling.
type object []member

type member struct{ key, value string }

// parseObject takes valid JSON. Anything but an object has no members.
func parseObject(text string) (o object) {
	decoder := json.NewDecoder(strings.NewReader(text))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return nil
	}
	for decoder.More() {
		token, _ := decoder.Token()
		key, _ := token.(string)
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			break
		}
		o = o.with(key, string(value)) // of two with one key the last counts, as for the client
	}
	return o
}

func (o object) index(key string) int {
	return slices.IndexFunc(o, func(m member) bool { return m.key == key })
}

func (o object) get(key string) string {
	if i := o.index(key); i >= 0 {
		return o[i].value
	}
	return ""
}

// with sets a member or, given no value, removes it.
func (o object) with(key, value string) object {
	switch i := o.index(key); {
	case value == "":
		return slices.DeleteFunc(o, func(m member) bool { return m.key == key })
	case i < 0:
		return append(o, member{key, value})
	default:
		o[i].value = value
		return o
	}
}

func (o object) String() string {
	members := make([]string, len(o))
	for i, m := range o {
		key, _ := json.Marshal(m.key) // a string always encodes
		members[i] = string(key) + ":" + m.value
	}
	return "{" + strings.Join(members, ",") + "}"
}

// A place is a key at the top of the settings, or in a section of them.
type place struct {
	Section string `json:"section,omitempty"`
	Key     string `json:"key"`
}

// settings is the user's settings.json.
type settings struct {
	path, indent string
	exists       bool
	top          object
}

func (j *job) settings() (*settings, error) {
	s := &settings{path: filepath.Join(j.cfg.ClaudeDir, "settings.json"), indent: "  "}
	text, err := textfile.Read(s.path)
	if err != nil {
		return nil, err
	}
	var shape struct {
		Plugins      map[string]json.RawMessage `json:"enabledPlugins"`
		Marketplaces map[string]json.RawMessage `json:"extraKnownMarketplaces"`
	}
	if err := textfile.DecodeJSON(text, &shape); err != nil {
		return nil, fmt.Errorf("%s: %w; lore leaves it as it is, so mend it and try again", s.path, err)
	}
	if _, rest, ok := strings.Cut(strings.TrimSpace(text), "\n"); ok {
		s.indent = cmp.Or(rest[:len(rest)-len(strings.TrimLeft(rest, " \t"))], s.indent)
	}
	_, err = os.Lstat(s.path)
	s.exists, s.top = err == nil, parseObject(text)
	return s, nil
}

func (s *settings) section(name string) object {
	if name == "" {
		return s.top
	}
	return parseObject(s.top.get(name))
}

func (s *settings) get(at place) string { return s.section(at.Section).get(at.Key) }

func (s *settings) set(at place, value string) {
	if at.Section == "" {
		s.top = s.top.with(at.Key, value)
	} else if s.get(at) != value {
		s.top = s.top.with(at.Section, s.section(at.Section).with(at.Key, value).String())
	}
}

func (s *settings) save() error {
	var text bytes.Buffer
	if err := json.Indent(&text, []byte(s.top.String()+"\n"), "", s.indent); err != nil {
		return err
	}
	if !s.exists {
		return safefile.ReplaceAs(s.path, text.Bytes(), 0o600)
	}
	return safefile.ReplaceText(s.path, text.String())
}
