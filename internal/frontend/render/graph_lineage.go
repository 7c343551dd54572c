package render

import (
	"cmp"
	"slices"
	"strings"

	"lore/internal/answer/graph"
	"lore/internal/answer/session"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
)

// endOf returns the short name of an edge's end, and what it was about.
func endOf(l *graph.Lineage, id string) (name, about string) {
	for _, s := range append([]session.Summary{l.Session}, l.Relatives...) {
		if s.ID == id {
			return s.ShortID, present.Title(s.Title)
		}
	}
	_, thread, _ := strings.Cut(id, "::")
	if i := slices.IndexFunc(l.Subagents, func(s session.Subagent) bool { return s.ID == thread }); i >= 0 {
		return thread, cmp.Or(joined(l.Subagents[i].Type, l.Subagents[i].Description), when(l.Subagents[i].Automatic, "(started by the client)"))
	}
	return id, "(not stored)"
}

// Lineage writes a session's relatives, commits and fixes.
func (w *Writer) Lineage(l *graph.Lineage) {
	d := w.about.Scope.Describe()
	s := l.Session
	w.out.Fit(plain(s.ShortID), dim(separator), accent(w.label(s.ProjectPath)), dim(separator+joined(present.DateTime(s.StartedAt, d.Zone), s.Byline())+separator), bold(present.Title(s.Title)))
	w.out.Line()
	if len(l.Edges) == 0 {
		w.out.Line(plain("No parent, fork, continuation or subagent is recorded."))
	}
	for _, e := range l.Edges {
		from, about := endOf(l, e.From)
		to, aboutTo := endOf(l, e.To)
		if e.From == s.ID {
			about = aboutTo
		}
		verb := " " + when(strings.HasSuffix(string(e.Relation), "-of"), "is a ") + strings.ReplaceAll(string(e.Relation), "-", " ")
		w.out.Fit(plain(from), accent(verb+when(e.Relation == graph.SharesHistory, " with")+" "), plain(to), dim(when(about != "", separator)), plain(terminal.Truncate(about, 80)))
		w.out.Line(dim("  proved by: " + e.Signal))
	}
	if len(l.Made) > 0 {
		w.out.Line()
		w.out.Line(bold("Commits and pull requests"))
	}
	for _, m := range l.Made {
		w.showMade(m, d.Zone)
	}
	if l.Landed != nil {
		w.out.Line()
		w.out.Wrap("", bold("Landed: "), plain(present.LandedLines(*l.Landed)))
	}
	for _, h := range l.HeldIn {
		w.out.Fit(accent(present.ShortHash(h.Commit)), dim(separator+joined(present.DateTime(h.Timestamp, d.Zone), terminal.Count(h.Lines, "line"))+separator), plain(h.Subject))
	}
	if len(l.Fixes.Items) > 0 {
		w.out.Line()
		w.out.Line(bold("Commands that failed, then passed"))
		w.showFixes(l.Fixes, d.Zone, false)
	}
}

// DrawLineage draws a session with its relatives, commits and fixes.
func (*Writer) DrawLineage(l *graph.Lineage, d *Diagram) int {
	own := sessionNode(d, l.Session)
	node := func(id string) int {
		name, about := endOf(l, id)
		return d.node(sessionShape, id, name+" "+terminal.Truncate(about, 40))
	}
	for _, e := range l.Edges {
		d.edges = append(d.edges, diagramEdge{node(e.From), node(e.To), string(e.Relation) + " (" + e.Signal + ")", e.Relation == graph.SharesHistory})
	}
	drawMade(l.Made, d)
	for _, fix := range l.Fixes.Items {
		failed := d.node(errorShape, fix.FailedID, terminal.Truncate(fix.Error, 60))
		d.edge(own, failed, "failed")
		d.edge(failed, d.node(toolShape, fix.PassedID, terminal.Truncate(fix.Command, 60)), "passed after "+terminal.Count(len(fix.Steps)+fix.EarlierSteps, "step"))
	}
	return l.Fixes.LeftOut
}
