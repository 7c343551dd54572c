package deadend

import (
	"path"
	"slices"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/text/diff"
	"lore/internal/text/redact"
	"lore/internal/text/shell"
	"lore/internal/transcript"
)

// A Proposal is an edit that is about to be made.
type Proposal struct {
	Touch transcript.FileTouch // with its path in full

	// Current returns what a whole write would replace, or "" if that cannot be had.
	Current func() string
}

// Repeated returns the dead end that a proposal would repeat, and that change of it; or nil.
// It passes over those that are dismissed or unwanted.
func Repeated(tx *store.Tx, p Proposal, userHome string, unwanted func(*DeadEnd) bool) (*DeadEnd, Change, error) {
	home, _ := project.FromGit(path.Dir(p.Touch.Path), userHome)
	owner, err := scope.ProjectOf(tx, home.Project)
	if err != nil {
		return nil, Change{}, err
	}
	files, err := store.Column[int64](tx, `SELECT id FROM file
		WHERE project = ?2 AND relative_path = ?3 OR (project, relative_path) = (SELECT project, relative_path FROM file WHERE path = ?1)`,
		p.Touch.Path, owner, strings.TrimPrefix(p.Touch.Path, home.Checkout+"/"))
	if err != nil || len(files) == 0 {
		return nil, Change{}, err
	}
	now := p.describe()
	d, change, err := undoneInItsSession(tx, now, files, unwanted)
	if d != nil || err != nil {
		return d, change, err
	}
	return undoneLater(tx, now, files, unwanted)
}

// undoneLater looks only for the very same edit, which an index finds. It goes by the last time that was made.
func undoneLater(tx *store.Tx, now proposed, files []int64, unwanted func(*DeadEnd) bool) (*DeadEnd, Change, error) {
	last, found, err := store.First(tx, `SELECT source_id, seq FROM file_touch CROSS JOIN message m ON m.id = message_id
		WHERE file_id IN (SELECT value FROM json_each(?)) AND fingerprint IN (?, ?) AND fingerprint <> 0 AND outcome = 'ok' ORDER BY at DESC LIMIT 1`,
		func(r *activity.Ref) []any { return []any{&r.Source, &r.Seq} }, store.List(files), now.change, now.content)
	if !found || err != nil {
		return nil, Change{}, err
	}
	d, err := newLater(tx).addAt(last, files)
	if d == nil || err != nil || d.Dismissed || unwanted(d) {
		return nil, Change{}, err
	}
	return d, d.Changes[0], nameSessions(tx, d)
}

func undoneInItsSession(tx *store.Tx, now proposed, files []int64, unwanted func(*DeadEnd) bool) (*DeadEnd, Change, error) {
	// These bound a hook's time, however long the session.
	const mostStretches, stretchSeqs = 5, 1000
	type stretch struct{ source, start int64 }
	type edit struct {
		activity.Ref
		file, undoneAt int64
		action         transcript.Action
		change         diff.Fingerprint
	}
	undone, err := store.All(tx, `SELECT source_id, edit_seq, by_seq, file_id, action, fingerprint FROM undoing
		WHERE file_id IN (SELECT value FROM json_each(?)) ORDER BY source_id DESC, edit_seq DESC LIMIT ?`,
		func(e *edit) []any { return []any{&e.Source, &e.Seq, &e.undoneAt, &e.file, &e.action, &e.change} },
		store.List(files), mostEdits)
	if err != nil {
		return nil, Change{}, err
	}
	judged, isAlike := map[stretch][]*DeadEnd{}, map[diff.Fingerprint]bool{}
	for _, e := range undone {
		// The same tokens may be changed in other lines, so only an edit of other tokens rules its like out.
		if _, isKnown := isAlike[e.change]; !isKnown || e.change == now.change {
			text, err := e.Command(tx)
			if err != nil {
				return nil, Change{}, err
			}
			_, shown, _ := strings.Cut(text, "\n")
			isAlike[e.change] = now.repeats(e.action, e.change, shown)
		}
		if !isAlike[e.change] {
			continue
		}
		in := stretch{e.Source, e.undoneAt - e.undoneAt%stretchSeqs}
		if _, isJudged := judged[in]; !isJudged && len(judged) < mostStretches {
			// With its neighbours, so that no dead end of the stretch is cut in two.
			if judged[in], err = ofSource(tx, e.Source, in.start-stretchSeqs, in.start+2*stretchSeqs); err != nil {
				return nil, Change{}, err
			}
		}
		for _, d := range judged[in] {
			if i := slices.IndexFunc(d.Changes, func(c Change) bool { return c.made.Seq == e.Seq }); i >= 0 && !d.Dismissed && !unwanted(d) {
				if worked, err := workedLater(tx, e.file, e.change, d.Timestamp); worked || err != nil {
					return nil, Change{}, err
				}
				return d, d.Changes[i], nameSessions(tx, d)
			}
		}
	}
	return nil, Change{}, nil
}

// workedLater reports whether the same edit was last made after a time, was kept, and was followed
// by a check that passed.
func workedLater(tx *store.Tx, file int64, change diff.Fingerprint, after scope.Instant) (bool, error) {
	again, found, err := store.First(tx, `SELECT source_id, seq FROM file_touch CROSS JOIN message m ON m.id = message_id
		WHERE file_id = ?1 AND fingerprint = ?2 AND outcome = 'ok' AND at > ?3
			AND NOT EXISTS (SELECT 1 FROM undoing WHERE source_id = m.source_id AND edit_seq = m.seq) ORDER BY at DESC LIMIT 1`,
		func(r *activity.Ref) []any { return []any{&r.Source, &r.Seq} }, file, change, after)
	if !found || err != nil {
		return false, err
	}
	log, err := activity.LoadLog(tx, again.Source, again.Seq, again.Seq)
	if err != nil {
		return false, err
	}
	const mostCommands = 20
	for i, commands := 0, 0; i < len(log.Steps) && commands < mostCommands; i++ {
		if step := &log.Steps[i]; step.Seq > again.Seq && step.Action == transcript.Shell {
			commands++
			if step.Purpose == shell.Checks && step.Verdict.Passed() {
				return true, nil
			}
		}
	}
	return false, nil
}

// proposed is a proposal in the terms that the store has of an edit.
type proposed struct {
	content, change diff.Fingerprint
	hunks           []diff.Hunk // each change, and all of them as one
}

func (p Proposal) describe() (d proposed) {
	var all diff.Hunk
	for _, c := range p.Touch.Changes {
		before, after := redact.Text(c.Before), redact.Text(c.After)
		if p.Touch.Action == transcript.Write {
			d.content, before = diff.OfContent(after), redact.Text(p.Current())
		}
		h := diff.Between(before, after)
		all.Removed = append(all.Removed, h.Removed...)
		all.Added = append(all.Added, h.Added...)
		d.change += diff.OfEdit(before, after)
		d.hunks = append(d.hunks, h)
	}
	if len(d.hunks) > 1 {
		d.hunks = append(d.hunks, all)
	}
	return d
}

func (p proposed) repeats(action transcript.Action, change diff.Fingerprint, shown string) bool {
	if action == transcript.Write { // most of it was not what failed, so likeness says nothing
		return change == p.content
	}
	return change == p.change && strings.Contains(shown, diff.CutMark) || slices.ContainsFunc(p.hunks, func(h diff.Hunk) bool {
		return h.Repeats(shown) || h.IsShownBy(shown)
	})
}
