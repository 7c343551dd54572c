package request

import (
	"cmp"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/store"
	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// A Kind is how a request was made.
type Kind string

// The kinds.
const (
	Prompt     Kind = "prompt"
	Command    Kind = "command"
	Plan       Kind = "plan"       // that was handed over or pasted
	Acceptance Kind = "acceptance" // of what the agent proposed
	Task       Kind = "task"       // given to a subagent
)

// A Quote is part of a message.
type Quote struct {
	Text      string `json:"text"`
	MessageID string `json:"message_id"`
}

// A Reason is a request in words.
type Reason struct {
	Kind     Kind  `json:"kind"`
	Asked    Quote `json:"asked"`             // the user's words; of a plan, its goal
	Accepted Quote `json:"accepted,omitzero"` // the agent's proposal, or the goal of its plan
	During   Quote `json:"during,omitzero"`   // the request that this one cut into
	After    Quote `json:"after,omitzero"`    // the request before, if this one leans on it
	Then     Quote `json:"then,omitzero"`     // the last thing that the user said on the way
}

// Text returns the reason as one text. Where the user's words do not say what they are about, it
// adds what they refer to.
func (r *Reason) Text() string {
	switch {
	case r == nil:
		return ""
	case r.Accepted.Text != "":
		return r.Asked.Text + " → " + r.Accepted.Text
	case r.During.Text != "" && intent.SubstanceOf(r.Asked.Text) == intent.Empty:
		return r.Asked.Text + " (during: " + r.During.Text + ")"
	}
	return r.Asked.Text
}

// MessageID returns the id of the message that made the request.
func (r *Reason) MessageID() string {
	if r == nil {
		return ""
	}
	return r.Asked.MessageID
}

// InStore puts a request in words, reading them from the store. It returns nil for nil.
func (r *Request) InStore(tx *store.Tx) (reason *Reason, err error) {
	reason = r.explain(func(m Mark) activity.Text {
		text, readErr := m.Text(tx)
		err = cmp.Or(err, readErr)
		return text
	})
	return reason, err
}

// InLog is [Request.InStore] for a request among the steps of a log, which keeps any error.
func (r *Request) InLog(log *activity.Log) *Reason {
	return r.explain(func(m Mark) activity.Text { return log.Text(&activity.Step{Source: m.Source, Seq: m.Seq}) })
}

// Goal returns the request that a log's session is about: the first that names a subject or
// leads to a change. Failing that it is the one that says most, or nil if there is none.
func (t *Trail) Goal(log *activity.Log) (goal *Request) {
	const firstFew = 8
	requests, best := t.Requests(), intent.Empty
	for _, r := range requests[:min(len(requests), firstFew)] {
		substance := intent.SubstanceOf(intent.Gist(r.InLog(log).Asked.Text))
		if goal == nil || substance > best {
			goal, best = r, substance
		}
		if best == intent.Specific || best == intent.Routine && r.hasChanged {
			break
		}
	}
	return goal
}

// The most bytes that are quoted of the request itself, and of each message around it.
const longestAsked, longestContext = 1000, 300

func (r *Request) explain(read func(Mark) activity.Text) *Reason {
	if r == nil {
		return nil
	}
	reason := r.explainAlone(read)
	if r.Later.Exists() {
		later := read(r.Later)
		reason.Then = Quote{activity.Start(later.Text, longestContext), later.ID}
	}
	if r.Earlier == nil || !r.CutsIn && reason.Kind != Acceptance && intent.SubstanceOf(reason.Asked.Text) == intent.Specific {
		return reason
	}
	earlier := r.Earlier.explainAlone(read)
	context := Quote{activity.Start(earlier.Text(), longestContext), earlier.MessageID()}
	switch {
	case strings.HasPrefix(reason.Asked.Text, earlier.Asked.Text): // it was only sent again
	case r.CutsIn:
		reason.During = context
	default:
		reason.After = context
	}
	return reason
}

// explainAlone leaves out what came before the request, and after.
func (r *Request) explainAlone(read func(Mark) activity.Text) *Reason {
	start := read(r.Start)
	reason := &Reason{Kind: kindOf(r.Start, start.Text)}
	asked := start.Text
	if reason.Kind == Plan {
		asked = cmp.Or(intent.Goal(asked), asked)
	}
	reason.Asked = Quote{activity.Start(asked, longestAsked), start.ID}
	if !r.Proposal.Exists() {
		return reason
	}
	proposal := read(r.Proposal)
	if accepted := r.accepted(proposal.Text, start.Text); accepted != "" {
		reason.Accepted = Quote{accepted, proposal.ID}
		if !r.isApproved {
			reason.Kind = Acceptance
		}
	}
	return reason
}

func kindOf(start Mark, text string) Kind {
	switch {
	case start.Type == transcript.Task:
		return Task
	case start.Type == transcript.Command:
		return Command
	case start.Type == transcript.Plan, intent.IsPlan(text):
		return Plan
	}
	return Prompt
}

// accepted returns what the user took up of a proposal, if anything.
func (r *Request) accepted(proposal, answer string) string {
	isPlan := r.Proposal.Type == transcript.Plan
	switch {
	case !r.isApproved && r.Start.Cue == intent.Terse && !intent.TakesUp(proposal, answer):
		return ""
	case isPlan:
		return intent.Goal(proposal)
	}
	return intent.Accepted(proposal, answer)
}
