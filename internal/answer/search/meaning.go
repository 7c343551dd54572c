package search

import (
	"cmp"
	"errors"

	"lore/internal/index/vector"
)

// leastSimilar is the similarity below which meaning alone makes no hit. It takes more if the
// history has none of the query's words, since the query may then have nothing to do with it.
func (s *search) leastSimilar() float32 {
	if len(s.query.clauses) == 0 {
		return 0.3
	}
	return 0.25
}

// A Mode says what a search matches by.
type Mode string

// The modes. With none, a search is hybrid if it can be, and else by keyword.
const (
	Keyword  Mode = "keyword"
	Semantic Mode = "semantic"
	Hybrid   Mode = "hybrid"
)

// Modes lists them.
func Modes() []Mode { return []Mode{Keyword, Semantic, Hybrid} }

// startScan settles the mode, and sets the vectors going beside the keywords.
func (s *search) startScan() error {
	s.askedMode, s.Mode = s.Mode, cmp.Or(s.Mode, Hybrid)
	if s.Mode == Keyword {
		return nil
	}
	hasSet, err := vector.HasSet(s.tx)
	switch {
	case err != nil:
		return err
	case hasSet || s.askedMode != "":
		s.scan, err = s.Vectors.Scan(s.tx, s.index, s.Query, s.Ahead)
	case s.Vectors.HasModel(): // it is not opened for one who never embedded
		err = vector.ErrNoVectors
	default:
		err = vector.ErrNoModel
	}
	return s.fallBack(err)
}

// fallBack goes on by keyword after an error, unless that is a fault in what was asked for by name.
func (s *search) fallBack(err error) error {
	if err == nil || s.askedMode != "" && !IsUnavailable(err) && !errors.Is(err, vector.ErrModelGone) {
		return err
	}
	s.scan, s.Mode, s.keywordOnly = nil, Keyword, err
	return nil
}

// IsUnavailable reports whether [Results.KeywordOnly] is for want of lore embed, and no fault.
func IsUnavailable(why error) bool {
	return errors.Is(why, vector.ErrNoModel) || errors.Is(why, vector.ErrNoVectors)
}

// isMostlyKnown reports whether half of the query's words are known, to the model or the history.
// A model puts gibberish near hashes and other gibberish.
func (s *search) isMostlyKnown() bool {
	balance := 0
	for _, c := range s.query.clauses {
		switch {
		case c.isEcho:
		case len(c.postings) > 0 && s.scan.CanRead(c.typed) || s.scan.Knows(c.typed):
			balance++
		default:
			balance--
		}
	}
	return balance >= 0 && len(s.query.clauses) > 0
}

// needsNoGuess reports whether a word that matches nothing is better left to its meaning.
func (s *search) needsNoGuess(c *clause) bool {
	const shortest = 5 // or it may be the beginning of a word
	return s.Mode == Semantic || s.scan != nil && len(c.parts) == 1 && len(c.typed) >= shortest && s.scan.Knows(c.typed)
}

// addSimilar makes candidates of the messages that match by meaning alone. A quoted phrase
// must be in every hit, and an order by date has no place for the merely similar.
func (s *search) addSimilar(found *candidates, isWanted func(*candidate) bool) error {
	if s.scan != nil {
		if err := s.fallBack(s.scan.Wait()); err != nil {
			return err
		}
	}
	if s.scan == nil || len(s.query.phrases) > 0 || s.ByDate && s.Mode == Hybrid && len(found.messages) > 0 {
		return nil
	}
	for id := range s.scan.AtLeast(s.leastSimilar()) {
		if found.slots.get(id) != 0 {
			continue
		}
		live, err := s.index.Load(id)
		if err != nil {
			return err
		}
		doc, ok := s.admit(id)
		if m := (candidate{Doc: doc, id: id}); live && ok && isWanted(&m) {
			found.messages = append(found.messages, m)
			*found.slots.at(id) = int32(len(found.messages))
		}
	}
	return nil
}

// keepSimilar drops from a semantic search what has only some of the words, unless its vector is yet to come.
func (s *search) keepSimilar(found *candidates) {
	if len(s.query.phrases) > 0 || s.scan == nil {
		return
	}
	exactness := s.exactness()
	found.keep(func(m *candidate) bool {
		match, hasVector := s.scan.Of(m.id)
		return match.Similarity >= s.leastSimilar() || !hasVector && vector.IsEmbeddable(m.Doc) || exactness(m) > 0
	})
}
