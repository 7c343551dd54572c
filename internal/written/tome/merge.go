package tome

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"lore/internal/system/git"
	"lore/internal/system/safefile"
)

// An item is an entry, or a member of the outer object, as a merge sees it.
type item struct {
	key  string
	json string // compact
	at   int64
}

func compact(raw json.RawMessage) string {
	var out bytes.Buffer
	_ = json.Compact(&out, raw) // it was parsed
	return out.String()
}

// A version is one side of a merge.
type version struct {
	style
	members, entries []item
}

func parse(data []byte) (*version, error) {
	f, v, seen := inMemory(data), &version{}, map[string]int{}
	l, err := f.scan(func(e *Entry, raw json.RawMessage) error {
		text := compact(raw)
		key := cmp.Or(e.ID, text)
		seen[key]++
		if seen[key] > 1 { // copied by hand, id and all
			key = fmt.Sprint(key, " ", seen[key])
		}
		v.entries = append(v.entries, item{key, text, e.Time().UnixMilli()})
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, m := range l.members {
		if m.isEntries() {
			v.members = append(v.members, item{key: "entries"})
		} else {
			v.members = append(v.members, item{key: m.key, json: compact(m.value)})
		}
	}
	v.style, err = f.style(l)
	return v, err
}

// mergeItems takes each side's additions, edits and deletions. Where one side edited what
// the other deleted, the edit stands; where both edited, both stay, and that is a conflict.
func mergeItems(base, ours, theirs []item) (merged []item, conflicts []string) {
	index := func(items []item) map[string]item {
		byKey := map[string]item{}
		for _, it := range items {
			byKey[it.key] = it
		}
		return byKey
	}
	inBase, inOurs, inTheirs := index(base), index(ours), index(theirs)
	for _, own := range ours {
		switch other, has := inTheirs[own.key]; {
		case own == inBase[own.key] && !has:
		case own == inBase[own.key]:
			merged = append(merged, other)
		case !has || other == own || other == inBase[own.key]:
			merged = append(merged, own)
		default:
			merged = append(merged, own, other)
			conflicts = append(conflicts, own.key)
		}
	}
	for _, other := range theirs {
		if _, has := inOurs[other.key]; !has && other != inBase[other.key] {
			merged = append(merged, other)
		}
	}
	return merged, conflicts
}

// Merge is git's merge driver: it joins two versions of a tome by their entries' ids, and
// leaves the result in ours. An error means that the user must look at it.
func Merge(basePath, oursPath, theirsPath string) error {
	var sides [3]*version
	for i, path := range []string{basePath, oursPath, theirsPath} {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if i == 0 && len(data) == 0 { // both sides created it
			data = []byte(`{"entries": []}`)
		}
		if sides[i], err = parse(data); err != nil {
			_, _ = git.Repo{InHook: true}.Run("merge-file", oursPath, basePath, theirsPath) // it fails if it leaves markers
			return fmt.Errorf("%s version of the tome is damaged, so it was merged line by line: %w", []string{"the common", "our", "their"}[i], err)
		}
	}
	base, ours, theirs := sides[0], sides[1], sides[2]
	entries, conflicts := mergeItems(base.entries, ours.entries, theirs.entries)
	slices.SortStableFunc(entries, func(a, b item) int { return cmp.Compare(a.at, b.at) })
	members, more := mergeItems(base.members, ours.members, theirs.members)
	text, err := render(members, entries)
	if err != nil {
		return err
	}
	text += ours.tail[len(strings.TrimRight(ours.tail, " \t\r\n")):]
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", ours.lineEnd)
	if err := safefile.ReplaceText(oursPath, text); err != nil || len(conflicts)+len(more) == 0 {
		return err
	}
	return fmt.Errorf("both sides changed %s in the tome; both versions are in the file, so delete one of each", strings.Join(append(conflicts, more...), ", "))
}

func render(members, entries []item) (string, error) {
	var list, object []string
	for _, e := range entries {
		list = append(list, e.json)
	}
	for _, m := range members {
		key, err := json.Marshal(m.key)
		if err != nil {
			return "", err
		}
		object = append(object, string(key)+":"+cmp.Or(m.json, "["+strings.Join(list, ",")+"]"))
	}
	var out bytes.Buffer
	err := json.Indent(&out, []byte("{"+strings.Join(object, ",")+"}"), "", "  ")
	return out.String(), err
}
