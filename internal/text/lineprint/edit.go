package lineprint

import (
	"slices"
	"strings"

	"lore/internal/text/diff"
)

// An Edit is what one call did to one file.
type Edit struct {
	Basis   Basis
	Pieces  []Piece
	Removed []Print

	// IsBlind says that it replaced the whole of a file whose content was not recorded, so some of
	// the lines that it added may have been there before.
	IsBlind bool
}

// A Basis is what an [Edit] was made from. The higher is the better, and the store keeps these numbers.
type Basis uint8

// The bases.
const (
	StoredDiff Basis = iota // which may be cut
	CallInput
	ClientRecord // the client's own diff, or its copies of the file
)

// A Piece is lines that an edit left in a row: some that it added, and their neighbours.
// It has no empty print.
type Piece struct {
	Lines []Line

	// An agent may replace part of a line. These say that the first line may lack its start, and
	// the last its end.
	IsOpenAtStart, IsOpenAtEnd bool
}

// A Line is one of a [Piece].
type Line struct {
	Print
	IsAdded bool // else it was there before
}

// neighbours is how many unchanged lines are kept on each side of a change, to tell its place.
const neighbours = 2

// IsEmpty reports whether the edit changed no line that counts.
func (e *Edit) IsEmpty() bool { return len(e.Pieces)+len(e.Removed) == 0 }

// Adds reports whether the edit added a line.
func (e *Edit) Adds(p Print) bool {
	return slices.ContainsFunc(e.Pieces, func(piece Piece) bool { return slices.Contains(piece.Lines, Line{p, true}) })
}

// Added returns the lines that the edit added.
func (e *Edit) Added() (added []Print) {
	for _, piece := range e.Pieces {
		for _, line := range piece.Lines {
			if line.IsAdded {
				added = append(added, line.Print)
			}
		}
	}
	return added
}

// Grows reports whether the edit added more lines than it removed.
func (e *Edit) Grows() bool {
	added := 0
	for _, piece := range e.Pieces {
		for _, line := range piece.Lines {
			if line.IsAdded {
				added++
			}
		}
		if added > len(e.Removed) {
			return true
		}
	}
	return false
}

// ReplaceLines adds the change of some whole lines into others.
func (e *Edit) ReplaceLines(before, after string) { e.replace(before, after, false, false) }

// ReplaceText adds a change that may begin and end within a line.
func (e *Edit) ReplaceText(before, after string) {
	if before == "" || after == "" {
		e.ReplaceLines(before, after)
		return
	}
	isIndented := strings.HasPrefix(after, "\t") || strings.HasPrefix(after, "  ")
	isOpenAtStart := !isIndented && !strings.HasPrefix(after, "\n")
	// Text that runs from a line's start and ends in something new nearly always ends the line too.
	// Taking it for less would credit the agent with whatever a person adds there.
	isPhrase := isOpenAtStart && !strings.Contains(after, "\n")
	endsUnchanged := before[len(before)-1] == after[len(after)-1]
	isOpenAtEnd := !strings.HasSuffix(after, "\n") && (isPhrase || endsUnchanged)
	e.replace(before, after, isOpenAtStart, isOpenAtEnd)
}

func (e *Edit) replace(before, after string, isOpenAtStart, isOpenAtEnd bool) {
	oldLines, newLines := strings.Split(before, "\n"), strings.Split(after, "\n")
	isRemoved, isAdded := diff.ChangedLines(oldLines, newLines)
	for i, text := range oldLines {
		if !isRemoved[i] {
			continue
		}
		if p := Of(text); !p.IsEmpty() {
			e.Removed = append(e.Removed, p)
		}
	}
	lines := make([]Line, 0, len(newLines))
	for i, text := range newLines {
		if p := Of(text); !p.IsEmpty() {
			lines = append(lines, Line{p, isAdded[i]})
		}
	}
	isOpenAtStart = isOpenAtStart && !Of(newLines[0]).IsEmpty()
	isOpenAtEnd = isOpenAtEnd && !Of(newLines[len(newLines)-1]).IsEmpty()
	for _, s := range aroundAdded(lines) {
		e.Pieces = append(e.Pieces, Piece{
			Lines:         lines[s.Start:s.End],
			IsOpenAtStart: isOpenAtStart && s.Start == 0,
			IsOpenAtEnd:   isOpenAtEnd && s.End == len(lines),
		})
	}
}

// A Span is a range of lines. End is excluded.
type Span struct{ Start, End int }

// aroundAdded returns the stretches of lines that are added, or near one that is.
func aroundAdded(lines []Line) (spans []Span) {
	for i, line := range lines {
		if !line.IsAdded {
			continue
		}
		near := Span{max(0, i-neighbours), min(len(lines), i+1+neighbours)}
		if last := len(spans) - 1; last >= 0 && near.Start <= spans[last].End {
			spans[last].End = near.End
		} else {
			spans = append(spans, near)
		}
	}
	return spans
}
