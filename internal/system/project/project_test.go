package project

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestNormalRemote(t *testing.T) {
	for want, urls := range map[string][]string{
		"host.example/o/shop": {
			"git@host.example:o/shop.git", "host.example:o/shop", "https://host.example/o/shop", "https://HOST.example/O/Shop.git/",
			"ssh://git@host.example:2222/o/shop.git", "git://host.example/o/shop", "git+ssh://git@ssh.host.example:443/o/shop",
			"https://me:s3cret@host.example/o/shop.git", "https://me@mail.example:s3cret@host.example/o/shop", "https://[REDACTED]@host.example/o/shop",
			"https://www.host.example/o/shop?token=s3cret", "me:s3cret@host.example:/o/shop.git", "https://host.example/scm/o/shop.git",
		},
		"host.example/group/team/shop": {"git@host.example:group/team/shop.git"},
		"dev.azure.com/o/p/shop":       {"https://o@dev.azure.com/o/p/_git/shop", "git@ssh.dev.azure.com:v3/o/p/shop"},
		"localhost:3000/o/shop":        {"http://localhost:3000/o/shop"},
		"": {
			"", "origin", "/srv/git/shop.git", "../shop", "file:///srv/shop", `C:\git\shop`, "C:/git/shop", "https://host.example", "./a:b",
			"https://me:s3/cret@host.example/o/shop", "https://host.example/$OWNER/shop", "https://host.example/o/[REDACTED]", "see: this",
		},
	} {
		for _, url := range urls {
			if got := NormalRemote(url); got != want {
				t.Errorf("NormalRemote(%q) = %q, want %q", url, got, want)
			}
		}
	}
}

func TestByLayout(t *testing.T) {
	for p, want := range map[string]Layout{
		"/w/shop/.claude/worktrees/a/src":          {"/w/shop/.claude/worktrees/a", "/w/shop", InRepository},
		"/w/shop/.worktrees/2":                     {"/w/shop/.worktrees/2", "/w/shop", ByHabit},
		"/w/shop/.worktrees/2/.claude/worktrees/a": {"/w/shop/.worktrees/2/.claude/worktrees/a", "/w/shop/.worktrees/2", InRepository},
		"/w/shop.worktrees/fix/src":                {"/w/shop.worktrees/fix", "/w/shop", ByHabit},
		"/h/.cursor/worktrees/shop/ab/src":         {"/h/.cursor/worktrees/shop/ab", "/h/.cursor/worktrees/shop", InClientFolder},
		"/h/.codex/worktrees/ab12/shop/src":        {"/h/.codex/worktrees/ab12/shop", "", InClientFolder},
		"/w/shop/.worktrees":                       {},
		"/w/shop/internal/worktrees/list":          {},
	} {
		if got, ok := ByLayout(p); ok != (want != Layout{}) || ok && got != want {
			t.Errorf("ByLayout(%q) = %v, %v; want %v", p, got, ok, want)
		}
	}
}

func TestReadClone(t *testing.T) {
	root := filepath.ToSlash(t.TempDir())
	for _, c := range []struct {
		name, config, remote string
		others               []string
	}{
		{"fork", "[remote \"upstream\"]\n\turl = git@h.example:o/shop\n[Remote \"origin\"] # mine\r\n\tURL = \"git@h.example:me/shop\" ; why\r\n", "h.example/me/shop", []string{"h.example/o/shop"}},
		{"one", "[core]\n\tbare\n[alias]\n\tl = \"!f() { git log \\\"$1\\\"; }; f\"\n[remote \"hub\"]\n\turl = git@h.example:o/shop\n", "h.example/o/shop", nil},
		{"two", "[remote \"a\"]\n\turl = git@h.example:o/a\n[remote \"b\"]\n\turl = git@h.example:o/b\n", "", []string{"h.example/o/a", "h.example/o/b"}},
		{"copy", "[remote \"origin\"]\n\turl = " + root + "/fork/.git\n", "h.example/me/shop", nil},
		{"ring", "[remote \"origin\"]\n\turl = ../ring\n", "", nil},
		{"damaged", "[remote \"origin\"]\n\turl = git@h.example:o/shop\n[[[\x00", "h.example/o/shop", nil},
	} {
		gitDir := filepath.Join(root, c.name, ".git")
		if err := os.MkdirAll(gitDir, 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(gitDir, "config"), []byte(c.config), 0o600); err != nil {
			t.Fatal(err)
		}
		clone, ok := ReadClone(root + "/" + c.name)
		if !ok || clone.Remote != c.remote || !slices.Equal(clone.OtherRemotes, c.others) {
			t.Errorf("%s: got %q and %q, want %q and %q", c.name, clone.Remote, clone.OtherRemotes, c.remote, c.others)
		}
	}
}
