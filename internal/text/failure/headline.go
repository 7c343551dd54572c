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

	// Lines are those of the output that the headline is made of, with those that place it.
	Lines []string
}

// Headline returns what a failed call's output says went wrong, in one line.
func Headline(output string) string { return Find(output).Headline }

// Find returns the first of an output's most telling errors.
func Find(output string) Error {
	const longest = 300
	var lines []string
	for line := range strings.Lines(output) {
		lines = append(lines, Bare(line))
	}
	var best Error
	for i, line := range lines {
		if line == "" {
			continue
		}
		if found := errorAt(lines, i); best.Lines == nil || found.Grade > best.Grade {
			best = found
		}
		if best.Grade == Diagnostic {
			break
		}
	}
	best.Headline = strings.Join(strings.Fields(best.Headline), " ")
	best.Headline = strings.ToValidUTF8(best.Headline[:min(len(best.Headline), longest)], "")
	return best
}

// leadIns say only where a test failed. The lines after them say why.
var leadIns = []Form{
	NewForm("panicked at", `^thread .* panicked at \S+:$`),
	NewForm("● ", `^\s*● [^C]|^\s*● C[^o]|^\s*● Co[^n]`), // jest, but for "Console"
	NewForm("Failure/Error:", `^\s*Failure/Error:`),      // rspec
	NewForm("]:", `^\S+#\S+ \[\S+:\d+\]:$`),              // minitest
	NewForm(": Failure", `^\S+:\d+: Failure$`),           // GoogleTest
	NewForm("Error Message:", `^\s*Error Message:$`),     // dotnet test
	NewForm("<<< ", `<<< (FAILURE|ERROR)!$`),             // maven
}

// arrow gives the place of the finding on the line above, for rustc and ruff.
var arrow = NewForm("--> ", `^\s*--> \S+:\d+`)

func errorAt(lines []string, i int) Error {
	line, after := lines[i], lines[i+1:]
	found := Error{Headline: line, Grade: GradeOf(line), Lines: []string{line}}
	switch {
	case found.Grade == TestName && strings.Contains(line, "--- FAIL: "):
		return goTestError(lines, i, found)
	case anyFits(leadIns, line):
		if why := paragraph(after); len(why) > 0 {
			return Error{Headline: strings.Join(why, " "), Grade: Assertion, Lines: append(found.Lines, why...)}
		}
	case found.Grade != Noise && len(after) > 0 && arrow.Fits(after[0]):
		found.Grade, found.Lines = Diagnostic, append(found.Lines, after[0])
	}
	return found
}

// paragraph returns the next few lines of text, up to quoted source or a stack frame.
func paragraph(lines []string) (text []string) {
	const mostLines, within = 3, 6
	for _, line := range lines[:min(len(lines), within)] {
		if line == "" {
			continue
		}
		isSource := strings.Contains(line, " | ") || hasPrefix(strings.TrimSpace(line), "note: ", "Stack Trace", "[ ")
		if len(text) == mostLines || isSource || GradeOf(line) <= Closing || anyFits(leadIns, line) {
			break
		}
		text = append(text, line)
	}
	return slices.Clip(text)
}
