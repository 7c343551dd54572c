package diff

import (
	"slices"
	"strings"
)

// A bag counts tokens or lines. What was removed counts below 0.
type bag map[string]int

func (b bag) add(lines []string, sign int) bag {
	for _, line := range lines {
		if !IsComment(line) {
			line, _, _ = strings.Cut(line, " // ")
			line, _, _ = strings.Cut(line, " # ")
			for token := range tokens(line) {
				b[token] += sign
			}
		}
	}
	return b
}

func (b bag) size() (n int) {
	for _, count := range b {
		n += max(count, -count)
	}
	return n
}

func (b bag) shared(other bag) (n int) {
	for token, count := range b {
		n += max(0, min(count, other[token])) + max(0, min(-count, -other[token]))
	}
	return n
}

// MostLike returns the one of some lines that shares most with another, or "" if none shares half.
func MostLike(line string, others []string) (like string) {
	tokensOf := func(text string) bag {
		b := bag{}
		for token := range tokens(text) {
			b[token] += len(token) // a name says more than a bracket
		}
		return b
	}
	own, best := tokensOf(line), 0.5
	for _, other := range others {
		theirs := tokensOf(other)
		if share := 2 * float64(own.shared(theirs)) / float64(max(1, own.size()+theirs.size())); share > best {
			like, best = other, share
		}
	}
	return like
}

// IsComment reports whether a line looks like a comment in some common language.
func IsComment(line string) bool {
	line = strings.TrimSpace(line) + " "
	return slices.ContainsFunc([]string{"//", "# ", "/*", "* ", "*/", "-- ", "<!--"}, func(mark string) bool { return strings.HasPrefix(line, mark) })
}

// Net returns the hunk without blank lines, nor those that it both removes and adds.
func (h Hunk) Net() Hunk {
	without := func(lines, others []string) []string {
		left := bag{}
		for _, line := range others {
			left[strings.TrimSpace(line)]++
		}
		return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
			line = strings.TrimSpace(line)
			left[line]--
			return line == "" || left[line] >= 0
		})
	}
	h.Removed, h.Added = without(h.Removed, h.Added), without(h.Added, h.Removed)
	return h
}

// Gist returns the first line of code that the hunk adds or, failing that, removes.
func (h Hunk) Gist() string {
	h = h.Net()
	isCode := func(line string) bool { return !IsComment(line) }
	if i := slices.IndexFunc(h.Added, isCode); i >= 0 {
		return strings.TrimSpace(h.Added[i])
	}
	if i := slices.IndexFunc(h.Removed, isCode); i >= 0 {
		return "removing " + strings.TrimSpace(h.Removed[i])
	}
	return "a change of comments or order"
}

// MayShareItsPlace reports whether two hunks can be at one place in a file: they have a
// neighbour in common, or none that can be compared.
func (h Hunk) MayShareItsPlace(other Hunk) bool {
	differs := false
	for _, side := range [][2][]string{{h.Above, other.Above}, {h.Below, other.Below}} {
		// An edit may begin or end within a line.
		a, b := strings.TrimSpace(strings.Join(side[0], "")), strings.TrimSpace(strings.Join(side[1], ""))
		if a == "" || b == "" {
			continue
		}
		if strings.Contains(a, b) || strings.Contains(b, a) {
			return true
		}
		differs = true
	}
	return !differs
}

// Repeats reports whether an edit is substantially that of a stored diff: it changes much the same
// tokens, in much the same lines. Comments, spacing and order do not count.
func (h Hunk) Repeats(shown string) bool {
	// alike is the share of tokens that must be the same: a retry may rename a thing or two. A change
	// of under fewTokens is too common to be known by its tokens alone.
	const alike, fewTokens = 0.8, 12
	now, then := h.Net(), Parse(shown).Net()
	netNow, netThen := bag{}.add(now.Added, 1).add(now.Removed, -1), bag{}.add(then.Added, 1).add(then.Removed, -1)
	whole := max(netNow.size(), netThen.size())
	if strings.Contains(shown, CutMark) { // what is missing of it cannot differ
		whole = netThen.size()
	}
	if whole == 0 || float64(netNow.shared(netThen)) < alike*float64(whole) {
		return false
	}
	// 5 becomes 10 in many a line, and many a place gets a "return nil".
	linesNow, linesThen := bag{}.add(now.Added, 1).add(now.Removed, 1), bag{}.add(then.Added, 1).add(then.Removed, 1)
	if whole < fewTokens && (len(now.Added) == 0 || len(now.Removed) == 0) && !now.MayShareItsPlace(then) {
		return false
	}
	return float64(linesNow.shared(linesThen)) >= alike*float64(min(linesNow.size(), linesThen.size()))
}
