package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lore/internal/store"
)

func writeOld(t *testing.T, path, text string, age time.Duration) {
	t.Helper()
	write(t, path, text)
	must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
}

const newTexts = "SELECT text FROM messages WHERE text LIKE 'new%' ORDER BY 1"

func TestAnAppendToAnyWatchedFileIsFound(t *testing.T) {
	root := t.TempDir()
	ix := newIndexer(t, root, true)
	pathOf := func(i int) string { return filepath.Join(root, fmt.Sprint("p", i%3), fmt.Sprint("s", i, ".jsonl")) }
	for i := range 3 * mostLikely {
		writeOld(t, pathOf(i), prompt(fmt.Sprint("u", i), "old"), time.Duration(i)*time.Hour)
	}
	settle()
	index(t, ix)
	catchUp(t, ix)
	if fresh := catchUp(t, ix); fresh != (Freshness{WasCurrent: true}) {
		t.Errorf("with nothing new, got %+v", fresh)
	}
	appendTo(t, pathOf(3*mostLikely-1), prompt("late", "new in the oldest"))
	if fresh := catchUp(t, ix); fresh.WasCurrent {
		t.Error("an answer from before the append would have stood")
	}
	write(t, filepath.Join(root, "p1", "s1", "subagents", "agent-a.jsonl"), prompt("sub", "new in a subagent"))
	catchUp(t, ix)
	expect(t, ix, newTexts, "new in a subagent", "new in the oldest")
}

func TestASessionThatIsTooOldToBeWatchedIsFoundWhenResumed(t *testing.T) {
	root := t.TempDir()
	ix := newIndexer(t, root, true)
	const year = 365 * 24 * time.Hour
	hooked, logged, unannounced := filepath.Join(root, "a", "hooked.jsonl"), filepath.Join(root, "b", "logged.jsonl"), filepath.Join(root, "c", "unannounced.jsonl")
	named := filepath.Join(root, "d", "named.jsonl")
	subagent := filepath.Join(root, "a", "hooked", "subagents", "agent-a.jsonl")
	for _, path := range []string{hooked, logged, named, unannounced, subagent} {
		writeOld(t, path, prompt(path, "old"), year)
	}
	for i := range mostWatched {
		write(t, filepath.Join(root, "busy", fmt.Sprint("s", i, ".jsonl")), "")
	}
	must(t, os.Chtimes(filepath.Dir(subagent), time.Time{}, time.Now().Add(-year)))
	settle()
	index(t, ix)
	must(t, ix.Store.Write(func(tx *store.Tx) error { return tx.SetFact(ScannedAt, time.Now().Add(-time.Hour).UnixMilli()) }))

	for _, path := range []string{hooked, logged, named, unannounced, subagent} {
		appendTo(t, path, prompt("again"+path, "new "+strings.TrimSuffix(filepath.Base(path), ".jsonl")))
	}
	if fresh := catchUp(t, ix); !fresh.NeedsWorker {
		t.Errorf("got %+v, but some files were not looked at", fresh)
	}
	expect(t, ix, newTexts)

	must(t, NoteResumed(stateDirOf(ix.Store), "hooked"))
	catchUp(t, ix)
	expect(t, ix, newTexts, "new agent-a", "new hooked")

	appendTo(t, subagent, prompt("later", "new alone"))
	catchUp(t, ix)
	expect(t, ix, newTexts, "new agent-a", "new alone", "new hooked")

	pasted := strings.Repeat("a long paste ", 20_000)
	write(t, ix.Agents[0].(interface{ PromptLog() string }).PromptLog(), `{"display":"`+pasted+`","timestamp":1767225600000,"project":"/b","sessionId":"logged"}`+"\n")
	catchUp(t, ix)
	expect(t, ix, newTexts, "new agent-a", "new alone", "new hooked", "new logged")

	ix.AskedAbout = "nam"
	catchUp(t, ix)
	expect(t, ix, newTexts, "new agent-a", "new alone", "new hooked", "new logged", "new named")

	index(t, ix)
	expect(t, ix, newTexts, "new agent-a", "new alone", "new hooked", "new logged", "new named", "new unannounced")
}
