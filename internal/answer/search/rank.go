package search

import (
	"cmp"
	"slices"
)

// Ranking gathers evidence in rounds, each dearer than the last and for fewer messages: from the index,
// for the leading sessions (leading.go, similarity.go); from their turns, for the best of those
// (turns.go); and from the text itself (closeness.go). A round only adds, so what it leaves out stays behind.

// A depth is how many get each round.
type depth struct {
	blocks  int // of the index
	leading int // sessions, by their words and again by their meaning
	best    int // of those
	read    int // messages
}

var (
	thorough = depth{blocks: 256, leading: 60, best: 30, read: 100} // which ranks a history of a gigabyte whole
	shallow  = depth{blocks: 128, leading: 20, best: 8, read: 30}   // where only the first or second matters
)

// namedDateFactor is for a message from a date that the query names.
const namedDateFactor = 1.3

// A ranked message has its evidence and its score.
type ranked struct {
	*candidate
	evidence
	Parts

	counts       []uint32 // by clause
	inTurn       *turn
	isConclusion bool // it is the reply that ends its turn
	matches      int  // in its session
}

// highestFirst lets age only break ties.
func highestFirst(a, b *ranked) int {
	return cmp.Or(cmp.Compare(b.total(), a.total()), newestFirst(a.candidate, b.candidate))
}

func (s *search) rank(found *candidates) ([]ranked, error) {
	s.weights = weightsFor(s.Query, s.scan != nil)
	s.weighClauses()
	matches, err := s.weighSessions(found)
	if err != nil {
		return nil, err
	}
	s.isWeak = s.supportIn(matches).isWeak(s.scan != nil, barIn(s.index.Docs, largeHistory))
	if s.ByDate {
		return s.newest(found), nil
	}
	var all []ranked
	for _, match := range matches {
		if s.ByMessage {
			all = append(all, match.messages...)
			continue
		}
		best := *match.best()
		best.candidate = s.answerIn(match)
		all = append(all, best)
	}
	if s.AtLength > 0 && !s.ByMessage && len(all) > 0 {
		s.runnerUp = s.runnerUpIn(matches[0], all[0].id)
	}
	slices.SortFunc(all, func(a, b ranked) int { return highestFirst(&a, &b) })
	return all[:min(len(all), s.Limit)], nil
}

func (s *search) weighClauses() {
	s.queryWorth = cmp.Or(s.queryWorth, 1) // a query of symbols has no words
	for _, c := range s.query.clauses {
		s.scorers = append(s.scorers, s.scorerOf(c))
		s.shares = append(s.shares, s.scorerOf(c).rarity/s.queryWorth)
	}
}

// weighSessions scores the messages of the leading sessions.
func (s *search) weighSessions(found *candidates) ([]*sessionMatch, error) {
	matches := s.leading(found)
	if err := s.describeSessions(matches); err != nil {
		return nil, err
	}
	var usualBytes float32
	for _, match := range matches {
		usualBytes += float32(match.proseBytes+1) / float32(len(matches))
	}
	for _, match := range matches {
		s.addWords(match, float32(match.proseBytes+1)/usualBytes)
	}
	if err := s.addSimilarities(matches); err != nil {
		return nil, err
	}
	best := s.weighAll(matches)[:min(len(matches), s.depth.best)]
	if err := s.addTurns(best); err != nil {
		return nil, err
	}
	s.addEdits(best)
	if err := s.addCloseness(s.weighAll(best)); err != nil {
		return nil, err
	}
	return s.weighAll(matches), nil
}

// weighAll scores some sessions' messages by their evidence so far, and sorts the sessions by that.
func (s *search) weighAll(matches []*sessionMatch) []*sessionMatch {
	for _, match := range matches {
		for i := range match.messages {
			s.weigh(&match.messages[i])
		}
	}
	s.addExactness(matches)
	best := make(map[*sessionMatch]*ranked, len(matches))
	for _, match := range matches {
		best[match] = match.best()
	}
	slices.SortFunc(matches, func(a, b *sessionMatch) int { return highestFirst(best[a], best[b]) })
	return matches
}

func (s *search) newest(found *candidates) (best []ranked) {
	seen := map[uint32]bool{}
	n := s.Limit
	if !s.ByMessage {
		n = len(found.messages)
	}
	for _, m := range found.top(n, newestFirst) {
		if len(best) == s.Limit || !s.ByMessage && seen[m.Session] {
			continue
		}
		r := ranked{candidate: m, Parts: Parts{DateFactor: 1}, matches: found.sessions[m.Session]}
		r.words = m.score / cmp.Or(s.queryWorth, 1)
		if s.scan != nil {
			s.addOwnSimilarity(&r)
		}
		s.weigh(&r)
		best, seen[m.Session] = append(best, r), true
	}
	return best
}

func (s *search) dateFactor(m *candidate) float32 {
	if slices.ContainsFunc(s.query.dates, func(d dateSpan) bool { return d.covers(m.Time) }) {
		return namedDateFactor
	}
	return 1
}
