//go:build e2e

package e2e

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

func (h home) files(below string) map[string]string {
	h.Helper()
	files, root := map[string]string{}, os.DirFS(h.path(below))
	h.check(fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(root, path)
		files[path] = string(data)
		return err
	}))
	return files
}

// lostLines returns the lines of before that after does not have, in the same order.
func lostLines(before, after string) (lost []string) {
	rest := strings.SplitAfter(after, "\n")
	for line := range strings.Lines(before) {
		if i := slices.Index(rest, line); i < 0 {
			lost = append(lost, line)
		} else {
			rest = rest[i+1:]
		}
	}
	return lost
}

func TestThePluginsVaultKeepsEveryUntouchedLine(t *testing.T) {
	h := newHome(t)
	h.check(os.CopyFS(h.path("lore"), os.DirFS(shared(t, "samples/predecessors/vault"))))
	h.check(os.WriteFile(h.path(".gitconfig"), []byte("[user]\nname = lore\nemail = lore@example.com\n"), 0o600))
	before := h.files("lore")
	if got := h.lore("stats"); !strings.HasSuffix(got, "subsystems: 1\nopen deferred: 1\nactive lessons: 1\ndead-ends: 1\nsessions: 1\n") {
		t.Error(got)
	}
	if got := h.lore("review"); !strings.Contains(got, "when: the IdP supports JWKS #2") {
		t.Error(got)
	}
	if got := h.lore("search", "XSS"); !strings.Contains(got, "localstorage.md") {
		t.Error(got)
	}
	h.lore("init", "lore", "--force", "--yes")
	h.lore("sync")
	for path := range before {
		h.lore("patch", "lore/"+path, "Related", "--text", "added")
	}
	const deferred = "deferred/2026-12/2026-12-25-rotate-signing-keys.md"
	h.lore("set-status", "lore/"+deferred, "resolved")
	session := strings.TrimSpace(h.lore("session-note", "--worktree", "shop"))
	for _, command := range [][]string{{"new", "lesson", "--title", "Another"}, {"handoff"}, {"resume"}, {"finish"}} {
		h.lore(append(command, "--worktree", "shop")...)
	}
	h.lore("sync")
	after := h.files("lore")
	for path, text := range before {
		want := map[string][]string{deferred: {"status: open\n"}, session: {"ended: 2026-12-25T05:53:51Z\n"}}[path]
		if lost := lostLines(text, after[path]); !slices.Equal(lost, want) || !strings.Contains(after[path], "\nadded\n") {
			t.Errorf("%s lost %q, and is:\n%s", path, lost, after[path])
		}
	}
}

func TestTheOldTomesAreOnlyAddedTo(t *testing.T) {
	h := newHome(t)
	h.check(os.CopyFS(h.path(".lore/tomes"), os.DirFS(shared(t, "samples/predecessors/tomes"))))
	for file, before := range h.files(".lore/tomes") {
		name := strings.TrimSuffix(file, ".json")
		var old, now []struct{ ID, Content string }
		h.loreJSON(&old, "show", name)
		h.lore("write", name, "a <new> & last", "--tags", "added")
		h.loreJSON(&now, "show", name)
		if len(old) != strings.Count(before, `"id"`) || len(now) != len(old)+1 || !strings.Contains(h.lore("tags", name), "added") {
			t.Errorf("%s went from %v to %v", name, old, now)
		}
		after := h.files(".lore/tomes")[file]
		if !strings.HasPrefix(after, strings.TrimRight(before[:strings.LastIndex(before, "]")], " \n")) {
			t.Errorf("%s became:\n%s", name, after)
		}
		// This is the layout of JSON.stringify with two spaces.
		if again := h.python("-c", "import json,sys; print(json.dumps(json.loads(sys.argv[1]), indent=2, ensure_ascii=False))", after); strings.TrimSpace(again) != strings.TrimSpace(after) {
			t.Errorf("%s is laid out as:\n%s", name, after)
		}
	}
}
