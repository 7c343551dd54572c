package setup

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"lore/internal/transcript/hooking"
)

const hooksKey = "hooks"

// A hookFile is JSON whose "hooks" has a list of entries for each event. It need not exist.
type hookFile struct {
	jsonTree
	path, blank string
}

func readHookFile(path, blank string) (*hookFile, error) {
	f := &hookFile{path: path, blank: cmp.Or(blank, emptyObject)}
	text, err := readText(path, f.blank)
	if err != nil {
		return nil, err
	}
	if f.jsonTree, err = parseTree(text, hooksKey); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// list is nil if the event has none.
func (f *hookFile) list(event string) *hujson.Array {
	i := memberIndex(f.section, event)
	if i < 0 {
		return nil
	}
	list, _ := f.section.Members[i].Value.Value.(*hujson.Array)
	return list
}

// entriesOf returns them as plain JSON.
func (f *hookFile) entriesOf(event string) (entries [][]byte) {
	if list := f.list(event); list != nil {
		for _, item := range list.Elements {
			plain := item.Clone()
			plain.Minimize()
			entries = append(entries, plain.Pack())
		}
	}
	return entries
}

// placeOf returns the place in an event's list of the first that is one of some entries, or -1.
func (f *hookFile) placeOf(event string, known []hooking.Entry) int {
	return slices.IndexFunc(f.entriesOf(event), func(have []byte) bool {
		return slices.ContainsFunc(known, func(e hooking.Entry) bool { return e.Event == event && isSameJSON(e.Value, have) })
	})
}

// isSameJSON allows for an agent that has rewritten the file, with its keys in another order.
func isSameJSON(a, b []byte) bool {
	var x, y any
	return json.Unmarshal(a, &x) == nil && json.Unmarshal(b, &y) == nil && reflect.DeepEqual(x, y)
}

// missingKeys returns those that adding to an event's list would create.
func (f *hookFile) missingKeys(event string) []string {
	switch {
	case f.section == nil:
		return []string{hooksKey, event}
	case memberIndex(f.section, event) < 0:
		return []string{event}
	}
	return nil
}

// entryDepth is how far an entry is indented: below the top, "hooks" and its event.
const entryDepth = 3

// add puts an entry last, since Codex knows what the user has approved by its place.
func (f *hookFile) add(e hooking.Entry) error {
	value, err := f.laidOut(e.Value, entryDepth)
	if err != nil {
		return err
	}
	f.ensureSection(hooksKey)
	if memberIndex(f.section, e.Event) < 0 {
		setMember(f.section, e.Event, &hujson.Array{}, f.margin(1), f.indent)
	}
	list := f.list(e.Event)
	if list == nil {
		return fmt.Errorf("%s: %q must be a JSON list", f.path, e.Event)
	}
	if len(list.Elements) == 0 && len(list.AfterExtra) == 0 {
		list.AfterExtra = hujson.Extra(f.margin(entryDepth - 1))
	}
	hadComma := endsInComma(list)
	list.Elements = append(list.Elements, hujson.Value{BeforeExtra: hujson.Extra(f.margin(entryDepth)), Value: value})
	keepComma(list, hadComma)
	return nil
}

// A list ends in a comma if its last value has space after it, however little.
func endsInComma(list *hujson.Array) bool {
	return len(list.Elements) > 0 && list.Elements[len(list.Elements)-1].AfterExtra != nil
}

func keepComma(list *hujson.Array, hadComma bool) {
	if hadComma && len(list.Elements) > 0 && !endsInComma(list) {
		list.Elements[len(list.Elements)-1].AfterExtra = hujson.Extra{}
	}
}

func (f *hookFile) replace(e hooking.Entry, place int) (err error) {
	f.list(e.Event).Elements[place].Value, err = f.laidOut(e.Value, entryDepth)
	return err
}

// remove keeps the comments around an entry, and the places of those after it if it is given a placeholder.
func (f *hookFile) remove(event string, place int, placeholder string) {
	list := f.list(event)
	item, isLast := &list.Elements[place], place == len(list.Elements)-1
	if stub, err := hujson.Parse([]byte(placeholder)); err == nil && !isLast {
		item.Value = stub.Value
		return
	}
	kept := ifCommented(slices.Concat(item.BeforeExtra, item.AfterExtra))
	hadComma := endsInComma(list)
	list.Elements = slices.Delete(list.Elements, place, place+1)
	keepComma(list, hadComma)
	switch {
	case !isLast:
		list.Elements[place].BeforeExtra = slices.Concat(kept, list.Elements[place].BeforeExtra)
	case place == 0:
		list.AfterExtra = ifCommented(slices.Concat(kept, list.AfterExtra))
	default:
		list.AfterExtra = slices.Concat(kept, list.AfterExtra)
	}
}

// removeEmpty takes out those of some keys that hold nothing.
func (f *hookFile) removeEmpty(keys []string) {
	for _, event := range keys {
		if list := f.list(event); list != nil && len(list.Elements) == 0 && strings.TrimSpace(string(list.AfterExtra)) == "" {
			removeMember(f.section, event)
		}
	}
	if slices.Contains(keys, hooksKey) {
		f.removeSectionIfEmpty(hooksKey)
	}
}
