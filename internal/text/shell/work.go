package shell

import (
	"slices"
	"strings"
)

// A Purpose is what a script is for. The record of activity keeps these numbers: only append.
type Purpose uint8

// The purposes.
const (
	Runs   Purpose = iota // anything else
	Checks                // it runs tests, a build or a linter
	Looks                 // it surely changes and checks nothing
)

// A Script is a command line, parsed.
type Script struct {
	Parts   []Part
	Purpose Purpose

	writesFile bool
}

// Read parses a command line.
func Read(text string) Script {
	r := parse(text)
	s := Script{Parts: r.parts, writesFile: r.writesFile}
	switch {
	case slices.ContainsFunc(r.parts, Part.IsCheck):
		s.Purpose = Checks
	case !r.isPartial && !r.writesFile && !slices.ContainsFunc(r.parts, func(p Part) bool { return !p.onlyLooks() }):
		s.Purpose = Looks
	}
	return s
}

// Work returns the parts that the script is run for: its checks, or else those that do more than
// look or pass output on.
func (s Script) Work() (work []Part) {
	for _, p := range s.Parts {
		if s.Purpose == Checks && p.IsCheck() || s.Purpose == Runs && !p.isHelper && !p.onlyLooks() || s.Purpose == Looks && !p.isHelper {
			work = append(work, p)
		}
	}
	if len(work) == 0 { // as in cat a.json | python3 check.py
		return slices.DeleteFunc(slices.Clone(s.Parts), Part.onlyLooks)
	}
	return work
}

// Changes reports whether a script may change something, apart from what its checks do.
func (s Script) Changes() bool {
	writesText := s.writesFile && slices.ContainsFunc(s.Parts, func(p Part) bool { return among(" cat echo printf ", p.Program) && p.View.MayDropFailure })
	return writesText || slices.ContainsFunc(s.Parts, func(p Part) bool {
		mends := slices.Contains(p.Args, "--fix") || slices.Contains(p.Args, "--write")
		return !p.isHelper && !p.onlyLooks() && (!p.IsCheck() || mends)
	})
}

// IsAdHoc reports whether a command's program is given on the spot, as to python -c.
func (p Part) IsAdHoc() bool {
	return among(interpreters, p.Program) && (len(p.Args) == 0 || among(" - -c -e ", p.Args[0]))
}

// Essence is equal for two scripts that do the same work, whatever becomes of their output.
func (s Script) Essence() string {
	var lines []string
	for _, p := range s.Work() {
		lines = append(lines, p.Text)
	}
	return strings.Join(lines, "\n")
}
