package ingest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"lore/internal/transcript/jsonl"
)

const texts = "SELECT text FROM messages ORDER BY text"

// settle waits until a file's stamp can be trusted.
func settle() { time.Sleep(50 * time.Millisecond) }

func TestRewriteWithTheSameSizeAndTimeIsNoticed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a file has no change time there")
	}
	root := t.TempDir()
	path, ix := filepath.Join(root, "p", "s.jsonl"), newIndexer(t, root, true)
	write(t, path, prompt("u1", "apple")+prompt("u2", "other"))
	before, err := os.Stat(path)
	must(t, err)
	settle()
	index(t, ix)

	write(t, path, prompt("u1", "mango")+prompt("u2", "other"))
	must(t, os.Chtimes(path, before.ModTime(), before.ModTime()))
	settle()
	catchUp(t, ix)
	expect(t, ix, texts, "mango", "other")
}

func TestAppendReadsOnlyTheNewBytes(t *testing.T) {
	root := t.TempDir()
	path, ix := filepath.Join(root, "p", "s.jsonl"), newIndexer(t, root, true)
	write(t, path, prompt("u1", "first")+strings.Repeat(`{"type":"mode","padding":"`+strings.Repeat("x", 1<<20)+`"}`+"\n", 40))
	index(t, ix)
	line := prompt("u2", "second")
	appendTo(t, path, line)
	if got := index(t, ix); got.Bytes != int64(len(line)) || got.Messages != 1 {
		t.Errorf("got %+v, want %d bytes and one message", got, len(line))
	}

	// Even at this size, a rewrite that makes the file longer is not taken for an append.
	old, err := os.ReadFile(path)
	must(t, err)
	write(t, path, prompt("u0", "inserted")+string(old))
	index(t, ix)
	expect(t, ix, texts, "first", "inserted", "second")
}

func TestLineLengthLimit(t *testing.T) {
	root := t.TempDir()
	ofLength := func(uuid string, length int) string {
		start := `{"type":"user","uuid":"` + uuid + `","message":{"content":"` + uuid + `"},"image":"`
		return start + strings.Repeat("x", length-len(start)-len(`"}`)) + `"}` + "\n"
	}
	path, ix := filepath.Join(root, "p", "s.jsonl"), newIndexer(t, root, true)
	far := ofLength("far over", jsonl.MaxLine+1<<20)
	write(t, path, ofLength("at the limit", jsonl.MaxLine)+ofLength("just over", jsonl.MaxLine+1)+far[:len(far)-9])
	index(t, ix)
	appendTo(t, path, far[len(far)-9:]+prompt("u", "after"))
	index(t, ix)
	expect(t, ix, texts, "after", "at the limit")
	expect(t, ix, "SELECT line || ' ' || detail FROM problem", "2 longer than 64 MiB", "3 longer than 64 MiB")
}

func TestQueryDoesNotWaitForTheWriter(t *testing.T) {
	root := t.TempDir()
	path, ix := filepath.Join(root, "p", "s.jsonl"), newIndexer(t, root, true)
	write(t, path, prompt("u1", "first"))
	index(t, ix)
	appendTo(t, path, prompt("u2", "second"))

	lock := ix.Store.IndexLock()
	must(t, lock.Lock())
	tx, err := ix.Store.Begin()
	must(t, err)
	must(t, tx.Exec("DELETE FROM message"))
	if fresh := catchUp(t, ix); fresh != (Freshness{Stale: true}) {
		t.Errorf("got %+v while another process was indexing", fresh)
	}
	expect(t, ix, texts, "first")
	tx.Rollback()
	must(t, lock.Unlock())

	if fresh := catchUp(t, ix); fresh != (Freshness{}) {
		t.Errorf("got %+v once it had finished", fresh)
	}
	expect(t, ix, texts, "first", "second")
}

func TestCatchUpOutOfTimeLeavesTheRestForTheWorker(t *testing.T) {
	root := t.TempDir()
	ix := newIndexer(t, root, true)
	write(t, filepath.Join(root, "p", "old.jsonl"), prompt("u1", "first"))
	index(t, ix)
	write(t, filepath.Join(root, "p", "new.jsonl"), prompt("u2", "second"))
	settle()

	late, cancel := context.WithDeadline(t.Context(), time.Now())
	defer cancel()
	if fresh, err := ix.CatchUp(late); err != nil || fresh != (Freshness{Stale: true, NeedsWorker: true}) {
		t.Fatalf("got %+v, %v", fresh, err)
	}
	catchUp(t, ix)
	expect(t, ix, texts, "first", "second")
}

func TestProjectsDoNotDependOnReadingOrder(t *testing.T) {
	in := func(dir string) string {
		return fmt.Sprintf(`{"type":"assistant","uuid":%[1]q,"cwd":%[1]q,"message":{"content":[{"type":"tool_use","id":"c","name":"Read","input":{"file_path":"a.go"}}]}}`+"\n", dir)
	}
	files := []string{
		in("/gone/app/src"), in("/gone/app/.claude/worktrees/x"), in("/gone/tree"),
		`{"type":"worktree-state","worktreeSession":{"originalCwd":"/gone/app/src","worktreePath":"/gone/tree"}}` + "\n",
	}
	for first := range files {
		root := t.TempDir()
		ix := newIndexer(t, root, true)
		for i := range files {
			i = (first + i) % len(files)
			write(t, filepath.Join(root, "p", fmt.Sprint(i, ".jsonl")), files[i])
			index(t, ix)
		}
		expect(t, ix, "SELECT DISTINCT project_path FROM sessions", "/gone/app")
		expect(t, ix, "SELECT DISTINCT project || ' ' || relative_path FROM file ORDER BY 1", "/gone/app a.go", "/gone/app src/a.go")
	}
}

func TestCutKeepsBothEndsWhole(t *testing.T) {
	text := "first " + strings.Repeat("é", 5000) + " last"
	got := allowance{101, 51}.cut(text)
	if !strings.HasPrefix(got, "first é") || !strings.HasSuffix(got, "é last") || len(got) > 200 || strings.ToValidUTF8(got, "?") != got {
		t.Errorf("got %q", got)
	}
}

func TestRunsLore(t *testing.T) {
	for line, want := range map[string]bool{
		"lore search x": true, "cd a && TZ=UTC ~/bin/lore cost | head": true, "echo $(lore status)": true, `"/a b/lore" cost`: true,
		"cd lore && make": false, "git commit -m 'fix; lore is fast'": false, "cat <<E\nlore\nE": false, "explore x": false,
	} {
		if got := runsLore(line); got != want {
			t.Errorf("runsLore(%q) = %v", line, got)
		}
	}
}
