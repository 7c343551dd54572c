package outcome

import (
	"slices"

	"lore/internal/index/activity"
	"lore/internal/index/request"
	"lore/internal/index/scope"
	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// This file reads what was said after a message.

// A passage is a message among the turns of its thread.
type passage struct {
	*activity.Step
	log   *activity.Log
	trail *request.Trail

	turn  turn   // its own
	later []turn // the next few
}

// A turn is something that the user said, and all that the agent did before they spoke again. The first of a
// thread may open with neither.
type turn []*activity.Step

// mostLater is how many turns on the user may still be speaking of a passage.
const mostLater = 3

func passageAt(log *activity.Log, step *activity.Step) *passage {
	p := &passage{Step: step, log: log, trail: request.Trace(log.Steps)}
	for i := range log.Steps {
		s := &log.Steps[i]
		switch {
		case s.Thread != step.Thread:
		case s.Seq <= step.Seq && opensATurn(s):
			p.turn = turn{s}
		case opensATurn(s) && len(p.later) == mostLater:
			return p
		case opensATurn(s):
			p.later = append(p.later, turn{s})
		case len(p.later) > 0:
			p.later[len(p.later)-1] = append(p.later[len(p.later)-1], s)
		default:
			p.turn = append(p.turn, s)
		}
	}
	return p
}

func opensATurn(s *activity.Step) bool {
	return s.IsTheUsers() || s.Cue == intent.HandedPlan || s.Cue == intent.FullCommand || s.Cue == intent.BareCommand
}

// ending returns the reply or plan that a turn ends with, or nil if it was cut off.
func (t turn) ending() *activity.Step {
	for i, step := range slices.Backward(t) {
		isPlansCall := step.Type == transcript.Tool && i > 0 && t[i-1].Type == transcript.Plan
		switch {
		case step.Type == transcript.Reply && step.Cue != intent.Unfinished, step.Type == transcript.Plan && step.Cue != intent.HandedPlan:
			return step
		case step.Type == transcript.Reply, step.Type == transcript.Tool && !isPlansCall:
			return nil
		}
	}
	return nil
}

func (t turn) changes() turn {
	return slices.DeleteFunc(slices.Clone(t), func(s *activity.Step) bool { return !s.Changes() })
}

func (p *passage) quote(step *activity.Step) request.Quote {
	said := p.log.Text(step)
	return request.Quote{Text: said.Text, MessageID: said.ID}
}

func (p *passage) conclusion() request.Quote {
	if ending := p.turn.ending(); ending != nil && ending.Seq > p.Seq {
		return p.quote(ending)
	}
	return request.Quote{}
}

// proposes reports whether the passage's turn changed nothing, and left the next step to the user.
func (p *passage) proposes() bool {
	ending := p.turn.ending()
	return ending != nil && (ending.Type == transcript.Plan || ending.Cue == intent.EndsInAsking) && len(p.turn.changes()) == 0
}

// isProvisional does not hold for a reply that ends in an offer, since that has usually explained something first.
func (p *passage) isProvisional() bool {
	isCutOff := p.Type == transcript.Reply && p.turn.ending() == nil
	return isCutOff || p.Type == transcript.Plan && p.Cue != intent.HandedPlan && len(p.turn.changes()) == 0
}

// response is what the user said next, unless that was on to something else.
func (p *passage) response() request.Quote {
	if len(p.later) == 0 {
		return request.Quote{}
	}
	next := p.later[0]
	said := p.quote(next[0])
	reply := slices.IndexFunc(next, func(s *activity.Step) bool { return s.Type == transcript.Reply })
	wasConceded := reply >= 0 && intent.Concedes(p.log.Text(next[reply]).Text)
	if intent.IsMachineMade(said.Text) || !p.proposes() && !wasConceded && !intent.Amends(said.Text) && !intent.Objects(said.Text) && !p.isSpokenOfIn(said.Text) {
		return request.Quote{}
	}
	said.Text = activity.Start(said.Text, longestSaid)
	return said
}

// objection wants more than the wording, since "no, don't push" may follow good work. The objection must answer a
// proposal, speak of the passage, or have the agent change the same files. "It does not work" takes both of the last two.
func (p *passage) objection() *Outcome {
	for i, next := range p.later {
		said := p.quote(next[0])
		if p.refusesACommand(next[0]) || !intent.Objects(said.Text) {
			continue
		}
		isTheEnding := p.Step == p.turn.ending()
		answersIt := i == 0 && isTheEnding && p.proposes() && intent.SubstanceOf(intent.Prose(p.log.Text(p.Step).Text)) == intent.Specific
		redoesIt := i == 0 && (isTheEnding || p.Step == p.turn[0] || p.Changes()) && shareAFile(p.work(), next.changes())
		speaksOfIt := isTheEnding && p.isSpokenOfIn(said.Text)
		if redoesIt && speaksOfIt || (answersIt || redoesIt || speaksOfIt) && !intent.ReportsFailure(said.Text) {
			return &Outcome{Kind: Objected, Timestamp: scope.Instant(next[0].Time), Said: activity.Start(said.Text, longestSaid), MessageID: said.MessageID}
		}
	}
	return nil
}

// refusesACommand reports whether the user spoke as they refused a command, and so of that.
func (p *passage) refusesACommand(said *activity.Step) bool {
	for i := range slices.Backward(p.log.Steps) {
		step := &p.log.Steps[i]
		if step.Seq < said.Seq && step.Thread == said.Thread && (step.Type == transcript.Tool || step.Type == transcript.Reply) {
			return step.Action == transcript.Shell && step.Outcome == transcript.Refused
		}
	}
	return false
}

// isSpokenOfIn goes by the start of each, since a long paste shares words with anything.
func (p *passage) isSpokenOfIn(said string) bool {
	const ofPassage = 2000
	return intent.Echo(activity.Start(p.log.Text(p.Step).Text, ofPassage), activity.Start(said, longestSaid)) > 0
}

func shareAFile(some, others turn) bool {
	return slices.ContainsFunc(some, func(a *activity.Step) bool {
		return slices.ContainsFunc(others, func(b *activity.Step) bool { return slices.Contains(b.Files, a.Files[0]) })
	})
}

// accepted returns the request by which the user took up the passage's proposal, or nil.
func (p *passage) accepted() *request.Reason {
	if !p.proposes() || len(p.later) == 0 {
		return nil
	}
	next := p.later[0][0]
	reason := p.trail.Behind(next).InLog(p.log)
	if reason == nil || reason.Kind != request.Acceptance || reason.Asked.MessageID != p.log.Text(next).ID {
		return nil
	}
	return reason
}

// acceptance names what was accepted, since that may be one of several choices.
func (p *passage) acceptance() *Outcome {
	reason := p.accepted()
	if reason == nil || p.Step != p.turn.ending() && p.Step != p.turn[0] {
		return nil
	}
	said := reason.Asked
	if len(intent.Choices(said.Text)) > 0 {
		said = reason.Question()
	}
	return &Outcome{Kind: Accepted, Timestamp: scope.Instant(p.later[0][0].Time), Said: activity.Start(said.Text, longestSaid), MessageID: said.MessageID}
}

// work returns the edits that came of the passage. For what was said on the way, they are those that followed it.
func (p *passage) work() turn {
	all := p.turn.changes()
	if len(all) == 0 && p.accepted() != nil && len(intent.Choices(p.log.Text(p.later[0][0]).Text)) == 0 {
		return p.later[0].changes()
	}
	if p.Changes() {
		return turn{p.Step}
	}
	at := slices.Index(p.turn, p.Step)
	if p.Git&activity.Commits != 0 {
		return p.turn[:at].changes()
	}
	if p.Type == transcript.Tool || p.Type == transcript.Report {
		return nil
	}
	rest := p.turn[at+1:]
	if p.Step == p.turn[0] || p.Step == p.turn.ending() {
		return all
	}
	if end := slices.IndexFunc(rest, func(s *activity.Step) bool { return s.Type == transcript.Reply }); p.Type == transcript.Reply && end >= 0 && len(rest[:end].changes()) > 0 {
		return rest[:end].changes()
	}
	return rest.changes()
}
