package samepath

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{`C:\work\shop`, `\\?\C:\work\shop\`, true},
		{`D:\Dev\Shop`, `d:/dev/shop`, true},
		{`/mnt/c/Code/Shop`, `C:\code\shop`, true},
		{`/cygdrive/c/code`, `c:\Code`, true},
		{`\\wsl$\Ubuntu\srv\shop`, `/srv/shop`, true},
		{`//wsl.localhost/Ubuntu/srv/shop`, `/srv/x/../shop/`, true},
		{`\\?\UNC\Files\team`, `\\files\Team`, true},
		{"/w/M\u00fcller", "/w/Mu\u0308ller", true},
		{"/w/Shop", "/w/shop", runtime.GOOS == "darwin" || runtime.GOOS == "windows"},
		{`C:\shop`, `D:\shop`, false},
		{`\\files\shop`, `/files/shop`, false},
		{"/mnt/cd/shop", "c:/shop", false},
		{"", "/", false},
	} {
		if got := new(Comparer).Same(c.a, c.b); got != c.same {
			t.Errorf("Same(%q, %q) = %v", c.a, c.b, got)
		}
	}
}

func TestWithinGivesTheRestAsItIsSpelled(t *testing.T) {
	for _, c := range []struct{ path, folder, want string }{
		{`C:\Work\Shop\Src\Cart.go`, "/mnt/c/work/shop", "Src/Cart.go"},
		{"/w/shop", "/w/shop/", ""},
		{"/w/shop", "/", "w/shop"},
		{"/w/shopping/a", "/w/shop", "outside"},
	} {
		got, ok := new(Comparer).Within(c.path, c.folder)
		if !ok {
			got = "outside"
		}
		if got != c.want {
			t.Errorf("Within(%q, %q) = %q", c.path, c.folder, got)
		}
	}
}

func TestLinks(t *testing.T) {
	dir := t.TempDir()
	for link, target := range map[string]string{"cafe\u0301": "deleted", "chain": "cafe\u0301/sub", "loop": "loop"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		} else if _, err := os.Readlink(filepath.Join(dir, link)); err != nil {
			t.Skip("Wine makes no link, and does not say so")
		}
	}
	var paths Comparer
	for link, target := range map[string]string{"caf\u00e9/a": "deleted/a", "chain/a": "deleted/sub/a"} {
		if !paths.Same(filepath.Join(dir, link), filepath.Join(dir, target)) {
			t.Errorf("%s leads to %s", link, paths.Resolve(filepath.Join(dir, link)))
		}
	}
	if paths.Same(filepath.Join(dir, "loop"), dir) || (&Comparer{OnlySpelling: true}).Same(filepath.Join(dir, "chain"), filepath.Join(dir, "deleted/sub")) {
		t.Error("a loop leads somewhere, or a link was followed unasked")
	}
}

func TestExpand(t *testing.T) {
	lookup := func(name string) (string, bool) { return "/code", name == "CODE" }
	for typed, want := range map[string]string{
		"~/a": "/home/me/a", "~other/a": "~other/a", "$CODE/a": "/code/a", "${CODE}x": "/codex", `%CODE%\a`: `/code\a`, `$env:CODE\a`: `/code\a`,
		"$CODEX/a": "$CODEX/a", `my\ client\ \(old\)`: "my client (old)", `\$CODE`: "$CODE", `C:\work\(old)`: `C:\work\(old)`, "100%/a%": "100%/a%",
	} {
		if got := Expand(typed, "/home/me", lookup); got != want {
			t.Errorf("Expand(%q) = %q, want %q", typed, got, want)
		}
	}
}
