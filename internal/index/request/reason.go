package request

import (
	"cmp"

	"lore/internal/index/activity"
	"lore/internal/store"
	"lore/internal/text/intent"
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
	Stated   Quote `json:"stated,omitzero"`   // what the agent said that the work was, if the others do not say
	During   Quote `json:"during,omitzero"`   // the request that this one cut into
	After    Quote `json:"after,omitzero"`    // the request before, if this one leans on it
	Then     Quote `json:"then,omitzero"`     // the last thing that the user said on the way

	// IsAside says that the agent was back at the work of During.
	IsAside bool `json:"aside,omitempty"`
}

// Text returns the reason as one text that stands alone. It leads with the request that the agent
// was working on.
func (r *Reason) Text() string {
	if r == nil {
		return ""
	}
	if r.IsAside {
		return r.During.Text + labelled("meanwhile", r.words()) + labelled("agent", r.Stated.Text) + r.then()
	}
	return r.words() + labelled("agent", r.Stated.Text) + labelled("during", r.During.Text) + labelled("after", r.After.Text) + r.then()
}

// Question returns the user's last words that say something, for a reader who has room for one line. Bare
// agreement comes with what it agreed to.
func (r *Reason) Question() Quote {
	switch {
	case intent.SubstanceOf(r.Then.Text) != intent.Empty:
		return r.Then
	case intent.SubstanceOf(r.Asked.Text) == intent.Specific:
		return r.Asked
	case r.Accepted.Text != "":
		return Quote{r.words(), r.Asked.MessageID}
	case r.IsAside:
		return r.During
	}
	return r.Asked
}

// words returns what the user said, with what that accepted.
func (r *Reason) words() string {
	if r.Accepted.Text == "" {
		return r.Asked.Text
	}
	return r.Asked.Text + " → " + r.Accepted.Text
}

func (r *Reason) then() string {
	if intent.SubstanceOf(r.Then.Text) != intent.Specific {
		return ""
	}
	return labelled("then", r.Then.Text)
}

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return " (" + label + ": " + text + ")"
}

// leans reports whether the user's own words leave open what the work is.
func (r *Reason) leans() bool {
	const long = 400 // what a long message points at is in it, unless that is only output
	switch {
	case r.Kind == Plan:
		return false
	case len(r.Asked.Text) > long:
		return intent.IsMostlyOutput(r.Asked.Text)
	}
	return r.Kind == Acceptance || intent.IsVague(r.Asked.Text) || intent.FollowsOn(r.Asked.Text)
}

// isVague reports whether what they accepted, if anything, leaves it open too.
func (r *Reason) isVague() bool { return r.leans() && intent.IsVague(r.Accepted.Text) }

// MessageID returns the id of the message that [Reason.Text] leads with.
func (r *Reason) MessageID() string {
	switch {
	case r == nil:
		return ""
	case r.IsAside:
		return r.During.MessageID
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
		if best == intent.Specific || best == intent.Routine && r.began.hasChanged {
			break
		}
	}
	return goal
}
