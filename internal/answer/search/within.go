package search

import (
	"maps"
	"slices"

	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/transcript"
)

// Matches are the messages of one session that a search found.
type Matches struct {
	Rows map[int64]bool

	marker *marker
}

// Within returns the messages that [Hit.Matches] counts, for the same request and scope.
func Within(tx *store.Tx, in *scope.Scope, req Request, session int64) (*Matches, error) {
	s, found, err := begin(tx, in, req)
	if err != nil {
		return nil, err
	}
	matches := &Matches{Rows: map[int64]bool{}, marker: newMarker(&s.query)}
	for _, m := range found.messages {
		if int64(m.Session) == session && !isWritten(&m.Doc) && m.kind() != transcript.Title {
			matches.Rows[int64(m.id)] = true
		}
	}
	return matches, nil
}

// Words returns what matches in a text, as it is written there.
func (m *Matches) Words(text string) []string {
	words := map[string]bool{}
	for _, found := range m.marker.marks(text) {
		words[text[found.Start:found.End]] = true
	}
	return slices.Sorted(maps.Keys(words))
}

// discountTitles takes a session's titles, which are searched but are no messages, out of its hits' counts.
func (c *candidates) discountTitles(best []ranked, hits []Hit) {
	titles := map[uint32]int{}
	for i := range c.messages {
		if m := &c.messages[i]; m.kind() == transcript.Title {
			titles[m.Session]++
		}
	}
	for i, r := range best {
		hits[i].Matches = max(1, hits[i].Matches-titles[r.Session])
	}
}
