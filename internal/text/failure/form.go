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

	sketch  sketch // of the needle
	pattern func() *regexp.Regexp
}

// NewForm compiles its expression only when a line has the needle, since every hook pays for what a
// package does at its start.
func NewForm(needle, expression string) Form {
	return Form{needle, sketchOf(needle), sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })}
}

// Fits reports whether a line is of the form.
func (f Form) Fits(line string) bool {
	return strings.Contains(line, f.Needle) && f.pattern().MatchString(line)
}

// AnyFits reports whether a line is of one of some forms.
func AnyFits(forms []Form, line string) bool {
	const few = 4 // for which a sketch costs more than it saves
	if len(forms) <= few {
		return slices.ContainsFunc(forms, func(f Form) bool { return f.Fits(line) })
	}
	return NewLine(line).FitsAny(forms)
}

// A Line is one that is to be tried against many forms.
type Line struct {
	text   string
	sketch sketch
}

// NewLine prepares a line.
func NewLine(text string) *Line { return &Line{text, sketchOf(text)} }

// FitsAny is [AnyFits].
func (l *Line) FitsAny(forms []Form) bool {
	for i := range forms {
		if l.sketch.covers(&forms[i].sketch) && forms[i].Fits(l.text) {
			return true
		}
	}
	return false
}

// A sketch has a bit for each pair of neighbouring bytes in a text, whatever their case. A text has a
// needle only if it has all its bits, so one pass over a line rules out nearly all of a hundred forms.
type sketch [4]uint64

func sketchOf(text string) (s sketch) {
	for i := 1; i < len(text); i++ {
		bit := (text[i-1]|0x20)*37 + (text[i] | 0x20)
		s[bit/64] |= 1 << (bit % 64)
	}
	return s
}

func (s *sketch) covers(part *sketch) bool {
	return part[0]&^s[0]|part[1]&^s[1]|part[2]&^s[2]|part[3]&^s[3] == 0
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
	first, _, _ := strings.Cut(line[:min(len(line), longestLabel)], " ")
	if first == "" || first[0] != '[' && !strings.Contains(line, ": ") && !strings.Contains(first, "-") {
		return line // as most are, which no pattern need be tried on
	}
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
