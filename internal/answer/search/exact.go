package search

import (
	"regexp"
	"strings"
	"sync"
)

// addExactness sees that what is wholly exact is passed by nothing that is not, short of a named date.
func (s *search) addExactness(matches []*sessionMatch) {
	var mostWords, mostElse float32
	for _, match := range matches {
		for i := range match.messages {
			r := &match.messages[i]
			mostWords, mostElse = max(mostWords, r.byWords()), max(mostElse, r.Meaning+r.Form)
		}
	}
	exactness := s.exactness()
	for _, match := range matches {
		for i := range match.messages {
			exact := exactness(match.messages[i].candidate)
			match.messages[i].Exact = exact * (mostElse + exact*exact*mostWords)
		}
	}
}

var identifier = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\p{Ll}\p{Lu}|\p{Lu}{4}|\pL-?\d|\d\pL|[\pL\d][_./:\\]+[\pL\d]`)
})

// isIdentifier spares most queries the compiling of that, which takes a fifth of a millisecond.
func isIdentifier(typed string) bool {
	isPlainWord := !strings.ContainsFunc(typed, func(r rune) bool { return r < 'a' || r > 'z' })
	return !isPlainWord && identifier().MatchString(typed)
}

// exactness gives the share of the query's identifiers that a message has, or 1 if it has a short
// query word for word. In a long query only a rare identifier is the point, and others count
// as their share of all its words. A hybrid search for one word takes that for an identifier.
func (s *search) exactness() func(*candidate) float32 {
	const rare = 5 // messages
	chunks := len(strings.Fields(s.Query))
	rarities := make([]float32, len(s.query.clauses))
	var all, identifiers float32
	isThePoint := chunks <= longestLiteral
	for i, c := range s.query.clauses {
		if c.isEcho {
			continue
		}
		isAsTyped := c.weight == 1 && (chunks > 1 || len(s.query.literals) == 0) // or the literal decides
		if isAsTyped && (chunks == 1 && s.Mode == Hybrid || isIdentifier(c.typed)) {
			rarities[i], isThePoint = s.scorerOf(c).rarity, isThePoint || len(c.postings) <= rare
		}
		all, identifiers = all+s.scorerOf(c).rarity, identifiers+rarities[i]
	}
	if isThePoint {
		all = identifiers
	}
	return func(m *candidate) (share float32) {
		for i, rarity := range rarities {
			if rarity > 0 && m.clauses&(1<<i) != 0 {
				share += rarity / all
			}
		}
		if chunks <= longestLiteral {
			share = max(share, m.literal)
		}
		return share
	}
}
