package deadend

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"lore/internal/answer/removal"
	"lore/internal/store"
)

// InFiles returns the newest dead ends in some files of a project, but none that was dismissed. It is for a
// hook, so it looks at only a few files and sessions.
func InFiles(tx *store.Tx, project string, paths []string) ([]*DeadEnd, error) {
	const mostUndoings, mostFiles = 3, 5
	list, err := json.Marshal(paths)
	if err != nil {
		return nil, err
	}
	type undoing struct{ source, first, last int64 }
	undoings, err := store.All(tx, `SELECT source_id, min(by_seq), max(by_seq) FROM undoing CROSS JOIN source ON source.id = source_id
		WHERE file_id IN (SELECT id FROM file WHERE project = ? AND relative_path IN (SELECT value FROM json_each(?)))
		GROUP BY source_id ORDER BY ended_at DESC LIMIT ?`,
		func(u *undoing) []any { return []any{&u.source, &u.first, &u.last} }, project, string(list), mostUndoings)
	if err != nil {
		return nil, err
	}
	l := &later{tx: tx, finder: removal.NewFinder(tx)}
	for _, path := range paths[:min(len(paths), mostFiles)] {
		if err := l.addFile(removal.Name{Project: project, Relative: path}); err != nil {
			return nil, err
		}
	}
	found := l.found
	for _, u := range undoings {
		own, err := ofSource(tx, u.source, u.first, u.last)
		if err != nil {
			return nil, err
		}
		found = append(found, own...)
	}
	for _, d := range found {
		d.Changes = slices.DeleteFunc(d.Changes, func(c Change) bool {
			return !slices.ContainsFunc(strings.Split(c.Path, ", "), func(path string) bool { return slices.Contains(paths, path) })
		})
	}
	found = slices.DeleteFunc(found, func(d *DeadEnd) bool { return d.Dismissed || len(d.Changes) == 0 })
	slices.SortFunc(found, newestFirst)
	return found, nameSessions(tx, found...)
}

func newestFirst(a, b *DeadEnd) int {
	return cmp.Or(cmp.Compare(b.Timestamp, a.Timestamp), cmp.Compare(a.ID, b.ID))
}
