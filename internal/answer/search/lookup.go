package search

import (
	"cmp"
	"slices"
	"strings"

	"lore/internal/index/fulltext"
)

// maxClauses bounds the work for a pasted page of text. The rarest are kept.
const maxClauses = 48

// matchAll finds each clause as it was typed.
func (s *search) matchAll() error {
	q := &s.query
	for _, c := range q.clauses {
		if err := s.match(c); err != nil {
			return err
		}
	}
	if err := s.addOtherEndings(); err != nil {
		return err
	}
	q.clauses = slices.DeleteFunc(q.clauses, func(c *clause) bool { return c.isBonus && len(c.postings) == 0 })
	for _, c := range q.clauses {
		s.queryWorth += s.scorerOf(c).rarity
	}
	return nil
}

// lookUp gives each clause its postings, and drops those that match nothing.
func (s *search) lookUp() error {
	q := &s.query
	if err := s.matchAll(); err != nil {
		return err
	}
	if s.scan != nil && !s.isMostlyKnown() {
		s.scan = nil
	}
	const maxCorrections = 8
	tried := 0
	for i, c := range q.clauses {
		matchedLoosely := i+1 < len(q.clauses) && q.clauses[i+1].isEcho && s.anyInScope(q.clauses[i+1].postings)
		if s.anyInScope(c.postings) || c.required || c.isEcho || matchedLoosely || tried == maxCorrections || s.needsNoGuess(c) {
			continue
		}
		tried++
		if err := s.correct(c); err != nil {
			return err
		}
	}
	s.dropMissing()
	if len(q.clauses) > maxClauses {
		rarity := func(c *clause) int {
			if c.required {
				return 0
			}
			return len(c.postings)
		}
		slices.SortStableFunc(q.clauses, func(a, b *clause) int { return cmp.Compare(rarity(a), rarity(b)) })
		q.clauses = q.clauses[:maxClauses]
	}
	return nil
}

// dropMissing drops the clauses that match nothing, unless they are a must.
func (s *search) dropMissing() {
	s.query.clauses = slices.DeleteFunc(s.query.clauses, func(c *clause) bool {
		isMissing := len(c.postings) == 0 && !c.required
		if isMissing && !c.isEcho {
			s.missing = append(s.missing, c.typed)
		}
		return isMissing
	})
}

func (s *search) anyInScope(postings []fulltext.Posting) bool {
	return slices.ContainsFunc(postings, func(p fulltext.Posting) bool {
		_, admitted := s.admit(p.Doc)
		return admitted
	})
}

func (s *search) match(c *clause) error {
	for i, p := range c.parts {
		postings, err := s.anyOf(p.terms)
		if err != nil {
			return err
		}
		if i > 0 {
			postings = fulltext.Intersect(c.postings, postings)
		}
		c.postings = postings
		if len(postings) == 0 {
			break
		}
	}
	if c.joined == "" {
		return nil
	}
	joined, err := s.index.Postings(c.joined)
	c.postings = union(c.postings, joined)
	return err
}

func (s *search) anyOf(terms []string) (all []fulltext.Posting, err error) {
	for _, term := range terms {
		postings, err := s.index.Postings(term)
		if err != nil {
			return nil, err
		}
		all = union(all, postings)
	}
	return all, nil
}

func union(a, b []fulltext.Posting) []fulltext.Posting {
	if len(a) == 0 {
		return b
	}
	both := make([]fulltext.Posting, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		switch x, y := a[0], b[0]; {
		case x.Doc < y.Doc:
			both = append(both, x)
			a = a[1:]
		case x.Doc > y.Doc:
			both = append(both, y)
			b = b[1:]
		default:
			both = append(both, fulltext.Posting{Doc: x.Doc, Count: x.Count + y.Count})
			a = a[1:]
			b = b[1:]
		}
	}
	return append(append(both, a...), b...)
}

// correct tries what a clause that matches nothing may have meant, and records it.
func (s *search) correct(c *clause) error {
	if strings.ContainsAny(c.typed, `/\`) {
		if found, err := s.shortenPath(c); err != nil || found {
			return err
		}
	}
	var corrections []Correction
	for i := range c.parts {
		p := &c.parts[i]
		postings, err := s.anyOf(p.terms)
		if err != nil {
			return err
		}
		if s.anyInScope(postings) {
			continue
		}
		terms, spellings, err := s.alternatives(p.word, p.terms[0])
		if err != nil || len(terms) == 0 {
			return err
		}
		p.terms = terms
		corrections = append(corrections, Correction{p.word, spellings})
	}
	if len(corrections) == 0 {
		return nil
	}
	const guessWeight = 0.7
	c.weight *= guessWeight
	err := s.match(c)
	if s.anyInScope(c.postings) {
		s.corrections = append(s.corrections, corrections...)
	}
	return err
}

// shortenPath drops leading folders until the rest is found, since the same file has
// other paths in other checkouts.
func (s *search) shortenPath(c *clause) (bool, error) {
	const longestKept = 4
	segments := strings.FieldsFunc(c.typed, func(r rune) bool { return r == '/' || r == '\\' })
	for kept := min(len(segments)-1, longestKept); kept >= 1; kept-- {
		rest := strings.Join(segments[len(segments)-kept:], "/")
		if kept == 1 && !strings.Contains(rest, ".") {
			break
		}
		shorter := clause{typed: rest, weight: c.weight}
		for _, group := range groupWords(rest) {
			for _, word := range group {
				shorter.parts = append(shorter.parts, wordPart(word))
			}
		}
		if err := s.match(&shorter); err != nil {
			return false, err
		}
		if s.anyInScope(shorter.postings) {
			s.corrections = append(s.corrections, Correction{c.typed, []string{rest}})
			s.query.addLiteral(rest)
			*c = shorter
			return true, nil
		}
	}
	return false, nil
}
