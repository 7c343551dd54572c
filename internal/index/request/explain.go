package request

import (
	"cmp"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// This file reads the messages of a request, and picks the words that make its [Reason].

// The most bytes that are quoted of the request itself, and of each message around it.
const longestAsked, longestContext = 1000, 300

// mostBack is how many requests back a reference is followed.
const mostBack = 4

func (r *Request) explain(read func(Mark) activity.Text) *Reason {
	if r == nil {
		return nil
	}
	reason := r.explainAlone(read)
	if r.Later.Exists() {
		later := read(r.Later)
		reason.Then = Quote{activity.Start(later.Text, longestContext), later.ID}
	}
	if reason.leans() && r.began.hasChanged && !r.isApproved {
		reason.Stated = statementIn(read, r.began.firstReply, r.began.lastReply)
	}
	if r.Earlier == nil || !r.CutsIn && (reason.Kind == Command || !reason.leans()) {
		return reason
	}
	earlier := r.explainEarlier(read)
	context := Quote{activity.Start(earlier.Text(), longestContext), earlier.MessageID()}
	switch {
	case strings.HasPrefix(reason.Asked.Text, earlier.Asked.Text): // it was only sent again
	case r.CutsIn:
		reason.During, reason.IsAside = context, r.isAside(read, reason, context.Text)
		if reason.IsAside {
			reason.Stated = Quote{}
		}
		if reason.IsAside && earlier.isVague() {
			reason.Stated = statementIn(read, r.announced)
		}
	default:
		reason.After = context
	}
	return reason
}

// statementIn returns the fullest thing that some replies say of the work.
func statementIn(read func(Mark) activity.Text, replies ...Mark) (fullest Quote) {
	for _, reply := range replies {
		if !reply.Exists() {
			continue
		}
		said := read(reply)
		if statement := intent.Statement(said.Text); len(statement) > len(fullest.Text) {
			fullest = Quote{statement, said.ID}
		}
	}
	return fullest
}

// explainEarlier returns the request that this one cut into or leans on. It goes back past a few
// that did the same, and takes the nearest if none says more.
func (r *Request) explainEarlier(read func(Mark) activity.Text) *Reason {
	var nearest, interrupted *Reason // the second is kept even if it is vague
	for back, earlier := 0, r.Earlier; back < mostBack && earlier != nil; back, earlier = back+1, earlier.Earlier {
		reason := earlier.explainAlone(read)
		isRemark := earlier.CutsIn && !earlier.redirects(reason)
		switch {
		case isRemark:
		case !reason.isVague(), r.CutsIn && reason.Kind == Command:
			if interrupted != nil {
				interrupted.After = Quote{reason.words(), reason.MessageID()}
			}
			return cmp.Or(interrupted, reason)
		case r.CutsIn:
			interrupted = cmp.Or(interrupted, reason)
		}
		nearest = cmp.Or(nearest, reason)
	}
	return cmp.Or(interrupted, nearest)
}

// redirects reports whether a request that cut in gave the agent other work.
func (r *Request) redirects(own *Reason) bool {
	return len(own.Asked.Text) > longestContext || own.Accepted.Text != "" || intent.Objects(own.Asked.Text) ||
		r.began.wasStopped && !r.isLongAgo
}

// isAside reports whether a request that cut in left the agent at its earlier work. It did, unless
// it redirected the agent, or is what the agent speaks of as it makes the change.
func (r *Request) isAside(read func(Mark) activity.Text, own *Reason, earlier string) bool {
	if !r.announced.Exists() || r.redirects(own) {
		return false
	}
	announced := read(r.announced).Text
	ofThis := intent.Echo(announced, own.Asked.Text)
	const byChance = 3 // words that a remark may share with work that is long after it
	if r.isLongAgo && ofThis <= byChance {
		return true
	}
	return ofThis == 0 || intent.Echo(announced, earlier) > ofThis
}

// explainAlone leaves out what came before the request, and after.
func (r *Request) explainAlone(read func(Mark) activity.Text) *Reason {
	start := read(r.Start)
	reason := &Reason{Kind: kindOf(r.Start, start.Text)}
	asked := start.Text
	if reason.Kind == Plan {
		asked = cmp.Or(intent.Goal(asked), asked)
	}
	reason.Asked = Quote{bothEnds(asked), start.ID}
	if !r.Proposal.Exists() {
		return reason
	}
	proposal := r.proposal(read, start.Text)
	if accepted := r.accepted(proposal.Text, start.Text); accepted != "" {
		reason.Accepted = Quote{accepted, proposal.ID}
		if !r.isApproved {
			reason.Kind = Acceptance
		}
	}
	return reason
}

// bothEnds shortens a request in its middle, since what is asked often follows what was pasted.
func bothEnds(text string) string {
	const end = longestAsked / 3
	if len(text) <= longestAsked {
		return text
	}
	return activity.Start(text, longestAsked-end) + " " + strings.ToValidUTF8(text[len(text)-end:], "")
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

// proposal returns the message that an answer is to. A user who works through a list goes on
// picking from it, some turns after it was given.
func (r *Request) proposal(read func(Mark) activity.Text, answer string) activity.Text {
	last := read(r.Proposal)
	if r.isApproved || len(intent.Choices(answer)) == 0 {
		return last
	}
	for back, at := 0, r; back < mostBack && at != nil && at.Proposal.Exists(); back, at = back+1, at.Earlier {
		if said := read(at.Proposal); intent.Picks(said.Text, answer) {
			return said
		}
		if !intent.IsVague(answer) || strings.Contains(last.Text, "#"+intent.Choices(answer)[0]) {
			break
		}
	}
	return last
}

// accepted returns what the user took up of a proposal, if anything.
func (r *Request) accepted(proposal, answer string) string {
	switch {
	case !r.isApproved && !r.answers(proposal, answer):
		return ""
	case r.Proposal.Type == transcript.Plan:
		return intent.Goal(proposal)
	}
	return intent.Accepted(proposal, answer)
}

// answers reports whether the user's words are a response to the proposal, and no new request.
func (r *Request) answers(proposal, answer string) bool {
	switch r.Start.Cue {
	case intent.Assent, intent.Resumption:
		return true
	case intent.Terse:
		if r.Proposal.Type == transcript.Plan {
			proposal += "?" // a plan is an offer, however it ends
		}
		return intent.TakesUp(proposal, answer)
	default:
		return intent.Picks(proposal, answer)
	}
}
