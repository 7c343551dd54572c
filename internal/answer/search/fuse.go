package search

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Meaning is added to a message's keyword score. It has the same three parts: its own
// similarity, that of the prose around it, and its session's best.
//
// The two kinds of score are put on one scale by the best keyword matches. The nearest of those
// in meaning gets meaningWeight of what having all the query's words is worth. So if they are
// all far from the query, as they are from a paraphrase, whatever is near it counts for more.
// They also say how much meaning goes with a keyword score, which is the estimate for a message
// that has no vector: a tool call, or history that is not embedded yet.
const (
	meaningWeight  = 0.7
	sessionMeaning = 0.5
	chanceMeaning  = 0.1 // the similarity that counts for nothing
	bestMatches    = 10
	leastUnit      = 0.15 // less meaning than this is noise, and must not be stretched
)

func (s *search) ownMeaning(m *candidate) float32 {
	match, _ := s.scan.Of(m.id)
	return weight(&m.Doc) * max(0, match.Similarity-chanceMeaning)
}

// addMeaning takes a session's messages in order.
func (s *search) addMeaning(list []ranked) {
	own := make([]float32, len(list))
	for i := range list {
		if match, ok := s.scan.Of(list[i].id); ok {
			own[i], list[i].Similarity = s.ownMeaning(list[i].candidate), &match.Similarity
		}
	}
	best := slices.Max(own)
	for i := range list {
		var context float32
		for j := max(0, i-neighbours); j < min(len(list), i+neighbours+1); j++ {
			context = max(context, nearness(list[i].candidate, list[j].candidate)*own[j])
		}
		if list[i].Similarity != nil {
			list[i].Meaning = own[i] + contextWeight*context + sessionMeaning*best
		}
	}
}

// fuse adds meaning to the scores of the leading sessions' messages.
func (s *search) fuse(sessions [][]ranked) {
	var matches []*ranked // by keyword, and with vectors
	var mostWords, mostMeaning float32
	for _, list := range sessions {
		s.addMeaning(list)
		for i := range list {
			r := &list[i]
			mostWords, mostMeaning = max(mostWords, r.byWords()), max(mostMeaning, r.Meaning)
			if r.clauses != 0 && r.Similarity != nil {
				matches = append(matches, r)
			}
		}
	}
	slices.SortFunc(matches, func(a, b *ranked) int {
		return cmp.Or(cmp.Compare(b.byWords(), a.byWords()), newestFirst(a.candidate, b.candidate))
	})
	mostMeaning = max(mostMeaning, leastUnit)
	unit, perWord := mostMeaning, mostMeaning/cmp.Or(mostWords, 1)
	if len(matches) > 0 {
		var words, meaning float32
		unit = leastUnit
		for _, r := range matches[:min(len(matches), bestMatches)] {
			unit, words, meaning = max(unit, r.Meaning), words+r.byWords(), meaning+r.Meaning
		}
		perWord = meaning / words
	}
	scale, exactness := meaningWeight*s.queryWorth/unit, s.exactness()
	for _, list := range sessions {
		for i := range list {
			r := &list[i]
			if r.Similarity == nil {
				r.Meaning = min(unit, perWord*r.byWords())
			}
			// What is wholly exact is passed by nothing that is not, short of a named date.
			exact := exactness(r.candidate)
			r.Meaning, r.Exact = scale*r.Meaning, exact*(scale*mostMeaning+exact*exact*mostWords)
			if s.Mode == Semantic {
				r.Words, r.Context, r.WholeSession = 0, 0, 0
			}
		}
	}
}

// exactness gives the share of the query's identifiers that a message has, or 1 if it has a short
// query word for word. In a long query only a rare identifier is the point, and others count
// as their share of all its words. A hybrid search for one word takes that for an identifier.
func (s *search) exactness() func(*candidate) float32 {
	const rare = 5 // messages
	identifier := regexp.MustCompile(`\p{Ll}\p{Lu}|\p{Lu}{4}|\pL-?\d|\d\pL|[\pL\d][_./:\\]+[\pL\d]`)
	chunks := len(strings.Fields(s.Query))
	rarities := make([]float32, len(s.query.clauses))
	var all, identifiers float32
	isThePoint := chunks <= longestLiteral
	for i, c := range s.query.clauses {
		if c.isEcho {
			continue
		}
		isAsTyped := c.weight == 1 && (chunks > 1 || len(s.query.literals) == 0) // or the literal decides
		if isAsTyped && (chunks == 1 && s.Mode == Hybrid || identifier.MatchString(c.typed)) {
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
