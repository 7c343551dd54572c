package failure

import (
	"slices"
	"strings"
)

// An Error is what an output says went wrong.
type Error struct {
	// Headline says it in one line.
	Headline string
	Grade    Grade

	// Test is the line that names the test that failed, if that is not in the headline.
	Test string

	// Lines are those of the output that the headline is made of, with those that place it.
	Lines []string
}

// Files returns the files that an error names, as it spells them.
func (e Error) Files() (files []string) {
	for _, line := range e.Lines {
		for _, match := range place.pattern().FindAllStringSubmatch(line, -1) {
			files = append(files, match[1])
		}
	}
	return files
}

var place = NewForm("", `([\w./\\@+-]+\.[A-Za-z]\w{0,5})(?::\d|\(\d|:\[\d|", line \d|::|:?$)`)

// Headline returns what a failed call's output says went wrong, in one line.
func Headline(output string) string { return Find(output).Headline }

// Find returns the first of an output's most telling errors.
func Find(output string) (best Error) {
	lines := linesOf(output)
	for i, line := range lines {
		// Only a finding outranks an assertion, and grading the rest of a long output takes time.
		if line == "" || best.Grade == Assertion && !IsDiagnostic(line) {
			continue
		}
		// With no word of trouble to go by, a program's last words are likeliest to say what stopped it.
		if found := errorAt(lines, i); best.Lines == nil || found.Grade > best.Grade || found.Grade == Plain && best.Grade == Plain {
			best = found
		}
		if best.Grade == Diagnostic {
			break
		}
	}
	return best.tidied()
}

// All returns everything in an output that may be an error.
func All(output string) (all []Error) {
	lines := linesOf(output)
	for i := range lines {
		if found := errorAt(lines, i); found.Grade >= Mention {
			all = append(all, found.tidied())
		}
	}
	return all
}

// OfOneKind returns the error that [Find] does, and then the others that are as telling, as a linter's
// findings are.
func OfOneKind(output string) []Error {
	first := Find(output)
	others := slices.DeleteFunc(All(output), func(other Error) bool { return other.Grade != first.Grade || other.Headline == first.Headline })
	return append([]Error{first}, others...)
}

func linesOf(output string) (lines []string) {
	for line := range strings.Lines(output) {
		lines = append(lines, Bare(line))
	}
	return lines
}

func (e Error) tidied() Error {
	const longest = 300
	e.Headline = strings.Join(strings.Fields(e.Headline), " ")
	e.Headline = strings.ToValidUTF8(e.Headline[:min(len(e.Headline), longest)], "")
	return e
}

// leadIns say only where a test failed. The lines after them say why.
var leadIns = []Form{
	NewForm("panicked at", `^thread .* panicked at \S+:$`),
	NewForm("● ", `^\s*● [^C]|^\s*● C[^o]|^\s*● Co[^n]`), // jest, but for "Console"
	NewForm("Failure/Error:", `^\s*Failure/Error:`),      // rspec
	NewForm("]:", `^\S+#\S+ \[\S+:\d+\]:$`),              // minitest
	NewForm(": Failure", `^\S+:\d+: Failure$`),           // GoogleTest
	NewForm("Error Message:", `^\s*Error Message:$`),     // dotnet test
	NewForm("error: |-", `^\s*error: \|-$`),              // node --test
	NewForm("━━", `^\S+(:\d+:\d+ \S+| format) .*━━`),     // biome
	NewForm("CMake Error", `^CMake Error at .*:$`),
	NewForm("What went wrong", `^\* What went wrong:`), // gradle
	NewForm("<<< ", `<<< (FAILURE|ERROR)!$`),           // maven
}

var taggedError = NewForm(" ERROR ", `^[a-z]+ ERROR `)

// arrow gives the place of the finding on the line above, for rustc and ruff.
var arrow = NewForm("--> ", `^\s*--> \S+:\d+`)

func errorAt(lines []string, i int) Error {
	line, after := lines[i], lines[i+1:]
	found := Error{Headline: line, Grade: GradeOf(line), Lines: []string{line}}
	switch {
	case found.Grade == TestName && hasAny(line, "--- FAIL: ", "=== FAIL: "):
		return goTestError(lines, i, found)
	case found.Grade == Package && i > 0 && GradeOf(lines[i-1]) >= Plain && GradeOf(lines[i-1]) <= Message:
		// Tests that run to their end print a bare FAIL here. So these died, with those words.
		return Error{Headline: lines[i-1], Grade: Culprit, Lines: []string{lines[i-1], line}}
	case AnyFits(leadIns, line):
		if why := paragraph(after); len(why) > 0 {
			return Error{Headline: strings.Join(why, " "), Grade: Assertion, Test: line, Lines: append(found.Lines, why...)}
		}
	case strings.HasPrefix(line, "error: expect("): // bun
		found.Lines = append(found.Lines, paragraph(after)...)
		found.Headline, found.Grade = strings.Join(found.Lines, " "), Assertion
	case found.Grade != Noise && len(after) > 0 && arrow.Fits(after[0]):
		found.Grade, found.Lines = Diagnostic, append(found.Lines, after[0])
	case found.Grade == Diagnostic && len(after) > 0 && isIndented(after[0]) && GradeOf(after[0]) != Diagnostic:
		found.Lines = append(found.Lines, after[0]) // the source that it quotes
	case len(after) > 0 && taggedError.Fits(line) && taggedError.Fits(after[0]) && found.Grade != Closing:
		// Such a tool says what it was doing, and then why that failed.
		found.Lines = append(found.Lines, after[0])
		found.Headline = line + ": " + after[0][len(taggedError.pattern().FindString(after[0])):]
	case found.Grade == Message || found.Grade == Assertion:
		found.Lines = append(found.Lines, nearestPlace(lines, i)...)
	}
	return found
}

// nearestPlace returns the stack frame or the like that is next to an error, if there is one. Python's
// comes before, and most others' after.
func nearestPlace(lines []string, at int) []string {
	for _, distance := range []int{1, -2, -3, 2, 3, -1} {
		if i := at + distance; 0 <= i && i < len(lines) && GradeOf(lines[i]) != Diagnostic && place.Fits(lines[i]) {
			return lines[i : i+1]
		}
	}
	return nil
}

// paragraph returns the next few lines of text, up to quoted source or a stack frame.
func paragraph(lines []string) (text []string) {
	const mostLines, within = 3, 6
	for _, line := range lines[:min(len(lines), within)] {
		if line == "" {
			continue
		}
		isOver := hasPrefix(strings.TrimSpace(line), "note: ", "Stack Trace", "[ ", "code: ", "* Try")
		if len(text) == mostLines || isOver || GradeOf(line) <= Closing || AnyFits(leadIns, line) {
			break
		}
		text = append(text, line)
	}
	return slices.Clip(text)
}
