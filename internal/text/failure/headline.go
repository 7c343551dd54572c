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
		// With no word of trouble to go by, a program's last words are likeliest to say what stopped it.
		if found := errorAt(lines, i); best.Lines == nil || found.Grade > best.Grade || found.Grade == Plain && best.Grade == Plain {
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
	NewForm("error: |-", `^\s*error: \|-$`),              // node --test
	NewForm("━━", `^\S+(:\d+:\d+ \S+| format) .*━━`),     // biome
	NewForm("CMake Error", `^CMake Error at .*:$`),
	NewForm("What went wrong", `^\* What went wrong:`), // gradle
	NewForm("<<< ", `<<< (FAILURE|ERROR)!$`),           // maven
}

// arrow gives the place of the finding on the line above, for rustc and ruff.
var arrow = NewForm("--> ", `^\s*--> \S+:\d+`)

func errorAt(lines []string, i int) Error {
	line, after := lines[i], lines[i+1:]
	found := Error{Headline: line, Grade: GradeOf(line), Lines: []string{line}}
	switch {
	case found.Grade == TestName && hasAny(line, "--- FAIL: ", "=== FAIL: "):
		return goTestError(lines, i, found)
	case AnyFits(leadIns, line):
		if why := paragraph(after); len(why) > 0 {
			return Error{Headline: strings.Join(why, " "), Grade: Assertion, Lines: append(found.Lines, why...)}
		}
	case strings.HasPrefix(line, "error: expect("): // bun
		found.Lines = append(found.Lines, paragraph(after)...)
		found.Headline, found.Grade = strings.Join(found.Lines, " "), Assertion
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
		isOver := hasPrefix(strings.TrimSpace(line), "note: ", "Stack Trace", "[ ", "code: ", "* Try")
		if len(text) == mostLines || isOver || GradeOf(line) <= Closing || AnyFits(leadIns, line) {
			break
		}
		text = append(text, line)
	}
	return slices.Clip(text)
}
