package failure

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Form is a kind of line that a tool prints.
type Form struct {
	// Needle is in every such line. Looking for it is far quicker than matching the pattern.
	Needle string

	pattern func() *regexp.Regexp
}

// NewForm compiles its expression only when a line has the needle, since every hook pays for what a
// package does at its start.
func NewForm(needle, expression string) Form {
	return Form{needle, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })}
}

// Fits reports whether a line is of the form.
func (f Form) Fits(line string) bool {
	return strings.Contains(line, f.Needle) && f.pattern().MatchString(line)
}

// AnyFits reports whether a line is of one of some forms.
func AnyFits(forms []Form, line string) bool {
	return slices.ContainsFunc(forms, func(f Form) bool { return f.Fits(line) })
}

// labels are what a runner of several tasks puts before each line of one.
var labels = []Form{
	NewForm("] ", `^\[[a-z0-9/@][\w:./@-]*\] `),                               // mise, concurrently
	NewForm(": ", `^[@\w./-]+[: ](build|test|lint|typecheck|check)[\w:-]*: `), // turbo, pnpm -r
	NewForm(" | ", `^[\w.-]+-\d+ +\| `),                                       // docker compose
}

// Bare returns the start of a line, without a runner's label or trailing space.
func Bare(line string) string {
	const longest = 500
	line = strings.TrimRight(line, " \t\r\n")
	line = line[strings.LastIndexByte(line, '\r')+1:] // a progress bar writes over itself
	line = line[:min(len(line), longest)]
	const longestLabel = 60
	for _, label := range labels {
		if label.Fits(line[:min(len(line), longestLabel)]) {
			return line[len(label.pattern().FindString(line)):]
		}
	}
	return line
}

// IsClientNote reports whether the agent's client added a line, which the command did not print.
func IsClientNote(line string) bool {
	return hasPrefix(line, "Exit code ", "Error: Exit code ", "Shell cwd was reset", "(Bash completed with no output)", "(no output)", "(No output)", "(No content)", "No matches found")
}

func hasPrefix(line string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
}

func hasAny(line string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(line, part) })
}
