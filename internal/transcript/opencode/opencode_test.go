package opencode

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"lore/internal/index/ingest"
	"lore/internal/store"
	"lore/internal/store/storetest"
	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/conformance"
	"lore/internal/transcript/extract"
	"lore/internal/transcript/snapshot"
)

const (
	dataDir = ".local/share/opencode/"
	schema  = `PRAGMA journal_mode = wal;
		CREATE TABLE session (id PRIMARY KEY, parent_id, directory, title, version, time_created, time_updated);
		CREATE TABLE message (id PRIMARY KEY, session_id, time_created, time_updated, data);
		CREATE TABLE part (id PRIMARY KEY, message_id, session_id, time_updated, data);
		CREATE TABLE session_message (id PRIMARY KEY, session_id, type, seq, time_created, time_updated, data);
		CREATE TABLE credential (value); INSERT INTO credential VALUES ('hunter2');`
	schema2 = `CREATE TABLE session_v2 (id PRIMARY KEY, parent_id, directory, title, version, time_created, time_updated, fork_session_id);`

	asked    = `{"id":"m1","role":"user","time":{"created":1000}}`
	question = `{"type":"text","text":"why does the build fail"}`
	usage    = `"tokens":{"input":10,"output":5,"reasoning":2,"cache":{"read":100,"write":20}}`
	answered = `{"id":"m2","role":"assistant","modelID":"gpt-5","time":{"created":2000},` + usage + `}`
	failed   = `{"type":"tool","tool":"bash","callID":"c1","state":{"status":"completed","input":{"command":"make"},"output":"no rule for walrus","metadata":{"exit":2}}}`
)

func newAgent(cfg *config.Config) transcript.Agent { return New(cfg) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, home string) *sqlite3.Conn {
	must(t, os.MkdirAll(filepath.Join(home, dataDir), 0o700))
	conn, err := sqlite3.Open(filepath.Join(home, dataDir, "opencode.db"))
	must(t, err)
	t.Cleanup(func() { must(t, conn.Close()) })
	return conn
}

func exec(statements string) conformance.Step {
	return func(t *testing.T, home string) {
		conn := open(t, home)
		must(t, conn.Exec(statements))
		must(t, conn.Close())
	}
}

func putMessage(session, id string, created int, data string) conformance.Step {
	return exec(fmt.Sprintf("REPLACE INTO message VALUES ('%s', '%s', %d, 1, '%s')", id, session, created, data))
}

func putPart(session, message, id, data string) conformance.Step {
	return exec(fmt.Sprintf("REPLACE INTO part VALUES ('%s', '%s', '%s', 1, '%s')", id, message, session, data))
}

func putMessage2(session string, seq int, kind, data string) conformance.Step {
	return exec(fmt.Sprintf("REPLACE INTO session_message VALUES ('%[1]s%[2]d', '%[1]s', '%[3]s', %[2]d, %[2]d000, 1, '%[4]s')", session, seq, kind, data))
}

var files = []conformance.Step{
	conformance.Append(dataDir+"storage/part/m1/p1.json", question),
	conformance.Append(dataDir+"storage/message/one/m1.json", asked),
	conformance.Append(dataDir+"storage/part/m2/p2.json", failed),
	conformance.Append(dataDir+"storage/message/one/m2.json", answered),
	conformance.Append(dataDir+"storage/session/shop/one.json", `{"id":"one","directory":"/shop","title":"Build","time":{"created":900}}`),
}

var version1 = []conformance.Step{
	exec(schema),
	exec(`INSERT INTO session VALUES ('one', NULL, '/shop', 'New session - today', '1.2', 900, 900)`),
	putMessage2("one", 1, "model-switched", `{}`),
	putMessage("one", "m1", 1000, asked),
	putPart("one", "m1", "p1", question),
	exec(`UPDATE session SET title = 'Build'`),
	putMessage("one", "m2", 2000, `{"role":"assistant","tokens":{"input":0,"output":0}}`),
	putPart("one", "m2", "p2", `{"type":"tool","tool":"bash","callID":"c1","state":{"status":"pending","input":{}}}`),
	putPart("one", "m2", "p2", failed),
	putMessage("one", "m2", 2000, answered),
}

var laterTurns = []conformance.Step{
	putMessage("one", "m3", 3000, `{"role":"assistant","error":{"name":"MessageAbortedError","data":{"message":"Aborted."}}}`),
	putPart("one", "m3", "p3", `{"type":"text","text":"Let me"}`),
	putPart("one", "m3", "p3", `{"type":"text","text":"Let me look."}`),
	putPart("one", "m3", "p4", `{"type":"tool","tool":"task","state":{"status":"completed","input":{"description":"Look","prompt":"find it"},"metadata":{"sessionId":"child"}}}`),
	putPart("one", "m3", "p5", `{"type":"tool","tool":"edit","state":{"status":"error","input":{"filePath":"Makefile","oldString":"a","newString":"b"},`+
		`"error":"The user rejected permission to use this specific tool call with the following feedback: not that file"}}`),
	putPart("one", "m3", "p6", `{"type":"step-finish",`+usage+`}`),
	putPart("one", "m3", "p7", `{"type":"text","synthetic":true,"text":"Continue"}`),
	exec(`INSERT INTO session VALUES ('child', 'one', '/shop', 'Look', '1.2', 3100, 3100)`),
	putMessage("child", "m4", 3200, `{"role":"user","agent":"explore"}`),
	putPart("child", "m4", "p8", `{"type":"text","text":"find it"}`),
}

var version2 = []conformance.Step{
	exec(schema2 + `INSERT INTO session_v2 SELECT *, NULL FROM session WHERE id = 'one'`),
	putMessage2("one", 1, "user", `{"text":"why does the build fail"}`),
	putMessage2("one", 2, "assistant", `{"model":{"id":"gpt-5"},`+usage+`,"content":[{"type":"tool","id":"c1","name":"bash",`+
		`"state":{"status":"completed","input":{"command":"make"},"content":[{"type":"text","text":"no rule for walrus"}],"metadata":{"exit":2}}}]}`),
}

func homeWith(t *testing.T, histories ...[]conformance.Step) string {
	home := t.TempDir()
	for _, steps := range histories {
		for _, step := range steps {
			step(t, home)
		}
	}
	return home
}

func expect(t *testing.T, ix *ingest.Indexer, query string, want ...string) {
	t.Helper()
	if got := storetest.Column(t, ix.Store, query); strings.Join(got, "|") != strings.Join(want, "|") {
		t.Errorf("%s\n got %q\nwant %q", query, got, want)
	}
}

const (
	said  = "SELECT trim(thread || ' ' || type || ' ' || text || ' ' || outcome || ' ' || output || spawned) FROM whole_message WHERE seq >= 0 ORDER BY at, seq"
	spent = "SELECT format('%s %s %d %d %d %d', key, model, input, output, cache_read, cache_write_5m) FROM spend JOIN session ON session.id = session_id"
)

var firstTurn = []string{"prompt why does the build fail", "tool make failed Exit code 2\nno rule for walrus"}

func TestConformance(t *testing.T) {
	for name, c := range map[string]conformance.Case{
		"files": {Steps: files, AddUnknown: conformance.Append(dataDir+"storage/message/one/m9.json", `{"role":"oracle","time":{"created":9000}}`)},
		"1.x":   {Steps: append(version1, laterTurns...), AddUnknown: putPart("child", "m4", "p9", `{"type":"hologram"}`)},
		"2.x":   {Steps: append(version1, version2...), AddUnknown: putMessage2("one", 9, "hologram", `{}`)},
	} {
		c.New, c.Prompt, c.Secret = newAgent, "the build", "walrus"
		t.Run(name, func(t *testing.T) { conformance.Run(t, c) })
	}
}

func TestMeaning(t *testing.T) {
	ix := conformance.Index(t, homeWith(t, version1, laterTurns), newAgent)
	expect(t, ix, said, append(firstTurn, "reply Let me look.", "tool Look\nfind it ok child",
		"tool Makefile\n-a\n+b refused The user rejected permission to use this specific tool call", "answer not that file",
		"injected Continue", "notice Aborted.", "child task find it")...)
	expect(t, ix, "SELECT key || ' ' || title || ' ' || dir FROM session", "one Build /shop")
	expect(t, ix, "SELECT key || ' ' || agent_type FROM thread", "child explore")
	expect(t, ix, spent, "one gpt-5 10 7 100 20")
}

func TestEveryFormAtOnceCountsOnce(t *testing.T) {
	for _, home := range []string{homeWith(t, files, version1), homeWith(t, files, version1, version2, []conformance.Step{exec("DROP TABLE message; DROP TABLE session")})} {
		ix := conformance.Index(t, home, newAgent)
		expect(t, ix, said, firstTurn...)
		expect(t, ix, spent, "one gpt-5 10 7 100 20")
		expect(t, ix, "SELECT key || ' ' || messages FROM session", "one 2")
	}
}

func TestForkPaysNothingForItsCopy(t *testing.T) {
	ix := conformance.Index(t, homeWith(t, version1, version2, []conformance.Step{
		exec(`INSERT INTO session_v2 VALUES ('fork', NULL, '/shop', NULL, '2.0', 2500, 2500, 'one');
			INSERT INTO session_message SELECT 'copy' || id, 'fork', type, seq, time_created, 1, data FROM session_message`),
		putMessage2("fork", 3, "shell", `{"command":"ls","status":"exited","exit":0,"output":{"output":"a"}}`),
		putMessage2("fork", 4, "compaction", `{"status":"completed","reason":"auto","summary":"It failed."}`),
	}), newAgent)
	expect(t, ix, said, append(firstTurn, "tool ls ok a", "compaction Context compacted (auto)", "summary It failed.")...)
	expect(t, ix, spent, "one gpt-5 10 7 100 20")
	expect(t, ix, "SELECT other_session FROM link", "one")
}

func TestLockedOrDamagedDatabaseLosesNothing(t *testing.T) {
	home := homeWith(t, version1)
	ix := conformance.Index(t, home, newAgent)
	check := func(problems string) {
		t.Helper()
		_, err := ix.Index(context.Background(), ingest.Options{Rebuild: true})
		must(t, err)
		expect(t, ix, said, firstTurn...)
		expect(t, ix, "SELECT gone FROM session", "0")
		expect(t, ix, "SELECT count(*) FROM folder WHERE error <> ''", problems)
	}
	owner := open(t, home)
	must(t, owner.Exec("PRAGMA locking_mode = exclusive; BEGIN EXCLUSIVE; DELETE FROM part"))
	check("1")
	must(t, owner.Close())
	check("0")
	must(t, os.Truncate(filepath.Join(home, dataDir, "opencode.db"), 5000))
	check("1")
}

func TestCredentialsCannotBeRead(t *testing.T) {
	err := store.ReadInPlace(filepath.Join(homeWith(t, version1[:1]), dataDir, "opencode.db"), transcriptTables(), func(tx *store.Tx) error {
		return tx.Exec("SELECT value FROM credential")
	})
	if err == nil || !strings.Contains(err.Error(), "prohibited") {
		t.Errorf("got %v", err)
	}
}

func TestRowsStillInTheLog(t *testing.T) {
	home := homeWith(t, version1)
	ix := conformance.Index(t, home, newAgent)
	must(t, open(t, home).Exec(`INSERT INTO part VALUES ('p3', 'm2', 'one', 2, '{"type":"text","text":"Fresh."}')`))
	_, err := ix.Refresh(context.Background(), nil)
	must(t, err)
	expect(t, ix, said, append(firstTurn, "reply Fresh.")...)
}

func TestFilesAreTheWholeSession(t *testing.T) {
	path := filepath.Join(homeWith(t, files), dataDir, "storage/session/shop/one.json")
	if got := new(Agent).Files(transcript.Source{Path: path}); len(got) != len(files) || got[0] != path {
		t.Errorf("got %q", got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(answered), []byte(failed))
	f.Fuzz(func(t *testing.T, data, part []byte) {
		open := func(use func(snapshot.Walk) error) error {
			return use(func(sink *snapshot.Sink) error {
				newReader(session{ID: "one"}, "one", sink).read(message{}, data, []extract.JSON{part})
				return nil
			})
		}
		for b, err := range snapshot.Follow(open, transcript.Checkpoint{}) {
			if err != nil || b.Next.Offset > 0 && !snapshot.Holds(open, b.Next) {
				t.Errorf("does not read the same twice: %v", err)
			}
		}
	})
}
