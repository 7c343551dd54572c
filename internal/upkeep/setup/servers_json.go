package setup

import (
	"cmp"
	"encoding/json"

	"github.com/tailscale/hujson"

	"lore/internal/transcript/hooking"
)

// A jsonList is a list of servers in a file of JSON.
type jsonList struct{ hooking.Servers }

type commandAndArgs struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
}

type commandList struct {
	Command []string          `json:"command"`
	Env     map[string]string `json:"environment"`
}

func (j jsonList) blank() string { return cmp.Or(j.Blank, emptyObject) }

func (j jsonList) read(text string) (listing, error) {
	t, err := parseTree(text, j.Key)
	i := memberIndex(t.section, serverName)
	if i < 0 {
		return listing{hasSection: t.section != nil}, err
	}
	entry := t.section.Members[i].Value
	entry.Standardize()
	// An entry of another shape is not setup's, so errors do not matter.
	if j.Form == hooking.CommandList {
		var s commandList
		_ = json.Unmarshal(entry.Pack(), &s)
		return listing{launch(s), true, true}, nil
	}
	var s commandAndArgs
	_ = json.Unmarshal(entry.Pack(), &s)
	return listing{launch{append([]string{s.Command}, s.Args...), s.Env}, true, true}, nil
}

func (j jsonList) put(text string, l launch) (string, error) {
	const depth = 2
	t, err := parseTree(text, j.Key)
	if err != nil {
		return "", err
	}
	members := parseObject(string(hooking.Encode(commandAndArgs{l.Command[0], l.Command[1:], l.Env})))
	if j.Form == hooking.CommandList {
		members = parseObject(string(hooking.Encode(commandList(l))))
	}
	t.ensureSection(j.Key)
	i := memberIndex(t.section, serverName)
	if i < 0 {
		entry, err := t.laidOut([]byte(append(parseObject(j.Options), members...).String()), depth)
		setMember(t.section, serverName, entry, t.margin(depth-1), t.indent)
		return t.String(), err
	}
	if old, ok := t.section.Members[i].Value.Value.(*hujson.Object); ok {
		for _, m := range members {
			value, err := t.laidOut([]byte(m.value), depth+1)
			if err != nil {
				return "", err
			}
			setMember(old, m.key, value, t.margin(depth), t.indent)
		}
	}
	return t.String(), nil
}

func (j jsonList) remove(text string, withSection bool) (string, error) {
	t, err := parseTree(text, j.Key)
	if err != nil || t.section == nil {
		return text, err
	}
	removeMember(t.section, serverName)
	if withSection {
		t.removeSectionIfEmpty(j.Key)
	}
	return t.String(), nil
}
