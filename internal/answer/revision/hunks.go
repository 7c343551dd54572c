package revision

import (
	"slices"
	"strings"

	"lore/internal/system/textfile"
	"lore/internal/transcript"
)

// A side of a diff is the mark of the lines that only it has.
type side byte

const (
	oldSide side = '-'
	newSide side = '+'
)

// shows reports whether a text has the lines that one side of the hunks has, at their numbers.
// That gives away most changes that no call recorded.
func shows(hunks []transcript.Hunk, which side, text string) bool {
	if len(hunks) == 0 {
		return true
	}
	lines := strings.Split(text, "\n")
	for _, h := range hunks {
		at := max(h.OldStart, 1) - 1
		if which == newSide {
			at = max(h.NewStart, 1) - 1
		}
		for _, line := range h.Lines {
			if line[0] != ' ' && line[0] != byte(which) {
				continue
			}
			if at >= len(lines) || !sameLine(lines[at], line[1:]) {
				return false
			}
			at++
		}
	}
	return true
}

func sameLine(a, b string) bool { return a == b || asShown(a) == asShown(b) }

func asShown(line string) string {
	mark, _ := textfile.Mark(line)
	line = strings.TrimSuffix(line[len(mark):], "\r")
	rest := strings.TrimLeft(line, "\t")
	return strings.Repeat("  ", len(line)-len(rest)) + rest
}

func sameButForTabs(a, b string) bool {
	return slices.EqualFunc(strings.Split(a, "\n"), strings.Split(b, "\n"), sameLine)
}

// undo returns what a text was before the hunks. It is not exact if a line that only they have
// may have begun with a tab.
func undo(text string, hunks []transcript.Hunk) (old string, isExact, ok bool) {
	if !shows(hunks, newSide, text) {
		return "", false, false
	}
	lines := slices.Collect(strings.Lines(text))
	var kept []string
	at, isExact := 0, true
	for _, h := range hunks {
		start := max(h.NewStart, 1) - 1
		if start < at || start > len(lines) {
			return "", false, false
		}
		kept = append(kept, lines[at:start]...)
		at = start
		for i, line := range h.Lines {
			switch {
			case line[0] == byte(oldSide):
				kept = append(kept, line[1:]+"\n")
				isExact = isExact && !strings.HasPrefix(line[1:], "  ")
			case line[0] == '\\':
				if i > 0 && h.Lines[i-1][0] == byte(oldSide) {
					kept[len(kept)-1] = h.Lines[i-1][1:]
				}
			case at >= len(lines):
				return "", false, false
			case line[0] == ' ':
				kept = append(kept, lines[at])
				at++
			default:
				at++
			}
		}
	}
	return strings.Join(append(kept, lines[at:]...), ""), isExact, true
}
