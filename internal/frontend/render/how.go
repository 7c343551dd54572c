package render

import (
	"strings"

	"lore/internal/answer/how"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/service"
)

// Commands writes each command, with how often it passed and failed.
func (w *Writer) Commands(found *how.Commands) {
	w.heading("Commands", found.Scope)
	if len(found.Commands) == 0 {
		w.out.Line()
		w.out.Line(plain("No command that was run has those words."))
	}
	isAnyCut := false
	for _, c := range found.Commands {
		w.out.Line()
		isAnyCut = w.showCommand(c) || isAnyCut
		last := "last run " + present.DateTime(c.LastRun, found.Scope.Zone)
		if c.Passes > 0 {
			last = "last passed " + present.DateTime(c.LastSuccess, found.Scope.Zone)
		}
		var spans []terminal.Span
		count := func(n int, style terminal.Style, word string) {
			if n > 0 {
				spans = append(spans, terminal.S(style, terminal.Int(n)+" "+word), dim(separator))
			}
		}
		count(c.Passes, terminal.Good, "passed")
		count(c.Failures, terminal.Bad, "failed")
		count(c.Unknown, terminal.Warning, "unknown")
		w.out.Wrap("  ", append(spans, dim(when(c.Variants > 1, terminal.Count(c.Variants, "variant")+separator)+last+when(c.Dir != "", " in ")), accent(c.Dir),
			dim(when(c.Byline() != "", separator+c.Byline())))...)
		if c.LastError != "" {
			w.out.Fit(dim("  its last run failed: "), plain(c.LastError))
		}
		w.sayWhere(c.ShortID, c.MessageID)
	}
	if isAnyCut || found.LeftOut > 0 {
		w.out.Line()
	}
	if isAnyCut {
		w.out.Line(dim("Long commands are cut at …, and are whole " + w.hint(service.ShowWholeText) + "."))
	}
	if found.LeftOut > 0 {
		w.sayLeftOut(found.LeftOut, "command")
	}
}

func (w *Writer) showCommand(c *how.Command) (isCut bool) {
	if w.options.Full {
		for line := range strings.SplitSeq(strings.TrimSpace(c.Command), "\n") {
			w.out.Line(bold(line))
		}
		return false
	}
	short := present.Command(c.Command, c.Matched)
	w.out.Line(bold(short))
	return strings.Contains(short, "…")
}
