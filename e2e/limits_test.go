//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
)

// These test the limits of docs/limits.md at their edge, and far beyond it.

const (
	mebibyte    = 1 << 20
	longestLine = 64 * mebibyte
	farOver     = 1 << 30
)

// endless repeats a text, from its start at each read.
type endless string

func (e endless) Read(p []byte) (int, error) {
	for n := copy(p, e); n < len(p); n *= 2 {
		copy(p[n:], p[:n])
	}
	return len(p), nil
}

func prose(size int) io.Reader { return io.LimitReader(endless("the walrus eats "), int64(size)) }

func proseText(size int) string { return strings.Repeat("the walrus eats ", size/16+1)[:size-1] + "." }

// padded has a size, and prose where the form has "…".
func padded(form string, size int) io.Reader {
	before, after, _ := strings.Cut(form, "…")
	return io.MultiReader(strings.NewReader(before), prose(size-len(before+after)), strings.NewReader(after))
}

func limitsHome(t *testing.T) home {
	h := newHome(t)
	h.write(".claude/lore/config.json", `{"archive":false,"ingest":false,"auto_backfill":false}`)
	return h
}

// bounded runs lore, and checks that it stays within 512 MB.
func (h home) bounded(stdin io.Reader, args ...string) (output string, err error) {
	h.Helper()
	debug.FreeOSMemory()
	h.check(os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)) // a child's peak starts from its parent's
	cmd := h.command(binary, args...)
	cmd.Stdin = stdin
	out, err := cmd.CombinedOutput()
	if peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10; peak > 512e6 {
		h.Errorf("lore %.20q took %d MB", args, peak/1e6)
	}
	return string(out), err
}

func (h home) accepts(stdin io.Reader, args ...string) string {
	h.Helper()
	output, err := h.bounded(stdin, args...)
	if err != nil {
		h.Fatalf("lore %.20q: %v\n%.600s", args, err, output)
	}
	return output
}

func (h home) refuses(limit string, stdin io.Reader, args ...string) {
	h.Helper()
	if output, err := h.bounded(stdin, args...); err == nil || !strings.Contains(output, limit) || len(output) > 500 {
		h.Errorf("lore %.20q does not refuse, briefly, with %q: %v\n%.600s", args, limit, err, output)
	}
}

// sparse writes a file of texts, streams and, for each number, a hole of that size.
func (h home) sparse(below string, pieces ...any) string {
	h.Helper()
	h.check(os.MkdirAll(filepath.Dir(h.path(below)), 0o700))
	file, err := os.Create(h.path(below))
	h.check(err)
	defer file.Close()
	for _, piece := range pieces {
		switch piece := piece.(type) {
		case string:
			_, err = file.WriteString(piece)
		case io.Reader:
			_, err = io.Copy(file, piece)
		case int:
			_, err = file.Seek(int64(piece), io.SeekCurrent)
		}
		h.check(err)
	}
	return file.Name()
}

func (h home) indexes(prompts, problems string) {
	h.Helper()
	h.accepts(nil, "index")
	equal(h, "prompts", h.sqlite("SELECT group_concat(text, ' ') FROM (SELECT text FROM messages WHERE type = 'prompt' ORDER BY text)"), prompts)
	equal(h, "problems", h.sqlite("SELECT group_concat(detail, '; ') FROM (SELECT detail FROM problem ORDER BY line)"), problems)
}

func TestLimitsOfALine(t *testing.T) {
	const id = "019d0000-3000-7000-8000-00000000000b"
	for _, agent := range []struct{ name, path, first, prompt string }{
		{"claude", ".claude/projects/-p/" + id + ".jsonl", "", `"type":"user","uuid":"WORD","cwd":"/p","message":{"content":"WORD"}`},
		{"codex", ".codex/sessions/rollout-" + id + ".jsonl", `{"type":"session_meta","payload":{"id":"` + id + `"}}`,
			`"type":"event_msg","payload":{"type":"user_message","message":"WORD"}`},
		{"gemini", ".gemini/tmp/p/chats/session-1.jsonl", `{"sessionId":"s"}`, `"id":"WORD","type":"user","content":"WORD"`},
		{"copilot", ".copilot/session-state/s/events.jsonl", "", `"type":"user.message","id":"WORD","data":{"content":"WORD"}`},
		{"cursor", ".cursor/projects/p/agent-transcripts/" + id + ".jsonl", "", `"role":"user","message":{"content":[{"type":"text","text":"<user_query>WORD</user_query>"}]}`},
		{"pi", ".pi/agent/sessions/p/s.jsonl", `{"type":"session","id":"s"}`, `"type":"message","id":"WORD","message":{"role":"user","content":"WORD"}`},
	} {
		t.Run(agent.name, func(t *testing.T) {
			line := func(word, more string) string {
				return `{"timestamp":"2026-03-01T10:00:00Z","more":` + more + "," + strings.ReplaceAll(agent.prompt, "WORD", word) + "}\n"
			}
			nested := func(levels int) string { return strings.Repeat("[", levels-1) + strings.Repeat("]", levels-1) }
			h := limitsHome(t)
			h.sparse(agent.path, agent.first+"\n", line("deep", nested(1000)), line("deeper", nested(1001)), line("deepest", nested(5e6)),
				padded(line("long", `"…"`), longestLine+len("\n")), "{", longestLine, "\n{", farOver, "\n", line("next", "0"))
			const tooDeep, tooLong = "nested more than 1,000 levels deep; ", "longer than 64 MiB"
			h.indexes("deep long next", tooDeep+tooDeep+tooLong+"; "+tooLong)
		})
	}
}

func TestLimitsOfAWholeRecord(t *testing.T) {
	// SQLite gives lore 256 MB for another program's database.
	const long, tooLong = `printf('%.*c', 67108000, 'x')`, "zeroblob(300e6)"
	database := func(h home, below, script string) {
		h.check(os.MkdirAll(filepath.Dir(h.path(below)), 0o700))
		h.run("sqlite3", h.path(below), "PRAGMA journal_mode = off; PRAGMA synchronous = off; PRAGMA page_size = 65536;"+script)
	}
	t.Run("opencode", func(t *testing.T) {
		h := limitsHome(t)
		database(h, ".local/share/opencode/opencode.db", `
			CREATE TABLE session (id, parent_id, directory, title, version, time_created, time_updated);
			CREATE TABLE message (id, session_id, time_created, time_updated, data);
			CREATE TABLE part (id, message_id, session_id, time_updated, data);
			INSERT INTO session VALUES ('s', NULL, '/p', 'Title', '1', 1, 1);
			INSERT INTO message VALUES ('m', 's', 1, 1, '{"role":"user"}');
			INSERT INTO part VALUES ('a', 'm', 's', 1, `+tooLong+`);
			INSERT INTO part VALUES ('b', 'm', 's', 1, '{"type":"text","text":"long","more":"' || `+long+` || '"}')`)
		h.indexes("long", "not a whole JSON object of at most 64 MiB")
	})
	t.Run("cursor", func(t *testing.T) {
		h := limitsHome(t)
		database(h, ".cursor/chats/w/019d0000-3000-7000-8000-00000000000b/store.db", `
			CREATE TABLE meta (key, value); CREATE TABLE blobs (id, data);
			INSERT INTO blobs VALUES ('a', `+tooLong+`);
			INSERT INTO blobs VALUES ('b', CAST('{"role":"user","content":"<user_query>long</user_query>","more":"' || `+long+` || '"}' AS BLOB))`)
		h.indexes("long", "longer than 64 MiB")
	})
	t.Run("gemini", func(t *testing.T) {
		h := limitsHome(t)
		h.sparse(".gemini/tmp/p/chats/session-1.json", "{", farOver, "}")
		_, _ = h.bounded(nil, "index") // it may count as a failure
		equal(h, "the error", h.sqlite("SELECT error FROM source"), "larger than 512 MiB")
	})
}

func TestLimitsOfAPromptThatIsKeptWhole(t *testing.T) {
	h := newHome(t)
	h.sparse(".claude/projects/-p/s.jsonl", padded(`{"type":"user","uuid":"u","cwd":"/p","message":{"content":"… narwhal"}}`, longestLine), "\n")
	h.accepts(nil, "index")
	equal(h, "it is whole", h.sqlite("SELECT length(text) > 67108000 FROM messages"), "1")
	h.includes("the search", h.accepts(nil, "search", "narwhal"), "narwhal")
	h.includes("the search for a sentence", h.accepts(nil, "search", "why the narwhal"), "narwhal")
}

// mcpCall is a line that calls a tool. Its arguments have prose of a size in place of "…".
func mcpCall(id int, tool, arguments string, size int) io.Reader {
	form := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n", id, tool, arguments)
	return padded(form, len(form)-len("…")+size)
}

func (h home) mcpAnswers(calls ...io.Reader) string {
	h.Helper()
	const greeting = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}` + "\n"
	return h.accepts(io.MultiReader(strings.NewReader(greeting), io.MultiReader(calls...)), "mcp")
}

func TestLimitsOfAQuery(t *testing.T) {
	h := limitsHome(t)
	h.appendPrompt("p", "u", "a walrus called Wally")
	h.includes("the hits", h.accepts(nil, "search", proseText(8<<10)), "Wally")
	h.refuses("8 KiB", nil, "search", proseText(8<<10+1))
	h.refuses("8 KiB", nil, "search", proseText(100<<10), proseText(100<<10))
	const query = `{"query":"…"}`
	h.includes("the answers", h.mcpAnswers(mcpCall(1, "search", query, 15*mebibyte), mcpCall(2, "search", query, farOver), mcpCall(3, "search", query, 8<<10)),
		"the limit is 8 KiB", "larger than 16 MiB", "Wally")
	for _, command := range []string{"fixes", "sql"} {
		h.refuses("1 MiB", prose(farOver), command, "-")
	}
	h.accepts(prose(mebibyte), "fixes", "-")
	h.includes("the rows", h.accepts(padded("SELECT 6 * 7 AS n --…", mebibyte), "sql", "-"), "42")
	out, _ := h.command(binary, "sql", "SELECT length(zeroblob(900000000) || 'a'), length(randomblob(900000000))").CombinedOutput()
	h.includes("the error", string(out), "lore: that is too large")
}

func TestLimitsOfWhatIsWritten(t *testing.T) {
	const under = mebibyte - 2<<10 // a vault note's frontmatter and headings count
	h := limitsHome(t)
	h.env = []string{"LORE_VAULT=" + h.path("vault")}
	h.sparse(".gitconfig", "[user]\nname = A\nemail = a@example.com\n")
	h.lore("init", h.path("vault"), "--yes")
	h.write("p/.keep", "")
	p := home{t, h.path("p"), append(h.env, "HOME="+h.dir)} // the same home, from within a project
	p.lore("init")
	p.lore("create", "log")

	// Linux takes 128 KiB for one argument, and 2 MiB for all.
	arguments := func(size int, words ...string) []string {
		for range 16 {
			words = append(words, proseText(size/16-1))
		}
		return words
	}
	for _, command := range [][]string{{"remember"}, {"write", "log"}} {
		p.accepts(nil, arguments(under, command...)...)
		p.refuses("1 MiB", nil, arguments(3*mebibyte/2, command...)...)
		p.accepts(prose(under), append(command, "-")...)
		p.refuses("1 MiB", prose(farOver), append(command, "-")...)
	}
	for tool, form := range map[string]string{"notes": `{"action":"add","text":"…"}`, "tomes": `{"action":"write","name":"log","content":"…"}`} {
		answers := p.mcpAnswers(mcpCall(1, tool, form, under), mcpCall(2, tool, form, 15*mebibyte))
		h.includes(tool, answers, "1 MiB")
		equal(h, "refusals by "+tool, strings.Count(answers, `"isError":true`), 1)
	}
	p.refuses("1 MiB", prose(under), "write", "log", "--tags", strings.Repeat("t", 8<<10), "-")
	equal(h, "notes", h.sqlite("SELECT count(*), sum(length(title) + length(body) > 1040000) FROM note"), "3|3")
	equal(h, "the tome's MiB", (len(p.accepts(nil, "show", "log", "--json"))+mebibyte/2)/mebibyte, 3)
	p.sparse(".lore/tomes/huge.json", "{", farOver, "}")
	p.refuses("256 MiB", nil, "show", "huge")

	p.accepts(prose(under), "new", "lesson", "--title", "Piped", "--body", "-")
	p.accepts(nil, "new", "lesson", "--title", "Filed", "--body-file", h.sparse("under", prose(under)))
	p.refuses("1 MiB", prose(farOver), "new", "lesson", "--title", "Too long", "--body", "-")
	p.refuses("1 MiB", nil, "new", "lesson", "--title", "Too long", "--body-file", h.sparse("over", "a", farOver, "z"))
	lessons, err := filepath.Glob(h.path("vault/lessons/*/*.md"))
	h.check(err)
	equal(h, "lessons", len(lessons), 2)
	p.refuses("1 MiB", prose(4<<10), "patch", lessons[0], "More")
	h.sparse("vault/lessons/huge.md", "a", farOver, "z")
	h.includes("the search", p.accepts(nil, "search", "piped"), "Piped")
}

func TestLimitsOfPayloads(t *testing.T) {
	h := limitsHome(t)
	failure := func(tool string) string {
		return `{"hook_event_name":"PostToolUseFailure","session_id":"s","tool_name":"` + tool + `","error":"…"}`
	}
	equal(h, "the hook's output", h.accepts(padded(failure("Under"), 4*mebibyte), "hook")+h.accepts(padded(failure("Over"), 4*mebibyte+1), "hook"), "")
	equal(h, "the hook's output", h.accepts(padded(failure("Far"), farOver), "hook"), "")
	log := h.lore("logs")
	h.includes("the log", log, "Under failed", "over 4 MiB")
	equal(h, "refusals in "+log, strings.Count(log, "error hook:"), 2) // on a busy machine, the second is for time

	const status = `{"model":{"display_name":"Walrus 5"},"more":"…"}`
	h.includes("the status line", h.accepts(padded(status, mebibyte), "statusline"), "Walrus 5")
	equal(h, "the model shows", strings.Contains(h.accepts(padded(status, farOver), "statusline"), "Walrus 5"), false)

	h.sparse(".claude/lore/config.json", "{", farOver, "}")
	h.refuses("1 MiB", nil, "status")
}

func TestLimitsOfARequest(t *testing.T) {
	s := limitsHome(t).serve()
	post := func(body io.Reader, header string) int {
		request, err := http.NewRequest(http.MethodPost, s.url+"/mcp", body)
		s.check(err)
		request.Header = http.Header{"Authorization": {"Bearer " + s.token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "More": {header}}
		response, err := http.DefaultClient.Do(request)
		s.check(err)
		defer response.Body.Close()
		return response.StatusCode
	}
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping","params":{"more":"…"}}`
	equal(s.home, "4 MiB", post(padded(ping, 4*mebibyte), proseText(60<<10)), http.StatusOK)
	equal(s.home, "a byte more", post(padded(ping, 4*mebibyte+1), ""), http.StatusRequestEntityTooLarge)
	equal(s.home, "far more", post(padded(ping, farOver), ""), http.StatusRequestEntityTooLarge)
	equal(s.home, "long headers", post(padded(ping, 100), proseText(100<<10)), http.StatusRequestHeaderFieldsTooLarge)

	var daemon struct{ PID int }
	var peak int
	record, err := os.ReadFile(s.path(".claude/lore/daemon.json"))
	s.check(cmp.Or(err, json.Unmarshal(record, &daemon)))
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", daemon.PID))
	s.check(err)
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	if _, err := fmt.Sscan(line, &peak); err != nil || peak<<10 > 512e6 {
		t.Errorf("the daemon took %d KiB, %v", peak, err)
	}
}
