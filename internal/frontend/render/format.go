package render

import (
	"strings"
	"time"

	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
)

// Short names for the spans that most lines are made of.

func plain(text string) terminal.Span  { return terminal.S(terminal.Plain, text) }
func dim(text string) terminal.Span    { return terminal.S(terminal.Dim, text) }
func bold(text string) terminal.Span   { return terminal.S(terminal.Bold, text) }
func accent(text string) terminal.Span { return terminal.S(terminal.Accent, text) }

const separator = present.Separator

func joined(parts ...string) string { return present.Joined(parts...) }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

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

// Short names for columns and cells.

func left(title string) terminal.Column    { return terminal.Column{Title: title} }
func right(title string) terminal.Column   { return terminal.Column{Title: title, Right: true} }
func elastic(title string) terminal.Column { return terminal.Column{Title: title, Elastic: true} }
func spare(title string) terminal.Column {
	return terminal.Column{Title: title, Right: true, Spare: true}
}

func cells(spans ...terminal.Span) []terminal.Span { return spans }

func number[T int | int64](n T) terminal.Span { return plain(terminal.Int(n)) }

// brief keeps a long text from widening a table that is not fitted to a terminal.
func brief(text string) terminal.Span { return plain(terminal.Truncate(text, 100)) }

func fileColumns(more ...terminal.Column) []terminal.Column {
	return append(more, elastic("Project"), terminal.Column{Title: "File", Elastic: true, IsPath: true})
}

func (w *Writer) fileCells(f *activity.File, more ...terminal.Span) []terminal.Span {
	return append(more, accent(when(f.ProjectPath != "", w.label(f.ProjectPath))), plain(f.Path))
}

func (w *Writer) fileName(f *activity.File) string {
	return when(f.ProjectPath != "", w.label(f.ProjectPath)+"/") + f.Path
}

func inProject(path, projectPath string) string {
	return strings.TrimPrefix(path, when(projectPath != "", projectPath+"/"))
}

func date(at scope.Instant, zone *time.Location) string {
	if at == 0 {
		return "undated"
	}
	return at.In(zone).Format(time.DateOnly)
}

func duration(seconds int) string { return terminal.Duration(time.Duration(seconds) * time.Second) }
