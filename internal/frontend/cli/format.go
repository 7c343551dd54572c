package cli

import "lore/internal/frontend/terminal"

// Short names for the text of the commands that change something. Answers are written by package render.

func plain(text string) terminal.Span  { return terminal.S(terminal.Plain, text) }
func dim(text string) terminal.Span    { return terminal.S(terminal.Dim, text) }
func bold(text string) terminal.Span   { return terminal.S(terminal.Bold, text) }
func accent(text string) terminal.Span { return terminal.S(terminal.Accent, text) }

// when returns text if condition holds.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func collect[T any](items []T, field func(T) string) []string {
	values := make([]string, len(items))
	for i, item := range items {
		values[i] = field(item)
	}
	return values
}
