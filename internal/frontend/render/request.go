package render

import (
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/request"
	"lore/internal/index/scope"
)

// reason writes the request behind a change, a line for each of its parts. It may be nil.
func (w *Writer) reason(r *request.Reason, author scope.Author) {
	for _, part := range present.RequestParts(r, author) {
		w.out.Hang(dim("    "+part.Label+": "), plain(terminal.Truncate(part.Text, part.Room)))
	}
}
