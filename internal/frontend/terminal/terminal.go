// Package terminal owns how lore looks in a terminal: styles, tables, numbers and the
// progress bar. Transcripts hold hostile text, so it also owns making that inert.
package terminal

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"lore/internal/text/visible"
)

// A Style is a set of display attributes.
type Style string

// The styles. They use the terminal's own palette, so they suit light and dark themes.
const (
	Plain   Style = ""
	Bold    Style = "1"
	Dim     Style = "2"
	Accent  Style = "36"
	Match   Style = "1;33"
	Warning Style = "33"
	Bad     Style = "31"
	Good    Style = "32"
)

// A Span is text in one style.
type Span struct {
	Style Style
	Text  string
}

// S returns a Span.
func S(style Style, text string) Span { return Span{style, text} }

// An Output is a buffered stream. Whatever is written as a [Span] is first made safe.
type Output struct {
	*bufio.Writer
	IsTerminal bool
	Colour     bool
	Width      int // 0 if lines may be of any length
}

// NewOutput wraps w, with colour if it is a terminal that wants it.
func NewOutput(w io.Writer, getenv func(string) string) *Output {
	out := &Output{Writer: bufio.NewWriterSize(w, 32<<10)}
	if file, ok := w.(*os.File); ok && IsTerminal(file) && getenv("TERM") != "dumb" && enableEscapes(file) {
		out.IsTerminal, out.Colour = true, getenv("NO_COLOR") == ""
		out.Width, _, _ = term.GetSize(int(file.Fd()))
	}
	return out
}

// NewPlainOutput wraps w as a file would be: without colour, and with lines of any length.
func NewPlainOutput(w io.Writer) *Output { return &Output{Writer: bufio.NewWriter(w)} }

// IsTerminal reports whether a person may be at the other end of a file.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// Safe escapes what a terminal would act on and not show.
func Safe(text string) string { return visible.Text(text) }

// isNarrow reports whether each character is one that needs no care and takes one
// column. Nearly all text is, and finding grapheme clusters is slow.
func isNarrow(text string) bool {
	for _, r := range text {
		if (r < ' ' || r > '~') && r != '…' && r != '·' {
			return false
		}
	}
	return true
}

func oneLine(text string) string {
	if isNarrow(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return ' '
		}
		return r
	}, Safe(text))
}

func (o *Output) write(style Style, safe string) {
	if o.Colour && style != Plain && safe != "" {
		safe = "\x1b[" + string(style) + "m" + safe + "\x1b[0m"
	}
	_, _ = o.WriteString(safe) // an error sticks, and Flush returns it
}

// Line writes spans as one line.
func (o *Output) Line(spans ...Span) {
	for _, s := range spans {
		o.write(s.Style, oneLine(s.Text))
	}
	fmt.Fprintln(o)
}

// Fit writes spans as one line, cutting the last to the terminal's width.
func (o *Output) Fit(spans ...Span) {
	if last := len(spans) - 1; o.Width > 0 {
		room := o.Width
		for _, s := range spans[:last] {
			room -= Width(s.Text)
		}
		spans[last].Text = Truncate(spans[last].Text, max(room, 10))
	}
	o.Line(spans...)
}

// Wrap writes spans as an indented paragraph, broken at spaces to the terminal's width.
func (o *Output) Wrap(indent string, spans ...Span) {
	o.Hang(S(Plain, indent), spans...)
}

// Hang is [Output.Wrap] with a label in the indent of the first line.
func (o *Output) Hang(label Span, spans ...Span) {
	const widest = 110 // longer lines are hard to read
	indent := strings.Repeat(" ", Width(label.Text))
	column := len(indent)
	o.write(label.Style, oneLine(label.Text))
	for _, s := range spans {
		var run strings.Builder
		for word := range strings.SplitAfterSeq(strings.ReplaceAll(Safe(s.Text), "\n", " "), " ") {
			if o.Width > 0 && column > len(indent) && column+Width(word) > min(o.Width, widest) && word != " " {
				o.write(s.Style, run.String())
				run.Reset()
				fmt.Fprint(o, "\n"+indent)
				column = len(indent)
			}
			run.WriteString(word)
			if o.Width > 0 {
				column += Width(word)
			}
		}
		o.write(s.Style, run.String())
	}
	fmt.Fprintln(o)
}

// Width returns how many columns text takes on one line.
func Width(text string) int {
	if isNarrow(text) {
		return utf8.RuneCountInString(text)
	}
	return uniseg.StringWidth(oneLine(text))
}

// Truncate cuts text to a number of columns, ending it with an ellipsis if it was longer.
func Truncate(text string, columns int) string {
	if Width(text) <= columns {
		return text
	}
	if isNarrow(text) {
		return string([]rune(text)[:max(0, columns-1)]) + "…"
	}
	rest, state := oneLine(text), -1
	var kept strings.Builder
	for used := 0; ; {
		var cluster string
		var width int
		cluster, rest, width, state = uniseg.FirstGraphemeClusterInString(rest, state)
		used += width
		if used >= columns || cluster == "" {
			return kept.String() + "…"
		}
		kept.WriteString(cluster)
	}
}
