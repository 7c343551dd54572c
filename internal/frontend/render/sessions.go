package render

import (
	"fmt"
	"slices"
	"time"

	"lore/internal/answer/session"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/service"
)

// Sessions writes a list of sessions.
func (w *Writer) Sessions(listing session.Listing) {
	if listing.Total == 0 {
		w.sayNothingFound("No sessions match.")
		return
	}
	w.SessionTable(listing, w.about.Scope.Zone)
}

// SessionTable writes a row for each session.
func (w *Writer) SessionTable(listing session.Listing, zone *time.Location) {
	var rows [][]terminal.Span
	areMixed := slices.ContainsFunc(listing.Sessions, func(s session.Summary) bool { return s.Agent != listing.Sessions[0].Agent })
	hasOthers := slices.ContainsFunc(listing.Sessions, func(s session.Summary) bool { return s.IsOther })
	hasMachines := slices.ContainsFunc(listing.Sessions, func(s session.Summary) bool { return s.IsElsewhere })
	for _, s := range listing.Sessions {
		rows = append(rows, []terminal.Span{
			plain(s.ShortID), dim(present.DateTime(s.EndedAt, zone)), plain(when(hasOthers, s.Or("you"))), dim(when(hasMachines, s.Machine)),
			dim(when(areMixed, s.Agent)), accent(w.label(s.ProjectPath)), plain(terminal.Int(s.Messages)),
			dim(when(s.Gone, "gone")), plain(terminal.Truncate(present.Title(s.Title), 80)),
		})
	}
	w.out.Table([]terminal.Column{
		{Title: "ID"}, {Title: "Last active"}, {Title: "Person"}, {Title: "Machine", Spare: true}, {Title: "Agent"},
		{Title: "Project", Elastic: true}, {Title: "Msgs", Right: true}, {Title: "Disk"}, {Title: "Title", Elastic: true},
	}, rows)
	if len(rows) < listing.Total {
		w.out.Line()
		w.out.Line(dim(fmt.Sprintf("%d of %s; %s.", len(rows), terminal.Count(listing.Total, "session"), w.hint(service.ShowAllRows))))
	}
}
