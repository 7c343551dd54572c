package render

import (
	"fmt"
	"time"

	"lore/internal/answer/deadend"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/service"
)

// DeadEnds writes each dead end: what was tried, why it failed and how it was undone.
func (w *Writer) DeadEnds(found *deadend.Listing) {
	w.heading("Dead ends", found.Scope)
	for _, d := range found.DeadEnds {
		w.out.Line()
		w.showDeadEnd(d, found.Scope.Zone, w.options.Full)
	}
	w.out.Line()
	if len(found.DeadEnds)+found.Dismissed == 0 {
		w.out.Line(plain("No edit was undone after a failure or an objection, or reverted."))
	}
	w.sayLeftOut(found.LeftOut, "dead end")
	if found.Dismissed > 0 {
		w.out.Line(dim("… " + terminal.Int(found.Dismissed) + " dismissed; --all lists them."))
	}
	if len(found.DeadEnds) > 0 {
		w.out.Wrap("", dim(w.program()+" dead-ends keep ID drafts a vault note from one, and dismiss ID silences it."))
	}
}

func (w *Writer) showDeadEnd(d *deadend.DeadEnd, zone *time.Location, full bool) {
	const shownChanges = 2
	w.out.Fit(bold(d.ID), dim(separator), accent(w.label(d.ProjectPath)), dim(separator+joined(present.DateTime(d.Timestamp, zone), d.Byline(), when(d.Dismissed, "dismissed"))))
	for i, c := range d.Changes {
		if i == shownChanges && !full {
			w.out.Line(dim("          … " + terminal.Count(len(d.Changes)-i, "more change") + " " + w.hint(service.ShowWholeText)))
			break
		}
		w.out.Line(dim("  tried   "), plain(c.Path))
		w.showToolText(c.Diff, "          ", full, diffStyle)
	}
	switch d.Cause {
	case deadend.Revert:
		w.out.Hang(terminal.S(terminal.Bad, "  commit  "), plain(d.Commit+" "+d.Error))
	case deadend.Failure:
		w.out.Fit(dim("  ran     "), plain(d.Command))
		w.out.Hang(terminal.S(terminal.Bad, "  failed  "), plain(d.Error))
	case deadend.Objection:
		w.out.Hang(terminal.S(terminal.Bad, fmt.Sprintf("  %-7s ", d.Or("you"))), plain(terminal.Truncate(oneLine(d.Error), 300)))
	}
	undoneBy := d.Changes[0].UndoneBy
	w.out.Fit(dim("  undone  "), plain("by "+when(undoneBy == deadend.ByEdit, "an ")+undoneBy+when(d.Changes[0].SessionID != "" && d.Changes[0].SessionID != d.SessionID, ", in a later session")))
	w.sayWhere(d.ShortID, d.MessageID)
}
