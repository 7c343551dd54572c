package deadend

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"lore/internal/answer/removal"
	"lore/internal/index/activity"
	"lore/internal/index/edits"
	"lore/internal/store"
	"lore/internal/text/diff"
)

// mostJudged is how many of each sort [InFiles] looks into, since it is for a hook.
const mostJudged = 2

// mostEdits bounds a hook's time, however often a file was changed: it looks at those that were indexed last.
const mostEdits = 200

// InFiles returns the newest few dead ends in some files of a project, but none that was dismissed.
func InFiles(tx *store.Tx, project string, paths []string) ([]*DeadEnd, error) {
	list, err := json.Marshal(paths)
	if err != nil {
		return nil, err
	}
	files, err := store.Column[int64](tx, "SELECT id FROM file WHERE project = ? AND relative_path IN (SELECT value FROM json_each(?))", project, string(list))
	if err != nil {
		return nil, err
	}
	found, err := inTheirSessions(tx, files)
	if err != nil {
		return nil, err
	}
	l := newLater(tx)
	if err := l.addInverted(files); err != nil {
		return nil, err
	}
	if err := l.addReverted(project, paths); err != nil {
		return nil, err
	}
	found = append(found, l.found...)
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

func inTheirSessions(tx *store.Tx, files []int64) (found []*DeadEnd, err error) {
	type undoing struct{ source, first, last int64 }
	undoings, err := store.All(tx, `SELECT source_id, min(by_seq), max(by_seq) FROM (
			SELECT source_id, by_seq FROM undoing WHERE file_id IN (SELECT value FROM json_each(?)) ORDER BY source_id DESC LIMIT ?)
		CROSS JOIN source ON source.id = source_id GROUP BY source_id ORDER BY ended_at DESC LIMIT ?`,
		func(u *undoing) []any { return []any{&u.source, &u.first, &u.last} }, store.List(files), mostEdits, mostJudged)
	if err != nil {
		return nil, err
	}
	for _, u := range undoings {
		own, err := ofSource(tx, u.source, u.first, u.last)
		if err != nil {
			return nil, err
		}
		found = append(found, own...)
	}
	return found, nil
}

// addInverted judges the edits that another session's edit is the exact inverse of, which an index shows. It
// misses those that were undone bit by bit.
func (l *later) addInverted(files []int64) error {
	made := map[diff.Fingerprint]bool{}
	err := l.tx.Each("SELECT fingerprint FROM file_touch WHERE file_id IN (SELECT value FROM json_each(?)) AND fingerprint <> 0", func(row store.Row) error {
		var change diff.Fingerprint
		err := row.Scan(&change)
		made[change] = true
		return err
	}, store.List(files))
	if err != nil {
		return err
	}
	var inverted []int64
	for change := range made {
		if made[-change] {
			inverted = append(inverted, int64(change))
		}
	}
	if len(inverted) == 0 {
		return nil
	}
	refs, err := store.All(l.tx, `SELECT source_id, seq FROM (
			SELECT message_id FROM file_touch WHERE file_id IN (SELECT value FROM json_each(?)) AND fingerprint IN (SELECT value FROM json_each(?))
			ORDER BY message_id DESC LIMIT ?)
		CROSS JOIN message m ON m.id = message_id WHERE NOT EXISTS (SELECT 1 FROM undoing WHERE source_id = m.source_id AND m.seq IN (edit_seq, by_seq))
		ORDER BY at DESC LIMIT ?`, func(r *activity.Ref) []any { return []any{&r.Source, &r.Seq} }, store.List(files), store.List(inverted), mostEdits, 2*mostJudged)
	for _, ref := range refs {
		if _, err := l.addAt(ref, files); err != nil {
			return err
		}
	}
	return err
}

// addAt is [later.add] for what a call did to one of some files.
func (l *later) addAt(call activity.Ref, files []int64) (*DeadEnd, error) {
	made, err := edits.Between(l.tx, call.Source, call.Seq, call.Seq)
	at := slices.IndexFunc(made, func(e *edits.Edit) bool { return slices.Contains(files, e.File) })
	if err != nil || at < 0 {
		return nil, err
	}
	return l.add(made[at])
}

func (l *later) addReverted(project string, paths []string) error {
	reverts, err := l.finder.Reverts(project)
	if err != nil {
		return err
	}
	reverted := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return !slices.ContainsFunc(reverts, func(r *removal.Revert) bool { return len(r.Files[path].Removed) > 0 })
	})
	for _, path := range reverted[:min(len(reverted), mostJudged)] {
		if err := l.addFile(removal.Name{Project: project, Relative: path}); err != nil {
			return err
		}
	}
	return nil
}
