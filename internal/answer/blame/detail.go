package blame

import (
	"slices"
	"strings"

	"lore/internal/answer/deadend"
	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/edits"
	"lore/internal/index/request"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/diff"
	"lore/internal/text/intent"
	"lore/internal/text/lineprint"
	"lore/internal/transcript"
)

// This file finds what is told only of a short range.

// A remark is something that the agent said around a call.
type remark struct {
	activity.Ref
	ledToIt bool
}

// saidAround returns what the agent said on its way to a step, the nearest first, and then its last
// word before the user spoke again.
func saidAround(steps []activity.Step, at int) (said []remark) {
	const mostBefore, fewCalls = 8, 4
	isOwn := func(s *activity.Step) bool { return s.Source == steps[at].Source && s.Thread == steps[at].Thread }
	calls := 0
	for i := at - 1; i >= 0 && len(said) < mostBefore; i-- {
		s := &steps[i]
		if !isOwn(s) {
			continue
		}
		if s.Type == transcript.Prompt || s.Type == transcript.Task {
			break
		}
		switch s.Type {
		case transcript.Reply, transcript.Thinking:
			said = append(said, remark{s.Ref(), len(said) == 0 && calls < fewCalls})
		case transcript.Tool:
			calls++
		default:
		}
	}
	var closing *activity.Step
	for i := at + 1; i < len(steps) && (!isOwn(&steps[i]) || steps[i].Type != transcript.Prompt); i++ {
		if isOwn(&steps[i]) && steps[i].Type == transcript.Reply {
			closing = &steps[i]
		}
	}
	if closing != nil {
		said = append(said, remark{Ref: closing.Ref()})
	}
	return said
}

func (f *file) addDetail(tx *store.Tx, run *Run, m moment) (err error) {
	lines := f.Text[run.Start-1 : run.End]
	run.Replaced, err = f.replacedBy(tx, lines, run.winner.edit)
	if err != nil {
		return err
	}
	var ids []string
	var messages []intent.Said
	for _, said := range m.said {
		text, err := said.Text(tx)
		if err != nil {
			return err
		}
		ids, messages = append(ids, text.ID), append(messages, intent.Said{Text: text.Text, LedToIt: said.ledToIt})
	}
	if passage, at := intent.Rationale(messages, strings.Join(slices.Concat(lines, run.Replaced), "\n")); passage != "" {
		run.Stated = request.Quote{Text: passage, MessageID: ids[at]}
	}
	return nil
}

// firstWriting returns the earlier call whose lines a run's session only moved or put back, or nil.
func (f *file) firstWriting(run *Run) *Run {
	t, mover := f.target, run.winner.edit
	sizes := map[*edits.Edit]int{}
	var first *claim
	var all int
	for position, p := range t.text.Prints {
		if number := t.text.Numbers[position] + 1; number < run.Start || number > run.End {
			continue
		}
		all += int(p.Size)
		wasTakenOut := slices.ContainsFunc(t.removals[p], func(by *edits.Edit) bool { return by.Session == mover.Session })
		for _, c := range t.at(position).claims {
			if c.isFirm && c.edit.Session != mover.Session && c.edit.Time < mover.Time && (wasTakenOut || c.relation == movedFrom) {
				sizes[c.edit] += int(p.Size)
				if first == nil || sizes[c.edit] > sizes[first.edit] {
					first = c
				}
			}
		}
	}
	if first == nil || 2*sizes[first.edit] <= all {
		return nil
	}
	return &Run{Start: run.Start, End: run.End, winner: first}
}

// findDeadEnds keeps the file's dead ends that changed these lines, their neighbours or what they replaced.
func (f *file) findDeadEnds(tx *store.Tx, first, last int) error {
	const around, telling = 2, 8
	spot := slices.Clone(f.Text[max(0, first-1-around):min(len(f.Text), last+around)])
	for _, run := range f.Runs {
		if run.Detail != nil {
			spot = append(spot, run.Replaced...)
		}
	}
	here := lineprint.NewText(spot)
	var rows []int64
	paths := map[string]bool{}
	for row, recorded := range f.checkout.files {
		if name := f.target.nameOf(recorded, f.checkout); name != "" && f.checkout.owns(recorded, name) {
			rows, paths[recorded.Relative] = append(rows, row), true
		}
	}
	sessions, err := store.Column[int64](tx, `SELECT DISTINCT session_id FROM undoing CROSS JOIN source ON source.id = source_id
		WHERE file_id IN (SELECT value FROM json_each(?))`, store.List(rows))
	if err != nil {
		return err
	}
	everything, err := scope.Filter{}.Resolve(tx)
	if err != nil {
		return err
	}
	found, err := deadend.List(tx, everything.Only(sessions), false, top.All)
	if err != nil {
		return err
	}
	isHere := func(line string) bool {
		p := lineprint.Of(line)
		return p.Size >= telling && here.Count(p) > 0 && f.target.text.Count(p) <= 1
	}
	for _, d := range found.DeadEnds {
		d.Changes = slices.DeleteFunc(d.Changes, func(c deadend.Change) bool {
			before, _ := diff.Sides(strings.Split(c.Diff, "\n"))
			return !paths[c.Path] || !slices.ContainsFunc(strings.Split(before, "\n"), isHere)
		})
		if len(d.Changes) > 0 {
			f.DeadEnds = append(f.DeadEnds, d)
		}
	}
	return nil
}
