package recap

import (
	"cmp"
	"slices"

	"lore/internal/index/activity"
	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// This file keeps a side errand from being given as the goal of a whole branch. The history often begins
// when the branch is well under way, and then no request in view says what it is for.

// isErrand reports whether a request only looks after work that is already there.
func isErrand(asked string) bool {
	isRoutine := intent.SubstanceOf(asked) == intent.Routine && intent.Referenced(asked) == "" // a ticket may be any work
	return isRoutine || intent.IsUpkeep(asked) || intent.AsksForReview(asked)
}

// opening returns the stint's first request. It has no text if that is a plan, or came before the stint.
func (s *stint) opening() goal {
	requests := s.requestsIn(s.spans[0].from, s.spans[0].to)
	if len(requests) == 0 || s.log.Steps[requests[0]].Type == transcript.Plan {
		return goal{}
	}
	step := &s.log.Steps[requests[0]]
	text := s.log.Text(step).Text
	asked := cmp.Or(intent.Gist(text), activity.Start(text, longestGoal)) // a bare command has no gist
	return goal{text: intent.Point(asked, longestGoal), from: s.evidence(step)}
}

// covers reports whether a goal that one of some stints offers is that of a fair part of their steps.
func (s *stint) covers(g goal, stints []*stint) bool {
	const leastPart = 3
	if g.isHandedIn {
		return true
	}
	covered, all := s.stepsOnFirstSubject(), 0
	for _, other := range stints {
		all += other.size()
		if other != s && intent.Covers(other.Title, g.text) { // as when a plan is handed over
			covered += other.size()
		}
	}
	return leastPart*covered >= all
}

// stepsOnFirstSubject counts all of a stint's steps, unless it opens with an errand. That ends where something else is named.
func (s *stint) stepsOnFirstSubject() (steps int) {
	if !isErrand(s.opening().text) {
		return s.size()
	}
	isUnderWay := false
	for _, turn := range s.turns() {
		start := &turn[0]
		if isUnderWay && intent.SubstanceOf(intent.Gist(s.log.Text(start).Text)) == intent.Specific {
			break
		}
		isUnderWay = isUnderWay || slices.Contains(s.requests, int(start.Seq))
		steps += len(turn)
	}
	return steps
}

// size is in steps, which a hook can count without reading them.
func (s *stint) size() (steps int) {
	for _, sp := range s.spans {
		steps += sp.to - sp.from
	}
	return steps
}
