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

const emptyObject = "{}\n"

// A jsonTree is an agent's file of JSON, which may have comments, parsed so that it can be edited and
// keep its layout. Its section is the member that lore is concerned with, and nil if there is none.
type jsonTree struct {
	root            hujson.Value
	top, section    *hujson.Object
	lineEnd, indent string
}

func parseTree(text, key string) (t jsonTree, err error) {
	// The parser wants a last comment to end in a newline.
	if t.root, err = hujson.Parse([]byte(text + "\n")); err != nil {
		return t, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	t.top, _ = t.root.Value.(*hujson.Object)
	if t.top == nil {
		return t, errors.New("the file must be a JSON object")
	}
	if i := memberIndex(t.top, key); i >= 0 {
		t.section, _ = t.top.Members[i].Value.Value.(*hujson.Object)
		if t.section == nil {
			return t, fmt.Errorf("%q must be a JSON object", key)
		}
	}
	t.lineEnd, t.indent = textfile.LineEnd(text), "  "
	if len(t.top.Members) > 0 {
		before := string(t.top.Members[0].Name.BeforeExtra)
		t.indent = cmp.Or(before[len(strings.TrimRight(before, " \t")):], t.indent)
	}
	return t, nil
}

func (t *jsonTree) String() string { return strings.TrimSuffix(t.root.String(), "\n") }

// margin starts a line that is so many levels deep.
func (t *jsonTree) margin(depth int) string { return t.lineEnd + strings.Repeat(t.indent, depth) }

// laidOut returns a value, indented for its depth.
func (t *jsonTree) laidOut(data []byte, depth int) (hujson.ValueTrimmed, error) {
	var indented bytes.Buffer
	if err := json.Indent(&indented, bytes.TrimSpace(data), "", t.indent); err != nil {
		return nil, err
	}
	value, err := hujson.Parse(bytes.ReplaceAll(indented.Bytes(), []byte("\n"), []byte(t.margin(depth))))
	return value.Value, err
}

func (t *jsonTree) ensureSection(key string) {
	if t.section == nil {
		t.section = &hujson.Object{}
		setMember(t.top, key, t.section, t.margin(0), t.indent)
	}
}

func (t *jsonTree) removeSectionIfEmpty(key string) {
	if t.section != nil && len(t.section.Members) == 0 && len(t.section.AfterExtra) == 0 {
		removeMember(t.top, key)
	}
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
