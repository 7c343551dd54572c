package lineprint

// A Text is the lines of a file, ready to have edits looked for in them. It leaves out those whose
// prints are empty, and its methods count positions among the rest.
type Text struct {
	Prints  []Print
	Numbers []int // by position, the line's index among all that were given

	lines   []string          // by position; nil if only the prints were given
	single  map[Print][]int32 // the positions of each print
	wrapped map[Print]Span    // some lines in a row, which may once have been one; made when needed
	words   *wordIndex        // made when needed
}

// mostWrapped is the most lines that a formatter is taken to make of one.
const mostWrapped = 12

// NewText prepares some lines.
func NewText(lines []string) *Text {
	prints := make([]Print, len(lines))
	for i, line := range lines {
		prints[i] = Of(line)
	}
	t := TextOfPrints(prints)
	t.lines = make([]string, len(t.Numbers))
	for position, number := range t.Numbers {
		t.lines[position] = lines[number]
	}
	return t
}

// TextOfPrints is [NewText] without the lines themselves, so part of a line is never found in it.
func TextOfPrints(prints []Print) *Text {
	t := &Text{single: make(map[Print][]int32, len(prints))}
	for number, p := range prints {
		if !p.IsEmpty() {
			t.single[p] = append(t.single[p], int32(len(t.Prints)))
			t.Prints = append(t.Prints, p)
			t.Numbers = append(t.Numbers, number)
		}
	}
	return t
}

// Count returns how many lines have a print.
func (t *Text) Count(p Print) int { return len(t.single[p]) }

// Has reports whether a line is in the text, perhaps wrapped over several.
func (t *Text) Has(p Print) bool {
	if t.Count(p) > 0 {
		return true
	}
	_, isWrapped := t.joins()[p]
	return isWrapped
}

// HasPart reports whether a print is that of some line, or of a part of one.
func (t *Text) HasPart(p Print) bool { return len(t.parts(p)) > 0 }

// joins returns the print of each few lines in a row, with the last place that has it.
func (t *Text) joins() map[Print]Span {
	if t.wrapped != nil {
		return t.wrapped
	}
	const longestLine = 200 // of a line before it was wrapped
	t.wrapped = make(map[Print]Span, len(t.Prints)*mostWrapped/2)
	for start, joined := range t.Prints {
		for end := start + 2; end <= min(len(t.Prints), start+mostWrapped); end++ {
			joined = joined.Then(t.Prints[end-1])
			if joined.Size > longestLine {
				break
			}
			t.wrapped[joined] = Span{start, end}
		}
	}
	return t.wrapped
}

// A part is a place where a print is found within a line.
type part struct {
	position       int
	atStart, atEnd bool
}

// A wordIndex gives the print of any stretch of a text that runs from one edge of a word to another.
type wordIndex struct {
	sums   []uint32 // of the first so many bytes that count
	isEdge []bool   // by the same offsets
	starts []int    // the offset of each line, and of the end
	found  map[Print][]part
}

func newWordIndex(lines []string) *wordIndex {
	isWord := func(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' }
	w := &wordIndex{sums: []uint32{0}, found: map[Print][]part{}}
	for _, line := range lines {
		w.starts = append(w.starts, len(w.isEdge))
		for i := range len(line) {
			if isLayout[line[i]] {
				continue
			}
			w.isEdge = append(w.isEdge, i == 0 || !isWord(line[i-1]) || !isWord(line[i]))
			w.sums = append(w.sums, w.sums[len(w.sums)-1]*base+uint32(line[i]))
		}
	}
	w.starts = append(w.starts, len(w.isEdge))
	w.isEdge = append(w.isEdge, true)
	return w
}

// parts returns the lines that hold a print, in order.
func (t *Text) parts(p Print) []part {
	if t.lines == nil {
		return nil
	}
	if t.words == nil {
		t.words = newWordIndex(t.lines)
	}
	w := t.words
	found, isKnown := w.found[p]
	if isKnown {
		return found
	}
	size, factor := int(p.Size), shift(p.Size)
	for position := range t.lines {
		first, last := w.starts[position], w.starts[position+1]-size
		for from := first; from <= last; from++ {
			if w.sums[from+size]-w.sums[from]*factor == p.Sum && w.isEdge[from] && w.isEdge[from+size] {
				found = append(found, part{position, from == first, from == last})
			}
		}
	}
	w.found[p] = found
	return found
}
