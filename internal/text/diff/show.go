package diff

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A stored diff is lines that start with " ", "-" or "+", as in a unified diff with one line of
// context, and no line numbers. Stores also hold a coarser form, in which all from an edit's first
// changed line to its last is removed and added again. Whatever reads a diff must take both.

// Separator parts changes that are not next to each other.
const Separator = "\n@@\n"

// CutMark stands for the middle of a text that was cut. It holds no word, so it is never a hit.
const CutMark = "\n[…]\n"

// maxCompared is the most lines that are searched for those which stay. The library gives up on
// the shortest diff after a hundred changed lines, so its time is linear and its memory fixed.
const maxCompared = 20_000

// changes returns which of the removed lines give way to which of the added.
func (h Hunk) changes() []lcs.Diff {
	removed, added := len(h.Removed), len(h.Added)
	if removed == 0 || added == 0 || removed+added > maxCompared || h.isPlainReplacement() {
		return []lcs.Diff{{End: removed, ReplEnd: added}}
	}
	return lcs.DiffLines(h.Removed, h.Added)
}

// isPlainReplacement spares the library the many small edits in which no line stays.
func (h Hunk) isPlainReplacement() bool {
	const small = 400 // pairs of lines
	return len(h.Removed)*len(h.Added) <= small && !slices.ContainsFunc(h.Removed, func(line string) bool { return slices.Contains(h.Added, line) })
}

// ChangedLines says which lines of each side are not on the other. Spacing does not count.
func ChangedLines(before, after []string) (isRemoved, isAdded []bool) {
	isRemoved, isAdded = make([]bool, len(before)), make([]bool, len(after))
	first := 0
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after, first = before[1:], after[1:], first+1
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	changed := Hunk{Removed: before, Added: after}
	if len(before) > 0 && len(after) > 0 {
		changed = Hunk{Removed: withoutSpacing(before), Added: withoutSpacing(after)}
	}
	for _, change := range changed.changes() {
		for i := change.Start; i < change.End; i++ {
			isRemoved[first+i] = true
		}
		for i := change.ReplStart; i < change.ReplEnd; i++ {
			isAdded[first+i] = true
		}
	}
	return isRemoved, isAdded
}

// withoutSpacing makes all its lines of one string, since they are many and short.
func withoutSpacing(lines []string) []string {
	size := 0
	for _, line := range lines {
		size += len(line)
	}
	var all strings.Builder
	all.Grow(size)
	bare := make([]string, len(lines))
	for i, line := range lines {
		start := all.Len()
		for field := range strings.FieldsSeq(line) {
			all.WriteString(field)
		}
		bare[i] = all.String()[start:]
	}
	return bare
}

// Sides returns the text before and after some lines of a unified diff.
func Sides(lines []string) (before, after string) {
	size := 0
	for _, line := range lines {
		size += len(line)
	}
	var was, is strings.Builder
	was.Grow(size)
	is.Grow(size)
	for _, line := range lines {
		if strings.HasPrefix(line, " ") || strings.HasPrefix(line, "-") {
			was.WriteString(line[1:])
			was.WriteByte('\n')
		}
		if strings.HasPrefix(line, " ") || strings.HasPrefix(line, "+") {
			is.WriteString(line[1:])
			is.WriteByte('\n')
		}
	}
	return was.String(), is.String()
}

// Show writes the hunk as a diff, with each run of lines of one sign passed through shorten.
func (h Hunk) Show(shorten func(string) string) string {
	var runs []string
	write := func(sign string, lines []string) {
		if len(lines) > 0 {
			runs = append(runs, shorten(sign+strings.Join(lines, "\n"+sign)))
		}
	}
	write(" ", h.Above)
	shownUpTo := 0
	for _, change := range h.changes() {
		kept := h.Removed[shownUpTo:change.Start]
		if len(kept) > 2 {
			write(" ", kept[:1])
			runs = append(runs, strings.Trim(Separator, "\n"))
			kept = kept[len(kept)-1:]
		}
		write(" ", kept)
		write("-", h.Removed[change.Start:change.End])
		write("+", h.Added[change.ReplStart:change.ReplEnd])
		shownUpTo = change.End
	}
	write(" ", h.Below)
	return strings.Join(runs, "\n")
}

// IsShownBy reports whether a stored diff, of either form, is of exactly this hunk.
func (h Hunk) IsShownBy(shown string) bool {
	return Parse(shown).equals(h) || h.Show(func(run string) string { return run }) == shown
}

// After returns the lines that a stored diff shows of the edited file, in one piece for each stretch.
func After(shown string) (pieces []string) {
	for stretch := range strings.SplitSeq(shown, Separator) {
		var lines []string
		for line := range strings.SplitSeq(stretch, "\n") {
			if strings.HasPrefix(line, " ") || strings.HasPrefix(line, "+") {
				lines = append(lines, line[1:])
			}
		}
		pieces = append(pieces, strings.Join(lines, "\n"))
	}
	return pieces
}

// Parse reads a stored diff as one hunk, with the neighbours of its first and last change.
func Parse(shown string) (h Hunk) {
	for line := range strings.SplitSeq(shown, "\n") {
		switch {
		case strings.HasPrefix(line, "-"):
			h.Removed = append(h.Removed, line[1:])
			h.Below = nil
		case strings.HasPrefix(line, "+"):
			h.Added = append(h.Added, line[1:])
			h.Below = nil
		case !strings.HasPrefix(line, " "):
		case h.Removed == nil && h.Added == nil:
			h.Above = []string{line[1:]}
		default:
			h.Below = []string{line[1:]}
		}
	}
	return h
}

// Replacements returns each change of a stored diff that both removes and adds, without its neighbours.
func Replacements(shown string) (changes []Hunk) {
	var h Hunk
	for line := range strings.SplitSeq(shown+"\n ", "\n") {
		switch {
		case strings.HasPrefix(line, "-"):
			h.Removed = append(h.Removed, line[1:])
		case strings.HasPrefix(line, "+"):
			h.Added = append(h.Added, line[1:])
		case strings.HasPrefix(line, " "), line == strings.Trim(Separator, "\n"):
			if len(h.Removed) > 0 && len(h.Added) > 0 {
				changes = append(changes, h)
			}
			h = Hunk{}
		}
	}
	return changes
}

// Changed returns the lines that a stored diff adds and removes, with their signs, but for blank ones.
func Changed(shown string) (lines []string) {
	whole := Parse(shown)
	for line := range strings.SplitSeq(shown, "\n") {
		if line == "" || line[0] != '+' && line[0] != '-' || strings.TrimSpace(line[1:]) == "" {
			continue
		}
		hasStayed := slices.Contains(whole.Added, line[1:]) && slices.Contains(whole.Removed, line[1:]) // as in the coarser form
		if !hasStayed {
			lines = append(lines, line)
		}
	}
	return lines
}

// Brief returns the first few of some [Changed] lines. What was added says more than what went, so it
// gets most of the room.
func Brief(changed []string, most int) (lines []string) {
	removed := 0
	for _, line := range changed {
		if line[0] == '-' {
			removed++
		}
	}
	added := len(changed) - removed
	room := map[byte]int{'-': min(removed, max(most/3, most-added))}
	room['+'] = most - room['-']
	for _, line := range changed {
		if room[line[0]] > 0 {
			room[line[0]]--
			lines = append(lines, line)
		}
	}
	return lines
}
