//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"lore/internal/upkeep/demo"
)

const readmeSession = `session 72f4ae02 /w/shop main claude-sonnet-4-6 2h
user why does the websocket keep dropping
run pytest
fail Error: cannot find module ws
write src/cart.go
	package cart
ok
run pytest
ok 1 passed
`

// Every line of the shell blocks of the README and the tutorial is run, in order, in a clone and
// with only loopback. The tutorial's console blocks are checked by a test in cmd/lore.
func TestTheReadmesCommandsRun(t *testing.T) {
	claude, model := needed(t, "LORE_CLAUDE", "Claude Code's executable"), needed(t, "LORE_TEST_MODEL", "the embedding model's folder")
	if os.Getenv(builtVariable) == "" {
		rerunOffline(t)
		return
	}
	h := newBuilder(t)
	defer h.settle()
	h.env[0] = strings.Replace(h.env[0], "PATH=", "PATH="+h.path("bin")+":", 1)
	h.env = append(h.env, "LORE_MODEL="+model, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	h.check(os.MkdirAll(h.path("bin"), 0o700))
	h.check(os.MkdirAll(h.path("Sync"), 0o700)) // the folder that the README's reader shares between machines
	h.check(os.Symlink(claude, h.path("bin/claude")))
	h.check(demo.Write(h.path(".claude/projects"), readmeSession, time.Now()))
	readme, err := os.ReadFile(filepath.Join(repository(t), "README.md"))
	h.check(err)
	tutorial, err := os.ReadFile(filepath.Join(repository(t), "docs", "tutorial.md"))
	h.check(err)
	ran := 0
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(append(readme, tutorial...), -1) {
		for line := range strings.Lines(string(block[1])) {
			script := "cd src && " + line
			switch {
			case strings.HasPrefix(line, "go test "): // .ci/run runs it
				continue
			case strings.HasPrefix(line, "lore web"): // it serves until it is stopped
				// Without --foreground the signal goes to the process group too, and a second Ctrl-C kills lore at once.
				script = "cd src && timeout --foreground --preserve-status -s INT 2 " + line
			}
			cmd := h.command("sh", "-c", script)
			cmd.Stdin = strings.NewReader("y\n")
			if out, err := cmd.CombinedOutput(); err != nil || len(out) == 0 && (strings.HasPrefix(line, "lore") || strings.HasPrefix(line, "go run ")) {
				t.Errorf("%s: %v\n%s", strings.TrimSpace(line), err, out)
			}
			ran++
		}
	}
	if ran < 10 {
		t.Errorf("only %d commands were found", ran)
	}
}
