package ingest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/activity"
	"lore/internal/config"
	"lore/internal/fulltext"
	"lore/internal/scope"
	"lore/internal/store"
	"lore/internal/transcript/agents"
)

// testingT is what both testing and rapid offer.
type testingT interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

func must(t testingT, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func tempDir(t testingT) string {
	dir, err := os.MkdirTemp("", "lore-test-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// newIndexer returns an Indexer of the projects folder, with a store of its own.
func newIndexer(t testingT, projects string, keepDeleted bool) *Indexer {
	cfg := &config.Config{ClaudeDir: tempDir(t), ClaudeProjects: []string{projects}, KeepDeleted: keepDeleted}
	s, err := store.Open(filepath.Join(cfg.ClaudeDir, "lore"))
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return &Indexer{Store: s, Config: cfg, Agents: agents.All(cfg)}
}

func index(t testingT, ix *Indexer) Report {
	t.Helper()
	report, err := ix.Index(context.Background(), Options{})
	must(t, err)
	return report
}

func catchUp(t testingT, ix *Indexer) Freshness {
	t.Helper()
	fresh, err := ix.CatchUp(context.Background())
	must(t, err)
	return fresh
}

func write(t testingT, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func appendTo(t testingT, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	must(t, err)
	_, err = file.WriteString(content)
	must(t, err)
	must(t, file.Close())
}

func prompt(uuid, text string) string {
	return fmt.Sprintf(`{"type":"user","uuid":%q,"cwd":"/w/app","timestamp":"2026-03-01T10:00:00Z","message":{"content":%q}}`+"\n", uuid, text)
}

func column(t testingT, ix *Indexer, query string) (values []string) {
	t.Helper()
	must(t, ix.Store.Read(func(tx *store.Tx) (err error) {
		values, err = store.Column[string](tx, query)
		return err
	}))
	return values
}

func expect(t testingT, ix *Indexer, query string, want ...string) {
	t.Helper()
	if got := column(t, ix, query); !slices.Equal(got, want) {
		t.Fatalf("%s\n got %q\nwant %q", query, got, want)
	}
}

// dump lists everything that the store says, with row ids replaced by what they stand for.
func dump(t testingT, ix *Indexer, terms []string) string {
	const (
		sourceName  = "(SELECT folder || '/' || name FROM source WHERE id = %s)"
		placeName   = "(SELECT dir || '@' || branch FROM place WHERE id = place_id)"
		sessionName = "(SELECT key FROM session WHERE id = session_id)"
	)
	source, payer := fmt.Sprintf(sourceName, "source_id"), fmt.Sprintf(sourceName, "payer_id")
	var lines []string
	for _, table := range [][2]string{
		{"session", "key, project, started_at, ended_at, messages, prose_bytes, gone, dir, branch, title, " + fmt.Sprintf(sourceName, "main_source")},
		{"source", "folder, name, gone, error, read_to, head, hex(proof), CAST(state AS TEXT), " + sessionName +
			", is_subagent, is_automatic, dir, branch, started_at, ended_at, next_seq, messages, prose_bytes, inherited_until, own_since"},
		{"placement", source + ", seq, thread, at, " + placeName + ", prose_before, record_offset, result_offset, owned, " +
			"(SELECT json_array(type, uid, tool, action, outcome, call_id, result_uid, spawned, text, output) FROM message WHERE id = message_id)"},
		{"file_touch JOIN file ON file.id = file_id", "(SELECT uid FROM message WHERE id = message_id), path, action, before_hash, after_hash"},
		{"response", source + ", " + payer + ", " + placeName + ", at, key_hash, seq, thread, is_echo, model, tariff, input, output, cache_read, lines, line_output"},
		{"spend", source + ", " + payer + ", " + placeName + ", " + sessionName + ", day, model, first_at, last_at, responses, input, output, max_prompt"},
		{"source_place", source + ", " + placeName},
		{"problem", source + ", line, kind, detail"},
		{"thread", source + ", key, agent_type, description, call_id"},
		{"link", source + ", other_session, signal, seq"},
		{"client_cost", source + ", model, seq, at, usd"},
	} {
		lines = append(lines, column(t, ix, "SELECT '"+table[0]+" ' || json_array("+table[1]+") FROM "+table[0])...)
	}
	must(t, ix.Store.Read(func(tx *store.Tx) error {
		text, err := fulltext.NewReader(tx)
		must(t, err)
		lines = append(lines, fmt.Sprint("text ", text.Docs, text.Bytes))
		everything, err := scope.Filter{}.Resolve(tx)
		must(t, err)
		must(t, activity.Each(tx, everything, func(s *activity.Session) {
			for _, step := range s.Steps {
				names, err := store.Value[string](tx, `SELECT json_array((SELECT folder || name FROM source WHERE id = ?), (SELECT dir || branch FROM place WHERE id = ?),
					(SELECT json_group_array(path) FROM file WHERE id IN (SELECT value FROM json_each(?))))`, step.Source, step.Place, store.List(step.Files))
				must(t, err)
				step.Source, step.Place, step.Files = 0, 0, nil
				lines = append(lines, fmt.Sprintln("step", names, step))
			}
		}))
		for _, term := range terms {
			postings, err := text.Postings(term)
			must(t, err)
			for _, p := range postings {
				doc := text.Doc(p.Doc)
				names, err := store.Value[string](tx, `SELECT json_array((SELECT uid FROM message WHERE id = ?),
					(SELECT key FROM session WHERE id = ?), (SELECT dir || branch FROM place WHERE id = ?))`, p.Doc, doc.Session, doc.Place)
				must(t, err)
				lines = append(lines, fmt.Sprintln("posting", term, names, p.Count, doc.Time, doc.Position, doc.Size, doc.Type, doc.Flags))
			}
		}
		return nil
	}))
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
