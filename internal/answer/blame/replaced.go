package blame

import (
	"slices"
	"strings"

	"lore/internal/answer/revision"
	"lore/internal/index/edits"
	"lore/internal/store"
	"lore/internal/text/diff"
	"lore/internal/text/lineprint"
	"lore/internal/text/redact"
)

// replacedBy returns what stood in the place of some lines before an edit wrote them.
func (f *file) replacedBy(tx *store.Tx, lines []string, e *edits.Edit) (replaced []string, err error) {
	if len(e.Removed) == 0 {
		return nil, nil
	}
	shown, err := f.diffOf(tx, e)
	if err != nil {
		return nil, err
	}
	wanted, changes := lineprint.NewText(lines), diff.Replacements(shown)
	for _, change := range changes {
		change = change.Net()
		held := slices.DeleteFunc(slices.Clone(change.Added), func(added string) bool { return !wanted.Has(lineprint.Of(added)) })
		isWithinALine := len(changes) == 1 && len(change.Added) == 1 // so the diff has only that part of it
		if isWithinALine || 2*len(held) > len(change.Added) {
			replaced = append(replaced, change.Removed...)
			continue
		}
		// These are a few lines of a larger change, and replaced only what they resemble.
		for _, added := range held {
			if like := diff.MostLike(added, change.Removed); like != "" && !slices.Contains(replaced, like) {
				replaced = append(replaced, like)
			}
		}
	}
	return replaced, nil
}

// diffOf returns an edit's whole diff or, if its transcript is gone, the cut one that the store has.
func (f *file) diffOf(tx *store.Tx, e *edits.Edit) (string, error) {
	touches, err := revision.Call(tx, f.records, e.Ref, f.checkout.files[e.File].Path)
	if err != nil {
		return "", err
	}
	var parts []string
	for _, touch := range touches {
		for _, hunk := range touch.Hunks {
			parts = append(parts, strings.Join(hunk.Lines, "\n"))
		}
		if len(touch.Hunks) > 0 {
			continue
		}
		for _, change := range touch.Changes {
			parts = append(parts, diff.Between(change.Before, change.After).Show(func(run string) string { return run }))
		}
	}
	if len(parts) > 0 {
		return redact.Text(strings.Join(parts, diff.Separator)), nil
	}
	stored, err := e.Text(tx)
	return stored.Diff(), err
}
