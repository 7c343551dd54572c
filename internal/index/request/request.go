// Package request owns the judgement of which request lies behind each step of a session.
//
// What each message shows by itself is stored with its step, as an [intent.Cue]. [Trace] follows
// those through a session and reads no text, so a report can do it for a whole history. Only the
// requests that are shown have their words read, by [Request.InStore] or [Request.InLog].
package request

import (
	"cmp"
	"slices"

	"lore/internal/index/activity"
	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// A Mark is a message of a session. Unlike its step, it may be kept. The zero Mark is no message.
type Mark struct {
	activity.Ref
	Time int64
	Type transcript.Type
	Cue  intent.Cue
}

func markOf(s *activity.Step) Mark { return Mark{s.Ref(), s.Time, s.Type, s.Cue} }

// Exists reports whether the mark is of a message.
func (m Mark) Exists() bool { return m.Type != 0 }

// A Request is something that set the agent to work, as it stood at some point of that work.
type Request struct {
	Start    Mark // a prompt, a command, a plan that was handed over, or a subagent's task
	Proposal Mark // the agent's message that Start may accept, or its plan that was approved since
	Later    Mark // the last thing that the user said on the way: an answer, or "continue"

	Earlier *Request // the one before
	CutsIn  bool     // it came while the agent was at work on Earlier

	began     *beginning
	announced Mark // the agent's last reply before a change; kept only if the request cut in
	isLongAgo bool // many steps, or a commit, lie between the request and that change

	since      Mark // the last of its messages
	isApproved bool // Proposal is a plan that the user approved
}

// A beginning is how the agent set about a request. All the states of a request share it.
type beginning struct {
	firstReply, lastReply Mark // before it changed anything
	hasChanged            bool // some file, before the next request
	hasCommitted          bool
	wasStopped            bool // the user stopped the agent to make the request
}

// A Trail is the requests of a session.
type Trail struct {
	states    []*Request      // of the main thread, one for each time that a request began or changed
	subagents map[string]Mark // the first step of each
}

// Trace finds the requests among some steps, which are in order within each source.
func Trace(steps []activity.Step) *Trail {
	t := tracer{Trail: &Trail{}}
	for i := range steps {
		step := &steps[i]
		if step.Thread != "" {
			t.noteSubagent(step)
			continue
		}
		if step.Source != t.source {
			t = tracer{Trail: t.Trail, source: step.Source}
		}
		t.follow(step, steps[i+1:])
	}
	return t.Trail
}

// Requests returns each request of the main thread as it began.
func (t *Trail) Requests() []*Request {
	return slices.DeleteFunc(slices.Clone(t.states), func(r *Request) bool { return r.since != r.Start })
}

// Last returns the main thread's last request as it ended, or nil.
func (t *Trail) Last() *Request {
	if len(t.states) == 0 {
		return nil
	}
	return t.states[len(t.states)-1]
}

// Behind returns the request that led to a step, or nil. For a subagent's step that is the one
// which started the subagent or, if the main thread is not among the steps, its task.
func (t *Trail) Behind(step *activity.Step) *Request {
	began, isSubagent := t.subagents[step.Thread]
	for _, r := range slices.Backward(t.states) {
		if isSubagent && r.since.Time <= began.Time || !isSubagent && r.since.Source == step.Source && r.since.Seq <= step.Seq {
			return r
		}
	}
	if began.Type == transcript.Task {
		return &Request{Start: began, since: began, began: &beginning{}}
	}
	return nil
}

// A tracer is what is known at one point of a source's main thread.
type tracer struct {
	*Trail
	source    int64
	current   *Request // the last request, as it stands
	steps     int      // of the model's, since it began
	replied   Mark     // the agent's last reply to it
	isStopped bool     // by the user, and the agent has done nothing since
	said      Mark     // the agent's last message, unless it has done something since
	isAtWork  bool     // the agent has not ended its turn
	hasActed  bool
}

func (t *tracer) noteSubagent(step *activity.Step) {
	if t.subagents == nil {
		t.subagents = map[string]Mark{}
	}
	if _, isKnown := t.subagents[step.Thread]; !isKnown {
		t.subagents[step.Thread] = markOf(step)
	}
}

func (t *tracer) follow(step *activity.Step, rest []activity.Step) {
	switch {
	case step.Cue == intent.FromClient:
	case step.Cue == intent.BareCommand, step.Cue == intent.FullCommand, step.Type == transcript.Command:
		if t.startsWork(step, rest) {
			t.begin(step)
		}
	case step.Cue == intent.Resumption && t.current != nil && (t.said.Cue != intent.EndsInAsking && t.said.Type != transcript.Plan):
		t.amend(step, func(r *Request) { r.Later = markOf(step) })
	case step.Type == transcript.Prompt, step.Cue == intent.HandedPlan, step.Type == transcript.Plan && !t.hasActed && t.current == nil:
		t.begin(step)
	case step.Type == transcript.Answer:
		t.amend(step, func(r *Request) { r.Later = markOf(step) })
	case step.Type == transcript.Notice && step.Cue == intent.Unfinished:
		t.isAtWork, t.isStopped = true, true
	case isTheModels(step):
		t.followModel(step, rest)
	}
}

func isTheModels(step *activity.Step) bool {
	switch step.Type {
	case transcript.Reply, transcript.Plan, transcript.Thinking:
		return true
	case transcript.Tool:
		return step.Tool != "" && step.Tool != transcript.UserShell
	default:
		return false
	}
}

func (t *tracer) followModel(step *activity.Step, rest []activity.Step) {
	t.hasActed, t.isStopped = true, step.Outcome == transcript.Refused
	if t.current != nil {
		t.followWork(step)
	}
	isPlansCall := step.Type == transcript.Tool && t.said.Type == transcript.Plan && t.isAtWork
	switch {
	case isPlansCall:
		t.isAtWork = step.Outcome == transcript.Succeeded
		if plan := t.said; t.isAtWork {
			t.said = Mark{}
			t.amend(step, func(r *Request) { r.Proposal, r.isApproved, r.Later = plan, true, Mark{} })
		}
	case step.Type == transcript.Plan:
		// Some agents put a plan to the user by a call, which follows it and ends as the user decides.
		t.said, t.isAtWork = markOf(step), len(rest) > 0 && rest[0].Type == transcript.Tool
	case step.Type == transcript.Reply && step.Cue != intent.Unfinished:
		t.said, t.isAtWork = markOf(step), false
	default:
		t.said, t.isAtWork = Mark{}, true
	}
}

// followWork keeps what the agent says of the current request, and whether it changes anything.
func (t *tracer) followWork(step *activity.Step) {
	const manySteps = 30
	t.steps++
	began := t.current.began
	began.hasCommitted = began.hasCommitted || step.Git&activity.Commits != 0
	switch {
	case step.Type == transcript.Reply:
		t.replied = markOf(step)
		if !began.hasChanged {
			began.firstReply, began.lastReply = cmp.Or(began.firstReply, t.replied), t.replied
		}
	case step.Changes():
		began.hasChanged = true
		isLongAgo := t.steps > manySteps || began.hasCommitted
		if t.current.CutsIn && (t.current.announced != t.replied || t.current.isLongAgo != isLongAgo) {
			t.amend(step, func(r *Request) { r.announced, r.isLongAgo = t.replied, isLongAgo })
		}
	}
}

// startsWork tells a command that the model answers from one that the client carries out itself.
// The first is expanded into instructions, or answered at once. The second prints something, or is
// followed by the user's next message, or was typed during a turn that merely goes on.
func (t *tracer) startsWork(command *activity.Step, rest []activity.Step) bool {
	hasPrinted, isExpanded := false, false
	for i := range rest {
		switch next := &rest[i]; {
		case next.Source != command.Source:
			return false
		case next.Thread != "":
		case next.Type.Role() == transcript.User, next.Cue == intent.HandedPlan, next.Type == transcript.Compaction:
			return false
		case next.Type == transcript.Notice:
			hasPrinted = true
		case next.Type == transcript.Injected:
			// One that sets a goal both prints and instructs, and does so at once.
			const atOnce = 2000 // milliseconds
			isExpanded = isExpanded || !hasPrinted || command.Cue == intent.FullCommand && next.Time-command.Time < atOnce
		case isTheModels(next):
			return isExpanded || !hasPrinted && (!t.isAtWork || command.Cue == intent.FullCommand || command.Type == transcript.Prompt)
		}
	}
	return false
}

func (t *tracer) begin(step *activity.Step) {
	r := &Request{Start: markOf(step), Earlier: t.current, since: markOf(step), began: &beginning{wasStopped: t.isStopped}}
	if step.Type == transcript.Prompt && step.Cue != intent.BareCommand && step.Cue != intent.FullCommand {
		r.Proposal = t.said
	}
	r.CutsIn = t.isAtWork && t.current != nil && step.Type == transcript.Prompt
	isBrief := step.Cue == intent.Terse || step.Cue == intent.Assent
	if r.CutsIn && isBrief && !r.Proposal.Exists() && !t.current.began.hasChanged && !t.current.isApproved {
		r.Proposal = t.current.Proposal // the user may be choosing again
	}
	t.current, t.steps, t.replied = r, 0, Mark{}
	t.states = append(t.states, r)
}

// amend changes the current request from a step on.
func (t *tracer) amend(step *activity.Step, change func(*Request)) {
	if t.current == nil {
		return
	}
	changed := *t.current
	changed.since = markOf(step)
	change(&changed)
	t.current = &changed
	t.states = append(t.states, &changed)
}
