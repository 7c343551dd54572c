//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const springHistory = `session april /shop main claude-sonnet-4-6 2025-04-10T09:00:00Z
user Add a basket
reply Added the quokka.

session may /shop main claude-opus-4-8 2025-05-31T23:50:00Z
user Add coupons
edit coupons.go
	+const percent = 10
ok The file has been updated.
run go test ./...
fail Exit code 1
	FAIL	shop
wait 24h
user Now round the totals
reply Rounded the quokka.

session june /blog main claude-sonnet-4-6 2025-06-17T09:00:00Z
user Add a feed
reply Added another quokka.
`

// cost returns what the command line says that some history cost.
func (h home) cost(filters ...string) string {
	var report struct {
		Total struct {
			USD float64 `json:"cost_usd"`
		}
	}
	h.loreJSON(&report, append([]string{"cost"}, filters...)...)
	return fmt.Sprintf("$%.2f", report.Total.USD)
}

func TestAPeriodIsAMonthOrAnyRangeAndSaysWhich(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.script(springHistory)
		b.do(chromedp.Navigate(b.start()))
		b.click("#period")
		b.click(`.year a[href$="since=2025-05&until=2025-05"]`)
		b.is("period.textContent", "May 2025")
		b.sees(".totals", b.cost("--since", "2025-05", "--until", "2025-05"))
		b.is("document.activeElement.id", "period")

		b.press(kb.Enter)
		b.value(`document.querySelector("[type=date][name=since]").value = "2025-06-20"`) // the wrong way round
		b.value(`document.querySelector("[type=date][name=until]").value = "2025-06-02"`)
		b.click(".range button")
		b.is("period.textContent", "2 Jun 2025 to 20 Jun 2025")
		b.sees(".totals", b.cost("--since", "2025-06-02"))

		for query, want := range map[string]string{
			"since=2025-05": "Since 1 May 2025", "until=2025-05": "Up to 31 May 2025", "since=2025-05-01&until=2025-05-31": "May 2025",
			"since=2025-01&until=2025-12": "2025", "since=2025-06-17&until=2025-06-17": "17 Jun 2025", "since=7d": "Last 7 days",
			"since=2025-05-02T10:30": "Since 2 May 2025 10:30",
		} {
			b.open("/?" + query)
			b.is("period.textContent", want)
		}
	})
}

func TestAfterBackTheFiltersAreThoseOfTheFigures(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.script(springHistory)
		b.do(chromedp.Navigate(b.start()))
		for _, path := range []string{"/", "/sessions"} {
			b.open(path)
			b.choose("project", "/blog")
			b.until("location.search", "project=%2Fblog")
			b.click("#period")
			b.follow(".menu", "Last 7 days")
			b.is("period.textContent", "Last 7 days")
			b.back()
			b.is("period.textContent", "All time")
			b.back()
			b.sees("#page", b.cost())
			b.is(`document.querySelector("select[name=project]").value + location.search`, "")
		}
	})
}

func TestEveryLinkCarriesTheScope(t *testing.T) {
	const scope = "agent=claude&since=2025-05&until=2025-06"
	// A link may narrow the period, but only those that say so may drop it.
	const dropping = `[...document.querySelectorAll("a[href^='/']")].filter(a => !a.matches(".picker a, .empty a, [href*='since=all']") &&
		!(a.search.includes("agent=claude") && a.search.includes("since=") && a.search.includes("until="))).map(a => a.href).join(" ")`
	withBrowser(t, func(b *browser) {
		b.script(springHistory)
		b.lore("remember", "decision: a quokka is no rodent")
		b.do(chromedp.Navigate(b.start()))
		for _, path := range []string{
			"/?", "/recap?", "/search?q=quokka&", "/commands?q=test&", "/sessions?", "/session/may?unfold=1&", "/session/may/brief?", "/why?", "/projects?",
			"/project?project=shop&", "/files?", "/file?path=coupons.go&", "/people?", "/rules?", "/fixes?", "/memory?", "/note/1?",
		} {
			b.open(path + scope)
			equal(b.home, "the links of "+path+" that drop the scope", b.value(dropping), "")
		}
		b.press("/quokka" + kb.Enter)
		b.sees("#results .count", "2 results")
		b.is("period.textContent", "1 May 2025 to 30 Jun 2025")
	})
}

func TestEveryFigureLeadsToItsSessionsAndToWhy(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.script(springHistory)
		inJune := b.cost("--since", "2025-06", "--project", "shop")
		b.do(chromedp.Navigate(b.start()))
		b.open("/projects?since=2025-06&until=2025-06")
		b.follow("[data-list]", "shop")
		b.sees("h1", "shop")
		b.is("period.textContent", "June 2025")
		b.follow(".totals", inJune)
		b.sees(".lede", "1 session · "+inJune+" in this period")
		b.sees("[data-list] .figure", inJune)
		b.follow(".lede", "why?")
		b.sees(".lede", "cost "+inJune)
		b.click("[data-list] a")
		b.sees("#heading", b.cost("--session", "may"))
		b.sees("#heading", inJune+" in the period")

		for figure, want := range map[string]string{
			".totals a[href*=prompts]": "3 sessions, with 4 prompts", ".totals a[href*=edits]": "3 sessions, with 1 edit",
			".ranking a[href*='tool=Bash']": "1 session, with 1 Bash call", ".legend a[href*=Opus]": "1 session · " + b.cost("--session", "may") + " on Opus 4.8",
			".fitted a[href*='since=2025-06-17'] .reach": "1 session · " + b.cost("--session", "june"),
		} {
			b.open("/")
			b.click(figure)
			b.sees(".lede", want)
		}

		// A week's column that the period cuts leads only to the part that it shows.
		b.open("/?since=2024-10&until=2025-05")
		b.click(".fitted a:last-of-type .reach")
		b.is("period.textContent", "26 May 2025 to 31 May 2025")
		b.sees(".lede", b.cost("--since", "2025-05", "--until", "2025-05"))
	})
}

func TestWhateverHasACostIsListed(t *testing.T) {
	withBrowser(t, func(b *browser) {
		const reply = `{"type":"assistant","uuid":"ID","isSidechain":true,"cwd":"/shop","timestamp":"2025-06-17T00:10:00Z",` +
			`"message":{"id":"ID","model":"claude-opus-4-8","usage":{"output_tokens":40000},"content":[{"type":"text","text":"a quokka"}]}}` + "\n"
		b.write(".claude/projects/-shop/swept/subagents/agent-a.jsonl", strings.ReplaceAll(reply, "ID", "a"))
		b.script("session evening /shop main claude-opus-4-8 2025-06-16T23:50:00Z\nuser Look into it overnight\n")
		b.write(".claude/projects/-shop/evening/subagents/agent-b.jsonl", strings.ReplaceAll(reply, "ID", "b"))
		b.do(chromedp.Navigate(b.start()))
		b.open("/?since=2025-06-17&until=2025-06-17")
		b.follow(".totals", "2")
		b.sees(".lede", "2 sessions · $2.00")
		b.sees("[data-list] .figure", "$1.00 | $1.00")
		b.click("[data-list] a[href*=swept]")
		b.click("#others summary")
		b.sees(".nested .prose", "a quokka")
	})
}

func TestTheLandingPageOpensWithTheRecapAndASessionHasABrief(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.script(springHistory)
		b.do(chromedp.Navigate(b.start()))
		b.until(`document.querySelector("#page h2").textContent`, "Recap")
		b.sees(".latest .work h2", "Add a feed")
		b.follow(".latest .meta", "$")
		b.sees(".lede", "1 session · "+b.cost("--session", "june"))
		b.open("/?since=all&project=shop") // whose latest work is only the second day of a session
		b.follow(".latest .meta", "$")
		b.sees(".lede", "1 session · "+b.cost("--since", "2025-06", "--project", "shop"))
		b.open("/?until=2025-05")
		b.follow(".latest", "Add coupons")
		b.follow("#heading", "Brief")
		b.sees(".brief", "Now round the totals")
		b.sees("#markdown", strings.TrimSpace(b.lore("session", "brief", "may")))
		b.follow(".brief", "coupons.go")
		b.sees("#here .added", "const percent = 10")
	})
}

func TestRulesLeadToTheTimesThatTheyWereAskedFor(t *testing.T) {
	withBrowser(t, func(b *browser) {
		for day := range 3 {
			b.script(fmt.Sprintf("session s%d /shop main claude-opus-4-8 2025-06-1%[1]dT09:00:00Z\nuser Fix page %[1]d. Always keep the commits small.\nreply Done.\n", day))
		}
		b.do(chromedp.Navigate(b.start()))
		b.follow(".bar", "Rules")
		b.sees(".card", "3 times in 3 sessions")
		b.follow(".card", "3 times")
		b.sees(".lede", "3 sessions")
		b.open("/rules")
		b.click(".card .plain a")
		b.sees("#here", "Always keep the commits small")
	})
}

func TestAnErrorLeadsToWhatFixedIt(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.do(chromedp.Navigate(b.start("--demo")))
		b.open("/search?q=concurrent+write+to+websocket+connection")
		b.follow(".count", "if it is an error")
		b.sees(".work .added", "WriteControl")
		b.press("j" + kb.Enter)
		b.sees("#here .output", "panic: concurrent write")
		b.open("/fixes")
		b.press("/")
		b.value(`query.value = "Exit code 1\npanic: concurrent write to websocket connection\nFAIL"`)
		b.press(kb.Enter)
		b.until("location.search", "1%0D%0Apanic")
		b.sees(".work .added", "WriteControl")
		b.open("/fixes?q=%3A%3A")
		b.sees(".empty", "word")
	})
}

func TestPeopleHaveAPageAndAPlaceInTheScope(t *testing.T) {
	withBrowser(t, func(b *browser) {
		ana := newHome(t)
		ana.write(".claude/lore/config.json", `{"person": "ana", "machine": "laptop"}`)
		ana.script("session hers /wiki main claude-opus-4-8 2025-06-18T09:00:00Z\nuser Add tags\nreply Added.\n")
		ana.lore("export", "all", "--output", b.path("ana.json"))
		b.script(springHistory)
		b.lore("import", b.path("ana.json"))
		b.do(chromedp.Navigate(b.start()))

		// Cost is one's own until one asks, and the list behind it agrees.
		b.is(`document.querySelector("select[name=person]").value`, "me")
		b.follow(".totals", b.cost())
		b.sees(".lede", "3 sessions · "+b.cost())
		b.choose("person", "all")
		b.sees(".lede", "4 sessions · "+b.cost("--person", "all"))

		b.follow(".bar", "People")
		b.sees(".person:last-child", "on laptop")
		b.follow(".person", "ana")
		b.sees(".lede", "1 session · "+ana.cost())
		b.follow(".lede", "why?")
		b.sees("[data-list]", "Add tags")
		b.open("/project?project=wiki")
		b.sees(".totals", ana.cost())
	})
}

func TestAQueryWithNoWordAndAnEmptyPeriodAreNoErrors(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.script(springHistory)
		b.do(chromedp.Navigate(b.start()))
		b.open("/commands?q=./...")
		b.is("query.value", "./...")
		b.sees(".empty", "Give a word of the command")
		b.open("/commands?q=+")
		b.sees(".empty", "What was the command")
		b.open("/why?since=2024-01&until=2024-01")
		b.sees(".empty", "No usage is recorded")
		b.is(`document.querySelector("#page").textContent.includes("unknown")`, "false")
	})
}

func TestAListKeepsItsPlaceAndItsFocus(t *testing.T) {
	withBrowser(t, func(b *browser) {
		var script strings.Builder
		for i := range 70 {
			fmt.Fprintf(&script, "session s%d /shop main claude-opus-4-8 %dh\nuser Feed quokka number %[1]d\n", i, i+1)
		}
		b.script(script.String())
		b.do(chromedp.Navigate(b.start()))
		const rows, focused = `[...document.querySelectorAll("[data-list] a")]`, `[...document.querySelectorAll("[data-list] a")].indexOf(document.activeElement)`
		for path, shown := range map[string]int{"/search?q=quokka": 20, "/sessions": 50} {
			b.open(path)
			b.value("scrollTo(0, 1e6)")
			scrolled := b.value("scrollY")
			b.click("[data-more]")
			b.is(focused, fmt.Sprint(shown))
			b.is("scrollY", scrolled)
			b.is("new Set("+rows+".map(a => a.href)).size == "+rows+".length", "true")

			b.press("jjjjjjjjk")
			b.is(focused, fmt.Sprint(shown+7))
			place := b.value(top("document.activeElement"))
			b.press(kb.Enter)
			b.sees(".message", "Feed quokka")
			b.back()
			b.is(focused, fmt.Sprint(shown+7))
			b.is(top("document.activeElement"), place)
		}
	})
}
