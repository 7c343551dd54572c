// Package lineprint owns what makes two lines of code the same line, wherever they have got to.
//
// A line is known by its print: a hash of its characters, without those that formatters add and
// take away. The print of two lines in a row follows from theirs, so code that was wrapped
// differently is recognised too, without keeping its text.
//
// An [Edit] is the prints of what one call did to a file (edit.go), as the store keeps them
// (codec.go). A [Text] finds where an edit's lines stand in a file (text.go, runs.go).
package lineprint

import "strings"

// A Print stands for a line, or for several in a row. That of a line with only spacing and
// brackets is empty. The store keeps these numbers.
type Print struct {
	Size uint32 // how many bytes count
	Sum  uint32 // those bytes, read as the digits of a number
}

// base is odd, so that no byte is ever shifted out of a sum.
const base = 0x9e3779b1

// isLayout holds for the bytes that do not count.
var isLayout = [256]bool{
	' ': true, '\t': true, '\r': true, '\n': true, '\f': true, '\v': true, '\\': true,
	'(': true, ')': true, '[': true, ']': true, '{': true, '}': true,
	',': true, ';': true, '"': true, '\'': true, '`': true,
}

// Of returns a line's print.
func Of(line string) (p Print) {
	for i := range len(line) {
		if c := line[i]; !isLayout[c] {
			p.Size++
			p.Sum = p.Sum*base + uint32(c)
		}
	}
	return p
}

// OfLines returns the prints of a text's lines, but for the empty ones.
func OfLines(text string) (prints []Print) {
	for line := range strings.Lines(text) {
		if p := Of(line); !p.IsEmpty() {
			prints = append(prints, p)
		}
	}
	return prints
}

// IsEmpty reports whether nothing in the line counts.
func (p Print) IsEmpty() bool { return p.Size == 0 }

// Then returns the print of p followed by next.
func (p Print) Then(next Print) Print {
	return Print{Size: p.Size + next.Size, Sum: p.Sum*shift(next.Size) + next.Sum}
}

// shift returns base to the power of size.
func shift(size uint32) uint32 {
	result := smallShifts[size%uint32(len(smallShifts))]
	factor := smallShifts[len(smallShifts)-1] * base
	for size /= uint32(len(smallShifts)); size > 0; size >>= 1 {
		if size&1 == 1 {
			result *= factor
		}
		factor *= factor
	}
	return result
}

// smallShifts are those of most lines.
var smallShifts = func() (powers [128]uint32) {
	powers[0] = 1
	for i := range powers[1:] {
		powers[i+1] = powers[i] * base
	}
	return powers
}()
