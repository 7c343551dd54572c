package render

import (
	"lore/internal/frontend/terminal"
	"lore/internal/index/request"
	"lore/internal/index/scope"
)

// reason writes the request behind a change, a line for each of its parts. It may be nil.
func (w *Writer) reason(r *request.Reason, author scope.Author) {
	if r == nil {
		return
	}
	line := func(label string, quote request.Quote, longest int) {
		if quote.Text != "" {
			w.out.Hang(dim("    "+label+": "), plain(terminal.Truncate(quote.Text, longest)))
		}
	}
	if r.IsAside {
		line(author.Or("you"), r.During, 200)
		line("meanwhile", r.Asked, 120)
		line("agent", r.Stated, 200)
		line("then", r.Then, 200)
		return
	}
	line("after", r.After, 120)
	line("during", r.During, 120)
	switch r.Kind {
	case request.Plan:
		line("plan", r.Asked, 200)
	case request.Task:
		line("task", r.Asked, 200)
	default:
		line(author.Or("you"), r.Asked, 200)
	}
	line("accepting", r.Accepted, 400)
	line("agent", r.Stated, 200)
	line("then", r.Then, 200)
}
