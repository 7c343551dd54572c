package verdict

import (
	"slices"
	"strings"

	"lore/internal/text/failure"
	"lore/internal/text/shell"
	"lore/internal/transcript"
)

// A verdict is of a whole script. This file says what that tells of each command in it.

// Suspects returns the commands of a failed script that may have given an error of that grade. A failed
// test came from those that run tests, and a finding from those that lint, if there are any.
func Suspects(script shell.Script, grade failure.Grade) []shell.Part {
	work, word := script.Work(), "test"
	if grade == failure.Diagnostic {
		word = "lint"
	}
	if script.Purpose != shell.Checks || !grade.IsOfTheCode() && grade != failure.Closing {
		return work
	}
	named := slices.DeleteFunc(slices.Clone(work), func(check shell.Part) bool { return !strings.Contains(strings.Join(check.Shape().Name, " "), word) })
	if len(named) == 0 {
		return work
	}
	return named
}

// For returns what a script's verdict says of one of its commands, given the call's outcome and, if
// it failed, the grade of its error.
func (v Verdict) For(script shell.Script, part shell.Part, outcome transcript.Outcome, grade failure.Grade) Verdict {
	isPart := func(other shell.Part) bool { return other.Text == part.Text }
	last, _ := script.Last()
	isLast := isPart(last)
	switch {
	case v == NotRun:
		return v
	case part.MayNotRun && !v.Failed():
		return Unknown
	case !part.IsHidden && outcome == transcript.Succeeded && (v != Unknown || script.HidesFailure()):
		return PassedByExit
	case v == PassedByOutput && slices.ContainsFunc(script.Work(), func(check shell.Part) bool { return check.MayNotRun }):
		return Unknown // the pass may be that of the fallback
	case v == FailedByExit && isLast && part.View.IsPiped && part.IsHidden && !grade.IsOfTheCode():
		return Unknown // the exit code is a filter's
	case v.Passed() && part.IsCheck():
		return v
	case !v.Failed():
		return Unknown
	}
	if script.Purpose != shell.Checks { // the steps before the last, such as git add, seldom fail
		if isLast {
			return v
		}
		return Unknown
	}
	suspects := Suspects(script, grade)
	isOfOtherKind := func(other shell.Part) bool { return other.Shape().Kind() != part.Shape().Kind() }
	if slices.ContainsFunc(suspects, isPart) && !slices.ContainsFunc(suspects, isOfOtherKind) {
		return v
	}
	return Unknown
}
