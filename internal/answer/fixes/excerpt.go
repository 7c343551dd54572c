package fixes

import (
	"slices"
	"strings"
	"unicode"

	"lore/internal/text/diff"
	"lore/internal/text/failure"
	"lore/internal/transcript"
)

// clues are the texts by which a change or a remark shows that it is about an error, each with its weight.
type clues map[string]int

// The weights of clues.
const (
	ofWord   = 1
	ofName   = 4  // an identifier, or anything in quotes
	ofSource = 10 // the line of source that a finding quotes
)

func cluesTo(problem failure.Error) clues {
	const shortestWord = 4
	c := clues{}
	for _, word := range failure.Words(problem.Headline) {
		if len(word) >= shortestWord {
			c[word] = ofWord
		}
	}
	isBreak := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(problem.Headline, isBreak) {
		isIdentifier := strings.ContainsFunc(word[1:], unicode.IsUpper) || strings.Contains(word, "_")
		isSingledOut := strings.HasSuffix(problem.Headline, ": "+word) ||
			slices.ContainsFunc([]string{"`", "'", `"`}, func(quote string) bool { return strings.Contains(problem.Headline, quote+word+quote) })
		if lower := strings.ToLower(word); c[lower] > 0 && (isIdentifier || isSingledOut) {
			c[lower] = ofName
		}
	}
	if problem.Grade == failure.Diagnostic && len(problem.Lines) > 1 {
		c[strings.ToLower(strings.TrimSpace(problem.Lines[1]))] = ofSource
	}
	return c
}

func (c clues) weightIn(text string) (weight int) {
	text = strings.ToLower(text)
	for clue, each := range c {
		if strings.Contains(text, clue) {
			weight += each
		}
	}
	return weight
}

func (c clues) hasNameIn(text string) bool {
	text = strings.ToLower(text)
	for clue, weight := range c {
		if weight >= ofName && strings.Contains(text, clue) {
			return true
		}
	}
	return false
}

// changedCode returns the lines that an edit added or removed. Comments stay only if there is nothing
// else, or if they are all that was added.
func changedCode(shown string) []string {
	lines := diff.Changed(shown)
	code := slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return diff.IsComment(strings.TrimSpace(line[1:])) && !strings.Contains(line, "lint")
	})
	isAdded := func(line string) bool { return line[0] == '+' }
	if len(code) == 0 || slices.ContainsFunc(lines, isAdded) && !slices.ContainsFunc(code, isAdded) {
		return lines
	}
	return code
}

// excerptOf returns the few lines of a cure that bear most on an error.
func excerptOf(step Step, c clues) []string {
	const mostLines, ofScript = 6, 3
	_, rest, _ := strings.Cut(step.Text, "\n")
	if step.Action == transcript.Shell {
		lines := slices.DeleteFunc(strings.Split(rest, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
		at, weight := c.heaviest(lines)
		if weight == 0 {
			return nil
		}
		return lines[at:min(len(lines), at+ofScript)]
	}
	lines := changedCode(rest)
	at, weight := c.heaviest(lines)
	// From a long change, start at the line that matters, or at the one that it replaced.
	if len(lines) > mostLines && weight >= ofName {
		if at > 0 && lines[at][0] == '+' && lines[at-1][0] == '-' {
			at--
		}
		if from := lines[at:]; slices.ContainsFunc(from, func(line string) bool { return line[0] == '+' }) {
			lines = from
		}
	}
	return diff.Brief(lines, mostLines)
}

// heaviest returns the index of the first line with the greatest weight.
func (c clues) heaviest(lines []string) (at, most int) {
	for i, line := range lines {
		if weight := c.weightIn(line); weight > most {
			at, most = i, weight
		}
	}
	return at, most
}
