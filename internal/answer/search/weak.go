package search

import (
	"math"
	"strings"
)

// A search always has a best hit, however little that says. This file tells when it says too little.

// support is the most of each sign of an answer that a search found anywhere.
type support struct {
	inMessage  float32 // the share of the query that one message has
	inTurn     float32
	inSession  float32
	similarity float32

	// lacksTheName says that the history has most of the query's words, but not one or two. Those are often the
	// point, as in "completion for nushell", and a model takes the rest for the same meaning.
	lacksTheName bool
}

func (s *search) supportIn(matches []*sessionMatch) (most support) {
	const fewMissing = 2
	most.lacksTheName = len(s.query.clauses) > 0 && 0 < len(s.missing) && len(s.missing) <= fewMissing
	isOneLiteral := len(strings.Fields(s.Query)) == 1 || len(s.query.clauses) == 1
	for _, match := range matches {
		for i := range match.messages {
			r := &match.messages[i]
			most.inMessage = max(most.inMessage, s.shareOf(r.clauses))
			if isOneLiteral && len(s.missing) == 0 {
				most.inMessage = max(most.inMessage, r.literal)
			}
			most.inTurn = max(most.inTurn, r.turn)
			most.inSession = max(most.inSession, r.coverage)
			most.similarity = max(most.similarity, r.similarity)
		}
	}
	return most
}

// shareOf returns how much of the query some of its clauses are.
func (s *search) shareOf(clauses uint64) (sum float32) {
	for i, share := range s.shares {
		if clauses&(1<<i) != 0 {
			sum += share
		}
	}
	return sum
}

// barIn is how much of the usual bar holds in a history of so many messages. In one that is less than large, less of a query
// comes together by chance, and even ordinary words are missing.
func barIn(messages int64, large float64) float32 {
	const mostOff = 0.7
	return float32(1 - mostOff*max(0, 1-math.Log(float64(messages+1))/math.Log(large)))
}

// largeHistory is in messages.
const largeHistory = 20_000

// isWeak reports whether nothing found is likely to answer. docs/search-quality.md says how the bars were set.
func (most support) isWeak(hasMeaning bool, bar float32) bool {
	// Either of these is enough alone: an error that only a tool printed is in no turn's prose, and
	// a question in another language shares no word with its answer.
	const nearlyAll, sameMeaning = 0.95, 0.6
	switch {
	case most.inMessage >= nearlyAll, most.similarity >= sameMeaning && !most.lacksTheName:
		return false
	case hasMeaning:
		return most.inSession+most.inTurn+1.75*most.similarity < 2.5*bar
	}
	return most.inSession+1.4*most.inTurn < 1.95*bar
}
