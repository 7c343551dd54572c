package render

import (
	"lore/internal/answer/cost"
	"lore/internal/answer/report"
	"lore/internal/answer/top"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
)

// Hotspots writes the most changed and the most read files.
func (w *Writer) Hotspots(h *report.Hotspots) {
	w.heading("Hotspots", h.Scope)
	w.showFileUses("Most changed", "Edits", h.Edited)
	w.showFileUses("Most read", "Reads", h.Read)
}

// Loops writes where work was stuck.
func (w *Writer) Loops(l *report.Loops) {
	w.heading("Loops", l.Scope)
	w.out.Line()
	w.out.Line(bold("The same failure 3 times or more, with no pass between"))
	if len(l.Repeats.Items) == 0 {
		w.out.Line(dim("None."))
	}
	for _, r := range l.Repeats.Items {
		w.out.Line()
		w.out.Fit(accent(w.label(r.ProjectPath)), dim(separator+present.DateTime(r.FirstSeen, l.Scope.Zone)+separator+r.Tool+" "), bold(present.Command(inProject(r.Input, r.ProjectPath), "")))
		w.out.Hang(terminal.S(terminal.Bad, "  failed  "), plain(r.Error))
		w.out.Line(plain(underLabel + terminal.Count(r.Count, "time") + " in " + duration(int(max(1000, r.LastSeen-r.FirstSeen)/1000)) +
			when(r.Edits > 0, ", with "+terminal.Count(r.Edits, "edit")+" between")))
		w.sayWhere(r.ShortID, r.MessageID)
	}
	if l.Repeats.LeftOut > 0 {
		w.out.Line()
		w.sayLeftOut(l.Repeats.LeftOut, "loop")
	}
	w.showFileUses("Files edited without getting past those failures", "Edits", l.Churn)
	w.showErrors("A command's error in 2 sessions or more", l.Errors, l.Scope)
}

func (w *Writer) showFileUses(title, counted string, list top.List[report.FileUses]) {
	showList(w, listing{title, "file", fileColumns(right(counted), right("Sessions"))}, list,
		func(f report.FileUses) []terminal.Span {
			return w.fileCells(f.File, number(f.Count), number(f.Sessions))
		})
}

func (w *Writer) showErrors(title string, list top.List[*report.Error], d scope.Description) {
	showList(w, listing{title, "error", []terminal.Column{right("Times"), spare("Sessions"), spare("Last seen"), elastic("Project"), elastic("Tool"), elastic("Error")}},
		list, func(e *report.Error) []terminal.Span {
			return cells(number(e.Count), number(e.Sessions), dim(date(e.LastSeen, d.Zone)), accent(w.label(e.ProjectPath)), plain(e.Tool), brief(e.Error))
		})
}

// Health writes how sessions ended, and what went wrong in them.
func (w *Writer) Health(h *report.Health) {
	w.heading("Health of "+terminal.Count(h.Sessions, "session"), h.Scope)
	meaning := map[report.Outcome]string{
		report.Shipped: "made a commit, or its lines are in one", report.Worked: "edits, not seen in a commit", report.Explored: "over 5 calls, no edits",
		report.Quick: "5 calls or fewer", report.Burned: "its lines were never committed, and are gone", report.Unknown: "over 20 calls, edits, and git cannot say",
	}
	var all cost.Sum
	showList(w, listing{columns: []terminal.Column{left("Outcome"), right("Sessions"), right("Mean value"), right("Mean active"), elastic("")}},
		top.First(h.Outcomes, top.All), func(o *report.OutcomeRow) []terminal.Span {
			all.Merge(o.Usage)
			return cells(plain(string(o.Outcome)), number(o.Sessions), plain(when(o.Sessions > 0, present.DollarsEach(o.Usage, o.Sessions))),
				plain(when(o.Sessions > 0, duration(o.ActiveSeconds))), dim(meaning[o.Outcome]))
		})
	if h.LongSessions > 0 {
		w.out.Line(dim("… and " + terminal.Count(h.LongSessions, "session") + " left out for spanning more than a day."))
	}
	if landing := present.Landing(h.Landed); landing != "" {
		w.out.Line()
		w.out.Hang(bold("Landed: "), plain(landing))
	}
	columns := []terminal.Column{left("Session"), right("Value"), right("Calls"), spare("Edits"), right("Errors"), elastic("Project"), elastic("Title")}
	row := func(s *report.SessionRow) []terminal.Span {
		return cells(dim(s.ShortID), plain(present.Dollars(s.Usage)), number(s.Calls), number(s.Edits), number(s.Errors), accent(w.label(s.ProjectPath)), brief(present.Title(s.Title)))
	}
	showList(w, listing{"Costliest burned sessions", "session", columns}, h.Burned, row)
	showList(w, listing{"Sessions with the most errors", "session", columns}, h.ErrorProne, row)
	showList(w, listing{"Files changed 5 times or more in one session", "file", fileColumns(right("Edits"), left("Session"))}, h.Reworked,
		func(f *report.ReworkedFile) []terminal.Span {
			return w.fileCells(f.File, number(f.Edits), dim(f.ShortID))
		})
	w.showErrors("Recurring errors", h.Errors, h.Scope)
	showList(w, listing{title: "Compactions", columns: []terminal.Column{left("Session length"), right("Sessions"), right("Compacted"), right("Compactions")}},
		top.First(h.Compactions, top.All), func(c *report.CompactionRow) []terminal.Span {
			return cells(plain(c.Length), number(c.Sessions), number(c.Compacted), number(c.Compactions))
		})
	w.qualifyCost(all, h.Unpriced)
}
