package deadend

import (
	"cmp"
	"slices"
	"strings"

	"lore/internal/answer/removal"
	"lore/internal/index/activity"
	"lore/internal/index/dismissal"
	"lore/internal/index/edits"
	"lore/internal/index/request"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/lineprint"
	"lore/internal/text/words"
)

// This file finds the edits that outlived their session, and were then undone by another or by git revert.

// nearlyAll is how much of an edit must be gone. Less is ordinary change.
const nearlyAll = 0.9

// A later gathers such dead ends, one for each cause.
type later struct {
	tx     *store.Tx
	finder *removal.Finder
	found  []*DeadEnd
	causes map[activity.Ref]*DeadEnd // of the undoing edits that were judged; nil for one without
}

func newLater(tx *store.Tx) *later {
	return &later{tx: tx, finder: removal.NewFinder(tx), causes: map[activity.Ref]*DeadEnd{}}
}

// laterInScope returns those that were undone in a scope, or made there and reverted by hand.
func laterInScope(tx *store.Tx, in *scope.Scope) ([]*DeadEnd, error) {
	files, err := edits.Files(tx)
	if err != nil {
		return nil, err
	}
	projects, err := ProjectsIn(tx, in)
	if err != nil {
		return nil, err
	}
	var rows []int64
	for row, file := range files {
		if slices.Contains(projects, file.Project) {
			rows = append(rows, row)
		}
	}
	everything, err := scope.Filter{}.Resolve(tx)
	if err != nil {
		return nil, err
	}
	all, err := edits.OfFiles(tx, rows, everything)
	if err != nil {
		return nil, err
	}
	l := newLater(tx)
	for _, name := range l.finder.ReadAll(all, files) {
		if err := l.addFile(name); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(l.found, func(d *DeadEnd) bool { return !in.HasSession(d.session) }), nil
}

// ProjectsIn returns the projects of a scope's sessions, the last active first.
func ProjectsIn(tx *store.Tx, in *scope.Scope) ([]string, error) {
	return store.Column[string](tx, "SELECT project FROM session WHERE project <> '' AND "+in.SessionsIn("id")+" GROUP BY 1 ORDER BY max(ended_at) DESC")
}

// addFile judges only the edits whose lines some other session, or a revert, removed.
func (l *later) addFile(name removal.Name) error {
	list, err := l.finder.Edits(name)
	if err != nil {
		return err
	}
	reverts, err := l.finder.Reverts(name.Project)
	if err != nil {
		return err
	}
	const byRevert = -1
	removedBy := map[lineprint.Print]int64{} // the last session to
	for _, e := range list {
		for _, line := range e.Removed {
			removedBy[line] = e.Session
		}
	}
	for _, r := range reverts {
		for _, line := range r.Files[name.Relative].Removed {
			removedBy[line] = byRevert
		}
	}
	for _, e := range list {
		var size, gone uint32
		for _, line := range e.Added() {
			size += line.Size
			if by := removedBy[line]; by != 0 && by != e.Session {
				gone += line.Size
			}
		}
		if 2*gone > size {
			if _, err := l.add(e); err != nil {
				return err
			}
		}
	}
	return nil
}

// add returns the dead end that an edit is part of, or nil.
func (l *later) add(e *edits.Edit) (*DeadEnd, error) {
	fate, err := l.finder.Of([]*edits.Edit{e})
	if err != nil || !fate.IsGone(nearlyAll) {
		return nil, err
	}
	var d *DeadEnd
	var change Change
	switch by := fate.By; {
	case by.Revert != nil:
		d, change, err = l.byRevert(e, by.Revert)
	case by.Edit.Session != e.Session && fate.IsRestored:
		d, change, err = l.byEdit(by.Edit)
	}
	if d == nil || err != nil {
		return nil, err
	}
	text, err := e.Text(l.tx)
	if err != nil {
		return nil, err
	}
	change.Path, change.Diff, change.MessageID, change.made, change.madeOn = fate.Files[0].Relative, text.Diff(), text.ID, e.Ref, e.Time
	if change.SessionID, err = store.Value[string](l.tx, "SELECT key FROM session WHERE id = ?", e.Session); err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(l.found, func(known *DeadEnd) bool { return known.ID == d.ID }); at >= 0 {
		d = l.found[at]
	} else {
		d.ids = []string{d.ID}
		l.found = append(l.found, d)
	}
	d.Changes = append(d.Changes, change)
	return d, l.describeFirst(d, e)
}

// describeFirst goes by the earliest of a dead end's edits, in whichever order they are met.
func (l *later) describeFirst(d *DeadEnd, e *edits.Edit) error {
	slices.SortStableFunc(d.Changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.madeOn, b.madeOn), strings.Compare(a.MessageID, b.MessageID), strings.Compare(a.Path, b.Path))
	})
	if d.Changes[0].made != e.Ref {
		return nil
	}
	if d.isByHand {
		d.session, d.place, d.MessageID = e.Session, e.Place, e.UID
	}
	log, err := activity.LoadLog(l.tx, e.Source, e.Seq, e.Seq)
	if err != nil {
		return err
	}
	if step := log.At(e.Seq); step != nil {
		d.Request = request.Trace(log.Steps).Behind(step).InLog(log)
		d.Goal = d.Request.Text()
	}
	return cmp.Or(log.Err, d.loadDismissal(l.tx))
}

func (l *later) byRevert(e *edits.Edit, r *removal.Revert) (*DeadEnd, Change, error) {
	hash := r.Hash[:words.ShortHash]
	d := &DeadEnd{ID: dismissal.OfRevert(hash), Cause: Revert, Error: r.Subject, Commit: hash, Timestamp: scope.Instant(r.Time), isByHand: r.Session == 0}
	change := Change{UndoneBy: "git revert"}
	if d.isByHand {
		return d, change, nil
	}
	log, err := activity.LoadLog(l.tx, r.Call.Source, r.Call.Seq, r.Call.Seq)
	step := log.At(r.Call.Seq)
	if err != nil || step == nil {
		return nil, change, err
	}
	call := log.Text(step)
	d.session, d.place, d.MessageID = r.Session, step.Place, call.ID
	change.UndoneBy, change.UndoneID = call.Text, call.ID
	if caused := CauseOf(log, step); caused != nil {
		if r.Call.Source == e.Source && len(MadeBetween(log, e.Seq, e.Seq)) > 0 { // its own thread shows it already
			return nil, change, nil
		}
		d.Cause, d.Command, d.Error, d.MessageID = caused.Cause, caused.Command, caused.Error, caused.MessageID
	}
	return d, change, log.Err
}

func (l *later) byEdit(by *edits.Edit) (*DeadEnd, Change, error) {
	change := Change{UndoneBy: ByEdit, UndoneID: by.UID}
	if d, isJudged := l.causes[by.Ref]; isJudged {
		return d, change, nil
	}
	// An edit that took back its own session's may have the same lines as an earlier one's.
	undoesItsOwn, err := store.Value[bool](l.tx, "SELECT 1 FROM undoing WHERE source_id = ? AND by_seq = ?", by.Source, by.Seq)
	if err != nil || undoesItsOwn {
		return nil, change, err
	}
	log, err := activity.LoadLog(l.tx, by.Source, by.Seq, by.Seq)
	step := log.At(by.Seq)
	if err != nil || step == nil {
		return nil, change, err
	}
	d := CauseOf(log, step)
	if d != nil {
		d.session = by.Session
	}
	l.causes[by.Ref] = d
	return d, change, log.Err
}

// CauseOf describes the objection or the failure for which a step undid an earlier session's work, if any.
func CauseOf(log *activity.Log, by *activity.Step) *DeadEnd {
	for _, steps := range log.Threads() {
		if steps[0].Thread != by.Thread {
			continue
		}
		t := &thread{log: log, steps: steps}
		at, _ := t.index(by)
		if cause := (attempt{thread: t, edit: beforeTheSession, by: at}).cause(); cause >= 0 {
			d := t.describeCause(cause)
			d.ID = dismissal.ID(activity.Text{}, t.text(cause))
			return d
		}
	}
	return nil
}
