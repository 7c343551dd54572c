package search

import (
	"cmp"
	"errors"

	"lore/internal/vector"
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

// scanVectors settles the mode. Where only keywords can serve, it returns why.
func (s *search) scanVectors() (why, err error) {
	asked := s.Mode
	if s.Mode = Keyword; asked == Keyword {
		return nil, nil
	}
	if hasSet, err := vector.HasSet(s.tx); err != nil {
		return nil, err
	} else if !hasSet && asked == "" { // no model is opened for one who never embedded
		if s.Vectors.HasModel() {
			return vector.ErrNoVectors, nil
		}
		return vector.ErrNoModel, nil
	}
	switch s.scan, err = s.Vectors.Scan(s.tx, s.index, s.Query); {
	case err == nil:
		s.Mode = cmp.Or(asked, Hybrid)
		return nil, nil
	case asked == "" || IsUnavailable(err):
		s.scan = nil
		return err, nil
	}
	return nil, err
}

// IsUnavailable reports whether [Results.KeywordOnly] is for want of lore embed, and no fault.
func IsUnavailable(why error) bool {
	return errors.Is(why, vector.ErrNoModel) || errors.Is(why, vector.ErrNoVectors)
}

// makesSense reports whether half of the query's words are known, to the model or the history.
// A model puts gibberish near hashes and other gibberish.
func (s *search) makesSense() bool {
	balance := 0
	for _, c := range s.query.clauses {
		switch {
		case c.isEcho:
		case len(c.postings) > 0 || s.scan.Knows(c.typed):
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
func (s *search) addSimilar(found *candidates) error {
	if s.scan == nil || len(s.query.phrases) > 0 || s.ByDate && s.Mode == Hybrid && len(found.messages) > 0 {
		return nil
	}
	for id := range s.scan.AtLeast(s.leastSimilar()) {
		if found.slots[id] != 0 {
			continue
		}
		live, err := s.index.Load(id)
		if err != nil {
			return err
		}
		if doc, ok := s.admit(id); live && ok {
			found.messages = append(found.messages, candidate{Doc: doc, id: id})
			found.slots[id] = int32(len(found.messages))
		}
	}
	return nil
}

// keepSimilar drops from a semantic search what has only some of the words.
func (s *search) keepSimilar(found *candidates) {
	if len(s.query.phrases) > 0 || s.scan == nil {
		return
	}
	exactness := s.exactness()
	found.keep(func(m *candidate) bool {
		match, _ := s.scan.Of(m.id)
		return match.Similarity >= s.leastSimilar() || exactness(m) > 0
	})
}
