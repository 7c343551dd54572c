// Package verdict owns the answer to "did this call pass?".
//
// A call's outcome is a fact: what the client recorded. For a command that is its exit code, which
// is often another program's, as in go test ./... | tail. The verdict then goes by what was printed
// (output.go and signs.go), and is unknown if that does not say.
package verdict

import (
	"slices"
	"strings"

	"lore/internal/text/shell"
	"lore/internal/transcript"
)

// Version rises whenever the same call would get another verdict.
const Version = 1

// A Verdict says how a call ended, and by what evidence. The store keeps these numbers, and the view
// tool_calls names them: only append.
type Verdict uint8

// The verdicts.
const (
	NotJudged Verdict = iota // not a call, or stored by an earlier release
	Unknown
	NotRun // refused, or cancelled because a call beside it failed
	PassedByExit
	PassedByOutput
	FailedByExit
	FailedByOutput
)

// Passed reports whether the call is known to have passed.
func (v Verdict) Passed() bool { return v == PassedByExit || v == PassedByOutput }

// Failed reports whether the call is known to have failed.
func (v Verdict) Failed() bool { return v == FailedByExit || v == FailedByOutput }

func (v Verdict) String() string {
	switch {
	case v.Passed():
		return "passed"
	case v.Failed():
		return "failed"
	case v == NotRun:
		return "not-run"
	}
	return "unknown"
}

// MarshalText writes the verdict without its evidence.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// Evidence names what the verdict goes by, if anything. Any tool's own word counts as its exit code.
func (v Verdict) Evidence() string {
	switch v {
	case PassedByExit, FailedByExit:
		return "exit-code"
	case PassedByOutput, FailedByOutput:
		return "output"
	default:
		return ""
	}
}

// Or stands in for a verdict that an upgrade has yet to make, with what the client recorded.
func (v Verdict) Or(outcome transcript.Outcome) Verdict {
	switch {
	case v != NotJudged:
		return v
	case outcome == transcript.Succeeded:
		return PassedByExit
	case outcome == transcript.Failed:
		return FailedByExit
	case outcome == transcript.Refused:
		return NotRun
	}
	return Unknown
}

// Of judges a message.
func Of(m *transcript.Message) Verdict {
	switch {
	case m.Type != transcript.Tool:
		return NotJudged
	case m.Call.Action == transcript.Shell:
		return OfCommand(shell.Read(m.Text), &m.Call)
	}
	return asRecorded(&m.Call)
}

// OfCommand is [Of] for a command that is parsed already.
func OfCommand(script shell.Script, call *transcript.Call) Verdict {
	recorded := asRecorded(call)
	if call.Name == transcript.UserShell && recorded.Passed() {
		recorded = Unknown // the client keeps no exit code of what the user runs
	}
	isOnlyNoMatch := recorded.Failed() && script.EndsInSearch() && exitedWithOne(call.Output)
	hidden := script.Work()
	switch {
	case recorded == NotRun, call.Outcome == transcript.Pending:
		return recorded
	case recorded == Unknown:
		if call.Outcome == transcript.Started && !hasEnded(call.Output) {
			return Unknown
		}
	case !script.HidesFailure(), recorded.Failed() && !isOnlyNoMatch:
		return recorded
	default:
		hidden = slices.DeleteFunc(hidden, func(p shell.Part) bool { return !p.IsHidden })
	}
	if script.Purpose != shell.Checks {
		return ofOtherWork(script, call.Output)
	}
	judged := ofChecks(script, hidden, call.Output)
	if recorded.Failed() && judged.Passed() { // what failed may have been something before the check
		return Unknown
	}
	return judged
}

// hasEnded reports whether the output of a command that may still be running sums a run up.
func hasEnded(output string) bool {
	r := read(output, true)
	return r.hasFailure || r.passes > 0
}

func exitedWithOne(output string) bool {
	first, _, _ := strings.Cut(output, "\n")
	return first == "Exit code 1" || !strings.HasPrefix(first, "Exit code ")
}

func asRecorded(call *transcript.Call) Verdict {
	if call.Outcome == transcript.Failed && wasNotRun(call.Output) {
		return NotRun
	}
	return NotJudged.Or(call.Outcome)
}

// wasNotRun knows the errors that a client gives to the other calls of a batch in which one failed, and
// to one that its own check of permissions stopped.
func wasNotRun(output string) bool {
	return slices.ContainsFunc([]string{"Sibling tool call errored", "Cancelled: parallel tool call", "Permission for this action was denied"},
		func(opening string) bool { return strings.HasPrefix(output, opening) })
}
