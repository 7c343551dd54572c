//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestABrowserGoesFromSearchToSessionToFileAndBack(t *testing.T) {
	withBrowser(t, func(b *browser) {
		link := b.start("--demo")
		b.open("/")
		b.sees("h1", "not been let in")
		b.do(chromedp.Navigate(link))
		b.sees("h1", "Overview")
		equal(b.home, "what the page can see of its code and cookie", b.value("location.search + document.cookie"), "")

		for range 60 {
			if b.value(`document.activeElement.matches(".fitted a")`) == "false" {
				b.press(kb.Tab)
			}
		}
		b.press(strings.Repeat(kb.ArrowLeft, 40))
		b.sees("#tip", "$")
		b.press(kb.Enter)
		b.sees("h1", "Sessions")
		b.sees(".lede", "1 session")

		b.press("/" + kb.Backspace + "timeout" + kb.Enter) // chromedp types a character even where the page takes the key
		b.follow(".empty", "search all history")           // the day came along
		b.sees("#results mark", "timeout")
		b.press("/" + kb.Backspace + "websocket balancer")
		b.until("location.search", "q=websocket+balancer")
		b.sees("#results mark", "balancer")
		b.press(kb.ArrowDown + kb.Enter)
		b.sees("h1", "WebSocket drops every 60 seconds")
		b.sees(".outcome", "failed")
		b.sees("#resume", "claude --resume 7c1e4a90")

		b.click("[data-unfold]")
		b.click(`.path a[href$="keepalive.go"]`)
		b.sees("h1", "keepalive.go")
		b.sees("blockquote", "The live board loses its websocket")
		b.sees("aside", "hub.go")
		b.back()
		b.sees("h1", "WebSocket drops every 60 seconds")
		b.back()
		b.sees("#results mark", "balancer")
		b.until("query.value", "websocket balancer")

		b.open("/projects")
		b.click(`[data-list] a[href$="tidepool"]`)
		b.sees("h1", "tidepool")
		b.click(`.ring a[href*="hub.go"] circle`)
		b.sees("h1", "hub.go")
	})
}

func (h home) write(below, text string) {
	h.Helper()
	h.check(os.MkdirAll(h.path(below[:strings.LastIndexByte(below, '/')]), 0o700))
	h.check(os.WriteFile(h.path(below), []byte(text), 0o600))
}

func TestHostileTextStaysText(t *testing.T) {
	const (
		markup = `"'></title></code><script>window.ran=1</script><img src=x onerror="window.ran=1">`
		prose  = "quokka " + markup + "\n\n[a](javascript:window.ran=1) [b](JaVaScRiPt&colon;window.ran=1) <javascript:window.ran=1> [c](data:text/html,x) [[" + markup + "]]\n\n" +
			"![d](http://127.0.0.1:1/d.png)\n\n<iframe src=/></iframe><style>*{color:red}</style>\n\n```" + markup + "\n" + markup + "\n```"
		foreign = `document.querySelectorAll("main :is(img, script, iframe, style, [onerror])").length + " " + ` +
			`[...document.querySelectorAll("a")].filter(a => !/^(http|file):$/.test(new URL(a.getAttribute("href"), location).protocol)).length + " " + window.ran`
	)
	withBrowser(t, func(b *browser) {
		quoted := func(text string) string {
			encoded, err := json.Marshal(text)
			b.check(err)
			return string(encoded)
		}
		name := `<img src=x onerror="window.ran=1">`
		b.write(".claude/projects/p/evil.jsonl", strings.NewReplacer(
			"HEAD", `"timestamp":"`+time.Now().UTC().Format(time.RFC3339)+`","cwd":`+quoted("/"+name)+`,"gitBranch":`+quoted(markup),
			"PROSE", quoted(prose), "MARKUP", quoted(markup), "FILE", quoted("/"+name+"/"+name+".go"),
		).Replace(`{"type":"user","uuid":"u1",HEAD,"message":{"content":PROSE}}
{"type":"assistant","uuid":"a1",HEAD,"message":{"id":"m1","model":MARKUP,"usage":{"output_tokens":9},"content":[{"type":"text","text":PROSE},{"type":"tool_use","id":"t1","name":"Edit","input":{"file_path":FILE,"old_string":"a","new_string":MARKUP}},{"type":"tool_use","id":"t2","name":MARKUP,"input":{}}]}}
{"type":"user","uuid":"u2",HEAD,"message":{"content":[{"type":"tool_result","tool_use_id":"t1","content":PROSE},{"type":"tool_result","tool_use_id":"t2","is_error":true,"content":MARKUP}]}}
{"type":"custom-title","customTitle":MARKUP}
`))
		b.lore("init", "lore", "--yes")
		b.write("lore/lessons/evil.md", "---\ntype: lesson\nstatus: "+quoted(markup)+"\ntags: ["+quoted(markup)+"]\n---\n# "+markup+"\n\n"+prose)
		b.lore("remember", prose)
		b.lore("init")
		b.lore("create", "evil")
		b.lore("write", "evil", prose)
		b.write("out/evil.html", b.lore("session", "show", "evil", "--format", "html"))
		b.do(chromedp.Navigate(b.start()))
		isInert := func() {
			b.Helper()
			b.sees("main", name)
			equal(b.home, "foreign elements, odd links and scripts run at "+b.value("location"), b.value(foreign), "0 0 undefined")
		}
		for _, path := range []string{"/", "/sessions", "/session/evil", "/search?q=quokka", "/memory", "/note/1", "/vault/lessons/evil.md", "/commands?q=quokka", "/why", "/recap?since=all", "/session/evil?unfold=1&find=img", "/session/evil/brief", "/people", "/files", "/projects"} {
			b.open(path)
			isInert()
		}
		b.click("[data-list] a")
		b.sees("h2", "Files that change together")
		isInert()
		b.click(".ring circle")
		b.sees("h2", "Touched with it")
		isInert()
		b.open("/memory?kind=tome")
		b.click("[data-list] a")
		b.sees(".lede", "A tome")
		isInert()
		b.open("/search")
		b.until("document.activeElement.id", "query")
		b.press("quokka " + markup)
		b.until("location.search", "onerror")
		isInert()
		b.do(chromedp.Navigate("file://" + b.path("out/evil.html")))
		isInert()
		b.click("[data-unfold]")
		b.sees("details[open] .output", "quokka")
	})
}

func TestALongSessionOpensAtTheHit(t *testing.T) {
	withBrowser(t, func(b *browser) {
		var lines strings.Builder
		for i := range 10_000 {
			fmt.Fprintf(&lines, `{"type":"user","uuid":"u%d","cwd":"/shop","message":{"content":"step %d %s"}}`+"\n", i, i, map[int]string{7777: "quokka"}[i])
		}
		b.write(".claude/projects/shop/long.jsonl", lines.String())
		b.do(chromedp.Navigate(b.start()))
		b.open("/search?q=quokka")
		b.click("[data-list] a")
		b.sees(".selected", "step 7777 quokka")
		b.until("here.getBoundingClientRect().top > 0 && here.getBoundingClientRect().bottom < innerHeight", "true")
		b.until(`document.querySelectorAll(".message").length < 200`, "true")
		b.follow("#outline", "End")
		b.sees(".message", "step 9999")
	})
}

func TestWikilinksAndBacklinksLeadToEachOther(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.lore("init", "lore", "--yes")
		b.write("lore/lessons/retry.md", "---\ntype: lesson\nstatus: active\ntags: [network]\n---\n# Retry with jitter\n\nIt follows from [[queue|the queue]].\n")
		b.write("lore/decisions/queue.md", "---\ntype: decision\n---\n# One queue\n")

		// The daemon serves these pages, and lore web only asks it for a link.
		b.site = b.serve().url
		b.do(chromedp.Navigate(strings.TrimSpace(b.lore("web", "--no-open"))))
		b.open("/memory?status=active&tag=network")
		b.sees(".lede", "1 item")
		b.click("[data-list] a")
		b.click(".prose a")
		b.sees("h1", "One queue")
		b.click("aside .plain a")
		b.sees("h1", "Retry with jitter")
	})
}

func TestASubagentOpensUnderItsCall(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.write(".claude/projects/w/main.jsonl", `{"type":"user","uuid":"u1","cwd":"/w","message":{"content":"delegate"}}
{"type":"assistant","uuid":"a1","message":{"id":"m1","content":[{"type":"tool_use","id":"c1","name":"Agent","input":{"prompt":"look"}}]}}
{"type":"user","uuid":"u2","message":{"content":[{"type":"tool_result","tool_use_id":"c1","content":"done"}]},"toolUseResult":{"agentId":"inner"}}
{"type":"system","subtype":"compact_boundary","uuid":"c3"}
`)
		b.write(".claude/projects/w/main/subagents/agent-inner.jsonl",
			`{"type":"assistant","uuid":"n1","isSidechain":true,"message":{"id":"m2","content":[{"type":"text","text":"a **quokka** did it"}]}}`+"\n")
		b.write("out/main.html", b.lore("session", "show", "main", "--format", "html"))
		b.do(chromedp.Navigate(b.start()))
		for _, page := range []string{"file://" + b.path("out/main.html"), b.site + "/session/main"} {
			b.do(chromedp.Navigate(page))
			b.click(".message + .nested summary")
			b.sees(".nested[open] strong", "quokka")
			b.sees(".step:has(.nested) + .step > .report", "done")
			b.sees(".step:has(> .report) + .step > .compaction", "Context compacted")
		}
		b.open("/search?q=quokka")
		b.click("[data-list] a")
		b.sees(".selected", "a quokka did it")
		b.sees(".warning", "a subagent's thread")
	})
}

func TestEveryPageOfAnEmptyStoreSaysSo(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.do(chromedp.Navigate(b.start()))
		for path, want := range map[string]string{
			"/": ".claude/projects", "/search?q=x": "Nothing matches", "/sessions": "No sessions", "/projects": "No projects", "/memory": "lore remember",
		} {
			b.open(path)
			b.sees(".empty", want)
		}
	})
}
