//go:build e2e

package e2e

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"lore/internal/upkeep/demo"

	"github.com/chromedp/chromedp"
)

// A browser is Chromium, with only loopback. Whatever it writes to its console fails the test.
type browser struct {
	home
	ctx  context.Context
	site string
}

func withBrowser(t *testing.T, test func(*browser)) {
	t.Helper()
	if os.Getenv(builtVariable) == "" {
		rerunOffline(t)
		return
	}
	b := &browser{home: newHome(t)}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	ctx, stopProcess := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath("chromium"), chromedp.NoSandbox, chromedp.WindowSize(1200, 900), chromedp.Env("HOME="+t.TempDir()))...)
	defer stopProcess()
	ctx, closeTab := chromedp.NewContext(ctx)
	var listening sync.WaitGroup
	defer listening.Wait()
	defer closeTab()
	b.ctx = ctx
	b.check(chromedp.Do(ctx)) // the browser lives as long as the context of its first run
	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range messages {
			if err == nil && !strings.Contains(message.Text, "status of 401") {
				t.Error("on the console:", message)
			}
		}
	})
	test(b)
}

// start runs lore web, and returns its link.
func (b *browser) start(args ...string) string {
	b.Helper()
	cmd := b.command(binary, append(args, "web", "--no-open")...)
	cmd.Stderr = os.Stderr
	out, err := cmd.StdoutPipe()
	b.check(err)
	b.check(cmd.Start())
	b.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		equal(b.home, "the end of lore web", cmd.Wait(), nil)
	})
	link, err := bufio.NewReader(out).ReadString('\n')
	b.check(err)
	b.site, _, _ = strings.Cut(link, "/?code=")
	return strings.TrimSpace(link)
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, 30*time.Second)
	defer cancel()
	b.check(chromedp.Do(ctx, steps...))
}

func (b *browser) open(path string) {
	b.Helper()
	b.do(chromedp.Navigate(b.site + path))
}

func (b *browser) value(script string) string {
	value, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+script+")")) // it fails while a page is being left
	return value
}

// until waits for a script's value to have a text in it, on a page that has loaded.
func (b *browser) until(script, want string) {
	b.Helper()
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		got := b.value("document.readyState == 'complete' ? " + script + " : ''")
		if strings.Contains(got, want) {
			return
		}
		if time.Since(start) > 20*time.Second {
			b.Fatalf("at %s, %s is %q, without %q", b.value("location"), script, got, want)
		}
	}
}

func (b *browser) sees(selector, want string) {
	b.Helper()
	b.until(fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.textContent).join(' | ')", selector), want)
}

func (b *browser) click(selector string) {
	b.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b *browser) press(keys string) {
	b.Helper()
	b.do(chromedp.KeyEvent(keys))
}

func (b *browser) back() { b.value("history.back()") }

// is waits for a script's value to be just that.
func (b *browser) is(script, want string) {
	b.Helper()
	b.until(`"«" + (`+script+`) + "»"`, "«"+want+"»")
}

// follow clicks the link, button or summary within a selector whose text begins so.
func (b *browser) follow(within, text string) {
	b.Helper()
	b.until(fmt.Sprintf(`[...document.querySelectorAll(%q)].find(e => e.textContent.trim().startsWith(%q) && e.checkVisibility())?.toggleAttribute("data-wanted", true)`,
		within+" :is(a, button, summary)", text), "true")
	b.click("[data-wanted]")
	b.value(`document.querySelector("[data-wanted]")?.removeAttribute("data-wanted")`)
}

func (b *browser) choose(name, value string) {
	b.Helper()
	b.until(fmt.Sprintf(`(s => (s.value = %q, s.dispatchEvent(new Event("change", {bubbles: true}))))(document.querySelector("select[name=%s]"))`, value, name), "true")
}

// messageWith is a script for the message that has a text, and top for how far down the window it is.
func messageWith(text string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(".message")].find(e => e.textContent.includes(%q))`, text)
}

func top(element string) string { return "Math.round(" + element + ".getBoundingClientRect().top)" }

func (b *browser) isInView(element string) {
	b.Helper()
	b.is("(top => top >= 0 && top < innerHeight)("+top(element)+")", "true")
}

// script writes transcripts from a script, in the form of the demo's.
func (h home) script(script string) {
	h.Helper()
	h.check(demo.Write(h.path(".claude/projects"), script, time.Now()))
}
