package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/answer/graph"
	"lore/internal/answer/top"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
)

func (a *app) fileNode(d *diagram, f *activity.File) int {
	return d.node(fileShape, f.FullPath(), a.fileName(f))
}

// headFiles names the files that an argument matched, and reports whether there are any.
func (a *app) headFiles(title string, files top.List[*activity.File], d scope.Description) bool {
	switch len(files.Items) + files.LeftOut {
	case 0:
		a.out.Wrap("", plain("No session read or changed a file of that name"), dim(separator+describeScope(d)))
		return false
	case 1:
		a.heading(title+a.fileName(files.Items[0]), d)
	default:
		a.heading(title+terminal.Count(len(files.Items)+files.LeftOut, "file")+" of that name", d)
		for _, f := range files.Items {
			a.out.Line(dim("  " + a.fileName(f)))
		}
		a.sayLeftOut(files.LeftOut, "file")
	}
	return true
}

func (a *app) cooccurrenceCommand() *cobra.Command {
	return graphQuery[*graph.Cooccurrence]{
		use: "cooccurrence FILE", short: "Show the files that were touched in the same sessions as one", example: "  lore graph cooccurrence cart.go",
		find: func(tx *store.Tx, in *scope.Scope, name string, limit top.Limit) (*graph.Cooccurrence, error) {
			return graph.FindCooccurrence(tx, in, name, a.config.FilterPath(name), limit)
		},
		render: func(c *graph.Cooccurrence, d scope.Description) {
			if a.headFiles("Touched with ", c.Files, d) {
				showList(a, listing{"", "file", fileColumns(right("Sessions"), left("Last seen"))}, c.Neighbours, func(n *graph.Neighbour) []terminal.Span {
					return a.fileCells(n.File, plain(terminal.Int(n.Sessions)+" of "+terminal.Int(c.Sessions)), dim(date(n.LastSeen, d.Zone)))
				})
			}
		},
		draw: func(c *graph.Cooccurrence, d *diagram) int {
			if len(c.Files.Items) == 0 {
				return 0
			}
			centre := d.node(fileShape, "", strings.Join(collect(c.Files.Items, a.fileName), ", "))
			for _, n := range c.Neighbours.Items {
				d.edges = append(d.edges, diagramEdge{centre, a.fileNode(d, n.File), terminal.Count(n.Sessions, "session"), true})
			}
			return c.Neighbours.LeftOut
		},
	}.command(a)
}

func (a *app) fileHistoryCommand() *cobra.Command {
	return graphQuery[*graph.FileHistory]{
		use: "file PATH", short: "Show which sessions read or changed a file, and the prompt behind each change", example: "  lore graph file src/cart.go",
		find: func(tx *store.Tx, in *scope.Scope, name string, limit top.Limit) (*graph.FileHistory, error) {
			return graph.FindFileHistory(tx, in, name, a.config.FilterPath(name), limit)
		},
		render: a.renderFileHistory,
		draw: func(h *graph.FileHistory, d *diagram) int {
			for _, s := range h.Sessions.Items {
				for _, f := range s.Files {
					d.edge(sessionNode(d, s.Summary), a.fileNode(d, f), when(len(s.Files) == 1, touchLabel(s.Reads, len(s.Changes))))
				}
			}
			return h.Sessions.LeftOut
		},
	}.command(a)
}

func (a *app) renderFileHistory(h *graph.FileHistory, d scope.Description) {
	if !a.headFiles("", h.Files, d) {
		return
	}
	a.out.Line(plain(touchLabel(h.Reads, h.Edits) + " in " + terminal.Count(len(h.Sessions.Items)+h.Sessions.LeftOut, "session")))
	isOne := len(h.Files.Items)+h.Files.LeftOut == 1
	for _, s := range h.Sessions.Items {
		a.out.Line()
		a.out.Fit(plain(s.ShortID), dim(separator+joined(present.DateTime(s.LastTouched, d.Zone), touchLabel(s.Reads, len(s.Changes)))+separator), bold(present.Title(s.Title)))
		if !isOne && len(s.Changes) == 0 {
			a.out.Fit(plain("  "), accent(strings.Join(collect(s.Files, a.fileName), ", ")))
		}
		// The changes that one prompt led to are shown as one.
		for rest := s.Changes; len(rest) > 0; {
			first, n := rest[0], 1
			for n < len(rest) && rest[n].PromptID == first.PromptID && rest[n].File == first.File {
				n++
			}
			a.out.Fit(plain("  "+joined(present.DateTime(first.Timestamp, d.Zone), terminal.Count(n, "edit")+when(first.Subagent != "", " by a subagent"))),
				dim(separator+present.ShortMessageID(first.MessageID)), accent(when(!isOne, separator+a.fileName(first.File))))
			if first.Prompt != "" {
				a.out.Hang(dim("    you: "), plain(terminal.Truncate(first.Prompt, 200)))
			}
			rest = rest[n:]
		}
	}
	if h.Sessions.LeftOut > 0 {
		a.out.Line()
		a.sayLeftOut(h.Sessions.LeftOut, "session")
	}
}
