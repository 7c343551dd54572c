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
	lines        int  // that the command printed
	isCut        bool // some lines are not there to be counted
	saysAnything bool // more than banners and warnings
	hasFailure   bool // a tool summed up with one
	hasFinding   bool // a compiler's error or a count of failures, with no pass after it
	hasError     bool // a program's error, with no pass after it
	hasMention   bool // a word of trouble, with no pass after it
	passes       int
	hasPartPass  bool
	deciding     string // the last line that summed up
}

var stackFrame = failure.NewForm(" at ", `^\s+at .*:\d+:\d+\)?( \{)?$`)

// read goes through an output. Of several checks in one script, the pass of one says nothing of what
// another found.
func read(output string, isOneCheck bool) reading {
	r := reading{isCut: strings.Contains(output, diff.CutMark)}
	ranUnittest := false
	var pending []string // lines since the last pass, which are dear to grade and may never matter
	for line := range strings.Lines(strings.TrimSpace(output)) {
		line = failure.Bare(line)
		if failure.IsClientNote(line) {
			continue
		}
		r.lines++
		ranUnittest = ranUnittest || unittestRan.Fits(line)
		switch l := failure.NewLine(line); {
		case l.FitsAny(failures):
			r.hasFailure, r.deciding = true, line
			return r
		case l.FitsAny(partPasses):
			r.hasPartPass = true
			r.hasFinding = r.hasFinding || slices.ContainsFunc(pending, failure.IsDiagnostic)
			pending = pending[:0]
		case l.FitsAny(otherFailures):
			r.hasFinding, r.deciding = true, line
		case l.FitsAny(passes), l.FitsAny(otherPasses), ranUnittest && unittestOK.Fits(line):
			r.passes++
			r.deciding = line
			r.hasFinding = !isOneCheck && (r.hasFinding || slices.ContainsFunc(pending, failure.IsDiagnostic))
			pending = pending[:0]
		default:
			pending = append(pending, line)
		}
	}
	for _, line := range pending {
		r.add(line)
	}
	return r
}

func (r *reading) add(line string) {
	grade := failure.GradeOf(line)
	r.hasError = r.hasError || stackFrame.Fits(line)
	r.saysAnything = r.saysAnything || grade != failure.Noise
	switch grade {
	case failure.Diagnostic:
		r.hasFinding = true
	case failure.Assertion, failure.Culprit, failure.Package, failure.Message, failure.TestName:
		r.hasError = true
	case failure.Mention, failure.Closing:
		r.hasMention = true
	case failure.Noise, failure.Plain:
	}
}

// Passages returns the error of an output and the line that sums it up, which are what a verdict goes by.
func Passages(output string, judged Verdict) (passages []string) {
	if judged.Failed() {
		passages = append(passages, strings.Join(failure.Find(output).Lines, "\n"))
	}
	if judged == FailedByExit {
		return passages
	}
	if deciding := read(output, true).deciding; deciding != "" && !strings.Contains(strings.Join(passages, ""), deciding) {
		passages = append(passages, deciding)
	}
	return passages
}

// ofChecks judges a script whose exit code does not say how some of its checks ended.
func ofChecks(script shell.Script, hidden []shell.Part, output string) Verdict {
	if printed := ofPrintedExits(script, output); printed != Unknown {
		return printed
	}
	r := read(output, len(script.Work()) == 1)
	if r.hasFailure || r.hasFinding {
		return FailedByOutput
	}
	every := func(test func(shell.Part) bool) bool {
		return !slices.ContainsFunc(hidden, func(check shell.Part) bool { return !test(check) })
	}
	// A test that passes may log an error, and one that fails may follow many that pass.
	isEndShown := every(func(c shell.Part) bool { return onlyPrintsErrors(c) || !r.mayFill(c.View.FirstLines) }) && !strings.HasPrefix(output, "Output too large")
	if !isEndShown {
		return Unknown
	}
	wouldShowFailure := every(func(c shell.Part) bool { return !c.View.MayDropFailure })
	isWhole := wouldShowFailure && every(func(c shell.Part) bool { return !c.View.IsSelected && !r.mayFill(c.View.LastLines) })
	hasPass := r.passes >= len(hidden) || wouldShowFailure && (r.passes > 0 || r.hasPartPass)
	switch {
	case hasPass && r.hasError && slices.ContainsFunc(hidden, func(c shell.Part) bool { return isOneOf(c, quietRunners) }):
		return Unknown // the error may be that of the script's next step
	case hasPass:
		return PassedByOutput
	case wouldShowFailure && every(func(c shell.Part) bool { return isOneOf(c, announcers) && !c.View.IsSelected }) && !r.isOnlyAnError():
		return PassedByOutput
	case r.hasError && script.PrintsOnlyChecks():
		return FailedByOutput
	case isWhole && !r.hasError && (!r.saysAnything || !r.hasMention && every(func(c shell.Part) bool { return isOneOf(c, compilers) })):
		return PassedByOutput // a check that fails says so
	}
	return Unknown
}

// mayFill reports whether a head or a tail of that many lines may have left some out. Clients trim
// blank lines from both ends.
func (r reading) mayFill(limit int) bool {
	const blankLines = 3
	return limit > 0 && r.lines > 0 && (r.isCut || r.lines+blankLines >= limit)
}

// onlyPrintsErrors reports whether a check's first lines would show its failure.
func onlyPrintsErrors(check shell.Part) bool {
	return check.Program == "tsc" || check.Program == "go" && (check.Args[0] == "build" || check.Args[0] == "vet")
}

// isOnlyAnError reports whether a program refused to start, as over a wrong flag.
func (r reading) isOnlyAnError() bool {
	const fewLines = 3
	return r.lines <= fewLines && (r.hasError || r.hasMention)
}

const (
	// announcers end every failure with a line of signs.go, so a run without one has passed.
	announcers = " make mise just task rake pnpm ninja ctest mvn mvnw gradle gradlew "

	// compilers put every failure in a form that the package failure knows.
	compilers = " go golangci-lint cargo rustc tsc gcc g++ cc c++ clang clang++ javac dotnet cmake "

	// quietRunners may add nothing of their own when a step of their script fails.
	quietRunners = " npm yarn bun sh bash "
)

func isOneOf(check shell.Part, programs string) bool {
	return strings.Contains(programs, " "+check.Program+" ")
}

// ofPrintedExits goes by what a script printed of the exit codes that it hid, as in
// make > log; echo "exit=$?" or make && echo built; ls.
func ofPrintedExits(script shell.Script, output string) Verdict {
	if !script.HidesFailure() {
		return Unknown
	}
	result := PassedByExit
	for i, part := range script.Parts {
		if !part.IsHidden || !part.IsCheck() {
			continue
		}
		if OfPart(part, output).Passed() {
			continue
		}
		label, isPrinted := script.ExitLabel(i)
		if !isPrinted {
			result = Unknown
			continue
		}
		codes := numbersAfter(label, output)
		if len(codes) == 0 || label == "" && len(codes) > 1 {
			result = Unknown
		} else if slices.Max(codes) > 0 {
			return FailedByExit
		}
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

// ofOtherWork judges a command that is no check. Only its last lines can say that it failed, and only
// those in endings.go say that they passed.
func ofOtherWork(script shell.Script, output string) Verdict {
	const lastLines = 3
	work := script.Work()
	lines := slices.DeleteFunc(strings.Split(strings.TrimSpace(output), "\n"), func(line string) bool {
		return failure.IsClientNote(line) || strings.HasPrefix(line, "hint: ")
	})
	if len(work) == 0 {
		return Unknown
	}
	own := OfPart(work[len(work)-1], output)
	if !script.EndsInWork() {
		return own
	}
	if view := work[len(work)-1].View; view.IsSelected || view.FirstLines > 0 && len(lines) >= view.FirstLines {
		return own
	}
	for _, line := range lines[max(0, len(lines)-lastLines):] {
		line = failure.Bare(line)
		isQuoted := strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")
		if failure.AnyFits(failures, line) || !isQuoted && failure.GradeOf(line) >= failure.Message {
			return FailedByOutput
		}
	}
	return own
}
