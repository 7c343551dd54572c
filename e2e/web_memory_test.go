//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func tomeOf(content string) string {
	return `{"entries":[{"id":"e1","timestamp":"2026-05-03T12:00:00.000Z","type":"Decision","content":"` + content + `","tags":["INFRA"]}]}`
}

// lists opens a page, and checks the titles of all its items.
func (b *browser) lists(path, want string) {
	b.Helper()
	b.open(path)
	equal(b.home, "the items at "+path, b.value(`[...document.querySelectorAll("[data-list] .name")].map(e => e.textContent).sort().join(", ")`), want)
}

// reloadsMemoryUntil waits for a change to reach the Memory page.
func (b *browser) reloadsMemoryUntil(want string) {
	b.Helper()
	b.waitFor("Memory to have "+want, func() bool {
		b.open("/memory")
		return strings.Contains(b.value(`document.querySelector("main").textContent`), want)
	})
}

// loreIn runs lore in a folder of the home, with more variables.
func (h home) loreIn(folder string, variables []string, args ...string) string {
	h.Helper()
	cmd := h.command(binary, args...)
	cmd.Dir, cmd.Env = h.path(folder), append(cmd.Env, variables...)
	out, err := cmd.Output()
	h.check(err)
	return strings.TrimSpace(string(out))
}

func TestEverySpellingOfALinkHasItsBacklink(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.write("lore/lessons/50% done.md", "# Half way\n")
		b.write("lore/lessons/U\u0308ber Cafe\u0301.md", "# Coffee\n")
		b.write("lore/decisions/2026-05/2026-05-03-use-sqlite.md", "# Keep it in SQLite\n")
		b.write("lore/lessons/plain link.md", "# Plain\n")
		b.write("lore/lessons/code.md", "# Only code\n\n`[[50% done]]`\n")
		b.write("lore/lessons/hub.md", "---\nsee: \"[[50% done]]\"\n---\n# Hub\n\n[[über café]], [[Keep it in SQLite]] and [that](plain%20link.md).\n")
		b.do(chromedp.Navigate(b.start()))
		b.open("/memory")
		b.sees(".excerpt", "über café, Keep it in SQLite and that.")
		b.open("/vault/lessons/hub.md")
		for link, title := range map[string]string{
			".facts a": "Half way", ".prose a:nth-of-type(1)": "Coffee", ".prose a:nth-of-type(2)": "Keep it in SQLite", ".prose a:nth-of-type(3)": "Plain",
		} {
			b.click(link)
			b.sees("h1", title)
			equal(b.home, "the backlinks of "+title, b.value(`[...document.querySelectorAll("aside .plain a")].map(a => a.textContent)`), "Hub")
			b.click("aside .plain a")
			b.sees("h1", "Hub")
		}
	})
}

func TestMemoryIsNarrowedByScopeAndByValuesOfAnyCase(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.write("lore/lessons/a.md", "---\ntype: Lesson\nstatus: Active\ntags: [Infra]\nproject: shop\ndate: 2026-05-10\n---\n# Shop in May\n")
		b.write("lore/lessons/b.md", "---\ntype: lesson\nstatus: active\ntags: [infra]\nproject: blog\ndate: 2026-06-10\n---\n# Blog in June\n")
		b.write("lore/decisions/c.md", "---\ntype: decision\ndate: 2026-06-11\n---\n# No project\n")
		b.write("shop/.lore/tomes/log.json", tomeOf("kept"))
		b.loreIn("shop", nil, "search", "kept")
		b.do(chromedp.Navigate(b.start()))

		b.lists("/memory?tag=Infra", "Blog in June, Shop in May, log")
		for name, want := range map[string]string{"tag": "Any tag,infra", "type": "Any type,decision,lesson", "status": "Any status,active"} {
			equal(b.home, "the choices of "+name, b.value(`[...document.querySelector("select[name=`+name+`]").options].map(o => o.text)`), want)
		}
		equal(b.home, "the chosen tag", b.value(`document.querySelector("select[name=tag]").selectedOptions[0].text`), "infra")
		b.lists("/memory?type=decision", "No project, log")

		b.lists("/memory?project=shop", "Shop in May, log")
		equal(b.home, "warnings about a project with no session", b.value(`document.querySelectorAll(".warning").length`), "0")
		b.lists("/memory?since=2026-06&until=2026-06", "Blog in June, No project")
		b.lists("/memory?person=me", "Blog in June, No project, Shop in May, log")
		b.lists("/memory?person=ana", "")
		b.sees(".empty", "Nothing like that")
	})
}

func TestATomeOfAProjectWithNoSessionIsCurrent(t *testing.T) {
	for name, start := range map[string]func(*browser){
		"lore web": func(b *browser) {
			b.loreIn("shop", nil, "search", "draft")
			b.do(chromedp.Navigate(b.start()))
		},
		"the daemon": func(b *browser) {
			b.site = b.serve().url
			b.do(chromedp.Navigate(b.loreIn("", nil, "web", "--no-open")))
			b.open("/memory")
			b.sees(".sources", "a project with no session, run lore web in it")
			b.loreIn("shop", nil, "web", "--no-open")
		},
	} {
		t.Run(name, func(t *testing.T) {
			withBrowser(t, func(b *browser) {
				b.write("shop/.lore/tomes/log.json", tomeOf("first draft"))
				start(b)
				b.lists("/memory", "log")
				b.sees(".sources", "shop")
				b.loreIn("shop", nil, "write", "log", "second thoughts")
				b.reloadsMemoryUntil("second thoughts")
				b.write("shop/.lore/tomes/log.json", `{"entries":[`)
				b.reloadsMemoryUntil("1 file could not be read")
				b.sees(".warning", "log.json")
			})
		})
	}
}

func TestADaemonWithNoVaultFollowsThatOfLoreWeb(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.write("notes/lessons/a.md", "# Elsewhere\n")
		b.site = b.serve().url
		b.do(chromedp.Navigate(b.loreIn("", nil, "web", "--no-open")))
		b.open("/memory")
		b.sees(".sources", "There is no vault at "+b.path("lore")+". If yours is elsewhere, set LORE_VAULT")

		b.loreIn("", []string{"LORE_VAULT=" + b.path("notes")}, "web", "--no-open")
		b.lists("/memory", "Elsewhere")
		b.sees(".sources", "The vault is "+b.path("notes"))
		b.click("[data-list] a")
		b.sees("h1", "Elsewhere")
		b.write("notes/lessons/b.md", "# Added later\n")
		b.reloadsMemoryUntil("Added later")
	})
}

func TestAServerKeepsToItsOwnVault(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.write("notes/lessons/a.md", "# Named\n")
		b.write("other/lessons/b.md", "# Another\n")
		b.env = append(b.env, "LORE_VAULT="+b.path("notes"))
		b.do(chromedp.Navigate(b.start()))
		for _, variable := range []string{"LORE_VAULT=", "LORE_VAULT=" + b.path("other")} { // each stores its own vault, or none
			b.loreIn("", []string{variable}, "search", "anything")
			b.lists("/memory", "Named")
		}
		b.check(os.Rename(b.path("notes"), b.path("moved")))
		b.reloadsMemoryUntil("LORE_VAULT names " + b.path("notes") + ", which is not a folder")
	})
}
