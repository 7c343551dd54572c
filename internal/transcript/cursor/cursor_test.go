package cursor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"lore/internal/index/ingest"
	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/conformance"
	"lore/internal/transcript/snapshot"
)

const (
	id       = "11111111-2222-4333-8444-555555555555"
	folder   = ".cursor/projects/no-shop/agent-transcripts/" + id + "/"
	mainFile = folder + id + ".jsonl"
	chatPath = ".cursor/chats/abc/" + id + "/store.db"
	prompt   = `[{"type":"text","text":"<timestamp>Friday, Apr 3, 2026, 10:00 AM (UTC+5:30)</timestamp>\n<user_query>\nfeed the walrus\n</user_query>"}]`
	said     = "SELECT trim(thread || ' ' || type || ' ' || text || ' ' || outcome || ' ' || output) FROM whole_message WHERE seq >= 0 ORDER BY thread, seq"
)

func newAgent(cfg *config.Config) transcript.Agent { return New(cfg) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var lines = []conformance.Step{
	conformance.Append(mainFile, `{"role":"user","message":{"content":`+prompt+"}}\n"+`{"role":"assis`),
	conformance.Append(mainFile, `tant","message":{"content":[{"type":"text","text":"Feeding.\n\n[REDACTED]"},{"type":"tool_use","name":"Shell","input":{"command":"feed"}}]}}`+"\n"),
	conformance.Append(folder+"subagents/helper.jsonl", `{"role":"user","message":{"content":[{"type":"text","text":"<user_query>buy fish</user_query>"}]}}`+"\n"),
	conformance.Append(folder+"subagents/helper.jsonl",
		`{"role":"assistant","message":{"content":[{"type":"tool_use","name":"StrReplace","input":{"path":"list","old_string":"a","new_string":"b"}}]}}`+"\n"),
}

func exec(statements string) conformance.Step { return conformance.SQL(chatPath, statements)[0] }

func blob(data string) conformance.Step {
	return exec(fmt.Sprintf("INSERT INTO blobs VALUES (NULL, x'%x')", data))
}

var chat = []conformance.Step{
	exec("PRAGMA journal_mode = wal"),
	exec(`CREATE TABLE blobs (id TEXT PRIMARY KEY, data BLOB); CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT);
		INSERT INTO meta VALUES ('0', hex('{"name":"Feeding time","createdAt":1000}'))`),
	blob(`{"role":"system","content":"You are an agent."}`),
	blob(`{"role":"user","content":"<user_info>\nWorkspace Path: /zoo\n</user_info>"}`),
	blob("\x0a\x20protobuf"),
	blob(`{"role":"user","content":` + prompt + `}`),
	blob(`{"role":"assistant","content":[{"type":"text","text":"Feeding."},{"type":"tool-call","toolCallId":"c1","toolName":"Shell","args":{"command":"feed"}}]}`),
	blob(`{"name":"a file that was read"}`),
	blob(`{"role":"tool","content":[{"type":"tool-result","toolCallId":"c1","result":"Exit code: 3\n\nCommand output:\n\n` + "```\\nno fish\\n```" + `\n\nCommand completed."}]}`),
}

func TestConformance(t *testing.T) {
	for name, c := range map[string]conformance.Case{
		"lines": {Steps: lines, AddUnknown: conformance.Append(mainFile, `{"type":"hologram"}`+"\n")},
		"chat":  {Steps: chat, AddUnknown: blob(`{"role":"oracle"}`)},
		"both":  {Steps: slices.Concat(chat, lines), AddUnknown: blob(`{"role":"oracle"}`)},
	} {
		c.New, c.Prompt, c.Secret = newAgent, "feed the", "walrus"
		t.Run(name, func(t *testing.T) { conformance.Run(t, c) })
	}
}

func TestTranscriptGivesWayToItsChat(t *testing.T) {
	home := t.TempDir()
	ix := conformance.Index(t, home, newAgent)
	after := func(steps ...conformance.Step) {
		for _, step := range steps {
			step(t, home)
		}
		_, err := ix.Index(context.Background(), ingest.Options{})
		must(t, err)
	}
	helper := []string{"helper task buy fish", "helper tool list\n-a\n+b pending"}
	after(lines...)
	conformance.Expect(t, ix, said, append([]string{"prompt feed the walrus", "reply Feeding.", "tool feed pending"}, helper...)...)
	conformance.Expect(t, ix, "SELECT dir || ' ' || datetime(started_at / 1000, 'unixepoch') FROM session", "/no/shop 2026-04-03 04:30:00")
	conformance.Expect(t, ix, "SELECT count(*) FROM message WHERE at = 0", "0")

	whole := append([]string{"injected <user_info>\nWorkspace Path: /zoo\n</user_info>", "prompt feed the walrus", "reply Feeding.",
		"tool feed failed Exit code 3\nno fish"}, helper...)
	after(chat...)
	conformance.Expect(t, ix, said, whole...)
	conformance.Expect(t, ix, "SELECT dir || ' ' || title FROM session", "/zoo Feeding time")
	conformance.Expect(t, ix, "SELECT count(*) FROM response", "0")

	must(t, os.Truncate(filepath.Join(home, chatPath), 5000))
	after()
	conformance.Expect(t, ix, said, whole...)
	must(t, os.Remove(filepath.Join(home, chatPath)))
	after()
	conformance.Expect(t, ix, said, whole...)
}

func TestFindNamed(t *testing.T) {
	root := t.TempDir()
	want := filepath.Join(root, "my-shop", ".web_app")
	must(t, os.MkdirAll(want, 0o700))
	must(t, os.MkdirAll(filepath.Join(root, "my", "shop"), 0o700))
	if got := findNamed(root, "my-shop-web-app"); got != want {
		t.Errorf("got %q", got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(`{"role":"user","content":` + prompt + `}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var r record
		if snapshot.Decode(data, &r) != nil {
			return
		}
		messages, _ := (&conversation{session: id}).read(&r)
		joinResults(messages, &r)
		seen := map[string]bool{}
		for _, m := range messages {
			if seen[m.UID] {
				t.Errorf("two messages have the UID %q", m.UID)
			}
			seen[m.UID] = true
		}
	})
}
