package verdict_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"lore/internal/text/failure"
	"lore/internal/text/verdict"
	"lore/internal/text/visible"
	"lore/internal/transcript"
)

// Each entry of testdata is a real run of a tool: its command, its exit code, for a failure a
// model-labelled piece of its real error, and then its output.
type run struct {
	name, command, error, output string
	passed                       bool
}

func realRuns(t *testing.T) (runs []run) {
	files, _ := filepath.Glob("testdata/*.txtar")
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range archive.Files {
			lines := strings.SplitN(visible.StripColours(string(entry.Data)), "\n", 3)
			r := run{name: entry.Name, command: lines[0][len("$ "):], passed: lines[1] == "exit 0", output: lines[2]}
			if !r.passed {
				r.error, r.output, _ = strings.Cut(strings.TrimPrefix(r.output, "error "), "\n")
			}
			runs = append(runs, r)
		}
	}
	if len(runs) == 0 {
		t.Fatal("there are no runs")
	}
	return runs
}

func judge(command, output string, outcome transcript.Outcome) verdict.Verdict {
	return verdict.Of(&transcript.Message{Type: transcript.Tool, Text: command, Call: transcript.Call{Name: "Bash", Action: transcript.Shell, Outcome: outcome, Output: output}})
}

// The last 20 lines of these do not say how they ended, or they are not known for checks.
var untold = []string{
	"g++ template error with long tail", "unittest failure with long tail", "ctest no tests", "clang passes with warning", "rubocop corrects all", "prettier passes through npm run",
}

// These are told by a flag to pass whatever they find, and lore takes their findings for a failure.
var lenient = []string{"pylint passes with warning", "rubocop passes with warning"}

// The headlines of these name a line near the real error.
var nearMisses = []string{
	"go test -json fails", "gradle -q one assertion fails", "node --test import error", "biome syntax error", "prettier finds unformatted file", "prettier fails through npm run",
}

func TestRealRunsThroughTail(t *testing.T) {
	for _, r := range realRuns(t) {
		lines := strings.Split(strings.TrimSuffix(r.output, "\n"), "\n")
		got := judge(r.command+" 2>&1 | tail -20", strings.Join(lines[max(0, len(lines)-20):], "\n"), transcript.Succeeded)
		want := map[bool]string{true: "passed", false: "failed"}[r.passed && !slices.Contains(lenient, r.name)]
		if slices.Contains(untold, r.name) {
			want = "unknown"
		}
		if got.String() != want {
			t.Errorf("%s: %s is %v, want %s", r.name, r.command, got, want)
		}
	}
}

// The start of a run often cannot tell, but it must not mislead.
func TestRealRunsThroughHead(t *testing.T) {
	for _, r := range realRuns(t) {
		lines := strings.Split(strings.TrimSuffix(r.output, "\n"), "\n")
		got := judge(r.command+" 2>&1 | head -5", strings.Join(lines[:min(len(lines), 5)], "\n"), transcript.Succeeded)
		if r.passed && got.Failed() && !slices.Contains(lenient, r.name) || !r.passed && got.Passed() {
			t.Errorf("%s: %s is %v", r.name, r.command, got)
		}
	}
}

func TestRealErrors(t *testing.T) {
	for _, r := range realRuns(t) {
		if got := failure.Headline(r.output); !r.passed && !slices.Contains(nearMisses, r.name) && !strings.Contains(got, strings.Join(strings.Fields(r.error), " ")) {
			t.Errorf("%s: got %q, want %q", r.name, got, r.error)
		}
	}
}
