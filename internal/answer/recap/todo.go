package recap

import (
	"cmp"
	"slices"
	"strings"

	"lore/internal/answer/digest"
	"lore/internal/index/activity"
	"lore/internal/index/title"
	"lore/internal/text/intent"
	"lore/internal/text/verdict"
	"lore/internal/transcript"
)

// This file finds the to-dos that a session left. Agents often do one and never tick it, so a to-do is
// settled by anything that shows it done, but not by other work.

// todos reads the session's list once.
func (t *timeline) todos() []digest.Todo {
	if t.list == nil {
		t.list = append([]digest.Todo{}, digest.Todos(t.log)...)
	}
	return t.list
}

// openTodos returns the session's, if its list was last kept in this stint.
func (s *stint) openTodos() (items []Item) {
	todos := s.todos()
	if len(todos) == 0 {
		return nil
	}
	lastKept := slices.MaxFunc(todos, func(a, b digest.Todo) int { return cmp.Compare(a.Step.Seq, b.Step.Seq) }).Step
	if !s.owns(lastKept) || s.abandonedList(int(lastKept.Seq)) {
		return nil
	}
	for _, todo := range todos {
		if todo.IsOpen && todo.Text != "" && !s.handedIn(todo) && !s.showDone(s.log.Steps[todo.Step.Seq+1:], todo.Text) {
			items = append(items, s.item(Todo, todo.Text, lastKept))
		}
	}
	return items
}

// abandonedList reports whether, after the list was last kept, the session went on to several other
// requests or said that all was done.
func (t *timeline) abandonedList(lastKept int) bool {
	const several = 3
	asked := 0
	for _, at := range t.requestsIn(lastKept, len(t.log.Steps)) {
		if intent.SubstanceOf(intent.Gist(t.log.Text(&t.log.Steps[at]).Text)) != intent.Empty {
			asked++
		}
		if asked == several {
			return true
		}
	}
	reply := closingReply(t.log.Steps[lastKept:])
	return reply != nil && t.any(lastKept, int(reply.Seq), t.changes) && intent.SaysAllDone(t.log.Text(reply).Text)
}

// handedIn reports whether a to-do was the one in hand when the agent made changes and committed them.
func (t *timeline) handedIn(todo digest.Todo) bool {
	written := t.log.Text(todo.Step).Text
	isInHand := strings.Contains(written, "[>] "+todo.Text) || strings.Contains(written, "status: in_progress")
	from, to := int(todo.Step.Seq), len(t.log.Steps)
	return isInHand && t.any(from, to, t.changes) && t.any(from, to, t.commitsHere)
}

// showDone reports whether some steps did a task: a commit or a closing reply tells of it, or it is
// only to check or to commit, and they did that.
func (t *timeline) showDone(steps []activity.Step, task string) bool {
	const mostRead = 2000 // a long text has the words of any task
	isChecking, isHandingIn := intent.IsChecking(task), intent.IsHandingIn(task)
	hasChanged := false
	for i := range steps {
		isDone := false
		endsTurn := i+1 == len(steps) || !isTheAgents(&steps[i+1])
		switch step := &steps[i]; {
		case t.changes(step):
			hasChanged = true
		case isChecking && isCheck(step) && !step.Verdict.Failed() && step.Verdict != verdict.NotRun:
			isDone = true
		case t.delivers(step):
			isDone = isHandingIn || intent.Covers(title.OfCommit(t.log, step)+" "+activity.Start(t.log.Text(step).Text, mostRead), task)
		case hasChanged && endsTurn && step.Type == transcript.Reply && step.Thread == "":
			isDone = intent.SaysDone(activity.Start(t.log.Text(step).Text, mostRead), task)
		}
		if isDone {
			return true
		}
	}
	return false
}

// stoppedWhileTicking reports whether the transcript ends as the agent goes down its list, to bring it up to date.
func (s *stint) stoppedWhileTicking() bool {
	const several = 3
	turn := s.lastTurn()
	if turn == nil || closingReply(turn) != nil || s.any(int(turn[0].Seq), len(s.log.Steps), s.changes) {
		return false
	}
	ticks := map[*activity.Step]bool{}
	for _, todo := range s.todos() {
		if !todo.IsOpen && todo.Step.Seq > turn[0].Seq {
			ticks[todo.Step] = true
		}
	}
	return len(ticks) >= several
}
