package setup

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"lore/internal/system/textfile"
)

const tomlSection = "mcp_servers"

// A tomlList is Codex's config.toml. TOML libraries drop comments, so it is edited by the statement.
type tomlList struct{}

func (tomlList) blank() string { return "" }

func (tomlList) read(text string) (listing, error) {
	var file struct {
		Servers map[string]toml.Primitive `toml:"mcp_servers"`
	}
	meta, err := toml.Decode(text, &file)
	entry, found := file.Servers[serverName]
	if err != nil || !found {
		return listing{}, err
	}
	var server struct {
		Command string
		Args    []string
		Env     map[string]string
	}
	_ = meta.PrimitiveDecode(entry, &server) // one of another shape is not setup's
	return listing{launch{append([]string{server.Command}, server.Args...), server.Env}, true, true}, nil
}

func (tomlList) put(text string, l launch) (string, error) {
	var args, env []string
	for _, arg := range l.Command[1:] {
		args = append(args, quoted(arg))
	}
	for _, name := range slices.Sorted(maps.Keys(l.Env)) {
		env = append(env, name+" = "+quoted(l.Env[name]))
	}
	end := textfile.LineEnd(text)
	table := strings.Join([]string{
		"[" + tomlSection + "." + serverName + "]", "command = " + quoted(l.Command[0]),
		"args = [" + strings.Join(args, ", ") + "]", "env = { " + strings.Join(env, ", ") + " }", "",
	}, end)

	edited, isPlaced := "", false
	for _, s := range statements(text) {
		switch {
		case !s.isHeader && slices.Equal(s.key, []string{tomlSection}):
			return "", errors.New(tomlSection + " is an inline table, which cannot be added to; write each server as [" + tomlSection + ".NAME]")
		case s.belongsToLore() && len(s.key) == 2:
			edited, isPlaced = edited+table, true
		case !s.belongsToLore() || !slices.Contains([]string{"command", "args", "env"}, s.key[2]):
			edited += s.text
		}
	}
	switch {
	case isPlaced:
		return edited, nil
	case edited == "":
		return table, nil
	}
	return edited + end + table, nil
}

func (tomlList) remove(text string, _ bool) (string, error) {
	edited, end := "", textfile.LineEnd(text)
	all := statements(text)
	for i, s := range all {
		if !s.belongsToLore() {
			edited += s.text
			continue
		}
		// The line end that put added goes too, unless a later line needs it.
		isLast := !slices.ContainsFunc(all[i:], func(later statement) bool { return !later.belongsToLore() })
		if s.isHeader && (strings.HasSuffix(edited, end+end) || isLast && len(s.key) == 2) {
			edited = strings.TrimSuffix(edited, end)
		}
	}
	return edited, nil
}

// A statement is a table's header, an assignment, or a line with neither, which has no key.
type statement struct {
	text     string
	key      []string // from the top of the file
	isHeader bool
}

func (s statement) belongsToLore() bool {
	return len(s.key) >= 2 && s.key[0] == tomlSection && s.key[1] == serverName
}

// statements splits valid TOML. Each is the fewest lines that parse, so that a line inside a
// long string is not taken for a header.
func statements(text string) (all []statement) {
	var table []string
	var s statement
	for line := range strings.Lines(text) {
		s.text += line
		meta, err := toml.Decode(s.text, &struct{}{})
		if err != nil {
			continue
		}
		if keys := meta.Keys(); len(keys) > 0 {
			// An inline table's own key is the shortest.
			key := slices.MinFunc(keys, func(a, b toml.Key) int { return len(a) - len(b) })
			s.isHeader = strings.HasPrefix(strings.TrimSpace(s.text), "[")
			if s.isHeader {
				table, key = key, nil
			}
			s.key = slices.Concat(table, []string(key))
		}
		all = append(all, s)
		s = statement{}
	}
	if s.text != "" {
		all = append(all, s)
	}
	return all
}

// quoted returns a TOML string, whose escapes include those that Go writes for JSON.
func quoted(s string) string {
	text, _ := json.Marshal(s) // a string always encodes
	return string(text)
}
