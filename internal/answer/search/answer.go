package search

import (
	"cmp"
	"math"

	"lore/internal/transcript"
)

// What shows that a session is the right one is often its question. This file picks, within it, the
// message that has the answer.

// answerIn returns the message at which a session's hit opens.
func (s *search) answerIn(match *sessionMatch) *candidate {
	best := cmp.Or(s.bestAnswer(match, func(*ranked) bool { return true }), &match.messages[0])
	if reply := s.replyTo(best); reply != nil {
		return reply
	}
	return best.candidate
}

// bestAnswer returns nil if no message is wanted. A title is never one.
func (s *search) bestAnswer(match *sessionMatch, isWanted func(*ranked) bool) (best *ranked) {
	most := float32(math.Inf(-1))
	asksWhatWasSaid := asksWhatWasSaid(s.Query)
	for i := range match.messages {
		r := &match.messages[i]
		if score := s.answers(r, asksWhatWasSaid); score > most && r.kind() != transcript.Title && isWanted(r) {
			best, most = r, score
		}
	}
	return best
}

// runnerUpIn returns the next best answer that was said aloud, or nil. A session often comes back to a
// subject, and says otherwise.
func (s *search) runnerUpIn(match *sessionMatch, first uint32) *ranked {
	return s.bestAnswer(match, func(r *ranked) bool { return r.id != first && r.isSpoken() && r.closeness > 0 && !r.asksIn(first) })
}

// asksIn reports whether a message is the prompt of the turn that another ends, and so its question.
func (r *ranked) asksIn(conclusion uint32) bool {
	return r.kind() == transcript.Prompt && r.inTurn != nil && r.inTurn.conclusion == conclusion
}

// addRunnerUp gives the first hit its session's next best answer.
func (s *search) addRunnerUp(hits []Hit) error {
	if s.runnerUp == nil || s.isWeak {
		return nil
	}
	described, err := s.describe([]ranked{*s.runnerUp})
	if err != nil {
		return err
	}
	hits[0].RunnerUp = &described[0]
	return nil
}

// replyTo returns the reply to a prompt that only asks what the query asks, or nil. That may have none of
// the query's words, and so would not do where some are a must.
func (s *search) replyTo(r *ranked) *candidate {
	if r.kind() != transcript.Prompt || !asksForAnExplanation(s.Query) || len(s.query.phrases)+len(s.Without) > 0 {
		return nil
	}
	if r.inTurn == nil || r.inTurn.conclusion == 0 {
		return nil
	}
	doc, isAdmitted := s.admit(r.inTurn.conclusion)
	if !isAdmitted {
		return nil
	}
	return &candidate{Doc: doc, id: r.inTurn.conclusion}
}

// answers scores a message as the answer, among its session's.
func (s *search) answers(r *ranked, asksWhatWasSaid bool) float32 {
	const ofAPlan, ofAConclusion = 1.0, 1.7
	score := 2.8*r.words + r.closeness + 2*r.turn + 4*r.similarity + 1.8*r.turnSimilarity + r.Exact
	score += 0.4 * float32(math.Log(50+float64(r.Size)))
	switch kind := r.kind(); {
	case isMachines(&r.Doc), r.isAside():
		score -= 2
	case kind.Role() == transcript.User && asksWhatWasSaid:
		score += 5.5
	case kind.Role() == transcript.User:
		score += 0.7
	case kind == transcript.Plan:
		score += ofAPlan
	case r.isConclusion:
		score += ofAConclusion
	}
	return score * r.DateFactor
}
