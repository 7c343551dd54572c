// Package render owns the text of the service's answers, for the command line and for MCP alike. The
// two differ only in their [Options]: where the text goes, and how a hint is spelled.
//
// A view is a method of [Writer] that takes one report's value, as in
//
//	render.Text(options, answer, (*render.Writer).Hotspots)
package render

import (
	"fmt"

	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/service"
	"lore/internal/upkeep/status"
)

// Options are a front end's part in how an answer is written.
type Options struct {
	Out  *terminal.Output
	Word service.Wording
	Warn func(message string)

	Full bool // cut no tool's text, diff or list of steps
}

// A Writer writes one answer.
type Writer struct {
	out     *terminal.Output
	options Options
	about   service.Context
}

// New returns a Writer, for a front end that puts views into text of its own.
func New(options Options, about service.Context) *Writer {
	return &Writer{out: options.Out, options: options, about: about}
}

// Text writes an answer by its view or, where there is no history to report on, says that instead.
func Text[T any](options Options, answer service.Answer[T], view func(*Writer, T)) {
	w := New(options, answer.Context)
	if answer.IsVoid {
		w.NoHistory()
		return
	}
	view(w, answer.Value)
}

// Program is how a hint spells lore, so that it can be pasted.
func Program(isDemo bool) string {
	if isDemo {
		return "lore --demo"
	}
	return "lore"
}

func (w *Writer) program() string { return Program(w.about.Demo) }

func (w *Writer) label(projectPath string) string { return w.about.Labels.Of(projectPath) }

func (w *Writer) hint(kind service.HintKind) string { return w.options.Word(service.Hint{Kind: kind}) }

// readAround says how to read a message in its session.
func (w *Writer) readAround(session, message string) string {
	return w.options.Word(service.Hint{Kind: service.ReadAround, Session: session, Message: present.ShortMessageID(message)})
}

func (w *Writer) sayWhere(session, message string) {
	w.out.Line(dim("  " + w.readAround(session, message)))
}

func (w *Writer) warnf(format string, args ...any) { w.options.Warn(fmt.Sprintf(format, args...)) }

// sayNothingFound gives an empty result's message, unless there is no history at all.
func (w *Writer) sayNothingFound(message string) {
	if w.about.NoHistory {
		w.NoHistory()
		return
	}
	w.out.Line(plain(message))
}

// NoHistory says where lore looked for transcripts.
func (w *Writer) NoHistory() {
	w.out.Line(plain("No history yet. lore looked for transcripts in:"))
	for _, folder := range status.Folders(w.about.Agents) {
		w.out.Line(accent("  " + folder))
	}
	w.out.Wrap("", plain(`If yours are elsewhere, set CLAUDE_CONFIG_DIR, or list the folder under "transcript_dirs" in `+w.about.Config.File()+"."))
	w.out.Line(plain("To try lore on a made-up history: lore --demo"))
}
