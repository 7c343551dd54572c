package search

import (
	"cmp"
	"math"
	"slices"

	"lore/internal/store"
	"lore/internal/text/words"
	"lore/internal/transcript"
)

// This file picks the sessions worth ranking, and gathers the evidence that needs only the index.

// fewestSessions is how many a word's rarity is taken among, at the least. Among two or three,
// every word that is there at all would seem common.
const fewestSessions = 50

// A sessionMatch is a leading session, or one thing that was written down.
type sessionMatch struct {
	row      uint32
	messages []ranked // its candidates, in order
	clauses  uint64   // that any of them matches

	title, branch string
	proseBytes    int64
	editBytes     int // once it is split into turns
}

func (m *sessionMatch) isWritten() bool { return isWritten(&m.messages[0].Doc) }

// best returns its message with the highest score.
func (m *sessionMatch) best() *ranked {
	best := &m.messages[0]
	for i := range m.messages {
		if highestFirst(&m.messages[i], best) < 0 {
			best = &m.messages[i]
		}
	}
	return best
}

// A rough is a session as its best candidates show it.
type rough struct {
	best           *candidate
	clauses        uint64
	words, meaning float32
}

func (s *search) roughly(found *candidates) []*rough {
	bySession := make(map[uint32]*rough, len(found.sessions))
	var all []*rough
	var r *rough
	for i := range found.messages {
		m := &found.messages[i]
		if r == nil || r.best.Session != m.Session {
			r = bySession[m.Session]
			if r == nil {
				r = &rough{best: m}
				bySession[m.Session], all = r, append(all, r)
			}
		}
		r.clauses |= m.clauses
		if bestFirst(m, r.best) < 0 {
			r.best = m
		}
		if s.scan != nil {
			r.meaning = max(r.meaning, s.ownSimilarity(m)*s.dateFactor(m))
		}
	}
	return all
}

// leading picks sessions by their best message and by how much of the query they have at all.
func (s *search) leading(found *candidates) (matches []*sessionMatch) {
	const anywhere = 0.3 // what a word counts for, wherever in the session it is
	roughs := s.roughly(found)
	sessions := max(fewestSessions, len(roughs)+1)
	var shares []float32
	worth := float32(len(s.missing)) * rarityAmong(0, sessions)
	for i, c := range s.query.clauses {
		holders, rarity := 0, s.scorerOf(c).rarity
		for _, r := range roughs {
			if r.clauses&(1<<i) != 0 {
				holders++
				r.words += anywhere * rarity
			}
		}
		shares = append(shares, c.weight*rarityAmong(holders, sessions))
		worth += shares[i]
	}
	for _, share := range shares {
		s.sessionShares = append(s.sessionShares, share/worth)
	}
	for _, r := range roughs {
		r.words = (r.words + r.best.score) * s.dateFactor(r.best)
	}
	byRow := map[uint32]*sessionMatch{}
	take := func(by func(*rough) float32) {
		slices.SortFunc(roughs, func(a, b *rough) int { return cmp.Or(cmp.Compare(by(b), by(a)), newestFirst(a.best, b.best)) })
		for _, r := range roughs[:min(len(roughs), max(s.depth.leading, s.Limit))] {
			if row := r.best.Session; byRow[row] == nil {
				byRow[row] = &sessionMatch{row: row, clauses: r.clauses, messages: make([]ranked, 0, found.sessions[row])}
				matches = append(matches, byRow[row])
			}
		}
	}
	take(func(r *rough) float32 { return r.words })
	if s.scan != nil {
		take(func(r *rough) float32 { return r.meaning })
	}
	s.gather(found, byRow)
	return matches
}

// gather gives each leading session its candidates, with how often each has each clause.
func (s *search) gather(found *candidates, byRow map[uint32]*sessionMatch) {
	clauses := len(s.query.clauses)
	var match *sessionMatch
	var row uint32
	places := make([]int32, len(found.messages)) // by candidate: where its counts begin, plus one
	taken := 0
	for i := range found.messages {
		m := &found.messages[i]
		if m.Session != row {
			row, match = m.Session, byRow[m.Session]
		}
		if match != nil {
			match.messages = append(match.messages, ranked{candidate: m})
			places[i], taken = int32(taken*clauses+1), taken+1
		}
	}
	counts := make([]uint32, taken*clauses)
	for i, c := range s.query.clauses {
		for _, p := range c.ranked {
			if slot := found.slots.get(p.Doc); slot > 0 && places[slot-1] > 0 {
				counts[int(places[slot-1])-1+i] = p.Count
			}
		}
	}
	for _, match := range byRow {
		for i := range match.messages {
			r := &match.messages[i]
			r.counts = counts[places[found.slots.get(r.id)-1]-1:][:clauses]
		}
		slices.SortFunc(match.messages, func(a, b ranked) int {
			return cmp.Or(cmp.Compare(a.Position, b.Position), newestFirst(b.candidate, a.candidate))
		})
	}
}

// describeSessions reads the leading sessions' rows.
func (s *search) describeSessions(matches []*sessionMatch) error {
	byRow := map[int64]*sessionMatch{}
	var rows []int64
	for _, m := range matches {
		if m.isWritten() {
			m.title, m.proseBytes = s.writtenOf(m.messages[0].id).Title, int64(m.messages[0].Size)
		} else {
			byRow[int64(m.row)], rows = m, append(rows, int64(m.row))
		}
	}
	return s.tx.Each("SELECT id, title, branch, prose_bytes FROM session WHERE id IN (SELECT value FROM json_each(?))", func(row store.Row) error {
		var id int64
		if err := row.Scan(&id); err != nil {
			return err
		}
		m := byRow[id]
		return row.Scan(&id, &m.title, &m.branch, &m.proseBytes)
	}, store.List(rows))
}

// addWords gives a session's messages the evidence of their own words, their neighbours' and the
// session's. size is the session's, where the usual is 1.
func (s *search) addWords(match *sessionMatch, size float32) {
	var whole, coverage, label float32
	labelTerms := termsOf(match.title + " " + match.branch)
	for i, c := range s.query.clauses {
		if match.clauses&(1<<i) != 0 {
			coverage += s.sessionShares[i]
		}
		if c.isAmong(labelTerms) {
			label += s.shares[i]
		}
		whole += s.shares[i] * saturated(match.count(i), size, lengthBias)
	}
	for at := range match.messages {
		r := &match.messages[at]
		r.matches, r.DateFactor = len(match.messages), s.dateFactor(r.candidate)
		r.evidence = evidence{
			words: r.score / s.queryWorth, nearby: s.nearbyWords(match.messages, at) / s.queryWorth,
			sessionWords: whole, coverage: coverage, label: label,
			standing: standingOf(r), brevity: brevityOf(r.Size), sessionBrevity: sessionBrevityOf(match.proseBytes),
		}
	}
}

// count is how often a session has a clause. Tools repeat themselves, so all of them count as one.
func (m *sessionMatch) count(clause int) float32 {
	var inProse, inTools float32
	for i := range m.messages {
		r := &m.messages[i]
		switch {
		case r.counts[clause] == 0:
		case r.kind() == transcript.Tool:
			inTools = weight(&r.Doc)
		default:
			inProse += weight(&r.Doc) * float32(r.counts[clause])
		}
	}
	return inProse + inTools
}

func termsOf(text string) (terms []string) {
	for word := range words.Split(text) {
		terms = word.Terms(terms)
	}
	return terms
}

// isAmong reports whether some terms would match the clause.
func (c *clause) isAmong(terms []string) bool {
	lacks := func(p part) bool {
		return !slices.ContainsFunc(p.terms, func(term string) bool { return slices.Contains(terms, term) })
	}
	return len(c.parts) > 0 && !slices.ContainsFunc(c.parts, lacks)
}

// neighbours is how many candidates on each side of a message can be its context.
const neighbours = 4

// nearbyWords returns what the prose around a message adds to it. An answer seldom repeats the words
// of its question.
func (s *search) nearbyWords(list []ranked, at int) (sum float32) {
	const most = 0.5
	r := &list[at]
	if !r.isSpoken() {
		return 0
	}
	around := list[max(0, at-neighbours):min(len(list), at+neighbours+1)]
	var nearnesses [2*neighbours + 1]float32
	var theirs uint64
	for j := range around {
		if other := &around[j]; other != r && other.isSpoken() {
			nearnesses[j], theirs = most*nearness(r.candidate, other.candidate), theirs|other.clauses
		}
	}
	for i, scorer := range s.scorers {
		if theirs&(1<<i) == 0 {
			continue
		}
		var own, best float32
		if r.counts[i] > 0 {
			own = scorer.score(r.candidate, r.counts[i])
		}
		for j := range around {
			if count := around[j].counts[i]; count > 0 && nearnesses[j] > 0 {
				best = max(best, nearnesses[j]*scorer.score(around[j].candidate, count))
			}
		}
		sum += max(0, best-own)
	}
	return sum
}

// isSpoken reports whether a message is prose of a main thread.
func (c *candidate) isSpoken() bool { return c.kind().IsProse() && c.Flags == 0 }

// nearness halves with each few sentences between two messages.
func nearness(a, b *candidate) float32 {
	const halvesAt = 400 // bytes
	distance := math.Abs(float64(a.Position) + float64(a.Size)/2 - float64(b.Position) - float64(b.Size)/2)
	return float32(math.Exp2(-distance / halvesAt))
}
