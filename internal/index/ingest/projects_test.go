package ingest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"lore/internal/index/atlas"
	"lore/internal/store"
)

// callIn returns the two records of a shell call.
func callIn(id, dir, branch, command, output string) []string {
	envelope := fmt.Sprintf(`"cwd":%q,"gitBranch":%q,"timestamp":"2026-03-01T10:%s:00Z"`, dir, branch, id)
	return []string{
		fmt.Sprintf(`{"type":"assistant","uuid":"a%s",%s,"message":{"content":[{"type":"tool_use","id":"c%[1]s","name":"Bash","input":{"command":%[3]q}},`+
			`{"type":"tool_use","id":"r%[1]s","name":"Read","input":{"file_path":"a.go"}}]}}`+"\n", id, envelope, command),
		fmt.Sprintf(`{"type":"user","uuid":"u%s",%s,"message":{"content":[{"type":"tool_result","tool_use_id":"c%[1]s","content":%[3]q}]}}`+"\n", id, envelope, output),
	}
}

func projectsIn(t testingT, ix *Indexer) []string {
	return column(t, ix, `SELECT json_array(key, project) FROM session
		UNION SELECT json_array(path, project, relative_path) FROM file
		UNION SELECT json_array(path, checkout, project) FROM workdir
		UNION SELECT json_array(path, project, role, evidence) FROM project_folder
		UNION SELECT json_array(identity, project, is_main) FROM project_identity`)
}

func TestProjectsAreTheSameHoweverHistoryArrives(t *testing.T) {
	t.Parallel()
	dirs := rapid.SampledFrom([]string{"/w/shop", "/w/shop/src", "/w/shop/.worktrees/1", "/w/fix-it", "/x/copy", `C:\Shop`, "/mnt/c/shop"})
	calls := rapid.SampledFrom([][2]string{
		{"git push", "To h.example:o/shop"}, {"git push origin", "To h.example:p/shop"}, {"cd /x/copy && git fetch", "From h.example:o/till"},
		{"git log --oneline", "1a2b3c4 One\n5d6e7f8 Two"}, {"git commit", "[main 1a2b3c4] One"}, {"gh pr create", "https://h.example/o/shop/pull/1"},
		{"git worktree list", "/w/shop 1a2b3c4 [main]\n/x/copy 1a2b3c4 [fix]"}, {"make", "ok"},
	})
	rapid.Check(t, func(t *rapid.T) {
		waiting := make([][]string, rapid.IntRange(1, 4).Draw(t, "sessions"))
		for i := range waiting {
			for n := range rapid.IntRange(1, 2).Draw(t, "calls") {
				call, branch := calls.Draw(t, "call"), rapid.SampledFrom([]string{"main", "fix-it"}).Draw(t, "branch")
				waiting[i] = append(waiting[i], callIn(fmt.Sprint(10*(i+1)+n), dirs.Draw(t, "dir"), branch, call[0], call[1])...)
			}
		}
		root := tempDir(t)
		growing := newIndexer(t, root, true)
		for slices.ContainsFunc(waiting, func(lines []string) bool { return len(lines) > 0 }) {
			i := rapid.IntRange(0, len(waiting)-1).Draw(t, "next")
			for len(waiting[i]) == 0 {
				i = (i + 1) % len(waiting)
			}
			appendTo(t, filepath.Join(root, "p", fmt.Sprint(i, ".jsonl")), waiting[i][0])
			waiting[i] = waiting[i][1:]
			catchUp(t, growing)
		}
		index(t, growing)
		atOnce := newIndexer(t, root, true)
		index(t, atOnce)
		if got, want := projectsIn(t, growing), projectsIn(t, atOnce); !slices.Equal(got, want) {
			t.Fatalf("\n got %q\nwant %q", got, want)
		}
	})
}

func TestAnUpgradeJoinsSessionsThatCannotBeReadAgain(t *testing.T) {
	root := t.TempDir()
	ix := newIndexer(t, root, true)
	for i, dir := range []string{"/w/shop", "/x/copy"} {
		lines := callIn(fmt.Sprint(10+i), dir, "main", "git push", "To h.example:o/shop")
		write(t, filepath.Join(root, "p", fmt.Sprint(i, ".jsonl")), lines[0]+lines[1])
	}
	index(t, ix)
	must(t, os.RemoveAll(filepath.Join(root, "p")))
	must(t, ix.Store.Write(func(tx *store.Tx) error {
		return errors.Join(tx.Exec("DELETE FROM project_clue"), atlas.MarkStale(tx))
	}))
	index(t, ix)
	expect(t, ix, "SELECT project FROM session ORDER BY key", "/w/shop", "/x/copy")

	must(t, ix.Store.Write(func(tx *store.Tx) error { return tx.Exec("DELETE FROM derivation WHERE name = 'project'") }))
	index(t, ix)
	expect(t, ix, "SELECT project FROM session ORDER BY key", "/w/shop", "/w/shop")
}
