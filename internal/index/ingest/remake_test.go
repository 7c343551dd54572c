package ingest

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"lore/internal/index/archive"
	"lore/internal/index/note"
	"lore/internal/store"
	"lore/internal/transcript"
)

// A newerAgent is a later version of a reader, which notes what it reads.
type newerAgent struct {
	transcript.Agent
	read *[]string
}

func (a newerAgent) Version() int { return a.Agent.Version() + 1 }

func (a newerAgent) Read(s transcript.Source, from transcript.Checkpoint) iter.Seq2[*transcript.Batch, error] {
	*a.read = append(*a.read, filepath.Base(s.Path))
	return a.Agent.Read(s, from)
}

func newerLore(ix *Indexer) (newer *Indexer, read *[]string) {
	read = new([]string)
	return &Indexer{Store: ix.Store, Config: ix.Config, Agents: []transcript.Agent{newerAgent{ix.Agents[0], read}}}, read
}

// oneReader has sources read one after another, until its result is called.
func oneReader() func() {
	was := runtime.GOMAXPROCS(2)
	return func() { runtime.GOMAXPROCS(was) }
}

func exec(t *testing.T, ix *Indexer, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		must(t, ix.Store.Write(func(tx *store.Tx) error { return tx.Exec(statement) }))
	}
}

func promptOn(day int, uuid, text string) string {
	return strings.Replace(prompt(uuid, text), "03-01", fmt.Sprintf("03-%02d", day), 1)
}

func TestTheWorkerReadsAgainNewestFirstFromDiskOrTheArchive(t *testing.T) {
	root := t.TempDir()
	ix := newIndexer(t, root, true)
	path := func(name string) string { return filepath.Join(root, "p", name+".jsonl") }
	write(t, path("a-old"), promptOn(1, "u1", "old"))
	write(t, path("b-archived"), promptOn(2, "u2", "archived"))
	write(t, path("c-new"), promptOn(3, "u3", "new"))
	settle()
	index(t, ix)
	_, err := (&archive.Writer{Store: ix.Store, Config: ix.Config, Agents: ix.Agents}).Run(t.Context())
	must(t, err)
	write(t, path("d-swept"), promptOn(4, "u4", "swept"))
	index(t, ix)
	must(t, errors.Join(os.Remove(path("b-archived")), os.Remove(path("d-swept"))))
	settle()
	index(t, ix)
	exec(t, ix, "UPDATE message SET own_text = 'misread ' || own_text")

	newer, read := newerLore(ix)
	for range 2 {
		if fresh := catchUp(t, newer); fresh != (Freshness{NeedsWorker: true}) || len(*read) > 0 {
			t.Fatalf("a query got %+v and read %q, and should have left that to the worker", fresh, *read)
		}
	}
	defer oneReader()()
	index(t, newer)
	if want := []string{"c-new.jsonl", "b-archived.jsonl", "a-old.jsonl"}; !slices.Equal(*read, want) {
		t.Errorf("read %q, want %q", *read, want)
	}
	expect(t, ix, texts, "archived", "misread swept", "new", "old")
	if fresh := catchUp(t, newer); fresh != (Freshness{WasCurrent: true}) {
		t.Errorf("got %+v after the upgrade", fresh)
	}
}

const editing = `{"type":"assistant","uuid":"a%[1]d","message":{"id":"m%[1]d","model":"m","usage":{"input_tokens":5},"content":[{"type":"tool_use","id":"c","name":"Edit","input":{"file_path":"a.go","new_string":"x"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c","content":"done"}]}}
{"type":"assistant","uuid":"b%[1]d","cwd":"/w/app","message":{"content":[{"type":"tool_use","id":"d","name":"Bash","input":{"command":"git remote -v"}}]}}
{"type":"user","cwd":"/w/app","message":{"content":[{"type":"tool_result","tool_use_id":"d","content":"origin\thttps://h.test/o/app (fetch)"}]}}
`

// sweptHistory returns a store of three sessions that share a prompt, whose transcripts are gone.
func sweptHistory(t *testing.T) *Indexer {
	root := t.TempDir()
	ix := newIndexer(t, root, true)
	for day := 1; day <= 3; day++ {
		write(t, filepath.Join(root, "p", fmt.Sprint("s", day, ".jsonl")), prompt("u", "socket cart")+promptOn(day, fmt.Sprint("u", day), "socket")+fmt.Sprintf(editing, day))
	}
	index(t, ix)
	must(t, os.RemoveAll(filepath.Join(root, "p")))
	index(t, ix)
	must(t, note.Edit(ix.Store, func(book *note.Book) error { return book.Add(&note.Note{Type: "general", Title: "socket"}, time.Now()) }))
	return ix
}

func TestEveryDerivationIsMadeAgainFromStoredRows(t *testing.T) {
	spoil := map[string][]string{
		"words":   {"DELETE FROM text_terms"},
		"session": {"UPDATE session SET title = '', messages = 1"},
	}
	for _, d := range derivations(nil) {
		if d.wantsTranscript {
			continue
		}
		t.Run(d.name, func(t *testing.T) {
			ix := sweptHistory(t)
			want := dump(t, ix, vocabulary)
			exec(t, ix, spoil[d.name]...)
			for _, table := range d.tables {
				exec(t, ix, "DELETE FROM "+table)
			}
			if dump(t, ix, vocabulary) == want {
				t.Fatal("nothing was spoilt, so this test could not fail")
			}
			exec(t, ix, "UPDATE derivation SET version = version - 1 WHERE name = '"+d.name+"'")
			if !catchUp(t, ix).NeedsWorker {
				t.Error("a query did not call the worker")
			}
			index(t, ix)
			if got := dump(t, ix, vocabulary); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
			expect(t, ix, "SELECT derivation FROM outdated")
		})
	}
}

// A countdown is a context that ends after it has been asked some number of times.
type countdown struct {
	context.Context
	left *int
}

func (c countdown) Err() error {
	*c.left--
	if *c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestAnUpgradeThatIsStoppedGoesOnWhereItWas(t *testing.T) {
	ix := sweptHistory(t)
	want := dump(t, ix, vocabulary)
	exec(t, ix, "DELETE FROM activity", "UPDATE derivation SET version = 0 WHERE name = 'activity'")
	const done = "SELECT name FROM source WHERE id IN (SELECT source_id FROM activity) ORDER BY 1"
	for _, sources := range [][]string{{"s3.jsonl"}, {"s2.jsonl", "s3.jsonl"}} {
		if _, err := ix.Index(countdown{context.Background(), new(1)}, Options{}); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
		expect(t, ix, done, sources...)
	}
	if report := index(t, ix); report.Remade != 1 || dump(t, ix, vocabulary) != want {
		t.Errorf("the last run made %d sources again, or left the store different", report.Remade)
	}
}

func TestAnOlderLoreLeavesANewerOnesWorkAlone(t *testing.T) {
	root := t.TempDir()
	older := newIndexer(t, root, true)
	newer, read := newerLore(older)
	first := filepath.Join(root, "p", "first.jsonl")
	write(t, first, prompt("u1", "one"))
	settle()
	index(t, newer)
	exec(t, older, "UPDATE message SET own_text = 'as the newer reads it'", "UPDATE derivation SET version = version + 1 WHERE name = 'activity'")

	write(t, filepath.Join(root, "p", "second.jsonl"), prompt("u2", "two"))
	appendTo(t, first, prompt("u3", "three"))
	settle()
	index(t, older)
	if fresh, err := older.CatchUp(t.Context()); fresh != (Freshness{Stale: true}) || !errors.Is(err, ErrBehind) {
		t.Errorf("got %+v and %v, with a transcript that only the newer can read on", fresh, err)
	}
	expect(t, older, texts, "as the newer reads it", "two")
	expect(t, older, "SELECT name || ' ' || derivation FROM outdated JOIN source ON id = source_id ORDER BY 1", "second.jsonl activity", "second.jsonl reader claude")
	if _, err := older.Index(t.Context(), Options{Rebuild: true}); !errors.Is(err, ErrBehind) {
		t.Errorf("a rebuild gave %v", err)
	}

	exec(t, older, "UPDATE derivation SET version = version - 1 WHERE name = 'activity'")
	*read = nil
	defer oneReader()()
	index(t, newer)
	expect(t, older, texts, "as the newer reads it", "three", "two")
	expect(t, older, "SELECT derivation FROM outdated")
	if want := []string{"first.jsonl", "second.jsonl"}; !slices.Equal(*read, want) {
		t.Errorf("the newer read %q, want %q", *read, want)
	}
}

func TestNewerRedactionCleansStoredText(t *testing.T) {
	ix := sweptHistory(t)
	const secret = "ghp_" + "k3Jd92LmQx7TzR5vB8nYw1HsC6fGa4PeU0iX"
	exec(t, ix, "UPDATE message SET own_text = own_text || ' "+secret+"', own_output = '"+secret+"'",
		"INSERT INTO caption (source_id, uid_hash, text) SELECT source_id, uid_hash, '"+secret+"' FROM message",
		"UPDATE derivation SET version = 0 WHERE name IN ('words', 'session')")
	index(t, ix)
	term := strings.ToLower(strings.TrimPrefix(secret, "ghp_"))
	if before := dump(t, ix, []string{term}); !strings.Contains(before, "posting "+term) {
		t.Fatal("the secret is not in the index, so this test could not fail")
	}

	exec(t, ix, "UPDATE derivation SET version = 0 WHERE name = 'redaction'")
	index(t, ix)
	expect(t, ix, "SELECT DISTINCT text FROM messages WHERE type = 'prompt' ORDER BY 1", "socket [REDACTED]", "socket cart [REDACTED]")
	expect(t, ix, "SELECT value FROM store_fact WHERE name = '"+Unscrubbed+"'", "1")
	must(t, ix.Store.Scrub())
	file, err := os.ReadFile(ix.Store.Path)
	must(t, err)
	if strings.Contains(strings.ToLower(string(file)), term[2:]) {
		t.Error("the secret is still in the file")
	}
}

// Whatever has rows by source must go with the source.
func TestEveryTableOfASourceIsAFactOrADerivations(t *testing.T) {
	ix := newIndexer(t, t.TempDir(), true)
	known := append(detailTables(), "message", "message_copy", "response", "outdated")
	for _, d := range derivations(nil) {
		known = append(known, d.tables...)
	}
	slices.Sort(known)
	expect(t, ix, "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = 'source_id' ORDER BY 1", known...)
}
