package recap_test

import (
	"fmt"
	"testing"
	"time"

	"lore/internal/answer/landed"
	"lore/internal/answer/recap"
	"lore/internal/answer/report"
	"lore/internal/answer/top"
	"lore/internal/index/ingest/ingesttest"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
)

// The scripts have too few sessions for other cores to read them.
func TestEverySessionOfALargeScopeIsToldOnce(t *testing.T) {
	const sessions = 450
	first := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	goal := func(i int) string { return fmt.Sprintf("Add an export of invoices to the billing module number %d", i) }
	transcripts := map[string][]byte{}
	for i := range sessions {
		transcripts[fmt.Sprint("s", i)] = fmt.Appendf(nil, `{"type":"user","uuid":"u%d","cwd":"/w","gitBranch":"main","timestamp":%q,"message":{"content":%q}}`+"\n",
			i, first.Add(time.Duration(i)*time.Hour).Format(time.RFC3339), goal(i))
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	prices, err := price.NewTable(nil)
	must(err)
	ingesttest.Read(t, transcripts, func(tx *store.Tx) {
		in, err := scope.Filter{}.Resolve(tx)
		must(err)
		r, err := recap.Of(tx, in, recap.Query{Prices: prices, Survey: &landed.Survey{}, Now: first.AddDate(1, 0, 0), Limit: top.All})
		must(err)
		if len(r.Work) != sessions {
			t.Fatalf("there are %d pieces of work, want %d", len(r.Work), sessions)
		}
		for i, w := range r.Work {
			if want := goal(sessions - 1 - i); w.Goal != want {
				t.Fatalf("goal %d is %q, want %q", i, w.Goal, want)
			}
		}
		story, err := report.Summarise(tx, in, prices, &landed.Survey{}, top.Usual)
		must(err)
		if story.Total.Prompts != sessions {
			t.Errorf("there are %d prompts, want %d", story.Total.Prompts, sessions)
		}
	})
}
