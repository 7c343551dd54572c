package render

import (
	"strings"

	"lore/internal/answer/graph"
	"lore/internal/answer/top"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
)

func (w *Writer) fileNode(d *Diagram, f *activity.File) int {
	return d.node(fileShape, f.FullPath(), w.fileName(f))
}

// headFiles names the files that an argument matched, and reports whether there are any.
func (w *Writer) headFiles(title string, files top.List[*activity.File], d scope.Description) bool {
	switch len(files.Items) + files.LeftOut {
	case 0:
		w.out.Wrap("", plain("No session read or changed a file of that name"), dim(separator+describeScope(d)))
		return false
	case 1:
		w.heading(title+w.fileName(files.Items[0]), d)
	default:
		w.heading(title+terminal.Count(len(files.Items)+files.LeftOut, "file")+" of that name", d)
		for _, f := range files.Items {
			w.out.Line(dim("  " + w.fileName(f)))
		}
		w.sayLeftOut(files.LeftOut, "file")
	}
	return true
}

// FileHistory writes a file's sessions, with their changes under the prompts that led to them.
func (w *Writer) FileHistory(h *graph.FileHistory) {
	d := w.about.Scope.Describe()
	if !w.headFiles("", h.Files, d) {
		return
	}
	w.out.Line(plain(touchLabel(h.Reads, h.Edits) + " in " + terminal.Count(len(h.Sessions.Items)+h.Sessions.LeftOut, "session")))
	isOne := len(h.Files.Items)+h.Files.LeftOut == 1
	for _, s := range h.Sessions.Items {
		w.out.Line()
		w.out.Fit(plain(s.ShortID), dim(separator+joined(present.DateTime(s.LastTouched, d.Zone), s.Byline(), touchLabel(s.Reads, len(s.Changes)))+separator), bold(present.Title(s.Title)))
		if !isOne && len(s.Changes) == 0 {
			w.out.Fit(plain("  "), accent(strings.Join(collect(s.Files, w.fileName), ", ")))
		}
		// The changes that one prompt led to are shown as one.
		for rest := s.Changes; len(rest) > 0; {
			first, n := rest[0], 1
			for n < len(rest) && rest[n].Reason == first.Reason && rest[n].File == first.File {
				n++
			}
			w.out.Fit(plain("  "+joined(present.DateTime(first.Timestamp, d.Zone), terminal.Count(n, "edit")+when(first.Subagent != "", " by a subagent"))),
				dim(separator+present.ShortMessageID(first.MessageID)), accent(when(!isOne, separator+w.fileName(first.File))))
			w.reason(first.Reason, s.Author)
			rest = rest[n:]
		}
	}
	if h.Sessions.LeftOut > 0 {
		w.out.Line()
		w.sayLeftOut(h.Sessions.LeftOut, "session")
	}
}

// DrawFileHistory draws the sessions that touched a file.
func (w *Writer) DrawFileHistory(h *graph.FileHistory, d *Diagram) int {
	for _, s := range h.Sessions.Items {
		for _, f := range s.Files {
			d.edge(sessionNode(d, s.Summary), w.fileNode(d, f), when(len(s.Files) == 1, touchLabel(s.Reads, len(s.Changes))))
		}
	}
	return h.Sessions.LeftOut
}

// Cooccurrence writes the files that were touched with one.
func (w *Writer) Cooccurrence(c *graph.Cooccurrence) {
	d := w.about.Scope.Describe()
	if !w.headFiles("Touched with ", c.Files, d) {
		return
	}
	showList(w, listing{"", "file", fileColumns(right("Sessions"), left("Last seen"))}, c.Neighbours, func(n *graph.Neighbour) []terminal.Span {
		return w.fileCells(n.File, plain(terminal.Int(n.Sessions)+" of "+terminal.Int(c.Sessions)), dim(date(n.LastSeen, d.Zone)))
	})
}

// DrawCooccurrence draws a file among those that were touched with it.
func (w *Writer) DrawCooccurrence(c *graph.Cooccurrence, d *Diagram) int {
	if len(c.Files.Items) == 0 {
		return 0
	}
	centre := d.node(fileShape, "", strings.Join(collect(c.Files.Items, w.fileName), ", "))
	for _, n := range c.Neighbours.Items {
		d.edges = append(d.edges, diagramEdge{centre, w.fileNode(d, n.File), terminal.Count(n.Sessions, "session"), true})
	}
	return c.Neighbours.LeftOut
}
