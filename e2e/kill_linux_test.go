//go:build e2e

package e2e

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/rogpeppe/go-internal/txtar"

	"lore/internal/store"
	"lore/internal/upkeep/demo"
)

// A job is a command to be killed.
type job struct {
	command string
	prepare func(home)
	result  func(home) string
	proof   string          // is in the result only if the job was done
	kills   int             // if not the usual number
	isDone  func(home) bool // for a command that would do its work twice
}

var jobs = map[string]job{
	"first index": {command: "index", result: history, proof: "word11", prepare: func(h home) { h.addSessions(0, 12, 5) }},
	"long index": {command: "index", kills: 8, proof: "1200|", prepare: func(h home) { // which commits in the middle of a file
		script := "session long /w/p0 main claude-sonnet-4-6 2026-03-01T10:00:00Z\n"
		script += strings.Repeat("user go on\nreply "+strings.Repeat("the quokka tariff ", 1700)+"\n", 600)
		h.check(demo.Write(h.path(".claude/projects"), script, time.Now()))
	}, result: func(h home) string {
		return h.kept() + h.sqlite(`PRAGMA integrity_check; SELECT count(*), sum(length(text)) FROM messages; SELECT * FROM session_costs;
			SELECT sum(docs - dead) FROM text_segment`)
	}},
	"later index": {command: "index", result: history, proof: "word11", prepare: func(h home) {
		h.addSessions(0, 8, 5)
		h.lore("remember", "keep the quokka")
		h.lore("index")
		h.addSessions(2, 4, 2)  // rewritten
		h.addSessions(6, 12, 8) // grown, and new
		h.check(os.Remove(h.path(".claude/projects/-w-p0/s0.jsonl")))
	}},
	"embed": {command: "embed", proof: "vector|", prepare: func(h home) {
		h.addSessions(0, 12, 30) // more than one batch
		h.lore("index")
	}, result: func(h home) string { return history(h) + h.found("--mode", "semantic", "connection") }},
	"archive": {command: "index --archive", result: history, proof: "archive/claude/s7.zst", prepare: func(h home) {
		h.addSessions(0, 5, 5)
		h.lore("index", "--archive")
		h.addSessions(1, 3, 2)
		h.addSessions(3, 8, 8)
		h.check(os.Remove(h.path(".claude/projects/-w-p0/s0.jsonl")))
		h.lore("index")
	}},
	"import": {command: "import other.json", result: history, proof: "from the laptop", prepare: func(h home) {
		other := newHome(h.T)
		other.addSessions(3, 12, 5)
		other.lore("remember", "from the laptop")
		other.lore("export", "all", "--output", h.path("other.json"))
		h.addSessions(0, 5, 5)
		h.lore("remember", "keep the quokka")
		h.lore("index")
	}},
	"moving in": {command: "index", result: history, proof: "fix the build", prepare: func(h home) {
		h.addSessions(0, 2, 2)
		h.addOldDatabase(".claude/lore/lore.db", "schema.sql", "newest.sql")
		h.addOldDatabase(".claude/mine.db", "schema.sql", "older.sql")
		h.write(".claude/mine.json", `{"burn": false}`)
	}},
	"upgrade": {command: "index", proof: "swept|swept-0||prompt", prepare: func(h home) {
		files, err := zip.OpenReader("../cmd/lore/testdata/upgrade/1.zip")
		h.check(err)
		defer files.Close()
		h.check(os.CopyFS(h.dir, files))
	}, result: func(h home) string {
		return history(h) + h.sqlite("PRAGMA user_version; SELECT * FROM derivation; SELECT * FROM outdated; SELECT * FROM dismissal")
	}},
	"forget": {command: "forget --project p1 --yes", proof: "claude|s4|/w/p1", prepare: func(h home) {
		h.addSessions(0, 9, 5)
		h.lore("index", "--archive")
		h.lore("embed")
	}, result: func(h home) string {
		for name, content := range h.files(".claude/lore") {
			equal(h, "forgotten text in "+name, strings.Contains(content, "word4"), false)
		}
		return history(h)
	}},
	"repair": {command: "doctor --repair", result: history, proof: "lore.db.damaged-", prepare: func(h home) {
		h.addSessions(0, 4, 3)
		h.lore("index", "--archive")
		h.addSessions(4, 6, 3)
		h.lore("forget", "--session", "s2", "--yes")
		h.run("sh", "-c", "rm .claude/projects/-w-p1/*") // the archive has one, and only the store has the other
		h.lore("index")
		h.lore("remember", "keep the quokka")
		h.spoil("text_docs")
	}},
	"tome write": {command: "write log second", proof: "second", prepare: func(h home) {
		h.lore("init")
		h.lore("create", "log")
		h.lore("write", "log", "first")
	}, isDone: func(h home) bool { return strings.Contains(h.lore("show", "log"), "second") }, result: func(h home) string {
		var entries []struct{ Content string }
		h.loreJSON(&entries, "show", "log")
		return fmt.Sprintln(entries) + sortedLines(h.run("find", ".lore"))
	}},
	"finish": {command: "finish --worktree shop", proof: "session: finalize shop", prepare: func(h home) {
		h.addVault()
		h.lore("session-note", "--create", "--worktree", "shop")
		h.write("lore/harvest-pending.md", "# Pending\n\n- decision: Keep the rate in a file.  <!-- h:0123456789ab -->\n"+
			"- lesson: Test the tariff.  <!-- h:123456789abc -->\n- deferred: Rotate the keys.  <!-- h:23456789abcd -->\n")
	}, result: func(h home) string {
		text := h.run("sh", "-c", "cd lore && git fsck --no-dangling && git status --short --ignored && git log --format=%s && find .git -name '*.lock' -o -name '.lore-*' && git grep '' HEAD")
		return regexp.MustCompile(`\d\d:\d\d(:\d\d)?`).ReplaceAllString(text, "TIME")
	}},
}

func history(h home) string { return h.kept() + h.stored() + h.found("--mode", "keyword", "quokka") }

func (h home) found(query ...string) string {
	h.Helper()
	var answer struct {
		Total   int
		Results []struct {
			Session string `json:"session_id"`
		}
	}
	h.loreJSON(&answer, append([]string{"search", "--limit", "50"}, query...)...)
	return sortedLines(strings.ReplaceAll(fmt.Sprint(answer.Total, answer.Results), "{", "\n"+"found "))
}

// addOldDatabase makes one of the graph plugin's, with its rows still in its log.
func (h home) addOldDatabase(below string, scripts ...string) {
	h.Helper()
	fixtures, err := txtar.ParseFile("../cmd/lore/testdata/move_in.txtar")
	h.check(err)
	live := filepath.Join(h.TempDir(), "live.db")
	conn, err := sqlite3.Open(live)
	h.check(err)
	defer conn.Close()
	h.check(conn.Exec("PRAGMA journal_mode = wal"))
	for _, file := range fixtures.Files {
		if slices.Contains(scripts, file.Name) {
			h.check(conn.Exec(string(file.Data)))
		}
	}
	h.run("install", "-D", live, below)
	h.run("install", live+"-wal", below+"-wal")
}

// spoil overwrites a table's first page.
func (h home) spoil(table string) {
	h.Helper()
	var page int64
	_, err := fmt.Sscan(h.sqlite("SELECT rootpage - 1 FROM sqlite_schema WHERE name = '"+table+"'"), &page)
	h.check(err)
	file, err := os.OpenFile(h.path(".claude/lore/lore.db"), os.O_WRONLY, 0)
	h.check(err)
	defer file.Close()
	_, err = file.WriteAt(bytes.Repeat([]byte{0xab}, store.PageSize), page*store.PageSize)
	h.check(err)
}

// spread picks one step at random from each of n equal stretches.
func spread(steps []step, n int, random *rand.Rand) (picked []step) {
	n = min(n, len(steps))
	for i := range n {
		from, to := i*len(steps)/n, (i+1)*len(steps)/n
		picked = append(picked, steps[from+random.IntN(to-from)])
	}
	return picked
}

// moments has the step after every rename and link, which is where a job passes from one stage to
// the next. The rest are shared between writes and the other steps, which writes would crowd out.
func moments(steps []step, perJob int) (chosen []step) {
	if os.Getenv("LORE_KILL_EVERYWHERE") != "" {
		return steps
	}
	var writes, others []step
	for i, s := range steps {
		switch {
		case i > 0 && (steps[i-1].kind == "rename" || steps[i-1].kind == "link"):
			chosen = append(chosen, s)
		case s.kind == "write":
			writes = append(writes, s)
		default:
			others = append(others, s)
		}
	}
	random := rand.New(rand.NewPCG(1, 0))
	chosen = append(chosen, spread(others, (perJob-len(chosen))*2/3, random)...)
	return append(chosen, spread(writes, perJob-len(chosen), random)...)
}

func TestAKilledJobIsCompletedByTheNextRun(t *testing.T) {
	t.Parallel()
	var kills, jobsRun atomic.Int64
	t.Cleanup(func() {
		if t.Log(kills.Load(), "kills"); int(jobsRun.Load()) == len(jobs) && kills.Load() < 200 {
			t.Error("that is too few")
		}
	})
	for name, j := range jobs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			jobsRun.Add(1)
			kills.Add(j.killOften(newHome(t).withModel()))
		})
	}
}

func (j job) killOften(h home) (kills int64) {
	j.prepare(h)
	reset, args := h.save(), strings.Fields(j.command)
	var steps []step
	end, said := h.trace(func(s step) bool {
		if s.kind != "read" {
			steps = append(steps, s)
		}
		return false
	}, args...)
	want := j.result(h)
	if end != 0 || !strings.Contains(want, j.proof) {
		h.Fatalf("undisturbed, it ended with %v, said %q and left:\n%.2000s", end, said, want)
	}

	total, chosen := len(steps), moments(steps, cmp.Or(j.kills, 24))
	for _, moment := range chosen {
		reset()
		if end, _ := h.trace(func(s step) bool { return s.kind == moment.kind && s.nth == moment.nth }, args...); end.Signaled() {
			kills++
		}
		h.waitFor("git to end", func() bool { return h.processes() == 0 })
		if j.isDone == nil || !j.isDone(h) {
			if said, code := h.try(args...); code != 0 {
				h.Errorf("after a kill at %v: %s", moment, said)
				continue
			}
		}
		h.same(fmt.Sprint("after a kill at ", moment), j.result(h), want)
	}
	h.Logf("killed at %d of %d steps", kills, total)
	if int(kills) < len(chosen)*9/10 { // the number of writes varies a little with the order of reading
		h.Errorf("only %d of %d moments came", kills, len(chosen))
	}
	return kills
}
