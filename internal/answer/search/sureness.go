package search

import (
	"math/bits"
	"slices"

	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// This file says when a match is good enough to speak of unasked. A wrong reminder costs more than a missed
// one. docs/accuracy.md says how often it is right.

const (
	// The score that a match needs, with its lead over the next.
	sureByWords, sureWithMeaning = 13.5, 18

	// A lead counts double, up to enoughLead: the first of several that are alike is often the wrong one.
	enoughLead = 1.5

	// Later in a session a prompt leans on what came before, so its words say less of what it is about.
	moreMidwayByWords, moreMidwayWithMeaning = 4.5, 3
)

// saysEnough reports whether a prompt's words narrow things down at all.
func (s *recognition) saysEnough() bool {
	const longIdentifier = 12
	clauses := s.query.clauses
	switch {
	case len(clauses) == 0:
		return false
	case intent.AsksAboutThePast(s.asked.Prompt), slices.ContainsFunc(clauses, func(c *clause) bool { return len(c.typed) >= longIdentifier && len(termsOf(c.typed)) > 2 }):
		return true
	case intent.IsMostlyRoutine(s.asked.Prompt):
		return false
	}
	const rareWords = 1.2
	return len(clauses) > 1 && s.queryWorth >= rareWords*rarityAmong(1, int(s.index.Docs))
}

// sureAmong returns the best session if it is sure. A later one that is nearly as good comes with it, since
// that may have the last word, and comes first if it is as good. Failing that, so does the next if it is as good.
func (s *recognition) sureAmong(sessions []*sessionMatch) []*sessionMatch {
	const asGood, nearly, firstFew = 1, 0.88, 4
	if len(sessions) == 0 {
		return nil
	}
	lead := float32(enoughLead)
	if len(sessions) > 1 {
		lead = min(lead, sessions[0].best().total()-sessions[1].best().total())
	}
	if !s.isSureOf(sessions[0], lead) {
		return nil
	}
	best := sessions[0].best()
	for _, other := range sessions[1:min(len(sessions), firstFew)] {
		if r := other.best(); r.Time > best.Time && r.total()-r.Exact >= nearly*(best.total()-best.Exact) {
			if best.total()-r.total() < asGood {
				return []*sessionMatch{other, sessions[0]}
			}
			return []*sessionMatch{sessions[0], other}
		}
	}
	if lead < asGood && s.isSureOf(sessions[1], asGood) {
		return sessions[:2]
	}
	return sessions[:1]
}

func (s *recognition) isSureOf(match *sessionMatch, lead float32) bool {
	const leastWords = 2
	best := match.best()
	if bits.OnesCount64(match.clauses) < leastWords && best.Exact == 0 {
		return false
	}
	var bar, moreMidway float32 = sureByWords, moreMidwayByWords
	if s.scan != nil {
		bar, moreMidway = sureWithMeaning, moreMidwayWithMeaning
	}
	if !s.asked.IsFirst && !match.isWritten() && !intent.AsksAboutThePast(s.asked.Prompt) {
		if !s.isAllAbout(best) {
			return false
		}
		bar += moreMidway
	}
	// A short text scores on its form whatever it says, and a young history is full of them.
	const usualForm = 3.5
	const largeEnough = 2000 // messages; fewer than for a search, since silence costs little here
	evidence := (best.byWords() + best.Meaning) / barIn(s.index.Docs, largeEnough)
	return evidence+min(best.Form, usualForm+1)+2*lead > bar
}

// isAllAbout reports whether a match is more than some words that came up in passing: its session is named for
// them, or they are many, or one is an identifier.
func (s *recognition) isAllAbout(best *ranked) bool {
	const someOfTheName, likeTheName, many = 0.2, 0.3, 8
	return best.label >= someOfTheName || best.titleSimilarity >= likeTheName || len(s.query.clauses) >= many || best.Exact > 0
}

// isRoutine reports whether a prompt is typed every day, and so wants no reminder of yesterday.
func (s *recognition) isRoutine(sessions []*sessionMatch) bool {
	const often, nearlyAll = 3, 0.95
	isTheSame := func(r ranked) bool {
		return r.kind() == transcript.Prompt && int(r.Size) < 2*len(s.asked.Prompt) && s.shareOf(r.clauses) >= nearlyAll
	}
	times := 0
	for _, match := range sessions {
		if slices.ContainsFunc(match.messages, isTheSame) {
			times++
		}
	}
	return times >= often
}
