package search

import (
	"fmt"
	"slices"
	"testing"

	"lore/internal/index/fulltext"
	"lore/internal/index/ingest/ingesttest"
	"lore/internal/index/scope"
	"lore/internal/store"
)

// It takes more than a gigabyte to make a search skip blocks, so this one may read only two.
func TestSkippingBlocksLosesNoBestMatch(t *testing.T) {
	usual := thorough
	thorough.blocks = 2
	defer func() { thorough = usual }()

	planted := map[int]string{1: "the gasket leaks", 3: "seal the valve, and wait for what is next and for much else", 5: "a valve gasket"}
	transcripts := map[string][]byte{}
	for n := range 8 {
		session := fmt.Sprint("s", n)
		for i := range fulltext.DocsPerBlock {
			text := fmt.Sprint("check the valve, then seal it, step ", i)
			if i == fulltext.DocsPerBlock/2 && planted[n] != "" {
				text = planted[n]
			}
			transcripts[session] = fmt.Appendf(transcripts[session],
				`{"type":"user","uuid":"%s-%d","cwd":"/w/app","timestamp":"2026-03-0%dT10:00:00Z","message":{"content":%q}}`+"\n", session, i, n+1, text)
		}
	}
	ingesttest.Read(t, transcripts, func(tx *store.Tx) {
		for _, c := range []struct {
			query, session string
			first          []string
			isCutShort     bool
		}{
			{"valve gasket", "", []string{"s5", "s1"}, true},
			{"gasket", "", []string{"s5", "s1"}, false},
			{`"seal the valve"`, "", []string{"s3"}, false}, // though every other block has a better match for its words
			{"valve gasket", "s0", []string{"s0"}, false},
		} {
			in, err := scope.Filter{Session: c.session}.Resolve(tx)
			if err != nil {
				t.Fatal(err)
			}
			results, err := Run(tx, in, Request{Query: c.query, Mode: Keyword, Limit: len(c.first)})
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, hit := range results.Hits {
				got = append(got, hit.SessionID)
			}
			if !slices.Equal(got, c.first) || results.AtLeast != c.isCutShort {
				t.Errorf("%s found %v, want %v; cut short: %v", c.query, got, c.first, results.AtLeast)
			}
		}
	})
}
