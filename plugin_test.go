//go:build unix

package lore_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"lore": standIn})
}

// standIn is a native program that says which copy of it ran. It is lore unless it is in a
// folder named other.
func standIn() {
	self, _ := os.Executable()
	answer := self + " " + strings.Join(os.Args[1:], "|")
	if len(os.Args) > 1 && os.Args[1] == "identify" && filepath.Base(filepath.Dir(self)) != "other" {
		answer = "lore-agent-memory"
	}
	os.Stdout.WriteString(answer)
}

func TestLauncher(t *testing.T) {
	native, err := exec.LookPath("lore")
	if err != nil {
		t.Fatal(err)
	}
	launcher, _ := filepath.Abs("plugin/bin/lore")
	home := filepath.Join(t.TempDir(), "my home")
	put := func(name string, write func(path string) error) string {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := write(path); err != nil {
			t.Fatal(err)
		}
		return path
	}
	binary := func(path string) error { return os.Link(native, path) }
	file := func(text string) func(string) error {
		return func(path string) error { return os.WriteFile(path, []byte(text), 0o700) }
	}
	run := func(input string, args ...string) (string, error) {
		cmd := exec.Command(launcher, args...)
		dirs := []string{filepath.Dir(launcher), home + "/older", home + "/other", "project", home + "/on path"}
		cmd.Dir, cmd.Env, cmd.Stdin = home, []string{"HOME=" + home, "PATH=" + strings.Join(dirs, ":")}, strings.NewReader(input)
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	finds := func(want string) {
		t.Helper()
		if got, err := run("", "search", "two words"); err != nil || got != want+" search|two words" {
			t.Errorf("got %q, %v; want %s to run", got, err, want)
		}
	}
	put("older/lore", file("#!/bin/sh\necho lore-agent-memory\n"))
	put("other/lore", binary)
	put("project/lore", binary)

	t.Run("without a binary", func(t *testing.T) {
		for _, dir := range []string{"/usr/local/bin", "/opt/homebrew/bin"} {
			if _, err := os.Stat(dir + "/lore"); err == nil {
				t.Skip("lore is installed in " + dir)
			}
		}
		if got, err := run(`{"hook_event_name":"SessionStart"}`, "hook"); err != nil || !strings.HasPrefix(got, `{"systemMessage":`) || strings.Count(got, "\n") != 1 {
			t.Errorf("SessionStart gave %q, %v", got, err)
		}
		for _, input := range []string{"", `{"hook_event_name":"PostToolUseFailure","error":"\"hook_event_name\":\"SessionStart\""}`} {
			if got, err := run(input, "hook"); err != nil || got != "" {
				t.Errorf("%s gave %q, %v", input, got, err)
			}
		}
		if got, err := run("", "mcp"); err == nil || !strings.Contains(got, "go install") {
			t.Errorf("mcp gave %q, %v", got, err)
		}
	})

	finds(put("go/bin/lore", binary))

	t.Run("from a client that drops a hook's arguments", func(t *testing.T) {
		for root, want := range map[string]string{filepath.Dir(filepath.Dir(launcher)): "/lore hook", "": "/lore "} {
			cmd := exec.Command(launcher)
			cmd.Env, cmd.Stdin = []string{"HOME=" + home, "CLAUDE_PLUGIN_ROOT=" + root}, strings.NewReader("{}")
			if got, err := cmd.Output(); err != nil || !strings.HasSuffix(string(got), want) {
				t.Errorf("with the plugin's root %q: got %q, %v", root, got, err)
			}
		}
	})

	onPath := put("on path/lore", binary)
	put(".claude/lore/binary-path", file(home+"/set up/lore\n"))
	finds(onPath) // since that one is gone
	finds(put("set up/lore", binary))

	replaced := put("replaced/lore", file("#!/bin/sh\necho older\n"))
	record := put(".claude/lore/binary-path", file(replaced+"\n"))
	if err := os.Chtimes(record, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	finds(onPath)
}
