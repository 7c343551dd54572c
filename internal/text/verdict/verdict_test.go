package verdict_test

import (
	"strings"
	"testing"

	"lore/internal/text/failure"
	"lore/internal/text/shell"
	"lore/internal/text/verdict"
	"lore/internal/transcript"
)

func TestScripts(t *testing.T) {
	const ok, failed = transcript.Succeeded, transcript.Failed
	const goOK, goFail = "ok  \tshop/cart\t0.1s\n", "FAIL\tshop/tax\t0.1s\n"
	for _, c := range []struct {
		command, output string
		outcome         transcript.Outcome
		want            verdict.Verdict
	}{
		// An exit code that is the check's own has the last word.
		{"go test ./...", goFail, ok, verdict.PassedByExit},
		{"pytest", "3 passed in 1s", failed, verdict.FailedByExit},
		{"set -o pipefail; pytest | tail", "1 failed in 1s", ok, verdict.PassedByExit},
		{"pytest | tail && git commit", "Exit code 1\n3 passed in 1s", failed, verdict.FailedByExit},
		{`make > log 2>&1; echo "exit=$?"`, "exit=2", ok, verdict.FailedByExit},
		{`make > log 2>&1; echo "exit=$?"`, "exit=0", ok, verdict.PassedByExit},
		{`make | tail -1; echo "exit=$?"`, "make: *** [all] Error 1\nexit=0", ok, verdict.FailedByOutput},
		{`./check.sh | tail -1; echo "exit ${PIPESTATUS[0]}"`, "hm\nexit 1", ok, verdict.FailedByExit},
		{"go test ./... >/dev/null && echo fine; ls", "fine\na.go", ok, verdict.PassedByExit},
		{"go test ./... >/dev/null && echo fine; ls", "a.go", ok, verdict.Unknown},

		// A summary outweighs what was logged, before it or after.
		{"pytest | tail", "Traceback (most recent call last):\nKeyError: 'k'\n3 passed in 1s", ok, verdict.PassedByOutput},
		{"go test ./... | tail", goOK + "Error: connection refused", ok, verdict.PassedByOutput},
		{"go test ./... | cat", goFail + goOK, ok, verdict.FailedByOutput},
		{"npm test || true", "Tests:       1 failed, 14 passed, 15 total", ok, verdict.FailedByOutput},
		{"mise run ci | tail", "[lint] 2 issues:\n[test] " + goOK, ok, verdict.FailedByOutput},
		{"go vet ./... | tail; pytest | tail", "a.go:1:1: unreachable code\n3 passed in 1s", ok, verdict.FailedByOutput},
		{"dotnet test | tail", "Failed!  - Failed:     1, Passed:     4, Skipped:     0, Total:     5", ok, verdict.FailedByOutput},
		{"dotnet test | tail", "Passed!  - Failed:     0, Passed:     5, Skipped:     0, Total:     5", ok, verdict.PassedByOutput},
		{"mix test | tail", "5 tests, 1 failure", ok, verdict.FailedByOutput},
		{"mix test | tail", "5 tests, 0 failures", ok, verdict.PassedByOutput},

		// Silence is a pass only where a failure would have shown.
		{"go build ./... 2>&1 | head", "(Bash completed with no output)", ok, verdict.PassedByOutput},
		{"go build ./... 2>/dev/null | head", "", ok, verdict.Unknown},
		{"go test ./... | grep -v '^ok'", "", ok, verdict.PassedByOutput},
		{"go test ./... | grep cart", goOK, ok, verdict.Unknown},
		{"go test ./... | grep -E '^(ok|FAIL)'", goOK, ok, verdict.PassedByOutput},
		{"go test ./... | grep FAIL", "Exit code 1", failed, verdict.Unknown},
		{"go test ./... | head -5", strings.Repeat(goOK, 5), ok, verdict.Unknown},
		{"go test ./... | head -50", strings.Repeat(goOK, 5), ok, verdict.PassedByOutput},
		{"./check.sh | tail", "something new", ok, verdict.Unknown},
		{"pytest 2>&1 | tail", "bash: pytest: command not found", ok, verdict.FailedByOutput},

		// What shows a log is not what failed.
		{"cat test.log | tail", goFail, ok, verdict.PassedByExit},
		{"gh run view 1 --log | tail", goFail, ok, verdict.Unknown},
		{"git push 2>&1 | tail -3", "fatal: could not read from the remote", ok, verdict.FailedByOutput},
		{"grep -r x --include=*.go .; go vet ./... | head", "zsh: error: no matches found", ok, verdict.Unknown},
		{"git push 2>&1 | tail -3", "To host:o/shop\n   1a2b3c4..5d6e7f8  main -> main", ok, verdict.PassedByOutput},
		{"git push 2>&1 | tail -3", " ! [rejected]  main -> main (fetch first)\nerror: failed to push some refs to 'host'", ok, verdict.FailedByOutput},
		{"git rebase --continue | tail -1", "Could not apply 1a2b3c4... Round once", ok, verdict.FailedByOutput},
		{"git merge cart || true", "Automatic merge failed; fix conflicts", ok, verdict.FailedByOutput},
		{"gh pr view --json title | head", `{"title":"Cart"}`, ok, verdict.PassedByOutput},
		{"mise exec -- go test ./... | tail", goOK, ok, verdict.PassedByOutput},
		{"git push 2>&1 | tail -3", "done", ok, verdict.Unknown},

		{"pytest", "Sibling tool call errored", failed, verdict.NotRun},
		{"pytest", "Cancelled: parallel tool call Bash(make) errored", failed, verdict.NotRun},
		{"./deploy", "Permission for this action was denied by a rule", failed, verdict.NotRun},
		{"pytest", "", transcript.Refused, verdict.NotRun},
		{"pytest", "", transcript.Pending, verdict.Unknown},
		{"make", "Command running in background with ID: 1", transcript.Started, verdict.Unknown},
		{"pytest", "1 failed in 1s", transcript.Started, verdict.FailedByOutput},
	} {
		if got := judge(c.command, c.output, c.outcome); got != c.want {
			t.Errorf("%s, printing %q: got %v by %q, want %v by %q", c.command, c.output, got, got.Evidence(), c.want, c.want.Evidence())
		}
	}
}

func TestWhatAScriptsVerdictSaysOfItsFirstCommand(t *testing.T) {
	for _, c := range []struct {
		command, output string
		outcome         transcript.Outcome
		want            string
	}{
		{"ruff check --new . || ruff check .", "error: unexpected argument\nAll checks passed!", transcript.Succeeded, "unknown"},
		{"pytest | grep --bad", "Exit code 2\ngrep: unrecognized option", transcript.Failed, "unknown"},
		{"go vet ./... && go test ./...", "--- FAIL: TestA (0s)", transcript.Failed, "unknown"},
		{"go test ./... && make lint", "--- FAIL: TestA (0s)", transcript.Failed, "failed"},
		{"go vet ./... && ./seed | tail", "anything", transcript.Succeeded, "passed"},
	} {
		script := shell.Read(c.command)
		got := judge(c.command, c.output, c.outcome).For(script, script.Parts[0], c.outcome, failure.Find(c.output).Grade)
		if got.String() != c.want {
			t.Errorf("%s: got %v, want %s", c.command, got, c.want)
		}
	}
}

func FuzzAnyCallIsJudged(f *testing.F) {
	f.Add("go test ./... 2>&1 | head -n 3; echo $?", "--- FAIL: TestA (0s)\n    a_test.go:1: \nFAIL\ta\t1s")
	f.Fuzz(func(t *testing.T, command, output string) {
		judged := judge(command, output, transcript.Succeeded)
		if judged == verdict.NotJudged || judged == verdict.NotRun {
			t.Errorf("a call that ran is %d", judged)
		}
		verdict.Passages(output, verdict.FailedByOutput)
	})
}
