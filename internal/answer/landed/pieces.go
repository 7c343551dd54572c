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
		for _, written := range e.Pieces {
			p := &piece{edit: e, file: files[e.File]}
			for _, line := range written.Lines {
				if line.IsAdded && removed[line.Print] > 0 {
					removed[line.Print]--
				} else if line.IsAdded {
					p.Lines, p.size = append(p.Lines, line), p.size+int(line.Size)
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
