package ingest

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"
	"pgregory.net/rapid"
)

// The seed is fixed unless -rapid.seed gives another.
func TestMain(m *testing.M) {
	if err := cmp.Or(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "40"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

var vocabulary = []string{"socket", "cart", "tax", "log", "日本"}

// An author makes up the lines of transcripts. Calls, responses and queued prompts draw
// their ids from small sets, so that halves meet in every order and across files.
type author struct {
	t     *rapid.T
	lines int
}

func (a *author) pick(options ...string) string { return rapid.SampledFrom(options).Draw(a.t, "pick") }

func (a *author) line() string {
	a.lines++
	number := func(most int) int { return rapid.IntRange(0, most).Draw(a.t, "n") }
	text := a.pick(vocabulary...) + " " + a.pick(vocabulary...)
	at := time.Date(2026, 3, 1, 23, 50, 0, 0, time.UTC).Add(time.Duration(a.lines-number(3)) * time.Minute).Format(time.RFC3339)
	envelope := fmt.Sprintf(`"uuid":"u%d","parentUuid":"u%d","timestamp":%q,"cwd":%q,"gitBranch":%q,"isSidechain":%v`,
		a.lines, a.lines-1, at, a.pick("/w/app", "/w/app/src", "/w/app/.claude/worktrees/x"), a.pick("main", "fix", ""), number(7) == 7)
	user := func(content string) string {
		return `{"type":"user",` + envelope + `,"message":{"content":` + content + `}}`
	}
	response := func(block string) string {
		return fmt.Sprintf(`"message":{"id":"m%d","model":"m","content":[%s],"usage":{"input_tokens":5,"output_tokens":%d}}`, number(6), block, number(3))
	}
	assistant := func(block string) string { return `{` + response(block) + `,"type":"assistant",` + envelope + `}` }
	call := func(name, input string) string {
		return assistant(fmt.Sprintf(`{"type":"tool_use","id":"c%d","name":%q,"input":%s}`, number(2), name, input))
	}
	switch number(17) {
	case 0, 1:
		return user(`"` + text + `"`)
	case 2, 3:
		return assistant(`{"type":"text","text":"` + text + `"}`)
	case 4:
		return call("Bash", `{"command":"`+a.pick(text, "lore search tax", "git restore a.go")+`"}`)
	case 5:
		return call(a.pick("Edit", "AskUserQuestion", "ExitPlanMode"), `{"file_path":"a.go","old_string":"`+a.pick("x", "y")+`","new_string":"`+a.pick("x", "y", text)+`","plan":"cart"}`)
	case 6, 7, 8:
		return user(fmt.Sprintf(`[{"type":"tool_result","tool_use_id":"c%d","is_error":%v,"content":%q}]`, number(2), number(1) == 1,
			a.pick(text, "The user doesn't want to. To tell you how to proceed, the user said: "+text)))
	case 9:
		return `{"type":"queue-operation","operation":"` + a.pick("enqueue", "enqueue", "dequeue", "remove", "popAll") + `","content":"cart tax"}`
	case 10:
		return `{"type":"attachment",` + envelope + `,"attachment":{"type":"queued_command","prompt":"cart tax"}}`
	case 11:
		return a.pick(`{"type":"custom-title","customTitle":"`+a.pick(text, "")+`"}`, `{"type":"ai-title","aiTitle":"`+text+`"}`,
			fmt.Sprintf(`{"type":"summary","summary":%q,"leafUuid":"u%d"}`, text, number(20)))
	case 12:
		return `{"type":"progress",` + envelope + `,"data":{"agentId":"a1","message":{` + response("") + `}}}`
	case 13:
		return user(a.pick(`"<bash-input>`+text+`</bash-input>"`, `"<bash-stdout>`+text+`</bash-stdout>"`))
	case 14:
		return a.pick(`{"type":"user","mess`, "", "\r", "42", `{"type":"novel"}`, `{"type":"mode"}{"type":"mode"}`, `{"type":"mode"} `+"\r")
	case 15:
		return fmt.Sprintf(`{"type":"cost-state","modelUsage":{"m":{"costUSD":%d}}}`, number(9))
	case 16:
		return `{"type":"system","subtype":"compact_boundary",` + envelope + `}`
	}
	if number(9) == 9 { // long enough to end a batch
		return `{"type":"mode","padding":"` + strings.Repeat("x", 2<<20) + `"}`
	}
	return `{"type":"mode"}`
}

func (a *author) text() string {
	var text strings.Builder
	for range rapid.IntRange(1, 12).Draw(a.t, "lines") {
		text.WriteString(a.line() + "\n")
	}
	return text.String()
}

// A disk is a projects folder, whose files each have more waiting to be written.
type disk struct {
	author
	root            string
	written, toCome map[string]string
	sessions        int
}

func (d *disk) newName() string {
	d.sessions++
	name := d.pick("s%d.jsonl", "s%d.jsonl", "s1/subagents/agent-a%d.jsonl", "agent-f%d.jsonl")
	return d.pick("p/", "q/") + fmt.Sprintf(name, d.sessions)
}

func (d *disk) anyFile() string {
	if len(d.written) == 0 {
		d.t.Skip("no file yet")
	}
	return d.pick(slices.Sorted(maps.Keys(d.written))...)
}

func (d *disk) grow(name string) {
	if d.toCome[name] == "" {
		d.toCome[name] = d.text()
	}
	rest := d.toCome[name]
	n := rapid.IntRange(1, len(rest)).Draw(d.t, "bytes")
	switch end := strings.IndexByte(rest[n-1:], '\n') + n; d.pick("anywhere", "line", "before the newline", "all") {
	case "line":
		n = end
	case "before the newline":
		n = max(1, end-1)
	case "all":
		n = len(rest)
	}
	appendTo(d.t, filepath.Join(d.root, name), rest[:n])
	d.written[name], d.toCome[name] = d.written[name]+rest[:n], rest[n:]
}

func (d *disk) replace(name, content string) {
	write(d.t, filepath.Join(d.root, name), content)
	d.written[name], d.toCome[name] = content, ""
}

// fork copies the whole lines of a file, with or without the marks of a copy.
func (d *disk) fork() {
	origin := d.anyFile()
	copied := d.written[origin][:strings.LastIndexByte(d.written[origin], '\n')+1]
	if d.pick("marked", "plain") == "marked" {
		copied = strings.ReplaceAll(copied, `"type":"assistant",`, `"type":"assistant","requestSessionId":"origin",`)
	}
	if d.pick("zeroed", "counted") == "zeroed" {
		copied = strings.ReplaceAll(copied, `"input_tokens":5`, `"input_tokens":0`)
	}
	d.replace(d.newName(), copied)
}

func (d *disk) remove(name string) {
	must(d.t, os.Remove(filepath.Join(d.root, name)))
	delete(d.written, name)
}

func checkIncrementalEqualsFull(t *rapid.T, keepDeleted bool) {
	d := &disk{author: author{t: t}, root: tempDir(t), written: map[string]string{}, toCome: map[string]string{}}
	incremental := newIndexer(t, d.root, keepDeleted)
	run := func(*rapid.T) {
		if d.pick("index", "catch up") == "index" {
			index(t, incremental)
		} else {
			catchUp(t, incremental)
		}
	}
	growAndRun := func(t *rapid.T) { d.grow(d.anyFile()); run(t) }
	actions := map[string]func(*rapid.T){
		"create": func(*rapid.T) { d.grow(d.newName()) },
		"grow":   func(*rapid.T) { d.grow(d.anyFile()) },
		"grow 1": growAndRun, "grow 2": growAndRun, "grow 3": growAndRun,
		"run":  run,
		"fork": func(*rapid.T) { d.fork() },
		"edit": func(t *rapid.T) {
			run(t) // or what lore last saw may end in a record that was since withdrawn, and be kept
			defer run(t)
			name := d.anyFile()
			toCome := d.toCome[name]
			d.replace(name, strings.ReplaceAll(d.written[name], "socket", d.pick("log", "socket socket")))
			d.toCome[name] = toCome
		},
		"move": func(t *rapid.T) {
			run(t) // or what lore last saw of the file may be nowhere any more, and be kept
			from, to := d.anyFile(), d.newName()
			d.replace(to, d.written[from])
			d.toCome[to] = d.toCome[from]
			d.remove(from)
			run(t)
		},
	}
	if !keepDeleted { // otherwise these leave history that no file has, which TestHistoryOnlyGrows is about
		actions["replace"] = func(*rapid.T) { d.replace(d.anyFile(), `{"type":"mode"}`+"\n"+d.text()) }
		actions["truncate"] = func(*rapid.T) {
			name := d.anyFile()
			d.replace(name, d.written[name][:rapid.IntRange(0, len(d.written[name])).Draw(t, "length")])
		}
		actions["delete"] = func(*rapid.T) { d.remove(d.anyFile()) }
	}
	t.Repeat(actions)
	for name, content := range d.written {
		if !strings.HasSuffix(content, "\n") {
			appendTo(t, filepath.Join(d.root, name), cmp.Or(d.toCome[name], "\n"))
		}
	}
	run(t)

	full := newIndexer(t, d.root, keepDeleted)
	index(t, full)
	got, want := withoutProjects(dump(t, incremental, vocabulary)), withoutProjects(dump(t, full, vocabulary))
	if got != want {
		t.Fatalf("%s", diff.Diff("full", []byte(want), "incremental", []byte(got)))
	}
}

// withoutProjects hides the one thing that rightly outlives a rewritten file: that
// /w/app is a repository, which a worktree named in it may have shown.
func withoutProjects(dump string) string {
	return strings.ReplaceAll(dump, `","/w/app/src",`, `","/w/app",`)
}

func TestIncrementalEqualsFull(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) { checkIncrementalEqualsFull(t, true) })
}

func TestWithoutKeepDeletedTheStoreMirrorsTheDisk(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) { checkIncrementalEqualsFull(t, false) })
}
