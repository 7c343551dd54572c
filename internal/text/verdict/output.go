package verdict

import (
	"slices"
	"strconv"
	"strings"

	"lore/internal/text/diff"
	"lore/internal/text/failure"
	"lore/internal/text/shell"
)

// A reading is what the lines of an output come to.
type reading struct {
	lines       int  // that the command printed
	isCut       bool // some lines are not there to be counted
	hasFailure  bool // a tool summed up with one
	hasFinding  bool // a compiler's error or a failed test, with no pass after it
	hasError    bool // a program's error, with no pass after it
	hasMention  bool // a word of trouble, with no pass after it
	passes      int
	hasPartPass bool
	deciding    string // the last line that summed up
}

// read goes through an output. Of several checks in one script, the pass of one says nothing of what
// another found.
func read(output string, isOneCheck bool) reading {
	r := reading{isCut: strings.Contains(output, diff.CutMark)}
	fits := func(forms []failure.Form, line string) bool {
		return slices.ContainsFunc(forms, func(f failure.Form) bool { return f.Fits(line) })
	}
	failing, passing, partPassing := within(output, failures), within(output, passes), within(output, partPasses)
	ranUnittest := false
	for line := range strings.Lines(strings.TrimSpace(output)) {
		line = failure.Bare(line)
		if failure.IsClientNote(line) {
			continue
		}
		r.lines++
		ranUnittest = ranUnittest || unittestRan.Fits(line)
		switch {
		case fits(failing, line):
			r.hasFailure, r.deciding = true, line
			return r
		case fits(partPassing, line):
			r.hasPartPass, r.hasError, r.hasMention = true, false, false
		case fits(otherFailures, line):
			r.hasError, r.deciding = true, line
		case fits(passing, line), fits(otherPasses, line), ranUnittest && unittestOK.Fits(line):
			r.passes++
			r.hasError, r.hasMention, r.deciding = false, false, line
			r.hasFinding = r.hasFinding && !isOneCheck
		default:
			r.add(failure.GradeOf(line))
		}
	}
	return r
}

// within returns the forms that some line of an output might fit, which are few.
func within(output string, forms []failure.Form) (found []failure.Form) {
	for _, f := range forms {
		if strings.Contains(output, f.Needle) {
			found = append(found, f)
		}
	}
	return found
}

func (r *reading) add(grade failure.Grade) {
	switch grade {
	case failure.Diagnostic:
		r.hasFinding = true
	case failure.Assertion, failure.Message, failure.TestName:
		r.hasError = true
	case failure.Mention, failure.Closing:
		r.hasMention = true
	case failure.Noise, failure.Plain:
	}
}

// TellingLines returns the lines of an output that a verdict goes by, and those of its error.
func TellingLines(output string, judged Verdict) (lines []string) {
	if judged.Failed() {
		lines = failure.Find(output).Lines
	}
	if deciding := read(output, true).deciding; deciding != "" && !slices.Contains(lines, deciding) {
		lines = append(lines, deciding)
	}
	return lines
}

// ofChecks judges a script whose exit code does not say how some of its checks ended.
func ofChecks(script shell.Script, hidden []shell.Part, output string) Verdict {
	if printed := ofPrintedExits(script, output); printed != Unknown {
		return printed
	}
	r := read(output, len(script.Work()) == 1)
	isEndShown := !strings.HasPrefix(output, "Output too large") && !slices.ContainsFunc(hidden, func(check shell.Part) bool {
		first := check.View.FirstLines
		return first > 0 && (r.lines >= first || r.isCut)
	})
	wouldShowFailure := isEndShown && !slices.ContainsFunc(hidden, func(check shell.Part) bool { return check.View.MayDropFailure })
	isSelected := slices.ContainsFunc(hidden, func(check shell.Part) bool { return check.View.IsSelected })
	allAnnounce := !slices.ContainsFunc(hidden, func(check shell.Part) bool { return !announcesFailure(check) })
	hasPass := r.passes > 0 || r.hasPartPass
	switch {
	case r.hasFailure, r.hasFinding:
		return FailedByOutput
	// A test that passes may log an error. Only the end of the run can tell.
	case r.hasError && isEndShown && !(hasPass && allAnnounce) && script.EndsInWork():
		return FailedByOutput
	case r.hasError && !(hasPass && allAnnounce):
		return Unknown
	case r.passes >= len(hidden), wouldShowFailure && hasPass:
		return PassedByOutput
	// A check that fails says so, and some always say it in words that are listed.
	case wouldShowFailure && !isSelected && (r.lines == 0 || allAnnounce && !r.hasMention):
		return PassedByOutput
	}
	return Unknown
}

// announcesFailure reports whether a check ends every failure with a line of signs.go, or a diagnostic.
func announcesFailure(check shell.Part) bool {
	const programs = " go golangci-lint cargo rustc tsc gcc g++ cc clang javac mvn mvnw gradle gradlew dotnet make cmake ninja ctest mise just task rake pnpm "
	return strings.Contains(programs, " "+check.Program+" ")
}

// ofPrintedExits goes by the exit codes that a script printed, if it printed each hidden one.
func ofPrintedExits(script shell.Script, output string) Verdict {
	result := PassedByExit
	for i, part := range script.Parts {
		if !part.IsHidden || !part.IsCheck() {
			continue
		}
		label, isPrinted := script.ExitLabel(i)
		codes := numbersAfter(label, output)
		switch {
		case !isPrinted || len(codes) == 0 || label == "" && len(codes) > 1:
			result = Unknown
		case slices.Max(codes) > 0:
			return FailedByExit
		}
	}
	if !script.HidesFailure() {
		return Unknown
	}
	return result
}

// numbersAfter returns the numbers in the lines that start with a label and a number. With no label,
// the number must be the whole line.
func numbersAfter(label, output string) (numbers []int) {
	for line := range strings.Lines(output) {
		rest, hasLabel := strings.CutPrefix(strings.TrimRight(line, "\r\n"), label)
		if label != "" {
			rest = rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
		}
		if number, err := strconv.Atoi(rest); hasLabel && err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// ofOtherWork judges a command that is no check. There is no telling that one passed, and only its
// last lines can say that it failed.
func ofOtherWork(script shell.Script, output string) Verdict {
	const lastLines = 3
	work := script.Work()
	lines := slices.DeleteFunc(strings.Split(strings.TrimSpace(output), "\n"), func(line string) bool {
		return failure.IsClientNote(line) || strings.HasPrefix(line, "hint: ")
	})
	if len(work) == 0 || !script.EndsInWork() {
		return Unknown
	}
	if view := work[len(work)-1].View; view.IsSelected || view.FirstLines > 0 && len(lines) >= view.FirstLines {
		return Unknown
	}
	for _, line := range lines[max(0, len(lines)-lastLines):] {
		isQuoted := strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")
		if !isQuoted && failure.GradeOf(failure.Bare(line)) >= failure.Message {
			return FailedByOutput
		}
	}
	return Unknown
}
