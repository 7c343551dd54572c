package search

import (
	"slices"
	"strings"
	"testing"
	"time"

	"lore/internal/text/words"
)

// FuzzQuery checks that a query matches a message that says just what it does.
func FuzzQuery(f *testing.F) {
	for _, seed := range []string{
		`why did "the web socket" drop`, `error-401 --force v1.2 $HOME/.config`, "parseHTTPHeader went wrong on 14th of March 2026",
		`数据库连接池 “接続” 한국어`, `"" " AND (NEAR*`, "\xff\xfe in may", "2026-02-30 Feb 31", "V1.2",
		"私はりんごが好きです 为什么我们的 서버에서 l'erreur für مَلَفّ",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		q := parseQuery(text, time.UTC)
		if len(q.clauses) == 0 && len(q.literals) != 1 {
			t.Fatal("there is nothing to look for")
		}
		var indexed []string
		for word := range words.Split(text) {
			indexed = word.Terms(indexed)
		}
		has := func(term string) bool { return slices.Contains(indexed, term) }
		for _, c := range q.clauses {
			lacks := slices.ContainsFunc(c.parts, func(p part) bool { return !slices.ContainsFunc(p.terms, has) })
			if len(c.parts) == 0 || lacks {
				t.Errorf("%q looks for %q, and its own text is indexed as %q", c.typed, c.parts, indexed)
			}
		}
		for _, phrase := range q.phrases {
			if !strings.Contains(phraseForm(text), phrase) {
				t.Errorf("the phrase %q is not in its own text", phrase)
			}
		}
		for _, d := range q.dates {
			if noon := time.Date(max(d.year, 1), d.month, max(d.day, 1), 12, 0, 0, 0, time.UTC); !d.covers(noon.UnixMilli()) {
				t.Errorf("%+v does not cover %v", d, noon)
			}
		}
	})
}
