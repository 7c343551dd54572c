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
	b.check(chromedp.Do(b.ctx, steps...))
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
