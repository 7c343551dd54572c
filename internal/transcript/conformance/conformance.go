// Package conformance is the suite that every agent's reader must pass. It indexes a made-up home
// into real stores, so it tests what a reader leads to and not how.
package conformance

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lore/internal/index/archive"
	"lore/internal/index/ingest"
	"lore/internal/index/original"
	"lore/internal/store"
	"lore/internal/store/storetest"
	"lore/internal/system/config"
	"lore/internal/text/diff"
	"lore/internal/transcript"
)

// A Case is an agent with a history.
type Case struct {
	New func(*config.Config) transcript.Agent

	// Steps write the history into a home, a little at a time. [Growing] makes them of files.
	Steps []Step

	// AddUnknown adds a record of a kind that no reader knows, to the finished history. Only a
	// format that has no kinds of record goes without.
	AddUnknown Step

	// Prompt is part of something that the user said. Secret is part of a tool's output or of a
	// prompt, and is no secret to redaction: it must not get into a checkpoint.
	Prompt, Secret string

	// Check, if set, is given the index of the finished history.
	Check func(*testing.T, *ingest.Indexer)
}

// A Step changes a home.
type Step func(t *testing.T, home string)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Index reads a home into a new store, for a reader's own tests to query with storetest.Column.
func Index(t *testing.T, home string, newAgent func(*config.Config) transcript.Agent) *ingest.Indexer {
	t.Helper()
	return indexInto(t, home, t.TempDir(), newAgent)
}

func configOf(home, stateDir string) *config.Config {
	return config.Locate(func(name string) string { return map[string]string{"HOME": home, "LORE_HOME": stateDir}[name] })
}

// ProjectFolder is the folder below the home that lore is run in.
const ProjectFolder = "shop"

func indexInto(t *testing.T, home, stateDir string, newAgent func(*config.Config) transcript.Agent) *ingest.Indexer {
	t.Helper()
	cfg := configOf(home, stateDir)
	s, err := store.Open(cfg.StateDir)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	ix := &ingest.Indexer{Store: s, Config: cfg, Agents: []transcript.Agent{newAgent(cfg)}, WorkDir: filepath.Join(home, ProjectFolder)}
	again(t, ix, ingest.Options{})
	return ix
}

func again(t *testing.T, ix *ingest.Indexer, options ingest.Options) {
	t.Helper()
	_, err := ix.Index(context.Background(), options)
	must(t, err)
}

func same(t *testing.T, what, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	if got != want {
		only := func(a, b []string) string {
			return strings.Join(slices.DeleteFunc(slices.Clone(a), func(line string) bool { return slices.Contains(b, line) }), "\n")
		}
		t.Fatalf("%s; it alone has\n%s\nand lacks\n%s", what, only(gotLines, wantLines), only(wantLines, gotLines))
	}
}

// Run runs the suite.
func Run(t *testing.T, c Case) {
	home := t.TempDir()
	ix := Index(t, home, c.New)
	dump := func(ix *ingest.Indexer) string { return storetest.Dump(t, ix.Store, nil) }
	count := func(from string) string { return storetest.Column(t, ix.Store, "SELECT count(*) FROM "+from)[0] }
	const said = "SELECT session_id || message_id || type || text || output FROM messages ORDER BY 1"

	for i, step := range c.Steps {
		step(t, home)
		_, err := ix.Refresh(context.Background(), nil)
		must(t, err)
		if n := count("problem") + count("source WHERE error <> ''") + count("folder WHERE error <> ''"); n != "000" {
			t.Fatalf("after step %d, cut-off input is taken for bad:\n%s", i, dump(ix))
		}
		if count("source WHERE instr(CAST(state AS TEXT), '"+c.Secret+"')") != "0" {
			t.Fatalf("after step %d, a checkpoint holds text", i)
		}
		if i == len(c.Steps)/2 {
			copyToArchive(t, ix)
		}
	}
	whole, messages := dump(Index(t, home, c.New)), strings.Join(storetest.Column(t, ix.Store, said), "\n")
	same(t, "reading a little at a time differs from one pass", dump(ix), whole)
	if count("messages WHERE type = 'prompt' AND instr(text, '"+c.Prompt+"')") == "0" || !strings.Contains(messages, c.Secret) {
		t.Fatalf("%q is no prompt, or %q is not stored:\n%s", c.Prompt, c.Secret, whole)
	}
	findsOriginals(t, ix)
	if c.Check != nil {
		c.Check(t, ix)
	}
	again(t, ix, ingest.Options{Rebuild: true})
	same(t, "reading again differs", dump(ix), whole)
	spent := strings.Join(storetest.Column(t, ix.Store, Spent), "\n")

	if c.AddUnknown != nil {
		c.AddUnknown(t, home)
		again(t, ix, ingest.Options{})
		if count("problem WHERE kind = 'unknown-record'") != "1" || count("problem") != "1" {
			t.Fatalf("an unknown record is not counted as one:\n%s", dump(ix))
		}
		same(t, "an unknown record changes the messages", strings.Join(storetest.Column(t, ix.Store, said), "\n"), messages)
	}

	copyToArchive(t, ix)
	entries, err := os.ReadDir(home)
	must(t, err)
	for _, entry := range entries {
		must(t, os.RemoveAll(filepath.Join(home, entry.Name())))
	}
	again(t, ix, ingest.Options{})
	same(t, "deleting the agent's files changes the messages", strings.Join(storetest.Column(t, ix.Store, said), "\n"), messages)
	if count("session WHERE NOT gone") != "0" {
		t.Fatal("a deleted session is not marked as gone")
	}
	findsOriginals(t, ix)

	elsewhere := t.TempDir()
	must(t, os.CopyFS(archive.In(elsewhere).Dir(), os.DirFS(archive.Beside(ix.Store).Dir())))
	revived := indexInto(t, home, elsewhere, c.New).Store
	same(t, "the archive alone gives other messages", strings.Join(storetest.Column(t, revived, said), "\n"), messages)
	same(t, "the archive alone gives other usage", strings.Join(storetest.Column(t, revived, Spent), "\n"), spent)
}

// findsOriginals checks that every message which could be cut is found again, in its source or the archive.
func findsOriginals(t *testing.T, ix *ingest.Indexer) {
	t.Helper()
	must(t, ix.Store.Read(func(tx *store.Tx) error {
		rows, err := store.Column[int64](tx, "SELECT id FROM message WHERE type IN ('tool', 'notice', 'injected')")
		must(t, err)
		finder := original.NewFinder(tx, ix.Agents, ix.Config.StateDir)
		defer finder.Close()
		wholes, err := finder.WholeTexts(rows)
		for _, whole := range wholes {
			if whole.Lost == original.Restated {
				continue
			}
			if whole.Lost != "" || strings.Contains(whole.Text+whole.Output, diff.CutMark) {
				t.Errorf("a message does not come back whole: %+v", whole)
			}
		}
		return err
	}))
}

func copyToArchive(t *testing.T, ix *ingest.Indexer) {
	t.Helper()
	_, err := (&archive.Writer{Store: ix.Store, Config: ix.Config, Agents: ix.Agents}).Run(context.Background())
	must(t, err)
}
