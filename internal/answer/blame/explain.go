package blame

import (
	"maps"
	"slices"

	"lore/internal/answer/session"
	"lore/internal/index/activity"
	"lore/internal/index/request"
	"lore/internal/index/scope"
	"lore/internal/store"
)

// This file puts the winning edits in words: whose they were, and what was asked.

// A moment is a call in its session.
type moment struct {
	subagent string
	request  *request.Request
	said     []remark
}

// findMoments reads the sessions of some calls. It returns them by their rows too.
func findMoments(tx *store.Tx, sessionOf map[activity.Ref]int64) (map[activity.Ref]moment, map[int64]session.Summary, error) {
	rows := slices.Compact(slices.Sorted(maps.Values(sessionOf)))
	everything, err := scope.Filter{}.Resolve(tx)
	if err != nil {
		return nil, nil, err
	}
	moments := map[activity.Ref]moment{}
	err = activity.Each(tx, everything.Only(rows), func(s *activity.Session) {
		trail := request.Trace(s.Steps)
		for i := range s.Steps {
			step := &s.Steps[i]
			if _, isWanted := sessionOf[step.Ref()]; isWanted {
				moments[step.Ref()] = moment{step.Thread, trail.Behind(step), saidAround(s.Steps, i)}
			}
		}
	})
	if err != nil {
		return nil, nil, err
	}
	sessions, err := session.ByRow(tx, rows)
	return moments, sessions, err
}

// explain fills in the runs, which cover the lines from first to last.
func (f *file) explain(tx *store.Tx, first, last int) error {
	runs := slices.DeleteFunc(slices.Clone(f.Runs), func(run *Run) bool { return run.winner == nil })
	all := runs
	if f.IsDetailed {
		for _, run := range runs {
			run.Detail = &Detail{First: f.firstWriting(run)}
			if run.First != nil {
				all = append(slices.Clip(all), run.First)
			}
		}
	}
	sessionOf := map[activity.Ref]int64{}
	for _, run := range all {
		sessionOf[run.winner.edit.Ref] = run.winner.edit.Session
	}
	moments, sessions, err := findMoments(tx, sessionOf)
	if err != nil {
		return err
	}
	reasons := map[*request.Request]*request.Reason{}
	for _, run := range all {
		e := run.winner.edit
		m := moments[e.Ref]
		if reasons[m.request] == nil {
			reasons[m.request], err = m.request.InStore(tx)
			if err != nil {
				return err
			}
		}
		f.nameAuthor(run, sessions[e.Session], m.subagent, reasons[m.request])
	}
	if !f.IsDetailed {
		return nil
	}
	for _, run := range runs {
		if err := f.addDetail(tx, run, moments[run.winner.edit.Ref]); err != nil {
			return err
		}
	}
	return f.findDeadEnds(tx, first, last)
}

func (f *file) nameAuthor(run *Run, s session.Summary, subagent string, reason *request.Reason) {
	e := run.winner.edit
	run.SessionID, run.MessageID, run.Prompt, run.Timestamp = &s.ID, &e.UID, new(reason.Text()), scope.Instant(e.Time)
	run.Author = &Author{
		ShortID: s.ShortID, Agent: s.Agent, Subagent: subagent, Title: s.Title, ProjectPath: s.ProjectPath, Whose: s.Author,
		PromptID: reason.MessageID(), Reason: reason,
	}
	if written := f.checkout.files[e.File]; !f.checkout.isNamed(written, f.target.path) {
		run.WrittenIn = written.Relative
	}
}
