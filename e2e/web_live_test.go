//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// fetches is a script for how many times the page has asked for something, besides its events.
const fetches = `performance.getEntriesByType("resource").filter(r => r.initiatorType == "fetch").length`

func (h home) continueLongSession(lines string) {
	h.Helper()
	file, err := os.OpenFile(h.path(".claude/projects/-shop/long.jsonl"), os.O_APPEND|os.O_WRONLY, 0)
	h.check(err)
	_, err = file.WriteString(lines)
	h.check(errors.Join(err, file.Close()))
}

func TestAnOpenSessionFollowsItsAgent(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.script(longSession())
		b.do(chromedp.Navigate(b.start()))
		b.open("/session/long")
		b.follow("#outline", "End")
		b.follow("#thread", "Bashecho call 149.")
		b.sees("details[open] .output", "output 149.")
		b.value("scrollTo(0, 1e6)")

		b.continueLongSession(`{"type":"user","uuid":"n1","message":{"content":"Now the wombat"}}
{"type":"assistant","uuid":"n2","message":{"id":"n2","content":[{"type":"tool_use","id":"n2","name":"Bash","input":{"command":"make wombat"}}]}}
`)
		b.sees(".step:last-child .outcome", "no result")
		b.isInView(messageWith("make wombat"))
		b.sees("#landmarks", "Now the wombat")
		b.continueLongSession(`{"type":"user","uuid":"n3","message":{"content":[{"type":"tool_result","tool_use_id":"n2","is_error":true,"content":"Exit code 2\nmake: no rule"}]}}` + "\n")
		b.sees(".step:last-child .outcome", "failed")
		b.sees("details[open] .output", "output 149.")
		b.is(hasNoRepeats, "true")

		// A reader who has scrolled back is told, and not moved.
		b.value("scrollBy(0, -1500)")
		place := b.value(top(messageWith("prompt 140.")))
		b.continueLongSession(`{"type":"user","uuid":"n4","message":{"content":"Try again"}}` + "\n")
		b.sees("#notice", "New messages")
		b.is(top(messageWith("prompt 140.")), place)
		b.click("#notice button")
		b.isInView(messageWith("Try again"))

		b.press("f" + kb.Backspace + "try again" + kb.Enter)
		b.sees("#matches", "1 of 1 message")
		b.continueLongSession(`{"type":"user","uuid":"n5","message":{"content":"No, try again"}}` + "\n")
		b.sees("#matches", "1 of 2 messages")
		b.sees(".step:last-child mark", "try again")

		// Another session's work costs this page nothing.
		time.Sleep(time.Second)
		before := b.value(fetches)
		b.script("session other /shop main claude-opus-4-8 1m\nuser Something else\n")
		time.Sleep(2 * time.Second)
		equal(b.home, "the page's requests", b.value(fetches), before)
	})
}

func TestListsShowWhatIsNew(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.script("session first /shop main claude-opus-4-8 1h\nuser Add a basket\nreply Added.\n")
		b.do(chromedp.Navigate(b.start()))
		for i, path := range []string{"/sessions", "/"} {
			b.open(path)
			b.press("j")
			focused := b.value("document.activeElement.href")
			b.script(fmt.Sprintf("session s%d /shop work%[1]d claude-opus-4-8 5m\nuser Add coupon %[1]d\nedit c.go\n\t+x\nok Updated.\nreply Added it.\n", i))
			b.sees(".new", fmt.Sprint("Add coupon ", i))
			b.is(`document.querySelectorAll(".new").length`, "1")
			b.is("document.activeElement.href", focused)
		}

		b.open("/files")
		b.script("session s9 /shop main claude-opus-4-8 4m\nuser Add gifts\nedit gifts.go\n\t+x\nok Updated.\n")
		b.sees(".new", "gifts.go")

		// What another process stores is seen too, and with nothing new nothing is asked.
		b.open("/memory")
		time.Sleep(2 * time.Second)
		equal(b.home, "the requests of a page at rest", b.value(fetches), "0")
		b.lore("remember", "decision: keep the quokka")
		b.sees(".new", "keep the quokka")
	})
}

func TestEventsHaveTheGuardsOfThePages(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.start()
		for want, header := range map[int][2]string{
			http.StatusUnauthorized: {"Accept", "text/event-stream"}, http.StatusForbidden: {"Origin", "http://example.com"}, http.StatusMisdirectedRequest: {"Host", "example.com"},
		} {
			request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, b.site+"/events", nil)
			b.check(err)
			request.Header.Set(header[0], header[1])
			if header[0] == "Host" {
				request.Host = header[1]
			}
			response, err := http.DefaultClient.Do(request)
			b.check(err)
			b.check(response.Body.Close())
			equal(b.home, "the status with "+header[0], response.StatusCode, want)
		}
	})
}
