package render

import (
	"fmt"
	"slices"
	"strings"

	"lore/internal/answer/blame"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/text/lineprint"
)

// Blame writes each run of a file's lines with the session and the request behind it.
func (w *Writer) Blame(b *blame.Blame) {
	traced := "none traced to a session"
	if b.Traced > 0 {
		traced = terminal.Int(b.Traced) + " traced to " + terminal.Count(b.Sessions, "session")
	}
	w.out.Wrap("", bold(b.Path), dim(separator+terminal.Count(b.Total, "line")+", "+traced))
	if b.RecordedAt != 0 {
		w.out.Wrap("", dim("It is not on disk. This is the last version that a transcript holds, of "+present.DateTime(b.RecordedAt, w.about.Scope.Zone)+"."))
	}
	passages := present.Passages(b)
	if b.IsDetailed {
		w.showInDetail(b, passages)
	} else {
		w.showInBrief(b, passages)
	}
	w.out.Line()
	switch {
	case len(passages) == 0 && b.Total > 0:
		w.out.Line(plain("None of its lines was written within the filters."))
	case b.Traced < b.Total:
		w.out.Wrap("", dim("Unknown means that no recorded call wrote the line as it stands."))
	}
	if !b.IsDetailed && b.Traced > 0 {
		w.out.Wrap("", dim("Add :LINE to the file's name for the agent's reason, what the line replaced, and dead ends there."))
	}
}

// showInBrief writes a row for each passage, and then each request once. Here and below, only lines
// that a transcript holds are shown, so that this cannot be used to read a file.
func (w *Writer) showInBrief(b *blame.Blame, passages []present.Passage) {
	var requests []present.Passage // the longest passage of each
	var rows [][]terminal.Span
	for _, p := range passages {
		if p.Author == nil {
			rows = append(rows, cells(plain(p.Lines()), dim("unknown"), dim(""), dim(""), dim(p.CommitLabel(b)), dim(""), dim("")))
			continue
		}
		at := slices.IndexFunc(requests, func(other present.Passage) bool { return other.RequestKey() == p.RequestKey() })
		if at < 0 {
			at, requests = len(requests), append(requests, p)
		} else if p.End-p.Start > requests[at].End-requests[at].Start {
			requests[at] = p
		}
		lines := b.Text[p.Start-1 : p.End]
		first := max(0, slices.IndexFunc(lines, func(line string) bool { return !lineprint.Of(line).IsEmpty() }))
		shown := []string{terminal.Truncate(strings.TrimSpace(lines[first]), 70)}
		if w.options.Full {
			shown = collect(lines, func(line string) string { return strings.ReplaceAll(line, "\t", "    ") })
		}
		rows = append(rows, cells(plain(p.Lines()), accent(p.ShortID), plain(p.Or("")), dim(date(p.Timestamp, w.about.Scope.Zone)), dim(p.CommitLabel(b)),
			bold(fmt.Sprintf("[%d]", at+1)), plain(shown[0])))
		for _, line := range shown[1:] {
			rows = append(rows, cells(dim(""), dim(""), dim(""), dim(""), dim(""), dim(""), plain(line)))
		}
	}
	if len(rows) > 0 {
		w.out.Line()
		w.out.Table([]terminal.Column{left("Lines"), left("Session"), left("Person"), left("Date"), left("Commit"), left("Why"), elastic("Code")}, rows)
	}
	for i, p := range requests {
		w.out.Line()
		w.headPassage(b, fmt.Sprintf("[%d] ", i+1), p, "")
		w.sayWrittenIn(p)
		if *p.Prompt != "" {
			w.out.Hang(dim("    request: "), plain(terminal.Truncate(oneLine(*p.Prompt), 200)))
		}
		w.out.Line(dim("    " + w.readAround(p.ShortID, *p.MessageID)))
	}
}

func (w *Writer) showInDetail(b *blame.Blame, passages []present.Passage) {
	toldAt := map[string]int{} // the line at which each request, or reason, was told
	for _, p := range passages {
		w.out.Line()
		if p.Author == nil {
			w.out.Fit(bold(p.Lines()), plain("  unknown"), dim(when(b.InGit, separator+joined(p.CommitLabel(b), p.CommitSubject))))
			continue
		}
		w.headPassage(b, p.Lines()+"  ", p, p.CommitLabel(b))
		w.showToolText(strings.Join(b.Text[p.Start-1:p.End], "\n"), "  │ ", true, func(string) terminal.Style { return terminal.Plain })
		w.sayWrittenIn(p)
		if line, isTold := toldAt[p.RequestKey()]; isTold {
			w.out.Line(dim(fmt.Sprint("    the same request as at line ", line)))
		} else {
			w.reason(p.RequestBesideWhy(), p.Whose)
			toldAt[p.RequestKey()] = p.Start
		}
		if _, isTold := toldAt[p.Stated.Text]; !isTold && p.Stated.Text != "" {
			w.out.Hang(dim("    why: "), plain(p.Stated.Text))
			toldAt[p.Stated.Text] = p.Start
		}
		w.showPast(p.Detail)
		w.out.Line(dim("    " + w.readAround(p.ShortID, *p.MessageID)))
	}
	for _, d := range b.DeadEnds {
		w.out.Line()
		w.out.Line(bold("Tried here, and undone"))
		w.showDeadEnd(d, w.about.Scope.Zone, w.options.Full)
	}
}

func (w *Writer) headPassage(b *blame.Blame, label string, p present.Passage, commit string) {
	agent := p.Agent + when(p.Subagent != "", " subagent")
	project := when(p.ProjectPath != b.ProjectPath, w.label(p.ProjectPath))
	w.out.Fit(bold(label), accent(p.ShortID), dim(separator+joined(project, agent, p.Byline(), present.DateTime(p.Timestamp, w.about.Scope.Zone), commit)+separator),
		plain(present.Title(p.Title)))
}

func (w *Writer) sayWrittenIn(p present.Passage) {
	if p.WrittenIn != "" {
		w.out.Fit(dim("    written in: "), plain(p.WrittenIn))
	}
}

// showPast writes what some lines replaced, and where they were moved from.
func (w *Writer) showPast(d *blame.Detail) {
	if len(d.Replaced) > 0 {
		w.out.Line(dim("    replaced:"))
		w.showToolText("-"+strings.Join(d.Replaced, "\n-"), "      ", w.options.Full, diffStyle)
	}
	if first := d.First; first != nil {
		w.out.Hang(dim("    moved; first written: "), accent(first.ShortID),
			plain(separator+joined(first.Byline(), present.DateTime(first.Timestamp, w.about.Scope.Zone), first.WrittenIn, terminal.Truncate(oneLine(*first.Prompt), 200))))
		w.out.Line(dim("      " + w.readAround(first.ShortID, *first.MessageID)))
	}
}
