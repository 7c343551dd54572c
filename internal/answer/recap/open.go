package recap

import (
	"slices"
	"strings"

	"lore/internal/answer/digest"
	"lore/internal/index/activity"
	"lore/internal/text/failure"
	"lore/internal/text/intent"
	"lore/internal/text/shell"
	"lore/internal/transcript"
)

// This file finds what a stint left open, by the evidence of its own session.

// An Item is something that was left open.
type Item struct {
	Kind  Kind   `json:"kind"`
	Text  string `json:"text"`
	Error string `json:"error,omitempty"` // of a check
	Evidence

	stint *stint
	step  *activity.Step
}

// A Kind is the way in which something is open.
type Kind string

// The kinds.
const (
	Todo        Kind = "todo"        // on the agent's list
	Unanswered  Kind = "unanswered"  // the last request
	Interrupted Kind = "interrupted" // the last request, by the user
	Failing     Kind = "failing"     // a check, when it was last run
	Uncommitted Kind = "uncommitted" // lines that are still only in the working tree
	Question    Kind = "question"    // the agent's, to the user
	Remaining   Kind = "remaining"   // by the agent's own word
)

// Label names the kind for a reader.
func (k Kind) Label() string {
	return map[Kind]string{
		Todo: "To do", Unanswered: "Not finished", Interrupted: "Interrupted", Failing: "Last failed",
		Uncommitted: "Not committed", Question: "To decide", Remaining: "Left over",
	}[k]
}

// String returns the item as one line.
func (i Item) String() string {
	if i.Error != "" {
		return i.Kind.Label() + ": " + i.Text + " → " + i.Error
	}
	return i.Kind.Label() + ": " + i.Text
}

// longestItem is in bytes.
const longestItem = 200

func (s *stint) item(kind Kind, text string, step *activity.Step) Item {
	return Item{Kind: kind, Text: intent.Shorten(text, longestItem), Evidence: s.evidence(step), stint: s, step: step}
}

// leftOpen returns the items whose evidence counts. now is 0, or tells a session that is still running.
func (s *stint) leftOpen(now int64) []Item {
	items := slices.Concat(s.leftByReply(), s.failingChecks())
	switch todos := s.openTodos(); {
	case s.stoppedWhileTicking():
	case len(todos) > 0: // they say more of the work than its request does
		items = append(items, todos...)
	default:
		items = append(s.cutShort(now), items...)
	}
	return slices.DeleteFunc(items, func(item Item) bool { return !item.step.Counts })
}

// failureStaleAfter is how many requests may follow a failure before it is taken to have been dealt with.
const failureStaleAfter = 2

func isCheck(step *activity.Step) bool {
	return step.Action == transcript.Shell && step.Purpose == shell.Checks
}

// failingChecks returns the last few that failed, with nothing later in the session to say that they were mended.
func (s *stint) failingChecks() (items []Item) {
	const most = 2
	isRunLater := map[uint32]bool{}
	for _, step := range slices.Backward(slices.Collect(s.steps())) {
		if len(items) == most || s.delivers(step) || len(s.requestsIn(int(step.Seq), len(s.log.Steps))) >= failureStaleAfter {
			break
		}
		if !isCheck(step) || !step.Verdict.Failed() || step.Thread != "" || isRunLater[step.Run] {
			continue
		}
		isRunLater[step.Run] = true
		if s.mends(s.log.Steps[step.Seq+1:], s.timeline, step) || !s.foundFault(step) {
			continue
		}
		run := s.log.Text(step)
		item := s.item(Failing, strings.ReplaceAll(shell.Read(run.Text).Essence(), "\n", " && "), step)
		item.Error = intent.Shorten(failure.Headline(run.Output), longestItem)
		if !slices.ContainsFunc(items, func(other Item) bool { return other.Error == item.Error }) {
			items = append(items, item)
		}
	}
	return items
}

// foundFault reports whether a check's failure is against the work. One whose error is not plainly of the
// code counts only if it is the last turn's, and its command did nothing else.
func (t *timeline) foundFault(check *activity.Step) bool {
	run := t.log.Text(check)
	script := shell.Read(run.Text)
	isExperiment := strings.Contains(script.Essence(), "/tmp/") && !strings.HasPrefix(t.Dir, "/tmp")
	if failure.NeverRan(run.Output) || isExperiment || t.meantToFail(check) {
		return false
	}
	isInLastTurn := len(t.requestsIn(int(check.Seq), len(t.log.Steps))) == 0
	return failure.GradeIn(check.Error).IsOfTheCode() || isInLastTurn && !script.Changes()
}

// meantToFail goes by what the agent said just before a check.
func (t *timeline) meantToFail(check *activity.Step) bool {
	const nearby = 4
	reply, _ := digest.Ending(t.log.Steps[max(0, check.Seq-nearby):check.Seq])
	return reply != nil && intent.ExpectsFailure(t.log.Text(reply).Text)
}

// lastTurn returns the session's, or nil if that is another stint's.
func (s *stint) lastTurn() []activity.Step {
	turns := s.turns()
	if !s.endsSession() || len(turns) == 0 {
		return nil
	}
	return turns[len(turns)-1]
}

// leftByReply returns what the session's closing reply asks, or leaves for later.
func (s *stint) leftByReply() (items []Item) {
	reply := closingReply(s.lastTurn())
	if reply == nil {
		return nil
	}
	text := s.log.Text(reply).Text
	for _, remaining := range intent.Remaining(text) {
		items = append(items, s.item(Remaining, remaining, reply))
	}
	if question := intent.Decision(text); question != "" {
		item := s.item(Question, question, reply)
		item.Text = question // its choices are of use only if all are there
		items = append(items, item)
	}
	return items
}

// cutShort returns the request of a last turn that has no closing reply. A transcript may simply stop
// when the change is made, checked or committed, and then nothing is claimed.
func (s *stint) cutShort(now int64) []Item {
	const stillRunning = 10 * 60 * 1000 // milliseconds since the last step
	last, turn := s.trail.Last(), s.lastTurn()
	if last == nil || turn == nil || closingReply(turn) != nil {
		return nil
	}
	if said, _ := digest.Ending(turn); said != nil && said.Type == transcript.Plan && said.Cue != intent.HandedPlan {
		return nil // to take a plan to a new session, one turns it down
	}
	var isStopped, hasChanged, isChecked bool
	for i := range turn {
		switch step := &turn[i]; {
		case step.Thread == "" && (step.Type == transcript.Notice && step.Cue == intent.Unfinished || step.Outcome == transcript.Refused):
			isStopped = true
		case s.delivers(step):
			return nil
		case s.changes(step):
			isStopped, hasChanged, isChecked = false, true, false
		case hasChanged && isCheck(step) && !step.Verdict.Failed():
			isChecked = true
		}
	}
	asked, start := intent.Point(s.gistOf(last), longestItem), &s.log.Steps[last.Start.Seq]
	switch isRunning := now > 0 && now-turn[len(turn)-1].Time < stillRunning; {
	case intent.SubstanceOf(asked) == intent.Empty, isChecked:
		return nil
	case isStopped:
		return []Item{s.item(Interrupted, asked, start)}
	case hasChanged, isRunning:
		return nil
	}
	return []Item{s.item(Unanswered, asked, start)}
}
