package lineprint

import (
	"cmp"
	"slices"
)

// A Pair is some lines of a piece, and the lines of a text that say the same. There is one of each,
// unless they were wrapped differently.
type Pair struct {
	Piece, Text Span
	Size        int  // of the piece's lines
	IsAdded     bool // some of those
	IsPart      bool // the piece has only part of the text's line
}

// A Run is pairs that follow each other, both in a piece and in a text.
type Run struct {
	Pairs []Pair

	// Weight is how unlikely it is to be chance: its size, less for each line that the text repeats.
	Weight  float64
	IsWhole bool // it is all of the piece
}

// An Effort says how hard a piece is looked for.
type Effort int

// The efforts.
const (
	// Quick starts only from lines that the text has whole, and has few of. It is for a piece that is
	// probably not there.
	Quick Effort = iota

	// Thorough also starts from common lines, from lines that were wrapped again, and from parts of lines.
	Thorough
)

// These bound the work on a text that repeats itself.
const (
	fewPlaces  = 3
	mostPlaces = 100 // that are tried for one line
	longRun    = 4   // pairs; a line in such a run is not looked for anywhere else
)

// Runs returns where a piece stands in the text. A line of the piece is in only its weightiest run,
// or in several that weigh the same, as when an edit replaced every occurrence.
func (t *Text) Runs(piece Piece, effort Effort) []Run {
	m := matcher{text: t, piece: piece, effort: effort, inRuns: make([][]placed, len(piece.Lines))}
	// The rarest lines go first, since they lead straight to the right place.
	var order []int
	counts := make([]int, len(piece.Lines))
	for i, line := range piece.Lines {
		counts[i] = cmp.Or(t.Count(line.Print), fewPlaces+1)
		if effort == Thorough || counts[i] <= fewPlaces {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return counts[a] - counts[b] })
	for _, line := range order {
		m.tryPlaces(line)
	}
	return m.weightiest()
}

// A matcher looks for one piece in one text.
type matcher struct {
	text   *Text
	piece  Piece
	effort Effort
	runs   []Run
	inRuns [][]placed // for each line of the piece
}

// placed says that a run has a line at a position of the text.
type placed struct{ run, position int }

func (m *matcher) isSettled(line int) bool {
	return slices.ContainsFunc(m.inRuns[line], func(p placed) bool { return len(m.runs[p.run].Pairs) >= longRun })
}

// tryPlaces starts a run wherever a line of the piece may stand.
func (m *matcher) tryPlaces(line int) {
	if m.isSettled(line) {
		return
	}
	places := m.text.single[m.piece.Lines[line].Print]
	for _, position := range places[:min(len(places), mostPlaces)] {
		m.grow(m.pair(Span{line, line + 1}, Span{int(position), int(position) + 1}))
	}
	if m.effort == Quick || m.isSettled(line) {
		return
	}
	m.tryRewrapped(line)
	if len(m.inRuns[line]) > 0 {
		return
	}
	parts := m.partsOf(line)
	for _, p := range parts[:min(len(parts), mostPlaces)] {
		m.grow(m.partPair(line, p.position))
	}
}

// tryRewrapped looks for the line, alone or with those after it, under other line breaks.
func (m *matcher) tryRewrapped(line int) {
	var joined Print
	for end := line + 1; end <= min(len(m.piece.Lines), line+mostWrapped); end++ {
		joined = joined.Then(m.piece.Lines[end-1].Print)
		if places := m.text.single[joined]; len(places) > 0 && end > line+1 {
			m.grow(m.pair(Span{line, end}, Span{int(places[0]), int(places[0]) + 1}))
			return
		}
		// Lines that match one for one are no sign of wrapping.
		if lines, ok := m.text.joins()[joined]; ok && m.text.Prints[lines.Start] != m.piece.Lines[line].Print {
			m.grow(m.pair(Span{line, end}, lines))
			return
		}
	}
}

// partsOf returns the lines of which an open end of the piece may be part.
func (m *matcher) partsOf(line int) []part {
	isOpenAtStart := line == 0 && m.piece.IsOpenAtStart
	isOpenAtEnd := line == len(m.piece.Lines)-1 && m.piece.IsOpenAtEnd
	if m.effort == Quick || !isOpenAtStart && !isOpenAtEnd {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(m.text.parts(m.piece.Lines[line].Print)), func(p part) bool {
		return !p.atStart && !isOpenAtStart || !p.atEnd && !isOpenAtEnd
	})
}

func (m *matcher) pair(piece, text Span) Pair {
	p := Pair{Piece: piece, Text: text}
	for _, line := range m.piece.Lines[piece.Start:piece.End] {
		p.Size += int(line.Size)
		p.IsAdded = p.IsAdded || line.IsAdded
	}
	return p
}

func (m *matcher) partPair(line, position int) Pair {
	p := m.pair(Span{line, line + 1}, Span{position, position + 1})
	p.IsPart = true
	return p
}

// grow makes a run of a pair and all that match on both sides of it, unless a run has the pair.
func (m *matcher) grow(seed Pair) {
	if slices.ContainsFunc(m.inRuns[seed.Piece.Start], func(p placed) bool { return p.position == seed.Text.Start }) {
		return
	}
	pairs := []Pair{seed}
	for next, ok := m.beside(seed, -1); ok; next, ok = m.beside(next, -1) {
		pairs = append(pairs, next)
	}
	slices.Reverse(pairs)
	for next, ok := m.beside(seed, +1); ok; next, ok = m.beside(next, +1) {
		pairs = append(pairs, next)
	}
	run := Run{Pairs: pairs, IsWhole: pairs[0].Piece.Start == 0 && pairs[len(pairs)-1].Piece.End == len(m.piece.Lines)}
	for _, p := range pairs {
		run.Weight += m.weigh(p)
		for line := p.Piece.Start; line < p.Piece.End; line++ {
			m.inRuns[line] = append(m.inRuns[line], placed{len(m.runs), p.Text.Start})
		}
	}
	m.runs = append(m.runs, run)
}

func (m *matcher) weigh(p Pair) float64 {
	repeats := mostPlaces
	for _, line := range m.text.Prints[p.Text.Start:p.Text.End] {
		repeats = min(repeats, m.text.Count(line))
	}
	return float64(p.Size) / float64(repeats)
}

// beside returns the pair after one, for a step of +1, or before it, for -1.
func (m *matcher) beside(from Pair, step int) (Pair, bool) {
	line, position := from.Piece.End, from.Text.End
	if step < 0 {
		line, position = from.Piece.Start-1, from.Text.Start-1
	}
	if line < 0 || line >= len(m.piece.Lines) || position < 0 || position >= len(m.text.Prints) {
		return Pair{}, false
	}
	if p, ok := m.pairFrom(line, position, step); ok {
		return p, true
	}
	isPart := slices.ContainsFunc(m.partsOf(line), func(p part) bool { return p.position == position })
	return m.partPair(line, position), isPart
}

// pairFrom takes a line of each side, and then further lines of whichever is shorter, until the two
// are of one size.
func (m *matcher) pairFrom(line, position, step int) (Pair, bool) {
	join := func(taken, next Print) Print {
		if step < 0 {
			return next.Then(taken)
		}
		return taken.Then(next)
	}
	lastLine, lastPosition := line, position
	ofPiece, ofText := m.piece.Lines[line].Print, m.text.Prints[position]
	for tries := mostWrapped; ofPiece.Size != ofText.Size && tries > 0; tries-- {
		if ofPiece.Size < ofText.Size {
			lastLine += step
			if lastLine < 0 || lastLine >= len(m.piece.Lines) {
				return Pair{}, false
			}
			ofPiece = join(ofPiece, m.piece.Lines[lastLine].Print)
		} else {
			lastPosition += step
			if lastPosition < 0 || lastPosition >= len(m.text.Prints) {
				return Pair{}, false
			}
			ofText = join(ofText, m.text.Prints[lastPosition])
		}
	}
	if ofPiece != ofText {
		return Pair{}, false
	}
	return m.pair(spanOf(line, lastLine), spanOf(position, lastPosition)), true
}

func spanOf(a, b int) Span { return Span{min(a, b), max(a, b) + 1} }

// weightiest takes from each run the pairs whose lines are in a weightier one, and weighs it again.
func (m *matcher) weightiest() (kept []Run) {
	for _, run := range m.runs {
		best := Run{IsWhole: run.IsWhole}
		for _, p := range run.Pairs {
			isOutweighed := slices.ContainsFunc(m.inRuns[p.Piece.Start], func(other placed) bool { return m.runs[other.run].Weight > run.Weight })
			if isOutweighed {
				best.IsWhole = false
				continue
			}
			best.Pairs = append(best.Pairs, p)
			best.Weight += m.weigh(p)
		}
		if len(best.Pairs) > 0 {
			kept = append(kept, best)
		}
	}
	return kept
}
