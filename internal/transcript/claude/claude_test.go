package claude

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"lore/internal/transcript"
)

// A reading is what a series of batches amounts to.
type reading struct {
	messages  map[int64]transcript.Message
	responses map[string]transcript.Response
	problems  []transcript.Problem
	next      transcript.Checkpoint
}

func (r *reading) readOn(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	for b, err := range new(Agent).Read(transcript.Source{Path: path}, r.next) {
		if err != nil {
			t.Skip("not a UTF-8 file:", err)
		}
		if b.Restart {
			*r = reading{messages: map[int64]transcript.Message{}, responses: map[string]transcript.Response{}}
		}
		for _, m := range b.Messages {
			r.messages[m.Seq] = m
		}
		for _, seq := range b.Retracted {
			delete(r.messages, seq)
		}
		for _, later := range b.Responses {
			if response, ok := r.responses[later.Key]; ok {
				response.Absorb(later)
				later = response
			}
			r.responses[later.Key] = later
		}
		r.problems, r.next = append(r.problems, b.Problems...), b.Next
	}
}

func user(fields, content string) string {
	return `{"type":"user",` + fields + `"message":{"content":` + content + `}}` + "\n"
}

func assistant(fields, blocks string) string {
	return `{` + fields + `"message":{"id":"m","model":"x","content":[` + blocks + `],"usage":{"output_tokens":1}},"type":"assistant"}` + "\n"
}

func call(name, input string) string {
	return assistant("", `{"type":"tool_use","id":"c","name":"`+name+`","input":`+input+`}`)
}

func toolResultLine(fields, content string) string {
	return user("", `[{"type":"tool_result","tool_use_id":"c",`+fields+`"content":`+content+`}]`)
}

func queue(operation, content string) string {
	return `{"type":"queue-operation","operation":"` + operation + `","content":"` + content + `"}` + "\n"
}

const queuedAttachment = `{"type":"attachment","attachment":{"type":"queued_command","commandMode":"prompt","prompt":"hurry"}}` + "\n"

var cases = []struct{ name, lines, want string }{
	{"typed", user("", `"<b>bold</b> move"`), "prompt: <b>bold</b> move"},
	{"wrappers", user("", `[{"type":"text","text":"<ide_opened_file>a.go</ide_opened_file>"},{"type":"text","text":"why<system-reminder>x</system-reminder>?"}]`), "prompt: why?"},
	{"only a wrapper", user("", `"<ide_selection>x</ide_selection>"`), ""},
	{"tag mentioned", user("", `"what is <system-reminder> in </a>"`), "prompt: what is <system-reminder> in </a>"},
	{"image", user("", `[{"type":"image","source":{"data":"AAAA"}}]`), "prompt: [image]"},
	{"meta", user(`"isMeta":true,`, `"Base directory for this skill"`), "injected: Base directory for this skill"},
	{"compact summary", user(`"isCompactSummary":true,`, `"So far"`), "summary: So far"},
	{"slash command", user("", `"<command-message>x</command-message>\n<command-name>/fix</command-name><command-args>the cart</command-args>"`), "command: /fix the cart"},
	{"local output", user("", `"<local-command-stdout>Bye</local-command-stdout>"`), "notice: Bye"},
	{"notification", user("", `"<task-notification>done</task-notification>"`), "injected: <task-notification>done</task-notification>"},
	{"by origin", user(`"origin":{"kind":"timer"},`, `"go on"`), "injected: go on"},
	{"interrupt", user("", `"[Request interrupted by user]"`), "notice: [Request interrupted by user]"},
	{"hand-off", user("", `"Implement the following plan: x"`), "plan: Implement the following plan: x"},
	{"shell escape", user("", `"<bash-input>ls</bash-input>"`) + user("", `"<bash-stdout>a</bash-stdout><bash-stderr></bash-stderr>"`), "UserShell ok: ls -> a"},
	{"inline subagents",
		user(`"isSidechain":true,"uuid":"a",`, `"one"`) + user(`"isSidechain":true,"uuid":"b",`, `"two"`) +
			assistant(`"isSidechain":true,"parentUuid":"a",`, `{"type":"text","text":"1"}`),
		"[sidechain-1] task: one|[sidechain-2] task: two|[sidechain-1] reply: 1"},
	{"blocks", assistant("", `{"type":"thinking","thinking":"hm","signature":"s"},{"type":"text","text":"yes"}`), "thinking: hm|reply: yes"},
	{"api error", assistant(`"isApiErrorMessage":true,`, `{"type":"text","text":"API Error"}`), "notice: API Error"},
	{"not a turn", `{"type":"api-request-blob","message":{"role":"user","content":"x"}}` + "\n", ""},
	{"hook context", `{"type":"attachment","attachment":{"type":"hook_additional_context","content":["x"]}}` + "\n", ""},
	{"damaged text", user("", "\"a\xffb\u2028c \\ud83d\""), "prompt: a\uFFFDb\u2028c \uFFFD"},
	{"BOM and CRLF", "\ufeff" + strings.ReplaceAll(user("", `"a"`), "\n", "\r\n"), "prompt: a"},

	{"no result", call("Bash", `{"command":"make"}`), "Bash pending: make -> "},
	{"failure", call("Bash", `{"command":"make"}`) + toolResultLine(`"is_error":true,`, `"Exit code 2"`), "Bash failed: make -> Exit code 2"},
	{"result first", toolResultLine("", `[{"type":"text","text":"3 files"}]`) + call("Grep", `{"pattern":"x","path":"src"}`), "Grep ok: x in src -> 3 files"},
	{"no call", toolResultLine("", `"orphan"`), " ok:  -> orphan"},
	{"other tool", call("mcp__db__query", `{"sql":"a\nb","options":{"limit":5}}`), "mcp__db__query pending: sql: a\nb\nlimit: 5 -> "},
	{"refusal",
		call("Write", `{"file_path":"a"}`) + toolResultLine(`"is_error":true,`, `"The user doesn't want to proceed. To tell you how to proceed, the user said:\nask first"`),
		"Write refused: a -> The user doesn't want to proceed. |answer: ask first"},
	{"plan rejected", call("ExitPlanMode", `{"plan":"1. dig"}`) + toolResultLine(`"is_error":true,`, `"no digging"`),
		"plan: 1. dig|ExitPlanMode refused:  -> |answer: no digging"},
	{"question",
		call("AskUserQuestion", `{"question":"Which?"}`) + user(`"toolUseResult":{"answers":{"Which?":"Blue"}},`, `[{"type":"tool_result","tool_use_id":"c","content":"x"}]`),
		"AskUserQuestion ok: question: Which? -> |answer: Which?\n→ Blue"},

	{"queued only", queue("enqueue", "hurry") + queue("remove", ""), "prompt: hurry"},
	{"queued, attached", queue("enqueue", "hurry") + queue("remove", "") + queuedAttachment, "prompt: hurry"},
	{"queued, sent", queue("enqueue", "hurry") + queue("dequeue", "") + user("", `"hurry up"`), "prompt: hurry up"},
	{"queued, taken back", queue("enqueue", "hurry") + queue("popAll", ""), ""},
	{"said twice", queuedAttachment + user("", `"hurry"`), "prompt: hurry|prompt: hurry"},
}

func TestMessages(t *testing.T) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			var r reading
			r.readOn(t, filepath.Join(t.TempDir(), "s.jsonl"), []byte(c.lines))
			var got []string
			for _, seq := range slices.Sorted(maps.Keys(r.messages)) {
				m := r.messages[seq]
				line := fmt.Sprintf("%s: %s", m.Type, m.Text)
				if m.Type == transcript.Tool {
					line = fmt.Sprintf("%s %s: %s -> %s", m.Call.Name, m.Call.Outcome, m.Text, m.Call.Output)
				}
				if m.Thread != "" {
					line = "[" + m.Thread + "] " + line
				}
				got = append(got, line)
			}
			if got := strings.Join(got, "|"); got != c.want || len(r.problems) > 0 {
				t.Errorf("got %q with problems %v\nwant %q", got, r.problems, c.want)
			}
		})
	}
}

// FuzzReader checks that no input panics or gives invalid text, and that stopping
// anywhere and going on gives what one pass does.
func FuzzReader(f *testing.F) {
	for _, c := range cases {
		f.Add([]byte(c.lines), uint(strings.IndexByte(c.lines, '\n')+1))
	}
	f.Add([]byte(`{"type":"progress","data":{"agentId":"a","message":{"message":{"id":"m","usage":{"iterations":[{"type":"advisor_message"}]}}}}}`), uint(9))
	f.Add([]byte(`{"type":"ai-title","aiTitle":"a"}`+"\n"+`{"type":"cost-state","modelUsage":{"m":{"costUSD":1}}}`), uint(33))
	path := filepath.Join(f.TempDir(), "s.jsonl")
	f.Fuzz(func(t *testing.T, content []byte, cut uint) {
		var whole, parts reading
		whole.readOn(t, path, content)
		parts.readOn(t, path, content[:cut%uint(len(content)+1)])
		parts.readOn(t, path, content)
		if !reflect.DeepEqual(whole, parts) {
			t.Fatalf("in one pass:\n%+v\nin two:\n%+v", whole, parts)
		}
		for _, m := range whole.messages {
			if !utf8.ValidString(m.Text + m.Call.Output + m.UID) {
				t.Fatalf("invalid text in %+v", m)
			}
		}
	})
}
