package search

import (
	"math"

	"lore/internal/transcript"
)

// What shows that a session is the right one is often its question. This file picks, within it, the
// message that has the answer.

// answerIn returns the message at which a session's hit opens.
func (s *search) answerIn(match *sessionMatch) *candidate {
	best, most := &match.messages[0], float32(math.Inf(-1))
	asksWhatWasSaid := asksWhatWasSaid(s.Query)
	for i := range match.messages {
		r := &match.messages[i]
		if score := s.answers(r, asksWhatWasSaid); score > most && r.kind() != transcript.Title {
			best, most = r, score
		}
	}
	if reply := s.replyTo(best); reply != nil {
		return reply
	}
	return best.candidate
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
	score := 2.8*r.words + 1*r.closeness + 2*r.turn + 4*r.similarity + 1.8*r.turnSimilarity + r.Exact
	score += 0.4 * float32(math.Log(50+float64(r.Size)))
	switch kind := r.kind(); {
	case isMachines(&r.Doc), r.isAside():
		score -= 2
	case kind.Role() == transcript.User && asksWhatWasSaid:
		score += 5.5
	case kind.Role() == transcript.User:
		score += 0.7
	case kind == transcript.Plan:
		score += 1
	case r.isConclusion:
		score += 1.7
	}
	return score * r.DateFactor
}
