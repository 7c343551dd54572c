//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// An editingSession writes the transcript of a session that works on files. Each record is a second after the last.
type editingSession struct {
	home
	id, dir string
	now     time.Time
	records []string
}

func (h home) editingSession(id, project, start string) *editingSession {
	now, err := time.Parse(time.DateTime, start)
	h.check(err)
	return &editingSession{home: h, id: id, dir: h.path(project), now: now}
}

func (s *editingSession) quoted(text string) string {
	encoded, err := json.Marshal(text)
	s.check(err)
	return string(encoded)
}

func (s *editingSession) record(kind, content string) {
	s.now = s.now.Add(time.Second)
	s.records = append(s.records, fmt.Sprintf(`{"type":%q,"uuid":"%s-%d","timestamp":%q,"cwd":%s,"message":{"content":%s}}`,
		kind, s.id, len(s.records), s.now.Format(time.RFC3339), s.quoted(s.dir), content))
}

func (s *editingSession) ask(prompt string) { s.record("user", s.quoted(prompt)) }

func (s *editingSession) say(reply string) {
	s.record("assistant", `[{"type":"text","text":`+s.quoted(reply)+`}]`)
}

func (s *editingSession) call(tool, input, output string, isError bool) {
	id := fmt.Sprintf("call-%s-%d", s.id, len(s.records))
	s.record("assistant", fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":%q,"input":%s}]`, id, tool, input))
	s.record("user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"is_error":%t,"content":%s}]`, id, isError, s.quoted(output)))
}

func (s *editingSession) onFile(tool, file, more string) {
	s.call(tool, `{"file_path":`+s.quoted(s.dir+"/"+file)+more+`}`, "done", false)
}

func (s *editingSession) create(file, content string) {
	s.onFile("Write", file, `,"content":`+s.quoted(content))
}

func (s *editingSession) edit(file, before, after string) {
	s.onFile("Edit", file, `,"old_string":`+s.quoted(before)+`,"new_string":`+s.quoted(after))
}

func (s *editingSession) save() {
	s.write(".claude/projects/p/"+s.id+".jsonl", strings.Join(s.records, "\n")+"\n")
}

func (b *browser) openCart(page, more string) {
	b.Helper()
	b.open(page + "?path=" + url.QueryEscape(b.path("shop/cart.go")) + more)
}

func (b *browser) counts(selector string, want int) {
	b.Helper()
	b.until(fmt.Sprintf("'<' + document.querySelectorAll(%q).length + '>'", selector), fmt.Sprintf("<%d>", want))
}

func (b *browser) lacks(selector, unwanted string) {
	b.Helper()
	b.until(fmt.Sprintf("[...document.querySelectorAll(%q)].some(e => e.textContent.includes(%q))", selector, unwanted), "false")
}

const (
	cartToken = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	cartFirst = "package shop\n\n// Total adds up the prices of a basket.\nfunc Total(prices []int) (sum int) {\n\tfor _, price := range prices {\n" +
		"\t\tsum += price * quantityFactor\n\t}\n\treturn sum\n}\n\nconst token = \"" + cartToken + "\"\n"
	cartPlain   = "sum += price * quantityFactor"
	cartFloat   = "sum += int(float64(price) * floatingDiscount)"
	cartRounded = "sum += roundToCents(price, discountInPercent)"
)

// addCart makes two sessions. The second goes past midnight, tries an edit and undoes it, and makes another.
func (h home) addCart() {
	first := h.editingSession("first", "shop", "2026-03-01 10:00:00")
	first.ask("Write the function that adds up a basket")
	first.create("cart.go", cartFirst)
	first.onFile("Read", "private.txt", "")
	first.save()

	second := h.editingSession("second", "shop", "2026-03-02 23:50:00")
	second.ask("Apply the discount to each price in the basket")
	second.edit("cart.go", cartPlain, cartFloat)
	second.call("Bash", `{"command":"go test ./..."}`, "Exit code 1\n--- FAIL: TestTotal\n    cart_test.go:9: off by a cent\nFAIL", true)
	second.edit("cart.go", cartFloat, cartPlain)
	second.now = second.now.Add(20 * time.Minute)
	second.say("I will use roundToCents with discountInPercent, because floats lose a cent.")
	second.edit("cart.go", cartPlain, cartRounded)
	second.save()
}

func TestAFilesChangesStandUnderTheirOwnDays(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.addCart()
		b.do(chromedp.Navigate(b.start()))
		b.open("/file?path=cart.go")
		const days = `[...document.querySelectorAll(".changes-day")].map(d => [...d.querySelectorAll("h3, .tag")].map(e => e.textContent)).join(" / ")`
		b.until(days, "2026-03-02,Edit 23:50,Edit 23:50 / 2026-03-03,Edit 00:10 / 2026-03-01,Write 10:00")
		b.sees(".story .meta", "2026-03-02 23:50 to 2026-03-03 00:10")
		b.sees(".changes-day + .changes-day blockquote", "Apply the discount")

		b.openCart("/file", "&since=2026-03-03")
		b.sees(".count", "1 change and 0 reads in 1 session")
		b.openCart("/file", "&since=2026-04")
		b.click(".empty a")
		b.sees(".count", "4 changes and 0 reads in 2 sessions")
	})
}

func TestEveryChangedFileIsListedEvenAfterASweep(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.addCart()
		sweep := b.editingSession("sweep", "mill", "2026-03-05 09:00:00")
		sweep.ask("Add the licence to every file")
		for i := range 230 {
			sweep.create(fmt.Sprintf("part%03d/cart.go", i), "// Licensed to all.\n")
		}
		sweep.save()
		b.do(chromedp.Navigate(b.start()))

		b.open("/project?project=mill")
		b.sees(".ring", "part000/cart.go")
		b.counts(".chord", 0)

		b.open("/files")
		b.sees(".count", "231 files")
		b.sees(".files li:first-child", "cart.go 4 changes")
		b.sees(".files li:first-child .meta", "shop2 sessionslast changed 2026-03-03 00:10")
		for _, shown := range []int{100, 200} {
			b.counts(".files li", shown)
			b.click("[data-more]")
		}
		b.counts(".files li", 231)
		b.counts("[data-more]", 0)

		b.open("/files?project=mill")
		b.sees(".count", "230 files")
		b.counts(".files .project", 0)
		b.open("/files")
		b.sees(".count", "231 files")
		b.click("#query")
		b.press("MILL t229")
		b.sees(".count", "1 of 231 files")
		b.press(kb.Enter)
		b.sees(".heading .meta", "part229/cart.go")
		b.open("/files?q=nowhere")
		b.sees("#results", "No file matches")

		b.open("/file?path=cart.go")
		b.sees("h1", "Which file?")
		b.open("/file?path=cart.go&project=shop")
		b.sees(".count", "4 changes")
	})
}

func TestAChosenLineTellsWhyItIsThere(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.addCart()
		b.write("shop/cart.go", strings.Replace(cartFirst, cartPlain, cartRounded, 1)+"\nvar typedByHand = \"one\rline\"\n")
		b.run("sh", "-c", "cd shop && git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm 'Round each price'")
		b.do(chromedp.Navigate(b.start()))
		b.openCart("/file", "")
		b.click(`.file-tabs a[href^="/file/lines"]`)
		b.sees("#L4 .keyword", "func")
		b.sees(".untraced", "typedByHand")
		b.sees(".passage:has(#L6) .margin", "Apply the discount")
		b.lacks("main", cartToken)

		b.click("#L6 button")
		b.until("location.search", "lines=6")
		for _, told := range []string{"Why line 6 is there", "youApply the discount", "floats lose a cent", "replaced-", cartPlain, "Round each price"} {
			b.sees(".told", told)
		}
		b.sees(".dead-end .added", cartFloat)
		b.sees(".dead-end", "go test ./...")
		b.click(".told .call")
		b.sees("#here", "roundToCents")

		b.openCart("/file/lines", "")
		b.click(".passage:has(#L1) .margin time")
		b.sees(".told", "Why lines 1-5 are there")
		b.press(kb.Escape)
		b.counts(".told", 0)
		b.press(kb.Enter)
		b.sees(".told", "Write the function that adds up")
		b.counts(".line.chosen", 5)
		b.openCart("/file/lines", "&lines=13")
		b.sees(".told", "no recorded call wrote this")

		b.openCart("/file/lines", "&since=2026-03-03")
		b.counts(".blame .line", 13)
		b.counts(".passage:not(.filtered-out) .line", 1)
	})
}

func TestAFilesVersionsAreReadAndCompared(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.addCart()
		b.do(chromedp.Navigate(b.start()))
		b.openCart("/file/versions", "")
		b.counts(".versions li", 4)
		b.click(".versions li:nth-child(3) .version")
		b.sees("h2", "1 line added, 1 removed")
		b.sees(".removed", cartPlain)
		b.sees(".added", cartFloat)
		b.sees(".compared pre .keyword", "for")

		b.click("[rel=next]")
		b.sees(".removed", cartFloat)
		b.click(".show")
		b.sees(".numbered", "package shop")
		b.sees(".compared", "Secrets are masked")
		b.lacks("main", cartToken)
		command := strings.Fields(b.value(`document.getElementById("restore").textContent`))
		b.lore(command[1:]...)
		restored, err := os.ReadFile(b.path("shop/cart.go"))
		b.check(err)
		equal(b.home, "what the page's command restored", string(restored), cartFirst)

		b.openCart("/file/versions", "")
		b.click(".versions li:nth-child(3) [name=against]")
		b.click(".file-bar button")
		b.sees(".removed", cartFloat)
		b.sees(".added", cartRounded)
		b.click(".compared dd:last-child .call")
		b.sees("#here", "roundToCents")
	})
}

func TestImportedVersionsSayWhyTheyArePartial(t *testing.T) {
	withBrowser(t, func(b *browser) {
		other := newHome(b.T)
		other.addCart()
		other.lore("export", "all", "--output", "out")
		b.lore("import", other.path("out"))
		b.do(chromedp.Navigate(b.start()))
		b.open("/file/versions?path=cart.go")
		b.sees(".versions .partial", "this history was imported")
		b.click(".version")
		b.sees(".compared .partial", "this history was imported")
		b.sees(".numbered", cartRounded) // and no diff, since it is only a piece
		b.sees("#restore", "--partial")
	})
}

func TestAFilesPagesShowOnlyWhatASessionWrote(t *testing.T) {
	withBrowser(t, func(b *browser) {
		const private = "nobody's business"
		b.addCart()
		for _, name := range []string{"shop/private.txt", "shop/untouched.txt", "elsewhere/cart.go"} {
			b.write(name, private+"\n"+cartFirst)
		}
		get := b.startForClient() // the browser would log each refusal on its console
		cart := "?path=" + url.QueryEscape(b.path("shop/cart.go"))
		for _, c := range []struct {
			page   string
			status int
			says   string
		}{
			{"/file", 404, "No file is named"},
			{"/file/lines?path=" + url.QueryEscape(b.path("shop/untouched.txt")), 404, "No session read or changed"},
			{"/file/lines?path=" + url.QueryEscape(b.path("shop/cart.go")+"/../untouched.txt"), 404, "No session read or changed"},
			{"/file/lines?path=" + url.QueryEscape(b.path("elsewhere/cart.go")), 200, "It is not on disk"},
			{"/file?path=private.txt", 200, "only read it"},
			{"/file/lines?path=private.txt", 404, "No session changed"},
			{"/file/versions?path=private.txt", 404, "No session changed"},
			{"/file/version?path=private.txt", 404, "No session changed"},
			{"/file/lines" + cart + "&lines=99", 404, "has no line 99; its last is 11"},
			{"/file/lines" + cart + "&lines=7-2", 400, "is no range of lines"},
			{"/file/version" + cart + "&id=nothing", 404, "has no version"},
			{"/file/version" + cart + "&against=nothing", 404, "has no version"},
		} {
			status, page := get(c.page)
			if status != c.status || !strings.Contains(page, c.says) || strings.Contains(page, "business") {
				t.Errorf("%s: status %d, want %d with %q and nothing private:\n%s", c.page, status, c.status, c.says, page[strings.Index(page, "<main")+1:])
			}
		}
		b.check(os.Symlink("private.txt", b.path("shop/cart.go")))
		b.write("shop/private.txt", private+"\n")
		if _, page := get("/file/lines" + cart); !strings.Contains(page, "No recorded call wrote any line") || strings.Contains(page, "business") {
			t.Error("a file that has become a link to another shows that one's lines")
		}
	})
}

// startForClient runs lore web, and returns a function that gets a page's status and text.
func (b *browser) startForClient() func(path string) (int, string) {
	jar, err := cookiejar.New(nil)
	b.check(err)
	client := &http.Client{Jar: jar}
	get := func(path string) (int, string) {
		response, err := client.Get(b.site + path)
		b.check(err)
		defer response.Body.Close()
		page, err := io.ReadAll(response.Body)
		b.check(err)
		return response.StatusCode, string(page)
	}
	link := b.start()
	get(strings.TrimPrefix(link, b.site))
	return get
}

func TestAnEditThatCannotBeReplayedShowsItsOwnChange(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.script("session s /shop main claude-opus-4-8 1h\nuser Go\nwrite a.go\n\tpackage shop\nok Created.\nedit a.go\n\t-const byHand = 1\n\t+const byHand = 2\nok Updated.\n")
		b.do(chromedp.Navigate(b.start()))
		b.open("/file/versions?path=a.go")
		b.follow(".file-bar", "Compare")
		b.sees(".compared .added", "const byHand = 2")
	})
}
