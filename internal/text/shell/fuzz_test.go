package shell

import (
	"slices"
	"strings"
	"testing"

	"lore/internal/text/visible"
)

func FuzzScript(f *testing.F) {
	for _, seed := range []string{
		"cd x && FOO=1 timeout 10 go test ./... 2>&1 | tail -5", "git -C a commit -m \"$(cat <<'EOF'\nit's; done\nEOF\n)\"",
		"ls missing 2>&1", "set -e; (make || true) &", `C:\bin\node.exe 'a b'`, "\x1b[2J\u0085", "a\u202eb", `echo "a \"; b`, "a | (b >", "if (${x:h}) { & y }",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, script string) {
		for _, part := range Parts(script) {
			if slices.Contains(part.Args, "") {
				t.Errorf("%q has an empty argument", part.Text)
			}
		}
		if onlyLooks(script) && slices.ContainsFunc(Parts(script), func(p Part) bool { return !p.OnlyTidies() }) {
			t.Error("it only looks, and yet does more")
		}
		Read(script).HidesFailure()
		for subcommand := range Git(script) {
			if subcommand == "" {
				t.Error("git has an empty subcommand")
			}
		}
		quoted := Quote(script)
		if strings.ContainsFunc(quoted+QuoteForPowerShell(script), visible.IsHidden) {
			t.Errorf("%q is not safe to print", quoted)
		}
		for program := range Commands("echo " + quoted) {
			if program != "echo" && program != "printf" {
				t.Errorf("%s runs %q", quoted, program)
			}
		}
	})
}
