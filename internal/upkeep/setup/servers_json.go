package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"lore/internal/system/textfile"
)

// A jsonList is Gemini CLI's or OpenCode's configuration: JSON that may have comments.
type jsonList struct {
	key, start string
	isOpenCode bool
}

type geminiServer struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
}

type openCodeServer struct {
	Type    string            `json:"type"`
	Command []string          `json:"command"`
	Env     map[string]string `json:"environment"`
}

func (j jsonList) blank() string { return j.start }

// A jsonTree is a parsed file. Its section is nil if it has no list of servers.
type jsonTree struct {
	root         hujson.Value
	top, section *hujson.Object
}

func (j jsonList) parse(text string) (t jsonTree, err error) {
	// The parser wants a last comment to end in a newline.
	if t.root, err = hujson.Parse([]byte(text + "\n")); err != nil {
		return t, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	t.top, _ = t.root.Value.(*hujson.Object)
	if t.top == nil {
		return t, errors.New("the file must be a JSON object")
	}
	if i := memberIndex(t.top, j.key); i >= 0 {
		t.section, _ = t.top.Members[i].Value.Value.(*hujson.Object)
		if t.section == nil {
			return t, fmt.Errorf("%q must be a JSON object", j.key)
		}
	}
	return t, nil
}

func (t jsonTree) String() string { return strings.TrimSuffix(t.root.String(), "\n") }

func (j jsonList) read(text string) (listing, error) {
	t, err := j.parse(text)
	i := memberIndex(t.section, serverName)
	if i < 0 {
		return listing{hasSection: t.section != nil}, err
	}
	entry := t.section.Members[i].Value
	entry.Standardize()
	// An entry of another shape is not setup's, so errors do not matter.
	if j.isOpenCode {
		var s openCodeServer
		_ = json.Unmarshal(entry.Pack(), &s)
		return listing{launch{s.Command, s.Env}, true, true}, nil
	}
	var s geminiServer
	_ = json.Unmarshal(entry.Pack(), &s)
	return listing{launch{append([]string{s.Command}, s.Args...), s.Env}, true, true}, nil
}

func (j jsonList) put(text string, l launch) (string, error) {
	t, err := j.parse(text)
	if err != nil {
		return "", err
	}
	end, indent := textfile.LineEnd(text), "  "
	if len(t.top.Members) > 0 {
		before := string(t.top.Members[0].Name.BeforeExtra)
		indent = cmp.Or(before[len(strings.TrimRight(before, " \t")):], indent)
	}
	var server any = geminiServer{l.Command[0], l.Command[1:], l.Env}
	if j.isOpenCode {
		server = openCodeServer{"local", l.Command, l.Env}
	}
	data, _ := json.MarshalIndent(server, indent+indent, indent) // strings always encode
	entry, err := hujson.Parse(bytes.ReplaceAll(data, []byte("\n"), []byte(end)))
	if err != nil {
		return "", err
	}
	if t.section == nil {
		t.section = &hujson.Object{}
		setMember(t.top, j.key, t.section, end, indent)
	}
	if i := memberIndex(t.section, serverName); i < 0 {
		setMember(t.section, serverName, entry.Value, end+indent, indent)
	} else if old, ok := t.section.Members[i].Value.Value.(*hujson.Object); ok {
		fresh, _ := entry.Value.(*hujson.Object) // it was a struct
		for _, m := range fresh.Members {
			setMember(old, memberName(m), m.Value.Value, end+indent+indent, indent)
		}
	}
	return t.String(), nil
}

func (j jsonList) remove(text string, withSection bool) (string, error) {
	t, err := j.parse(text)
	if err != nil || t.section == nil {
		return text, err
	}
	removeMember(t.section, serverName)
	if withSection && len(t.section.Members) == 0 && len(t.section.AfterExtra) == 0 {
		removeMember(t.top, j.key)
	}
	return t.String(), nil
}

func memberName(m hujson.ObjectMember) string {
	name, _ := m.Name.Value.(hujson.Literal)
	return name.String()
}

// memberIndex finds the last member of a name, which is the one that counts.
func memberIndex(o *hujson.Object, name string) int {
	if o != nil {
		for i, m := range slices.Backward(o.Members) {
			if memberName(m) == name {
				return i
			}
		}
	}
	return -1
}

// setMember puts a new member first, so that no line of the user's needs a comma. margin starts
// the line of the object's closing brace.
func setMember(o *hujson.Object, name string, value hujson.ValueTrimmed, margin, indent string) {
	if i := memberIndex(o, name); i >= 0 {
		o.Members[i].Value.Value = value
		return
	}
	if len(o.Members) == 0 && len(o.AfterExtra) == 0 {
		o.AfterExtra = hujson.Extra(margin)
	}
	o.Members = slices.Insert(o.Members, 0, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: hujson.Extra(margin + indent), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: value},
	})
}

// removeMember keeps the comments around the member.
func removeMember(o *hujson.Object, name string) {
	i := memberIndex(o, name)
	if i < 0 {
		return
	}
	kept := ifCommented(slices.Concat(o.Members[i].Name.BeforeExtra, o.Members[i].Value.AfterExtra))
	o.Members = slices.Delete(o.Members, i, i+1)
	switch {
	case i < len(o.Members):
		o.Members[i].Name.BeforeExtra = slices.Concat(kept, o.Members[i].Name.BeforeExtra)
	case i > 0:
		// Space after the last value would be written with a trailing comma, which Gemini CLI rejects.
		last := &o.Members[i-1].Value
		o.AfterExtra, last.AfterExtra = slices.Concat(last.AfterExtra, kept, o.AfterExtra), nil
	default:
		o.AfterExtra = ifCommented(slices.Concat(kept, o.AfterExtra))
	}
}

func ifCommented(space hujson.Extra) hujson.Extra {
	if len(bytes.TrimSpace(space)) == 0 {
		return nil
	}
	return space
}
