package conformance

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lore/internal/index/ingest"
	"lore/internal/store/storetest"
	"lore/internal/transcript"
)

// Queries of what a reader's own tests most often ask.
const (
	// Said lists each message once, in order, with each session's main thread first.
	Said = `SELECT concat_ws('|', iif(m.thread = '', NULL, 'sub'), type, text, nullif(outcome, ''), nullif(trim(output, char(10)), ''))
		FROM whole_message m JOIN source ON source.id = source_id JOIN session ON session.id = session_id
		WHERE type <> 'injected' ORDER BY session.ended_at, key, is_subagent, source.started_at, seq`

	// Spent has, for each model, the responses that count and their input, output, cache writes and cache reads.
	Spent = `SELECT concat_ws(' ', model, count(*), sum(input), sum(output), sum(cache_write_5m), sum(cache_read))
		FROM response WHERE payer_id <> 0 GROUP BY model ORDER BY model`

	// Edited lists the files for which blame has lines, with how many calls wrote them.
	Edited = "SELECT path || ' ' || count(*) FROM edit JOIN file ON file.id = file_id GROUP BY path ORDER BY path"

	// Links lists how sessions stand to others.
	Links = "SELECT DISTINCT relation || ' ' || other_session FROM link"
)

// Expect compares the values of a one-column query.
func Expect(t *testing.T, ix *ingest.Indexer, query string, want ...string) {
	t.Helper()
	if got := storetest.Column(t, ix.Store, query); !slices.Equal(got, want) {
		t.Errorf("%s\n got %s\nwant %s", query, listed(got), listed(want))
	}
}

func listed(values []string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.Join(values, "\x00"), "\n", `\n`), "\x00", "\n     ")
}

// Extracts returns all that the archive is given of an agent's databases.
func Extracts(t *testing.T, ix *ingest.Indexer) string {
	t.Helper()
	var all strings.Builder
	for _, path := range storetest.Column(t, ix.Store, "SELECT folder || '/' || name FROM source") {
		source := transcript.Source{Path: filepath.FromSlash(path)}
		if extractor, ok := ix.Agents[0].(transcript.Extractor); ok && ix.Agents[0].Files(source) == nil {
			must(t, extractor.Extract(source, &all))
		}
	}
	return all.String()
}
