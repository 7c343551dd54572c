package ingest

import (
	"strings"
	"unicode/utf8"

	"lore/internal/text/diff"
	"lore/internal/transcript"
)

// An allowance is how many bytes are kept of each end of a text.
type allowance struct{ head, tail int }

// Tool text is most of a transcript and little of its meaning, which lies at the ends:
// what was run, and how it came out.
var (
	keepToolText = allowance{600, 300}
	keepError    = allowance{2000, 2000}
	keepFileText = allowance{250, 120} // the file itself is the better record
	keepReceipt  = allowance{60, 20}   // "the file has been updated"
	keepNotice   = allowance{300, 150}
	keepTodos    = allowance{1500, 1500}
	keepChange   = allowance{400, 200} // of each side of one change
	keepDiffs    = allowance{2000, 1000}
)

func outputAllowance(call *transcript.Call) allowance {
	if call.Outcome == transcript.Failed {
		return keepError
	}
	switch call.Action {
	case transcript.Read:
		return keepFileText
	case transcript.Edit, transcript.Write, transcript.Todo:
		return keepReceipt
	default:
		return keepToolText
	}
}

// cut keeps the two ends of text, each ending between words where it can.
func (a allowance) cut(text string) string {
	const slack = 20 // how far an end moves to meet white space
	if len(text) <= a.head+a.tail+3*slack {
		return text
	}
	head, tail := a.head, len(text)-a.tail
	if i := strings.IndexAny(text[head:head+slack], " \t\n"); i >= 0 {
		head += i
	}
	if i := strings.LastIndexAny(text[tail-slack:tail], " \t\n"); i >= 0 {
		tail += i + 1 - slack
	}
	for head > 0 && !utf8.RuneStart(text[head]) {
		head--
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	return text[:head] + diff.CutMark + text[tail:]
}

// stripColours removes terminal styling, which would otherwise stick to the next word.
func stripColours(text string) string {
	const introducer = "\x1b["
	if !strings.Contains(text, introducer) {
		return text
	}
	var plain strings.Builder
	for {
		before, rest, found := strings.Cut(text, introducer)
		plain.WriteString(before)
		if !found {
			return plain.String()
		}
		text = strings.TrimLeft(rest, "0123456789;:?")
		if text != "" && '@' <= text[0] && text[0] <= '~' {
			text = text[1:]
		}
	}
}
