//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"
	"time"
)

// TestLargeHistory covers what happens only when indexing takes a while.
func TestLargeHistory(t *testing.T) {
	source := newHome(t)
	source.python(shared(t, "tools/make_history.py"), source.dir, "0.6")
	const digest = `SELECT count(*), sum(length(text) + length(output)), (SELECT count(*) || ' ' || sum(output_tokens) FROM responses),
		(SELECT count(*) || ' ' || sum(message_count) FROM sessions) FROM messages`
	source.lore("index")
	whole := source.sqlite(digest)
	addHistory := func(h home) {
		h.check(os.MkdirAll(h.path(".claude/projects"), 0o700))
		h.check(os.Symlink(source.path(".claude/projects"), h.path(".claude/projects/more")))
	}

	t.Run("the first query shows a bar, then answers", func(t *testing.T) {
		h := newHome(t)
		addHistory(h)
		tmux := func(args ...string) string {
			return h.run("tmux", append([]string{"-S", h.path("tmux")}, args...)...)
		}
		tmux("new-session", "-d", "-x", "100", "-y", "80", binary+" search websocket; echo finished $?; sleep 60")
		defer tmux("kill-server")
		var screen string
		sawBar := false
		h.waitFor("the search", func() bool {
			screen = tmux("capture-pane", "-p")
			sawBar = sawBar || strings.Contains(screen, "Indexing") && strings.Contains(screen, "%")
			return strings.Contains(screen, "finished")
		})
		if !sawBar || strings.Contains(screen, "Indexing") || !strings.Contains(screen, "finished 0") {
			t.Errorf("saw a bar: %v; the last screen:\n%s", sawBar, screen)
		}
		equal(h, "the store", h.sqlite(digest), whole)
	})

	t.Run("a killed run is completed by the next", func(t *testing.T) {
		h := newHome(t)
		addHistory(h)
		for _, life := range []time.Duration{5, 30, 250, 400, 600} {
			h.killAfter(life*time.Millisecond, "index")
		}
		h.lore("index")
		equal(h, "integrity", h.sqlite("PRAGMA integrity_check"), "ok")
		equal(h, "the store", h.sqlite(digest), whole)
	})

	t.Run("a query leaves a backlog to the worker", func(t *testing.T) {
		h := newHome(t)
		h.check(os.MkdirAll(h.path(".claude/projects/-p"), 0o700))
		h.check(os.WriteFile(h.path(".claude/projects/-p/empty.jsonl"), []byte("\n"), 0o600))
		h.lore("index")
		addHistory(h)
		h.lore("search", "websocket")
		h.waitFor("the worker", func() bool { return h.sqlite(digest) == whole })
		h.settle()
	})
}
