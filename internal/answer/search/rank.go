package search

import (
	"cmp"
	"math"
	"slices"

	"lore/internal/index/fulltext"
	"lore/internal/store"
	"lore/internal/transcript"
)

// A message's score has three parts:
//
//	its own words   BM25, times a weight for who said it
//	its context     what the messages around it add for clauses that it lacks
//	its session     BM25 with the whole session as one document
//
// A session ranks as its best message does. Age only breaks ties. The last two parts
// are worked out for the leading sessions alone.
const (
	saturation = 1.2 // BM25's k1
	lengthBias = 0.5 // BM25's b
	floor      = 0.5 // what a match is worth however long the message

	contextWeight = 0.5
	contextReach  = 400 // bytes of prose between two messages at which context halves
	sessionWeight = 0.3

	namedDateFactor = 2 // for a message from a date that the query names

	leadingSessions = 60
)

// weight is how much a message's words count. What people said outranks tool noise.
func weight(doc *fulltext.Doc) float32 {
	if isWritten(doc) {
		return writtenWeight
	}
	var w float32
	switch transcript.Type(doc.Type) {
	case transcript.Tool:
		w = 0.2
	case transcript.Thinking, transcript.Task:
		w = 0.5
	case transcript.Report:
		w = 0.56 // as the same words would in the subagent's own thread
	case transcript.Summary:
		w = 0.7
	case transcript.Reply:
		w = 0.8
	case transcript.Title:
		w = 1.2
	default:
		w = 1
	}
	if doc.Flags&fulltext.InSubagent != 0 {
		w *= 0.7
	}
	if doc.Flags&fulltext.Automatic != 0 || doc.Size == math.MaxUint16 {
		w *= 0.3 // a warm-up, or a prompt that a program wrote
	}
	return w
}

// A scorer scores one clause.
type scorer struct{ rarity, perByte float32 }

func (s *search) scorerOf(c *clause) scorer {
	holders, all := float64(len(c.postings)), float64(s.index.Docs)
	return scorer{c.weight * float32(math.Log(1+(all-holders+0.5)/(holders+0.5))), lengthBias * float32(all) / float32(max(1, s.index.Bytes))}
}

func (s scorer) score(m *candidate, count uint32) float32 {
	n := float32(count)
	return s.rarity * weight(&m.Doc) * (floor + n*(saturation+1)/(n+saturation*(1-lengthBias+s.perByte*float32(m.Size))))
}

// Parts are what a hit's score is made of: the sum of the first five, times DateFactor.
type Parts struct {
	Words        float32 `json:"words"`
	Context      float32 `json:"context"`
	WholeSession float32 `json:"session"`
	Meaning      float32 `json:"meaning"`
	Exact        float32 `json:"exact"`
	DateFactor   float32 `json:"date_factor"`

	// Similarity is that of its nearest passage, from about 0 to 1. Without one, Meaning is an estimate.
	Similarity *float32 `json:"similarity"`
}

func (p *Parts) byWords() float32 { return p.Words + p.Context + p.WholeSession }
func (p *Parts) total() float32   { return (p.byWords() + p.Meaning + p.Exact) * p.DateFactor }

// A ranked message has its final score.
type ranked struct {
	*candidate
	Parts
	matches int
}

// A sessionMatch gathers the candidates of a leading session.
type sessionMatch struct {
	messages []*candidate
	scores   map[uint32][]float32 // by message, then clause
	counts   []float32            // by clause, weighted
	size     float32
}

func (s *search) rank(found *candidates) ([]ranked, error) {
	if s.ByDate {
		return s.newest(found), nil
	}
	leading := s.leading(found)
	if err := s.measure(leading); err != nil {
		return nil, err
	}
	var sessions [][]ranked
	for _, match := range leading {
		sessions = append(sessions, s.rankSession(match))
	}
	if s.scan != nil {
		s.fuse(sessions)
	}
	var all []ranked
	for _, list := range sessions {
		if !s.ByMessage {
			list = []ranked{representative(list)}
		}
		all = append(all, list...)
	}
	slices.SortFunc(all, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.total(), a.total()), newestFirst(a.candidate, b.candidate))
	})
	return all[:min(len(all), s.Limit)], nil
}

func (s *search) newest(found *candidates) (best []ranked) {
	seen := map[uint32]bool{}
	n := s.Limit
	if !s.ByMessage {
		n = len(found.messages)
	}
	for _, m := range found.top(n, newestFirst) {
		if len(best) < s.Limit && (s.ByMessage || !seen[m.Session]) {
			r := []ranked{{candidate: m, Parts: Parts{Words: m.score, DateFactor: 1}, matches: found.sessions[m.Session]}}
			if s.scan != nil {
				s.addMeaning(r)
			}
			best = append(best, r...)
			seen[m.Session] = true
		}
	}
	return best
}

// leading picks the sessions worth ranking in full, by their best message and by how
// much of the query they have at all.
func (s *search) leading(found *candidates) map[uint32]*sessionMatch {
	type rough struct {
		best    *candidate
		clauses uint64
		score   float32
		meaning float32
	}
	bySession := make(map[uint32]*rough, len(found.sessions))
	var r *rough
	for i := range found.messages {
		m := &found.messages[i]
		if r == nil || r.best.Session != m.Session {
			r = bySession[m.Session]
			if r == nil {
				r = &rough{best: m}
				bySession[m.Session] = r
			}
		}
		r.clauses |= m.clauses
		if bestFirst(m, r.best) < 0 {
			r.best = m
		}
		if s.scan != nil {
			r.meaning = max(r.meaning, s.ownMeaning(m)*s.dateFactor(m))
		}
	}
	roughs := make([]*rough, 0, len(bySession))
	for _, r := range bySession {
		r.score = r.best.score
		roughs = append(roughs, r)
	}
	for i, c := range s.query.clauses {
		rarity := s.scorerOf(c).rarity
		for _, r := range roughs {
			if r.clauses&(1<<i) != 0 {
				r.score += sessionWeight * rarity
			}
		}
	}
	for _, r := range roughs {
		r.score *= s.dateFactor(r.best)
	}
	leading := map[uint32]*sessionMatch{}
	take := func(by func(*rough) float32) {
		slices.SortFunc(roughs, func(a, b *rough) int { return cmp.Or(cmp.Compare(by(b), by(a)), newestFirst(a.best, b.best)) })
		for _, r := range roughs[:min(len(roughs), max(leadingSessions, 2*min(s.Limit, len(roughs))))] {
			leading[r.best.Session] = &sessionMatch{scores: map[uint32][]float32{}, counts: make([]float32, len(s.query.clauses))}
		}
	}
	take(func(r *rough) float32 { return r.score })
	if s.scan != nil {
		take(func(r *rough) float32 { return r.meaning })
	}
	s.gather(found, leading)
	return leading
}

func (s *search) gather(found *candidates, leading map[uint32]*sessionMatch) {
	var match *sessionMatch
	var session uint32
	for i, c := range s.query.clauses {
		scorer := s.scorerOf(c)
		for _, p := range c.postings {
			m := found.at(p.Doc)
			if m == nil {
				continue
			}
			if m.Session != session {
				session, match = m.Session, leading[m.Session]
			}
			if match == nil {
				continue
			}
			if match.scores[m.id] == nil {
				match.scores[m.id] = make([]float32, len(s.query.clauses))
				match.messages = append(match.messages, m)
			}
			match.scores[m.id][i] = scorer.score(m, p.Count)
			if m.kind() == transcript.Tool {
				match.counts[i] = max(match.counts[i], weight(&m.Doc))
			} else {
				match.counts[i] += weight(&m.Doc) * float32(p.Count)
			}
		}
	}
	for i := range found.messages {
		if m := &found.messages[i]; m.clauses == 0 && leading[m.Session] != nil {
			match := leading[m.Session]
			match.scores[m.id] = make([]float32, len(s.query.clauses))
			match.messages = append(match.messages, m)
		}
	}
}

// measure gives each leading session its size relative to the others.
func (s *search) measure(leading map[uint32]*sessionMatch) error {
	var ids []int64
	for id := range leading {
		ids = append(ids, int64(id))
	}
	return s.tx.Each("SELECT id, (prose_bytes + 1.0) / avg(prose_bytes + 1.0) OVER () FROM session WHERE id IN (SELECT value FROM json_each(?))",
		func(row store.Row) error {
			var id uint32
			var size float32
			if err := row.Scan(&id, &size); err != nil {
				return err
			}
			leading[id].size = size
			return nil
		}, store.List(ids))
}

func (s *search) rankSession(match *sessionMatch) []ranked {
	var whole float32
	for i, n := range match.counts {
		whole += s.scorerOf(s.query.clauses[i]).rarity * n * (saturation + 1) / (n + saturation*(1-lengthBias+lengthBias*match.size))
	}
	slices.SortFunc(match.messages, func(a, b *candidate) int { return cmp.Or(cmp.Compare(a.Position, b.Position), newestFirst(b, a)) })
	list := make([]ranked, len(match.messages))
	for i, m := range match.messages {
		list[i] = ranked{candidate: m, matches: len(list), Parts: Parts{
			Words: m.score, Context: match.context(i), WholeSession: sessionWeight * whole, DateFactor: s.dateFactor(m),
		}}
	}
	return list
}

// representative returns a session's best score, with its best message other than its title.
func representative(list []ranked) ranked {
	byScore := func(a, b ranked) int { return cmp.Compare(a.total(), b.total()) }
	best := slices.MaxFunc(list, byScore)
	if others := slices.DeleteFunc(list, func(r ranked) bool { return r.kind() == transcript.Title }); len(others) > 0 {
		best.candidate = slices.MaxFunc(others, byScore).candidate
	}
	return best
}

// neighbours is how many candidates on each side of a message can be its context.
const neighbours = 4

// nearness is how much one message can be the context of another, from 0 to 1.
func nearness(a, b *candidate) float32 {
	if a == b || !a.kind().IsProse() || !b.kind().IsProse() || a.Flags|b.Flags != 0 {
		return 0
	}
	distance := math.Abs(float64(a.Position) + float64(a.Size)/2 - float64(b.Position) - float64(b.Size)/2)
	return float32(math.Exp2(-distance / contextReach))
}

// context returns what the prose around a message adds to it. An answer seldom repeats
// the words of its question.
func (match *sessionMatch) context(at int) (sum float32) {
	m := match.messages[at]
	if !m.kind().IsProse() || m.Flags != 0 {
		return 0
	}
	own := match.scores[m.id]
	best := slices.Clone(own)
	for _, other := range match.messages[max(0, at-neighbours):min(len(match.messages), at+neighbours+1)] {
		share := contextWeight * nearness(m, other)
		for i, score := range match.scores[other.id] {
			best[i] = max(best[i], score*share)
		}
	}
	for i := range best {
		sum += best[i] - own[i]
	}
	return sum
}

func (s *search) dateFactor(m *candidate) float32 {
	if slices.ContainsFunc(s.query.dates, func(d dateSpan) bool { return d.covers(m.Time) }) {
		return namedDateFactor
	}
	return 1
}
