package landed

import (
	"slices"

	"lore/internal/index/edits"
	"lore/internal/text/lineprint"
)

// A piece is the lines that an edit added in one place, and that its session left there.
type piece struct {
	lineprint.Piece
	edit *edits.Edit
	file *edits.File
	size int

	heldBy []*change // for each line, the first to add it; or nil
}

// piecesOf takes edits, the oldest first, and returns what was left of them when their sessions ended.
func piecesOf(list []*edits.Edit, files map[int64]*edits.File) (pieces []*piece) {
	type sessionFile struct{ session, file int64 }
	removedLater, isOverwritten := map[sessionFile]map[lineprint.Print]int{}, map[sessionFile]bool{}
	for _, e := range slices.Backward(list) {
		key := sessionFile{e.Session, e.File}
		if isOverwritten[key] {
			continue
		}
		if removedLater[key] == nil {
			removedLater[key] = map[lineprint.Print]int{}
		}
		removed := removedLater[key]
		for _, whole := range e.Pieces {
			p := &piece{edit: e, file: files[e.File]}
			for i, line := range whole.Lines {
				if line.IsAdded && removed[line.Print] > 0 {
					removed[line.Print]--
				} else if line.IsAdded {
					p.Lines, p.size = append(p.Lines, line), p.size+int(line.Size)
					p.IsOpenAtStart = p.IsOpenAtStart || i == 0 && whole.IsOpenAtStart
					p.IsOpenAtEnd = i == len(whole.Lines)-1 && whole.IsOpenAtEnd
				}
			}
			if p.size > 0 {
				p.heldBy = make([]*change, len(p.Lines))
				pieces = append(pieces, p)
			}
		}
		for _, line := range e.Removed {
			removed[line]++
		}
		isOverwritten[key] = e.IsBlind
	}
	return pieces
}

// mayBePart reports whether a line of the piece may be only part of the file's.
func (p *piece) mayBePart(n int) bool {
	return n == 0 && p.IsOpenAtStart || n == len(p.Lines)-1 && p.IsOpenAtEnd
}

// completeFrom replaces each line that is only part of one in a text with the whole of that.
func (p *piece) completeFrom(text *lineprint.Text) {
	for _, run := range text.Runs(p.Piece, lineprint.Thorough) {
		for _, pair := range run.Pairs {
			if n := pair.Piece.Start; pair.IsPart && run.IsWhole {
				whole := text.Prints[pair.Text.Start]
				p.size += int(whole.Size) - int(p.Lines[n].Size)
				p.Lines[n].Print = whole
			}
		}
	}
}

// A written line is one that some edit added to a file, in whichever worktree.
type written struct {
	path string
	line lineprint.Print
}

// rivalsOf returns the edits that wrote each line afresh, and did not only keep it or put it back.
func rivalsOf(list []*edits.Edit, files map[int64]*edits.File) map[written][]*edits.Edit {
	type removal struct {
		session int64
		line    lineprint.Print
	}
	rivals, isRemoved := map[written][]*edits.Edit{}, map[removal]bool{}
	for _, e := range list {
		for _, line := range e.Removed {
			isRemoved[removal{e.Session, line}] = true
		}
		for _, p := range e.Pieces {
			for _, line := range p.Lines {
				if line.IsAdded && !e.IsBlind && !isRemoved[removal{e.Session, line.Print}] {
					key := written{files[e.File].Relative, line.Print}
					rivals[key] = append(rivals[key], e)
				}
			}
		}
	}
	return rivals
}

// isMuch reports whether so many bytes of the piece's lines, found in its own file, are more than chance.
func (p *piece) isMuch(size int) bool {
	const plenty = 150
	return 3*size >= p.size || size >= plenty
}

// linesIn says which of the piece's lines a text has, however they are wrapped. It is nil unless they are many.
func (p *piece) linesIn(text *lineprint.Text) []bool {
	has, size := make([]bool, len(p.Lines)), 0
	for _, run := range text.Runs(p.Piece, lineprint.Thorough) {
		for _, pair := range run.Pairs {
			for i := pair.Piece.Start; i < pair.Piece.End; i++ {
				if !has[i] {
					has[i], size = true, size+int(p.Lines[i].Size)
				}
			}
		}
	}
	if !p.isMuch(size) {
		return nil
	}
	return has
}
