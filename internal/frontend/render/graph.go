package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lore/internal/answer/graph"
	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
)

// GraphSummary writes the counts of nodes and edges, and the busiest projects.
func (w *Writer) GraphSummary(g *graph.Summary) {
	d := w.about.Scope.Describe()
	w.heading("Graph", d)
	w.out.Line()
	w.out.Hang(dim("Nodes  "), plain(joined(terminal.Count(g.Sessions, "session"), terminal.Count(g.Subagents, "subagent"), terminal.Count(g.Projects, "project"),
		terminal.Count(g.Files, "file"), terminal.Count(g.Tools, "tool"), terminal.Count(g.Commits, "commit"), terminal.Count(g.PullRequests, "pull request"), terminal.Count(g.Notes, "note"))))
	w.out.Hang(dim("Edges  "), plain(joined(terminal.Count(g.FilePairs, "file pair"), terminal.Int(g.Lineage)+" between sessions", terminal.Count(g.Fixes, "error resolution"))))
	if g.LargeSessions > 0 {
		w.out.Wrap("       ", dim(PairsLeaveOut(g.LargeSessions)+"."))
	}
	showList(w, listing{"", "project", []terminal.Column{elastic("Project"), right("Sessions"), right("Files"), elastic("Top tools")}}, g.TopProjects,
		func(p *graph.ProjectNode) []terminal.Span {
			return cells(accent(w.label(p.ProjectPath)), number(p.Sessions), number(p.Files), dim(strings.Join(topTools(p), ", ")))
		})
}

// PairsLeaveOut says how many sessions were too large for their files to be paired.
func PairsLeaveOut(sessions int) string {
	return fmt.Sprintf("The pairs leave out %s that touched more than %d files", terminal.Count(sessions, "session"), graph.MaxFilesForPairs)
}

func topTools(p *graph.ProjectNode) []string {
	return top.Of(slices.Collect(maps.Keys(p.Tools)), 3, func(x, y string) int { return cmp.Or(p.Tools[y]-p.Tools[x], strings.Compare(x, y)) }).Items
}

// DrawGraphSummary draws the busiest projects with their tools.
func (w *Writer) DrawGraphSummary(g *graph.Summary, d *Diagram) int {
	for _, p := range g.TopProjects.Items {
		node := d.node(projectShape, p.ProjectPath, joined(w.label(p.ProjectPath), terminal.Count(p.Sessions, "session"), terminal.Count(p.Files, "file")))
		for _, tool := range topTools(p) {
			d.edge(node, d.node(toolShape, tool, tool), terminal.Count(p.Tools[tool], "call"))
		}
	}
	return g.TopProjects.LeftOut
}

func sessionNode(d *Diagram, s session.Summary) int {
	return d.node(sessionShape, s.ID, s.ShortID+" "+terminal.Truncate(present.Title(s.Title), 40))
}

func (w *Writer) projectNode(d *Diagram, path string) int {
	return d.node(projectShape, path, w.label(path))
}

func (w *Writer) showSessions(title string, list top.List[session.Summary], d scope.Description, marked string) {
	showList(w, listing{title, "session", []terminal.Column{{}, left("ID"), left("Started"), right("Msgs"), elastic("Title")}}, list,
		func(s session.Summary) []terminal.Span {
			return cells(terminal.S(terminal.Match, when(s.ID == marked, "▶")), plain(s.ShortID), dim(present.DateTime(s.StartedAt, d.Zone)), number(s.Messages), brief(joined(s.Byline(), present.Title(s.Title))))
		})
}

// GraphProject writes a project's files and sessions.
func (w *Writer) GraphProject(p *graph.Project) {
	d := w.about.Scope.Describe()
	w.heading("Graph", d)
	for _, path := range p.Paths {
		w.out.Line(dim(path))
	}
	showList(w, listing{"Files", "file", fileColumns(right("Sessions"), right("Edits"), spare("Reads"), left("Last touched"))}, p.Files,
		func(f *graph.FileUse) []terminal.Span {
			row := w.fileCells(f.File, number(f.Sessions), number(f.Edits), number(f.Reads), dim(date(f.LastTouched, d.Zone)))
			if len(p.Paths) == 1 && f.ProjectPath == p.Paths[0] {
				row[len(row)-2].Text = ""
			}
			return row
		})
	w.showSessions("Sessions", p.Sessions, d, "")
}

func touchLabel(reads, edits int) string {
	return joined(when(edits > 0, terminal.Count(edits, "edit")), when(reads > 0, terminal.Count(reads, "read")))
}

// DrawGraphProject draws a project's sessions and the files that they touched.
func (w *Writer) DrawGraphProject(p *graph.Project, d *Diagram) int {
	for _, s := range p.Sessions.Items {
		d.edge(w.projectNode(d, s.ProjectPath), sessionNode(d, s), "")
	}
	for _, f := range p.Files.Items {
		w.fileNode(d, f.File)
	}
	for _, t := range p.Touches {
		d.edge(d.node(sessionShape, t.SessionID, ""), w.fileNode(d, t.File), touchLabel(t.Reads, t.Edits))
	}
	return p.Sessions.LeftOut + p.Files.LeftOut
}

// Siblings writes the sessions around one.
func (w *Writer) Siblings(s *graph.Siblings) {
	d := w.about.Scope.Describe()
	d.Project = w.label(s.Session.ProjectPath)
	w.heading("Sessions that began nearest to "+s.Session.ShortID, d)
	w.showSessions("", top.List[session.Summary]{Items: s.Siblings, LeftOut: s.LeftOut}, d, s.Session.ID)
}

// DrawSiblings draws a project with the sessions around one.
func (w *Writer) DrawSiblings(s *graph.Siblings, d *Diagram) int {
	for _, sibling := range s.Siblings {
		d.edge(w.projectNode(d, sibling.ProjectPath), sessionNode(d, sibling), "")
	}
	return s.LeftOut
}
