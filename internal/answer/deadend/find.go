package deadend

import (
	"cmp"
	"math"
	"slices"

	"lore/internal/index/activity"
	"lore/internal/index/dismissal"
	"lore/internal/index/request"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/diff"
	"lore/internal/text/failure"
	"lore/internal/transcript"
)

// ofSource returns the dead ends of a source that were undone between two seqs, and some near
// them, but not those that it copied from another.
func ofSource(tx *store.Tx, source, from, to int64) (found []*DeadEnd, err error) {
	type span struct{ first, last, session int64 }
	own, _, err := store.First(tx, `SELECT min(edit_seq), max(by_seq), (SELECT session_id FROM source WHERE id = ?1) FROM undoing u
		WHERE source_id = ?1 AND by_seq BETWEEN ?2 AND ?3 AND EXISTS (SELECT 1 FROM message WHERE source_id = ?1 AND seq = by_seq)`,
		func(s *span) []any { return []any{&s.first, &s.last, &s.session} }, source, from, to)
	if err != nil || own.last == 0 {
		return nil, err
	}
	log, err := activity.LoadLog(tx, source, own.first, own.last)
	if err != nil {
		return nil, err
	}
	for _, d := range In(log) {
		isOwn, err := store.Value[bool](tx, "SELECT 1 FROM message WHERE source_id = ? AND seq = ?", source, d.Changes[0].undoneAt)
		if err != nil {
			return nil, err
		}
		if !isOwn {
			continue
		}
		d.session = own.session
		if err := d.loadDismissal(tx); err != nil {
			return nil, err
		}
		found = append(found, d)
	}
	return found, log.Err
}

// In returns the dead ends of a log, each thread's oldest first, with nothing of their session.
func In(log *activity.Log) []*DeadEnd { return MadeBetween(log, 0, math.MaxInt64) }

// MadeBetween is [In] for the edits from one seq to another.
func MadeBetween(log *activity.Log, first, last int64) (found []*DeadEnd) {
	undoings := slices.Collect(activity.Undoings(log.Steps, 0))
	undoings = slices.DeleteFunc(undoings, func(u activity.Undoing) bool { return u.Edit.Seq < first || u.Edit.Seq > last })
	if len(undoings) == 0 {
		return nil
	}
	trail := request.Trace(log.Steps)
	for _, steps := range log.Threads() {
		found = append(found, (&thread{log: log, trail: trail, steps: steps}).deadEnds(undoings)...)
	}
	return found
}

type thread struct {
	log   *activity.Log
	trail *request.Trail
	steps []*activity.Step

	objections map[int]bool // what [thread.objects] has found, by index
}

func (t *thread) text(i int) activity.Text { return t.log.Text(t.steps[i]) }

func (t *thread) diffOf(i int) string { return t.text(i).Diff() }

func (t *thread) index(s *activity.Step) (int, bool) {
	return slices.BinarySearchFunc(t.steps, s, func(a, b *activity.Step) int { return cmp.Compare(a.Seq, b.Seq) })
}

// A fileEdit is what one step did to one file.
type fileEdit struct {
	step int
	file int64
}

func (t *thread) deadEnds(undoings []activity.Undoing) (found []*DeadEnd) {
	var undone []attempt
	isUndone := map[fileEdit]bool{}
	for _, u := range undoings {
		edit, isHere := t.index(u.Edit)
		if !isHere {
			continue
		}
		by, _ := t.index(u.By)
		a := attempt{t, t.invertedBy(by, edit, u.File), by, u.File, t.log.File(u.Edit, u.File)}
		if key := (fileEdit{a.edit, u.File}); !isUndone[key] && a.wasUndone() {
			undone = append(undone, a)
			isUndone[key] = true
		}
	}
	slices.SortFunc(undone, func(a, b attempt) int {
		return cmp.Or(cmp.Compare(a.edit, b.edit), cmp.Compare(a.file.Path, b.file.Path))
	})
	byCause := map[int]*DeadEnd{}
	for _, a := range undone {
		cause := a.cause()
		if cause < 0 || !a.stayedUndone(isUndone) || a.wasMeantToGo(cause) {
			continue
		}
		if byCause[cause] == nil {
			byCause[cause] = a.describe(cause)
			found = append(found, byCause[cause])
		}
		d, change := byCause[cause], a.change()
		d.ids = append(d.ids, dismissal.ID(a.text(a.edit), a.text(cause)), dismissal.FormerID(a.text(a.edit), a.text(cause)))
		if last := len(d.Changes) - 1; last >= 0 && d.Changes[last].made == change.made {
			d.Changes[last].Path += ", " + change.Path
		} else {
			d.Changes = append(d.Changes, change)
		}
	}
	return found
}

// invertedBy returns the edit whose lines a step put back. Edits that make the same small change to
// different lines have one fingerprint, and the record pairs each undoing with the last of them.
func (t *thread) invertedBy(by, last int, file int64) int {
	change := t.steps[last].EditOf(file)
	if t.steps[by].EditOf(file) != -change {
		return last
	}
	if !slices.ContainsFunc(t.steps[:last], func(s *activity.Step) bool { return s.EditOf(file) == change }) {
		return last // the only one, as nearly always, so no diff need be read
	}
	undoing := diff.Parse(t.diffOf(by)).Net()
	for i := last; i >= 0; i-- {
		if t.steps[i].EditOf(file) != change {
			continue
		}
		if edit := diff.Parse(t.diffOf(i)).Net(); slices.Equal(edit.Added, undoing.Removed) && slices.Equal(edit.Removed, undoing.Added) {
			return i
		}
	}
	return last
}

func (t *thread) describeCause(cause int) *DeadEnd {
	const longest = 1000
	step, said := t.steps[cause], t.text(cause)
	d := &DeadEnd{Cause: Objection, Error: activity.Start(said.Text, longest), MessageID: said.ID, Timestamp: scope.Instant(step.Time), place: step.Place}
	if step.Type == transcript.Tool {
		d.Cause, d.Command, d.Error = Failure, said.Text, failure.Headline(said.Output)
	}
	return d
}

func (a attempt) describe(cause int) *DeadEnd {
	d := a.describeCause(cause)
	d.ID = dismissal.ID(a.text(a.edit), a.text(cause))
	d.Request = a.trail.Behind(a.steps[a.edit]).InLog(a.log)
	d.Goal = d.Request.Text()
	return d
}

func (a attempt) change() Change {
	c := Change{
		Path: a.file.Relative, Diff: a.diffOf(a.edit), MessageID: a.text(a.edit).ID, UndoneBy: ByEdit, UndoneID: a.text(a.by).ID,
		made: a.steps[a.edit].Ref(), undoneAt: a.steps[a.by].Seq,
	}
	if a.steps[a.by].Action == transcript.Shell {
		c.UndoneBy = a.text(a.by).Text
	}
	return c
}
