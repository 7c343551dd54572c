package activity

import (
	"fmt"
	"testing"

	"lore/internal/text/diff"
	"lore/internal/text/shell"
	"lore/internal/text/verdict"
	"lore/internal/transcript"
)

// FuzzDecoder checks that damage is an error, and that whatever decodes is kept exactly.
func FuzzDecoder(f *testing.F) {
	steps := []Step{
		{Seq: 7, Time: 1e12, Place: 2, Type: transcript.Notice, Made: []Made{"1234567"}},
		{Seq: 900, Thread: "a1", Type: transcript.Tool, Tool: "Edit", Action: transcript.Edit, Outcome: transcript.Failed, Verdict: verdict.FailedByExit, Input: 1 << 31, Error: 1 << 63, Git: Commits, Files: []int64{3, 400}, Edits: []diff.Fingerprint{-5, 1 << 30}},
		{Seq: 901, Type: transcript.Tool, Action: transcript.Shell, Outcome: transcript.Succeeded, Verdict: verdict.FailedByOutput, Purpose: shell.Checks, Run: 1 << 31},
	}
	if got, err := new(decoder).appendSteps(nil, 0, encode(steps)); err != nil || fmt.Sprint(got) != fmt.Sprint(steps) {
		f.Fatalf("got %v, %v; want %v", got, err, steps)
	}
	f.Add(encode(steps))
	f.Add(encode(steps)[:20])
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := new(decoder).appendSteps(nil, 0, data)
		if err != nil {
			return
		}
		if again, err := new(decoder).appendSteps(nil, 0, encode(first)); err != nil || fmt.Sprint(again) != fmt.Sprint(first) {
			t.Errorf("%v became %v, %v", first, again, err)
		}
	})
}

func TestCommits(t *testing.T) {
	for command, want := range map[string]bool{
		"git commit -m x": true,
		"cd a && git -C b -c user.name=x commit -am 'y'": true,
		"cat > f <<'EOF'\nit's\nEOF\ngit commit -F f":    true,
		"cat > f <<EOF\ngit commit\nEOF":                 false,
		`echo "git commit"`:                              false,
		"git log --grep commit":                          false,
		"git commit --dry-run":                           false,
	} {
		m := transcript.Message{Type: transcript.Tool, Text: command, Call: transcript.Call{Action: transcript.Shell, Outcome: transcript.Succeeded}}
		if got := StepOf(&m).Git&Commits != 0; got != want {
			t.Errorf("%q: committed is %v", command, got)
		}
	}
}
