package search

import (
	"slices"

	"lore/internal/transcript"
)

// The index has no word positions, so the best few messages are read to see whether they have the
// query's words together, or only somewhere.
const (
	mostReadOfSession = 5
	longestRead       = 16 << 10 // characters of each
)

// addCloseness takes sessions whose messages have their scores so far.
func (s *search) addCloseness(matches []*sessionMatch) error {
	var best []*ranked
	for _, match := range matches {
		own := match.withWords()
		slices.SortFunc(own, highestFirst)
		if len(matches) > 1 {
			own = own[:min(len(own), mostReadOfSession)]
		}
		best = append(best, own...)
	}
	slices.SortFunc(best, highestFirst)
	marker := newMarker(&s.query)
	marker.literals = nil
	for _, r := range best[:min(len(best), s.depth.read)] {
		text, err := s.startOf(r.id, longestRead)
		if err != nil {
			return err
		}
		r.closeness = s.closenessIn(marker, text, r.clauses) * min(1, weight(&r.Doc)/spokenWeight)
	}
	for _, match := range matches {
		var most float32
		for i := range match.messages {
			if r := &match.messages[i]; r.kind() != transcript.Tool {
				most = max(most, r.closeness)
			}
		}
		for i := range match.messages {
			match.messages[i].bestCloseness = most
		}
	}
	return nil
}

// spokenWeight is the least [weight] at which closeness counts in full.
const spokenWeight = 0.5

func (m *sessionMatch) withWords() (list []*ranked) {
	for i := range m.messages {
		if r := &m.messages[i]; r.clauses != 0 {
			list = append(list, r)
		}
	}
	return list
}

// closenessIn is the most of the query that one line or so of a text has, and the share of it that
// comes in pairs as it was typed.
func (s *search) closenessIn(marker *marker, text string, matched uint64) float32 {
	const line, adjacent, pairWeight = 100, 25, 0.65
	lastAt := make([]int, len(s.shares)) // by clause: where it last began, plus one
	var inPairs uint64
	var most, pairs float32
	for _, found := range marker.marks(text) {
		clause := marker.clauses[found.pattern]
		if matched&(1<<clause) == 0 { // it is only one of the clause's parts
			continue
		}
		lastAt[clause] = found.Start + 1
		var share float32
		for i, at := range lastAt {
			if at > 0 && found.Start-at < line {
				share += s.shares[i]
			}
		}
		most = max(most, share)
		before := s.clauseBefore(clause)
		if before >= 0 && lastAt[before] > 0 && found.Start-lastAt[before] < adjacent && inPairs&(1<<clause) == 0 {
			inPairs |= 1 << clause
			pairs += (s.shares[before] + s.shares[clause]) / 2
		}
	}
	return most + pairWeight*pairs
}

// clauseBefore returns the clause that was typed before one, or -1.
func (s *search) clauseBefore(clause int) int {
	before := clause - 1
	for before >= 0 && s.query.clauses[before].isEcho {
		before--
	}
	return before
}
