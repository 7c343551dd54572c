//go:build e2e

// Package e2e tests the built binary with what go test ./... cannot count on: a stock
// sqlite3, zstd, tmux, Graphviz, Python, QEMU, the Claude Code in $LORE_CLAUDE and $LORE_OLD_CLAUDE, the embedding model in
// $LORE_TEST_MODEL, ONNX Runtime in $LORE_ONNX, the other agents in $LORE_AGENTS, PostgreSQL's programs in
// $LORE_POSTGRES, and the sample data in $LORE_SHARED.
// A missing tool is a failure. Only the tests of sample data skip, when LORE_SHARED is unset.
package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var binary string

func TestMain(m *testing.M) {
	if binary = os.Getenv(builtVariable); binary != "" {
		m.Run()
		return
	}
	dir, err := os.MkdirTemp("", "lore-e2e-")
	if err == nil {
		binary = filepath.Join(dir, "lore")
		build := exec.Command("go", "build", "-o", binary, "lore/cmd/lore")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		err = build.Run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "building lore:", err)
		os.Exit(1)
	}
	defer os.RemoveAll(dir)
	m.Run()
}

func shared(t *testing.T, path string) string {
	t.Helper()
	root := os.Getenv("LORE_SHARED")
	if root == "" {
		t.Skip("LORE_SHARED is not set")
	}
	return filepath.Join(root, path)
}

// A home is a scratch HOME. Nothing else of the environment reaches what runs in it.
type home struct {
	*testing.T
	dir string
	env []string // besides the few that every program gets
}

func newHome(t *testing.T) home { return home{T: t, dir: t.TempDir()} }

func sampleHome(t *testing.T, sample string) home {
	h := newHome(t)
	h.check(os.CopyFS(h.dir, os.DirFS(shared(t, sample))))
	return h
}

// historyHome has the real history that search and other judgements are measured on.
func historyHome(t *testing.T) home {
	h := newHome(t)
	h.run("tar", "-I", "zstd --long=27", "-xf", shared(t, "history/history.tar.zst"))
	return h
}

func (h home) check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h home) path(below string) string { return filepath.Join(h.dir, below) }

func (h home) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = h.dir, append([]string{"HOME=" + h.dir, "PATH=/usr/bin:/bin", "TZ=UTC", "LANG=C.UTF-8"}, h.env...)
	return cmd
}

func (h home) run(program string, args ...string) string {
	h.Helper()
	var stdout, stderr bytes.Buffer
	cmd := h.command(program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		h.Fatalf("%s %q: %v\n%s", program, args, err, &stderr)
	}
	return stdout.String()
}

func (h home) lore(args ...string) string {
	h.Helper()
	return h.run(binary, args...)
}

func (h home) killAfter(life time.Duration, args ...string) {
	h.Helper()
	cmd := h.command(binary, args...)
	h.check(cmd.Start())
	time.Sleep(life)
	_, _ = cmd.Process.Kill(), cmd.Wait()
}

func (h home) loreJSON(into any, args ...string) {
	h.Helper()
	h.check(json.Unmarshal([]byte(h.lore(append(args, "--json")...)), into))
}

func (h home) sqlite(query string) string {
	h.Helper()
	return strings.TrimSpace(h.run("sqlite3", "-cmd", ".timeout 5000", h.path(".claude/lore/lore.db"), query))
}

func (h home) python(args ...string) string {
	h.Helper()
	// A version manager's shim would not work in the cleared environment.
	interpreter, err := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output()
	h.check(err)
	return h.run(strings.TrimSpace(string(interpreter)), append([]string{"-B"}, args...)...)
}

func (h home) waitFor(what string, done func() bool) {
	h.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			h.Fatal("timed out waiting for", what)
		}
	}
}

func equal[T comparable](h home, what string, got, want T) {
	h.Helper()
	if got != want {
		h.Errorf("%s: got %v, want %v", what, got, want)
	}
}
