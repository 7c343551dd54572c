package ingest

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"lore/internal/index/activity"
	"lore/internal/text/diff"
	"lore/internal/text/shell"
	"lore/internal/text/verdict"
	"lore/internal/transcript"
)

// An allowance is how many bytes are kept of each end of a text.
type allowance struct{ head, tail int }

// Tool text is most of a transcript and little of its meaning, which lies at the ends:
// what was run, and how it came out.
var (
	keepToolText  = allowance{600, 300}
	keepError     = allowance{2000, 2000}
	keepFileText  = allowance{250, 120} // the file itself is the better record
	keepReceipt   = allowance{60, 20}   // "the file has been updated"
	keepNotice    = allowance{300, 150}
	keepArguments = allowance{24 << 10, 8 << 10} // of a tool that lore does not know: often a message or a ticket
	keepAll       = allowance{math.MaxInt32 / 2, 0}
	keepTodos     = allowance{1500, 1500}
	keepChange    = allowance{400, 200} // of each side of one change
	keepDiffs     = allowance{2000, 1000}
)

// cutOutput shortens a call's output, and returns the allowance that it went by. A verdict is made from
// the stored text, so that it is the same in an export and after an upgrade: the cut must not change it.
func cutOutput(m *transcript.Message, script shell.Script) allowance {
	call, whole := &m.Call, m.Call.Output
	keep := outputAllowance(call)
	if m.IsCut {
		keep = keepError
	}
	if keep.holds(whole) {
		return keep
	}
	// A hook's chatter must not push the line that names a commit into the part that goes.
	lines := activity.MadeLines(m, script)
	if call.Action == transcript.Shell {
		judged := verdict.OfCommand(script, call)
		call.Output = keep.cut(whole)
		if judged.Failed() || judged != verdict.OfCommand(script, call) {
			keep = keepError
			lines = append(lines, verdict.Passages(whole, judged)...)
		}
	}
	call.Output = keep.cutAround(whole, lines)
	return keep
}

// cutAround is cut that also keeps some lines or passages, in the middle.
func (a allowance) cutAround(text string, lines []string) string {
	const most = 20
	cut := a.cut(text)
	lost := slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(cut, line) })
	if len(lost) == 0 || cut == text {
		return cut
	}
	return strings.Replace(cut, diff.CutMark, diff.CutMark+strings.Join(lost[:min(len(lost), most)], "\n")+diff.CutMark, 1)
}

func outputAllowance(call *transcript.Call) allowance {
	if call.Outcome == transcript.Failed {
		return keepError
	}
	switch call.Action {
	case transcript.Read:
		return keepFileText
	case transcript.Edit, transcript.Write, transcript.Todo:
		return keepReceipt
	case transcript.Delegate:
		return keepAll // a report that the reader left with its call
	default:
		return keepToolText
	}
}

// slack is how far an end moves to meet white space.
const slack = 20

// holds reports whether text is kept whole.
func (a allowance) holds(text string) bool { return len(text) <= a.head+a.tail+3*slack }

// cut keeps the two ends of text, each ending between words where it can.
func (a allowance) cut(text string) string {
	if a.holds(text) {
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
