//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// longSession has 150 turns of three messages, each with reasoning, and a few landmarks besides the prompts.
func longSession() string {
	var script strings.Builder
	script.WriteString("session long /shop main claude-opus-4-8 2025-05-02T09:00:00Z\n")
	for i := range 150 {
		fmt.Fprintf(&script, "user prompt %d.\nthink thought %[1]d.\nrun echo call %[1]d.\nok output %[1]d.\n", i)
		fmt.Fprintf(&script, "reply reply %d. %s\n", i, map[int]string{3: "A quokka.", 70: "Two **Quokkas**.", 140: "A last quokka."}[i])
		script.WriteString(map[int]string{
			60:  "run go test ./cart\nfail Exit code 1\n\tFAIL\tshop/cart\n",
			100: "compact What was done so far\n",
			135: "run git commit -q -m 'Hush the logs'\nok\n",
			130: "run git commit -am 'Round the totals'\nok [main 9d41c7e] Round the totals\n",
		}[i])
	}
	return script.String()
}

const hasNoRepeats = `(keys => new Set(keys).size == keys.length)([...document.querySelectorAll(".step")].map(e => e.dataset.key))`

func TestPromptsAreAsTypedAndRepliesHaveTheirSource(t *testing.T) {
	const typed = `Look at pkg/__init__.py and C:\Users\me\.config, *not* <b>this</b>` + "\n\n# 1\n  2) `x`"
	withBrowser(t, func(b *browser) {
		b.script("session s /shop main claude-opus-4-8 1h\nuser " + strings.ReplaceAll(typed, "\n", "\n\t") + "\nreply It is **fine**:\n\t```go\n\treturn nil\n\t```\n")
		b.write("out/s.html", b.lore("session", "show", "s", "--format", "html"))
		b.do(chromedp.Navigate(b.start()))
		for _, page := range []string{b.site + "/session/s", "file://" + b.path("out/s.html")} {
			b.do(chromedp.Navigate(page))
			b.is(`document.querySelector(".prompt .prose").innerText`, typed)
			b.sees(".reply strong", "fine")
			b.sees(".reply pre .keyword", "return")
			b.follow(".reply", "Source")
			b.until(`document.querySelector(".reply").innerText`, "It is **fine**:\n```go")
			b.is(`document.querySelector(".reply strong").checkVisibility()`, "false")
		}
	})
}

func TestADiffAndAnOutputAreWholeAndRedacted(t *testing.T) {
	secret := "ghp_" + strings.Repeat("aB3dE6gH9", 4)
	var diff, output strings.Builder
	for i := range 300 {
		fmt.Fprintf(&diff, "\n\t+const added%d = true", i)
		fmt.Fprintf(&output, "\n\tprinted line %d%s", i, map[int]string{150: " wombat " + secret}[i])
	}
	withBrowser(t, func(b *browser) {
		b.script("session s /shop main claude-opus-4-8 1h\nuser Go\nedit cart.go" + diff.String() + "\nok Updated.\nrun make\nok " + output.String() + "\n")
		b.lore("index", "--archive")
		b.do(chromedp.Navigate(b.start()))
		isWhole := func(page string) {
			b.Helper()
			b.do(chromedp.Navigate(page))
			b.follow("#thread", "Edit")
			b.is(`document.querySelectorAll("details[open] .added").length`, "300")
			b.sees(".added .keyword", "const")
			b.follow("#thread", "Bash")
			b.sees("details[open] .output", "line 150 wombat [REDACTED]\nprinted line 151")
			b.is(fmt.Sprintf("document.documentElement.outerHTML.includes(%q)", secret), "false")
		}
		isWhole(b.site + "/session/s")
		b.open("/session/s?find=wombat")
		b.sees("#here mark", "wombat")

		b.check(os.Remove(b.path(".claude/projects/-shop/s.jsonl")))
		isWhole(b.site + "/session/s")
		b.write("out/s.html", b.lore("session", "show", "s", "--format", "html"))
		isWhole("file://" + b.path("out/s.html"))

		b.check(os.RemoveAll(b.path(".claude/lore/archive")))
		b.open("/session/s")
		b.click("#unfold")
		b.sees(".cut", "Only the ends of this are kept")
		b.open("/session/s?find=wombat")
		b.sees("#matches", "No message matches 2 calls only in part")
	})
}

func TestEachMessageOfARecordHasItsOwnLink(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.write(".claude/projects/w/s.jsonl", `{"type":"user","uuid":"u1","cwd":"/w","message":{"content":"go"}}
{"type":"assistant","uuid":"a1","message":{"id":"m1","content":[{"type":"text","text":"I will edit both."},`+
			`{"type":"tool_use","id":"c1","name":"Edit","input":{"file_path":"/w/a.go","old_string":"a","new_string":"wombat"}},`+
			`{"type":"tool_use","id":"c2","name":"Edit","input":{"file_path":"/w/b.go","old_string":"b","new_string":"quokka","replace_all":true}}]}}
{"type":"user","uuid":"u2","message":{"content":[{"type":"tool_result","tool_use_id":"c1","content":"ok"},{"type":"tool_result","tool_use_id":"c2","content":"ok"}]}}
`)
		b.do(chromedp.Navigate(b.start()))
		for i, want := range []string{"go", "I will edit both.", "wombat", "quokka"} {
			b.open("/session/s")
			b.do(chromedp.Navigate(b.value(fmt.Sprintf(`document.querySelectorAll(".stamp")[%d].href`, i))))
			b.sees("#here", want)
		}
		b.open("/search?q=quokka")
		b.click("[data-list] a")
		b.sees("#here .added", "quokka")
		b.is(`here.querySelector(".options").textContent`, "replace_all: true") // which the index does not keep
		for file, want := range map[string]string{"a.go": "wombat", "b.go": "quokka"} {
			b.open("/file?path=" + file)
			b.click(".changes a")
			b.sees("#here .added", want)
		}
	})
}

func TestASubagentIsShownOnceOnWhicheverPage(t *testing.T) {
	withBrowser(t, func(b *browser) {
		var lines strings.Builder
		lines.WriteString(`{"type":"assistant","uuid":"a1","cwd":"/w","message":{"id":"m1","content":[{"type":"tool_use","id":"c1","name":"Agent","input":{"prompt":"look"}}]}}
{"type":"user","uuid":"r1","message":{"content":[{"type":"tool_result","tool_use_id":"c1","content":"done"}]},"toolUseResult":{"agentId":"called"}}
`)
		for i := range 200 {
			fmt.Fprintf(&lines, `{"type":"user","uuid":"u%d","message":{"content":"step %[1]d."}}`+"\n", i)
		}
		b.write(".claude/projects/w/main.jsonl", lines.String())
		for _, name := range []string{"called", "stray"} {
			b.write(".claude/projects/w/main/subagents/agent-"+name+".jsonl",
				`{"type":"assistant","uuid":"`+name+`","isSidechain":true,"message":{"id":"`+name+`","content":[{"type":"text","text":"a quokka"}]}}`+"\n")
		}
		const subagents = `[...document.querySelectorAll(".nested")].map(e => e.dataset.key).join(", ")`
		b.do(chromedp.Navigate(b.start()))
		b.open("/session/main?from=120")
		b.is(subagents, "subagent stray")
		b.click(".earlier a")
		b.is(subagents, "subagent called, subagent stray")

		// A find goes into them too.
		b.press("f" + kb.Backspace + "quokka" + kb.Enter)
		b.sees("#matches", "1 of 2 messages")
		b.sees("#here mark", "quokka")
	})
}

func TestReadingOnKeepsThePlace(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.script(longSession())
		b.do(chromedp.Navigate(b.start()))
		b.open("/session/long?from=150")
		place := b.value(top(messageWith("prompt 50.")))
		b.click(".earlier a")
		b.sees(".message", "prompt 10.")
		b.is(top(messageWith("prompt 50.")), place)
		b.until("document.activeElement.textContent", "reply 49.")

		for _, button := range []string{"#reasoning", "#unfold", "#unfold", "#reasoning"} {
			b.value(messageWith("prompt 55.") + `.scrollIntoView(), scrollBy(0, -5)`)
			first := `topmost("#thread > .step:not(.aside)").dataset.key`
			before, label := b.value(first), b.value(`document.querySelector("`+button+`").textContent`)
			b.click(button)
			b.is(fmt.Sprintf(`document.querySelector(%q).textContent != %q`, button, label), "true")
			b.is(first, before)
			b.is("document.activeElement.id", button[1:])
			b.is(messageWith("thought 55.")+".checkVisibility()", fmt.Sprint(label != "Hide reasoning"))
		}

		// Nearing the end of what is loaded brings more, and Back returns to there, with what was unfolded.
		b.value("scrollTo(0, 1e6)")
		b.sees(".message", "prompt 120.")
		b.is(hasNoRepeats, "true")
		b.follow("#thread", "Bashecho call 120.")
		b.sees("details[open] .output", "output 120.")
		place = b.value(top(messageWith("call 120.")))
		b.follow(".bar", "Rules")
		b.sees("h1", "Rules")
		b.back()
		b.sees("details[open] .output", "output 120.")
		b.is(top(messageWith("call 120.")), place)
	})
}

func TestASearchsMatchesAreHighlightedAndSteppedThrough(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.script(longSession() + "title All about the quokka\n")
		b.do(chromedp.Navigate(b.start()))
		b.open("/search?q=quokka")
		b.sees("[data-list] a", "3 messages match")
		b.click("[data-list] a")
		b.sees("#matches", "of 3 messages")
		b.until("here.querySelector('mark').textContent.toLowerCase()", "quokka")
		for b.value("current.textContent") != "3" {
			b.press("n")
		}
		b.sees("#here", "reply 140.")
		b.click("#next")
		b.sees("#here", "reply 3.")
		b.press("n")
		b.sees("#here strong mark", "Quokkas")
		b.isInView("here")
		b.press("N")
		b.sees("#matches", "1 of 3")
		b.sees("#here", "reply 3.")

		// Find takes any text as it is, and begins where the reader is.
		b.press("f" + kb.Backspace + "OUTPUT 14" + kb.Enter) // chromedp types a character even where the page takes the key
		b.sees("#matches", "1 of 11 messages")
		b.sees("#here .output mark", "output 14")
		b.press(kb.Enter)
		b.sees("#here .output", "output 140.")
		b.isInView("here")
		b.press("x" + kb.Enter)
		b.sees("#matches", "No message matches")
		b.is(`document.querySelectorAll("mark").length`, "0")
		b.back()
		b.sees("#results mark", "uokka")
	})
}

func TestAnOutlineAndKeysLeadThroughALongSession(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.script(longSession())
		b.do(chromedp.Navigate(b.start()))
		b.open("/session/long")
		b.sees("#outline label", " 150 prompts |  2 commits |  1 failure |  1 compaction")
		b.press("jjjk")
		b.until("document.activeElement.textContent", "call 0.")
		b.press(kb.Enter)
		b.sees("details[open] .output", "output 0.")
		b.press("JJ")
		b.until("document.activeElement.textContent", "prompt 2.")

		b.click("#show-prompt")
		for _, landmark := range [][2]string{{"commit", "[main 9d41c7e]"}, {"failure", "FAIL"}, {"compaction", "Context compacted"}} {
			b.follow("#landmarks", landmark[0])
			b.sees("#here", landmark[1])
			b.isInView("here")
			b.sees("#landmarks [aria-current]", landmark[0])
		}
		b.press("o" + kb.ArrowDown + kb.Enter)
		b.sees("#here", "Round the totals")
		b.sees("#landmarks .commit", "9d41c7e Round the totals | commit: Hush the logs")
		b.follow("#outline", "End")
		b.isInView(messageWith("reply 149."))
		b.follow("#outline", "Start")
		b.isInView(messageWith("prompt 0."))

		b.open("/session/long?from=300")
		b.press("kk") // which reads on, backwards
		b.until("document.activeElement.textContent", "call 99.")
		b.press("?")
		b.sees("#keys:popover-open", "Next or previous message")
	})
}

func TestOnAPhoneTheConversationComesFirst(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.script(longSession())
		b.do(chromedp.EmulateViewport(390, 800), chromedp.Navigate(b.start()))
		for _, path := range []string{"/", "/recap", "/sessions", "/search?q=quokka", "/why", "/project?project=shop", "/people", "/session/long/brief", "/session/long"} {
			b.open(path)
			equal(b.home, "whether "+path+" fits the screen", b.value("document.documentElement.scrollWidth <= innerWidth"), "true")
		}
		b.is(top(messageWith("prompt 0."))+" < 320", "true")
		b.follow(".toolbar", "Outline")
		b.follow("#landmarks", "prompt: prompt 9.")
		b.isInView(messageWith("prompt 9."))
		b.is("side.checkVisibility()", "false")
	})
}
