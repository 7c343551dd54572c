package main

import (
	"archive/zip"
	"bytes"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"lore/internal/store"
)

// testdata/upgrade/1.zip is a home as the first release left it. Its five sessions are named for what
// became of them: kept, archived, swept, imported and forgotten. Each has a password that the release
// did not mask, and a dismissed dead end whose diff is drawn differently now. export/ has all five,
// and forks/ has a later fork of each of the three that are gone from disk.
func releasedHome(t *testing.T) storedHome { return unzippedHome(t, "testdata/upgrade/1.zip") }

func unzippedHome(t *testing.T, path string) storedHome {
	h := storedHome{t, t.TempDir()}
	files, err := zip.OpenReader(path)
	h.check(err)
	defer files.Close()
	h.check(os.CopyFS(h.dir, files))
	return h
}

const missedPassword = "Zq7hx2Lm9Pw4"

func (h storedHome) expectRows(query string, want ...string) {
	h.Helper()
	_, rows, _ := strings.Cut(h.lore("sql", "--format", "csv", query), "\n")
	if got := strings.Fields(rows); strings.Join(got, " ") != strings.Join(want, " ") {
		h.Errorf("%s\n got %q\nwant %q", query, got, want)
	}
}

func (h storedHome) expectWhole() {
	h.Helper()
	h.expectRows("SELECT session_id, count(*) FROM messages GROUP BY 1", "archived,6", "imported,6", "kept,6", "swept,6")
	h.expectRows("SELECT count(*), sum(input_tokens) FROM responses", "20,200")
	deadEnds := h.ask("dead-ends").(map[string]any)
	if heard, dismissed := len(deadEnds["dead_ends"].([]any)), deadEnds["dismissed_left_out"]; heard != 0 || dismissed != 4.0 {
		h.Errorf("%d dead ends are heard and %v dismissed, want 0 and 4", heard, dismissed)
	}
}

func (h storedHome) storeHas(text string) bool {
	var all []byte
	for _, name := range []string{"lore.db", "lore.db-wal"} {
		data, _ := os.ReadFile(h.path(".claude/lore/" + name)) // there may be no log
		all = append(all, data...)
	}
	return bytes.Contains(bytes.ToLower(all), []byte(strings.ToLower(text)))
}

func TestAnUpgradeLosesNothingAndCountsNothingTwice(t *testing.T) {
	h := releasedHome(t)
	if !h.storeHas(missedPassword) {
		t.Fatal("the release masked the password, so this test could not fail")
	}
	h.lore("index")
	h.expectWhole()
	h.expectRows("SELECT session_id FROM messages WHERE text LIKE '%+const rate = 0.19%@@%' ORDER BY 1", "archived", "kept")

	if said := h.lore("import", "export"); !strings.Contains(said, "nothing new") {
		t.Errorf("the old export added something: %s", said)
	}
	h.expectWhole()

	h.check(os.CopyFS(h.path(".claude/projects/-w-shop"), os.DirFS(h.path("forks"))))
	h.lore("index")
	h.expectRows("SELECT count(*) FROM messages", "27")
	if h.storeHas(missedPassword) || h.storeHas("A private matter") {
		t.Error("the store has a password, or what was forgotten")
	}
}

// testdata/upgrade/1-reports.zip is another home of the first release, with two sessions that are gone
// from disk: archived and swept. Each has a report in a call's result, which the release cut, and one
// in a notification. export/ has both, and forks/ has a fork of swept.
func TestAnUpgradeFindsTheReportsThatTheReleaseCut(t *testing.T) {
	const counts = "SELECT session_id, count(*), sum(type = 'report'), sum(text LIKE '%middle%') FROM messages GROUP BY 1"
	h := unzippedHome(t, "testdata/upgrade/1-reports.zip")
	h.lore("index")
	h.expectRows(counts, "archived,7,2,2", "swept,5,0,0")
	h.lore("import", "export")
	h.expectRows(counts, "archived,7,2,2", "swept,5,0,0")

	h.check(os.CopyFS(h.path(".claude/projects/-w-shop"), os.DirFS(h.path("forks"))))
	h.lore("index")
	h.expectRows("SELECT count(*), sum(type = 'report') FROM messages", "15,4")
	if shown := h.lore("session", "show", "swept"); strings.Count(shown, "foreground middle") != 1 {
		t.Errorf("the call that swept shares with its fork has lost its report:\n%s", shown)
	}
}

func TestAHookIsTheFirstToOpenAStoreOfTheRelease(t *testing.T) {
	h := releasedHome(t)
	const start = `{"hook_event_name": "SessionStart", "session_id": "new", "source": "startup", "cwd": "/w/shop"}`
	// The hook waits only a moment for the worker, which a busy machine may not run so soon.
	deadline := time.Now().Add(time.Minute)
	for !strings.Contains(h.loreReading(start, "hook"), ", session ") {
		if time.Now().After(deadline) {
			t.Fatal("hooks alone never got the store migrated")
		}
	}
	h.check(awaitWorker(h.path(".claude/lore")))
	if log, _ := os.ReadFile(h.path(".claude/lore/lore.log")); bytes.Contains(log, []byte(`"source":"SessionStart"`)) {
		t.Errorf("the hook read the old schema:\n%s", log)
	}
}

func TestAnOldExportsDismissalsHoldForTranscriptsReadAnew(t *testing.T) {
	h := releasedHome(t)
	h.check(os.Remove(h.path(".claude/lore/lore.db")))
	h.check(os.Remove(h.path(".claude/projects/-w-shop/forgotten.jsonl")))
	h.lore("import", "export")
	if heard := h.ask("dead-ends").(map[string]any)["dead_ends"].([]any); len(heard) != 0 {
		t.Errorf("%d dead ends are heard again", len(heard))
	}
}

func TestADamagedStoreOfTheReleaseIsRepairedWhole(t *testing.T) {
	h := releasedHome(t)
	path := h.path(".claude/lore/lore.db")
	conn, err := sqlite3.Open(path)
	h.check(err)
	find, _, err := conn.Prepare("SELECT rootpage - 1 FROM sqlite_schema WHERE name = 'text_docs'")
	h.check(err)
	find.Step()
	page := find.ColumnInt64(0)
	h.check(find.Close())
	h.check(conn.Close())
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	h.check(err)
	_, err = file.WriteAt(bytes.Repeat([]byte{0xab}, store.PageSize), page*store.PageSize)
	h.check(err)
	h.check(file.Close())

	h.lore("doctor", "--repair")
	h.expectWhole()
}
