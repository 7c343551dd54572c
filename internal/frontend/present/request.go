package present

import (
	"lore/internal/index/request"
	"lore/internal/index/scope"
)

// A RequestPart is one quotation of the request behind a change.
type RequestPart struct {
	request.Quote
	Label string // who said it, or how it stands to the others
	Room  int    // how many characters it deserves where there is little room
}

// RequestParts returns the parts of a request, which may be nil, in the order in which they are read.
func RequestParts(r *request.Reason, author scope.Author) (parts []RequestPart) {
	if r == nil {
		return nil
	}
	add := func(label string, quote request.Quote, room int) {
		if quote.Text != "" {
			parts = append(parts, RequestPart{quote, label, room})
		}
	}
	if r.IsAside {
		add(author.Or("you"), r.During, 200)
		add("meanwhile", r.Asked, 120)
		add("agent", r.Stated, 200)
		add("then", r.Then, 200)
		return parts
	}
	add("after", r.After, 120)
	add("during", r.During, 120)
	switch r.Kind {
	case request.Plan:
		add("plan", r.Asked, 200)
	case request.Task:
		add("task", r.Asked, 200)
	default:
		add(author.Or("you"), r.Asked, 200)
	}
	add("accepting", r.Accepted, 400)
	add("agent", r.Stated, 200)
	add("then", r.Then, 200)
	return parts
}
