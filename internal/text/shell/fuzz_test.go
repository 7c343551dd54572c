package shell

import (
	"strings"
	"testing"

	"lore/internal/text/visible"
)

func TestALongScriptIsNotCopiedForEachPart(t *testing.T) {
	script := strings.Repeat("ls;", 1000)
	if n := testing.AllocsPerRun(1, func() { Parts(script) }); n > 100 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzScript(f *testing.F) {
	for _, seed := range []string{
		"cd x && FOO=1 timeout 10 go test ./... 2>&1 | tail -5", "git -C a commit -m \"$(cat <<'EOF'\nit's; done\nEOF\n)\"",
		"ls missing 2>&1", "set -e; (make || true) &", `C:\bin\node.exe 'a b'`, "\x1b[2J\u0085", "a\u202eb",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, script string) {
		for _, part := range Parts(script) {
			if strings.ContainsAny(part.Text, "|&;\n") {
				t.Errorf("%q is more than one command", part.Text)
			}
		}
		if OnlyLooks(script) && (IsCheck(script) || !OnlyTidies(script)) {
			t.Error("it only looks, and yet does more")
		}
		HidesFailure(script)
		for subcommand := range Git(script) {
			if subcommand == "" {
				t.Error("git has an empty subcommand")
			}
		}
		quoted := Quote(script)
		if strings.ContainsFunc(quoted+QuoteForPowerShell(script), visible.IsHidden) {
			t.Errorf("%q is not safe to print", quoted)
		}
		if strings.Contains(script, "'") || strings.Contains(script, "<<") { // Commands knows no backslash
			return
		}
		for program := range Commands("echo " + quoted) {
			if program != "echo" && program != "printf" {
				t.Errorf("%s runs %q", quoted, program)
			}
		}
	})
}
