package render

import (
	"strings"

	"lore/internal/answer/how"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
)

// Commands writes each command whole, with how often it passed and failed.
func (w *Writer) Commands(found *how.Commands) {
	w.heading("Commands", found.Scope)
	if len(found.Commands) == 0 {
		w.out.Line()
		w.out.Line(plain("No command that was run has those words."))
	}
	for _, c := range found.Commands {
		w.out.Line()
		for line := range strings.SplitSeq(strings.TrimSpace(c.Command), "\n") {
			w.out.Line(bold(line))
		}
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
		w.out.Wrap("  ", append(spans, dim(last+when(c.Dir != "", " in ")), accent(c.Dir))...)
		if c.LastError != "" {
			w.out.Fit(dim("  its last run failed: "), plain(c.LastError))
		}
		w.sayWhere(c.ShortID, c.MessageID)
	}
	if found.LeftOut > 0 {
		w.out.Line()
		w.sayLeftOut(found.LeftOut, "command")
	}
}
