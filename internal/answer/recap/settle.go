package recap

import (
	"slices"
	"strings"

	"lore/internal/answer/digest"
	"lore/internal/index/activity"
	"lore/internal/index/title"
	"lore/internal/text/failure"
	"lore/internal/text/intent"
	"lore/internal/text/shell"
	"lore/internal/text/verdict"
	"lore/internal/transcript"
)

// This file decides whether a later session finished what an earlier one left open. In doubt it did,
// since a false "open" costs more than a missed one. But other work finishes no task.

// mostLater is how many later sessions of a branch are read for each item.
const mostLater = 20

// stillOpen returns what some stints left open and nothing finished since, each once.
func (h *history) stillOpen(stints []*stint) ([]Item, error) {
	open := []Item{}
	for _, s := range stints {
		items := s.leftOpen(h.now)
		if len(items) == 0 || s.isGuest || s.mergedItself() {
			continue
		}
		later, err := h.stintsAfter(s)
		if err != nil {
			return nil, err
		}
		items, err = h.withoutOutdated(s, items, later)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			finishes := func(next *stint) bool { return next.finishes(item, slices.Contains(h.successors[s.Row], next.Row)) }
			if !slices.ContainsFunc(later, finishes) {
				open = slices.DeleteFunc(open, func(earlier Item) bool { return earlier.Kind == item.Kind && earlier.Text == item.Text })
				open = append(open, item)
			}
		}
	}
	return open, nil
}

// stintsAfter returns those of the next sessions on a stint's branch, and of any that continue its own.
func (h *history) stintsAfter(s *stint) ([]*stint, error) {
	_, endedAt := s.times(isWork)
	visits := slices.DeleteFunc(slices.Clone(h.visits[place{s.ProjectPath, s.branch}]), func(v visit) bool { return v.endedAt <= endedAt || v.session == s.Row })
	later, err := h.stintsOn(s.branch, visits[:min(len(visits), mostLater)])
	if err != nil {
		return nil, err
	}
	if err := h.findSuccessors(); err != nil {
		return nil, err
	}
	successors, err := h.load(h.successors[s.Row])
	for _, t := range successors {
		for _, next := range t.stints {
			if !slices.Contains(later, next) {
				later = append(later, next)
			}
		}
	}
	return later, err
}

// finishes reports whether a stint of another session dealt with an item.
func (s *stint) finishes(item Item, isSuccessor bool) bool {
	var since []activity.Step
	for step := range s.steps() {
		// A session that has a copy of the item's message was forked or resumed from there.
		isSuccessor = isSuccessor || step.Time == item.step.Time && s.log.Text(step).ID == item.MessageID
		if step.Time > item.step.Time {
			since = append(since, *step)
		}
	}
	did := func(is func(*activity.Step) bool) bool {
		return slices.ContainsFunc(since, func(step activity.Step) bool { return is(&step) })
	}
	if !did(isTheAgents) {
		return false
	}
	if s.mergedItself() {
		return true
	}
	isSameWork := isSuccessor || !isShared(s.branch)
	switch item.Kind {
	case Failing:
		return s.mends(since, item.stint.timeline, item.step) || isSameWork && did(s.delivers)
	case Todo, Remaining:
		carriedOn := isSameWork && (isSuccessor || s.onlyCarriesOn()) && did(s.changes) && did(s.commitsWork) && len(s.todos()) == 0
		return carriedOn || s.tookOver(item.Text) || s.addressed(since, item.Text) || isSameWork && s.showDone(since, item.Text)
	default:
		return isSuccessor || isSameWork && (did(s.changes) || did(s.delivers)) || s.addressed(since, item.Text)
	}
}

// onlyCarriesOn reports whether a stint was asked for nothing but to go on, and so took up what was left.
func (s *stint) onlyCarriesOn() bool {
	return intent.SubstanceOf(s.goalAskedIn(s.copyOfSteps()).text) == intent.Empty
}

// commitsWork reports whether a step made a commit that does more than keep a branch up.
func (t *timeline) commitsWork(step *activity.Step) bool {
	return t.commitsHere(step) && !intent.IsUpkeep(title.OfCommit(t.log, step))
}

// tookOver reports whether the session has a task on its own list. If that is still open, it is claimed there.
func (t *timeline) tookOver(task string) bool {
	return slices.ContainsFunc(t.todos(), func(todo digest.Todo) bool {
		return (!todo.IsOpen || todo.Step.Counts) && intent.Covers(todo.Text, task)
	})
}

// addressed reports whether, among some steps, a task was asked for or committed, or a turn with changes
// ended by telling of it.
func (s *stint) addressed(steps []activity.Step, task string) bool {
	const mostRead = 2000 // a long text has the words of any task
	tells := func(step *activity.Step) bool {
		return intent.Covers(activity.Start(s.log.Text(step).Text, mostRead), task)
	}
	for _, turn := range s.turns() {
		from, to := int(turn[0].Seq), int(turn[0].Seq)+len(turn)
		if to <= int(steps[0].Seq) {
			continue
		}
		reply, _ := digest.Ending(turn)
		if reply != nil && (tells(&turn[0]) || s.any(from, to, s.changes) && intent.SaysDone(activity.Start(s.log.Text(reply).Text, mostRead), task)) {
			return true
		}
		if s.any(from, to, func(step *activity.Step) bool { return s.commits(step) && tells(step) }) {
			return true
		}
	}
	return false
}

// mends reports whether some later steps ran a check again that had failed, in this session or another.
// The same tests are run by many commands, so after a change any check of that kind will do.
func (t *timeline) mends(later []activity.Step, failedIn *timeline, failed *activity.Step) bool {
	mayDiffer := !failure.GradeIn(failed.Error).IsOfTheCode() // the command itself may have been at fault
	for i := range later {
		switch step := &later[i]; {
		case step.Changes(), step.Action == transcript.Shell && step.Purpose == shell.Runs:
			mayDiffer = true
		case !isCheck(step):
		case step.Run == failed.Run && step.Verdict != verdict.NotRun && (!step.Verdict.Failed() || step.Counts && step.Thread == ""):
			return true // if it failed again, it is claimed there
		case !step.Verdict.Failed() && step.Verdict != verdict.NotRun:
			before, after := failedIn.log.Text(failed).Text, t.log.Text(step).Text
			if mayDiffer && !checkOtherThings(before, after) || step.Verdict.Passed() && isWider(after, before) {
				return true
			}
		}
	}
	return false
}

// checkOtherThings reports whether one command plainly only lints, and the other only tests.
func checkOtherThings(a, b string) bool {
	only := func(command, kind, other string) bool {
		return strings.Contains(command, kind) && !strings.Contains(command, other)
	}
	return only(a, "lint", "test") && only(b, "test", "lint") || only(a, "test", "lint") && only(b, "lint", "test")
}

// isWider reports whether a command tests as another does, and with no more words to narrow it.
func isWider(command, other string) bool {
	return strings.Contains(command, "test") && strings.Contains(other, "test") && len(command) < len(other)
}
