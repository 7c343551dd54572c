package render

import (
	"cmp"
	"fmt"
	"time"

	"lore/internal/answer/graph"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/service"
)

// Makers writes the sessions that made a commit or a pull request.
func (w *Writer) Makers(found *graph.Makers) {
	d := w.about.Scope.Describe()
	if len(found.Made) == 0 {
		w.out.Line(plain("No session is known to have made that" + when(found.Lines != nil, ", or to have written its lines") + "."))
	} else if found.BySubject {
		w.options.Warn(service.MatchedBySubject)
	}
	for i, m := range found.Made {
		if i > 0 {
			w.out.Line()
		}
		w.showMade(m, d.Zone)
		w.out.Fit(dim("  in "), accent(w.label(m.Session.ProjectPath)), dim(separator+when(m.Session.Byline() != "", m.Session.Byline()+separator)), bold(present.Title(m.Session.Title)))
		if m.MatchingLines != nil {
			share := "wrote " + terminal.Int(*m.MatchingLines) + " of its " + terminal.Count(*found.Lines, "line")
			w.out.Line(plain("  " + when(!m.ByLines, "made it, and ") + share))
		}
		w.sayWhere(m.Session.ShortID, m.MessageID)
	}
	w.sayLeftOut(found.LeftOut, "session")
}

func madeName(m *graph.Made) string {
	if m.PullRequest != 0 || m.URL != "" {
		return fmt.Sprint("#", m.PullRequest)
	}
	if m.ByLines {
		return present.ShortHash(m.Commit)
	}
	return cmp.Or(m.Commit, "commit")
}

func (w *Writer) showMade(m *graph.Made, zone *time.Location) {
	w.out.Fit(accent(madeName(m)), dim(separator+present.DateTime(cmp.Or(m.CommittedAt, m.Timestamp), zone)+separator), plain(cmp.Or(m.URL, m.Subject)))
}

// DrawMakers draws the sessions with what they made.
func (*Writer) DrawMakers(found *graph.Makers, d *Diagram) int {
	drawMade(found.Made, d)
	return found.LeftOut
}

func drawMade(made []*graph.Made, d *Diagram) {
	for _, m := range made {
		label, key := "made", m.Commit+m.URL
		if m.ByLines { // so all of them are of one commit or pull request
			label, key = "wrote "+terminal.Count(*m.MatchingLines, "line"), made[0].Commit+made[0].URL
		}
		d.edge(sessionNode(d, m.Session), d.node(madeShape, key, joined(madeName(m), terminal.Truncate(m.Subject, 50))), label)
	}
}
