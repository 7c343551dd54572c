package shell

import (
	"fmt"
	"strings"
	"testing"
)

func TestCommands(t *testing.T) {
	for script, want := range map[string]string{
		`echo "a \"; git reset --hard; \" b"`:                 `echo["a \"; git reset --hard; \" b"]`,
		`echo it\'s; git commit`:                              `echo["it's"] git["commit"]`,
		`git restore "my file.go" other\ file 2>/dev/null`:    `git["restore" "my file.go" "other file"]`,
		"git commit -m \"$(cat <<'EOF'\nit's; rm a\nEOF\n)\"": `git["commit" "-m" "$"] cat[]`,
		"echo '<<EOF'\nmake":                                  `echo["<<EOF"] make[]`,
		"# don't\nmake \\\n  all":                             `make["all"]`,
		`A=1 sudo timeout 10 "$HOME/bin/go" test ""`:          `go["test"]`,
		`C:\bin\node.exe src\a.js`:                            `node["src\\a.js"]`,
		"while true; do time make; done":                      `true[] make[]`,

		// What is cut short, or is not Bash.
		`make && echo "cut sho`:                    `make[] echo["cut sho"]`,
		"git add .; cat <<EOF\ncut":                `git["add" "."] cat[]`,
		`& "C:\my bin\lore.exe" search a`:          `lore["search" "a"]`,
		"cat <<EOF\n${a b}\ngit reset --hard\nEOF": `cat[]`,
		"make; ls ); git status":                   `make[] ls[] git["status"]`,
	} {
		var got []string
		for program, args := range Commands(script) {
			got = append(got, fmt.Sprintf("%s%q", program, args))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %s", script, got)
		}
	}
}

func TestAHugeScriptIsReadOnlyInPart(t *testing.T) {
	for _, piece := range []string{"ls;", "ls|", "(", "$(", "{ ", "if ", ")"} {
		if onlyLooks(strings.Repeat(piece, maxScript)) {
			t.Errorf("all of %q many times over was understood", piece)
		}
	}
}

func TestNestingIsLimited(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("{ ", depth) + "ls" + strings.Repeat("; }", depth) }
	if !onlyLooks(nested(50)) || onlyLooks(nested(maxFrames)) {
		t.Error("only the shallower script should be understood")
	}
}
