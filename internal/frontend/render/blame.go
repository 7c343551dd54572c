package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lore/internal/answer/blame"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/request"
	"lore/internal/text/lineprint"
)

// Blame writes each run of a file's lines with the session and the request behind it.
func (w *Writer) Blame(b *blame.Blame) {
	zone := w.about.Scope.Zone
	traced := "none traced to a session"
	if b.Traced > 0 {
		traced = terminal.Int(b.Traced) + " traced to " + terminal.Count(b.Sessions, "session")
	}
	w.out.Wrap("", bold(b.Path), dim(separator+terminal.Count(b.Total, "line")+", "+traced))
	if b.RecordedAt != 0 {
		w.out.Wrap("", dim("It is not on disk. This is the last version that a transcript holds, of "+present.DateTime(b.RecordedAt, zone)+"."))
	}
	toldAt := map[string]int{} // the line at which each request was told
	var lastWhy string
	passages := present.Passages(b)
	for _, p := range passages {
		w.out.Line()
		w.headPassage(b, p)
		if p.Author == nil {
			continue
		}
		w.showCode(b, p)
		if line, isTold := toldAt[p.RequestKey()]; isTold {
			w.out.Line(dim(fmt.Sprint("    the same request as at line ", line)))
		} else if b.IsDetailed {
			w.reason(withoutStated(p.Reason, p.Stated.Text))
		} else if *p.Prompt != "" {
			w.out.Fit(dim("    request: "), plain(terminal.Truncate(oneLine(*p.Prompt), 200)))
		}
		toldAt[p.RequestKey()] = cmp.Or(toldAt[p.RequestKey()], p.Start)
		if b.IsDetailed {
			if p.Stated.Text != "" && p.Stated.Text != lastWhy {
				w.out.Hang(dim("    why: "), plain(p.Stated.Text))
			}
			lastWhy = p.Stated.Text
			w.showPast(p.Detail)
		}
		w.out.Line(dim("    " + w.readAround(p.ShortID, *p.MessageID)))
	}
	for _, d := range b.DeadEnds {
		w.out.Line()
		w.out.Line(bold("Tried here, and undone"))
		w.showDeadEnd(d, zone, w.options.Full)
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

func (w *Writer) headPassage(b *blame.Blame, p present.Passage) {
	lines, commit := p.Lines(), p.CommitLabel(b)
	if p.Author == nil {
		w.out.Fit(bold(lines), plain("  unknown"), dim(when(commit != "", separator+joined(commit, p.CommitSubject))))
		return
	}
	agent := p.Agent + when(p.Subagent != "", " subagent")
	project := when(p.ProjectPath != b.ProjectPath, w.label(p.ProjectPath))
	w.out.Fit(bold(lines), accent("  "+p.ShortID), dim(separator+joined(project, agent, present.DateTime(p.Timestamp, w.about.Scope.Zone), commit)+separator),
		plain(present.Title(p.Title)))
}

// showCode writes the lines of a short range, and else the first that says anything. Only lines that a
// transcript holds are shown, so this cannot be used to read a file.
func (w *Writer) showCode(b *blame.Blame, p present.Passage) {
	lines := b.Text[p.Start-1 : p.End]
	if b.IsDetailed || w.options.Full {
		w.showToolText(strings.Join(lines, "\n"), "  │ ", true, func(string) terminal.Style { return terminal.Plain })
	} else if i := slices.IndexFunc(lines, func(line string) bool { return !lineprint.Of(line).IsEmpty() }); i >= 0 {
		w.out.Fit(dim("  │ "), brief(strings.TrimSpace(lines[i])))
	}
	if p.WrittenIn != "" {
		w.out.Fit(dim("    written in: "), plain(p.WrittenIn))
	}
}

// withoutStated leaves out of a request what the agent said, if its reason for the change will say it again.
func withoutStated(r *request.Reason, why string) *request.Reason {
	if r == nil || !strings.Contains(why, strings.TrimSuffix(r.Stated.Text, "…")) {
		return r
	}
	shorter := *r
	shorter.Stated = request.Quote{}
	return &shorter
}

// showPast writes what some lines replaced, and where they were moved from.
func (w *Writer) showPast(d *blame.Detail) {
	if len(d.Replaced) > 0 {
		w.out.Line(dim("    replaced:"))
		w.showToolText("-"+strings.Join(d.Replaced, "\n-"), "      ", w.options.Full, diffStyle)
	}
	if first := d.First; first != nil {
		w.out.Hang(dim("    moved; first written: "), accent(first.ShortID),
			plain(separator+joined(present.DateTime(first.Timestamp, w.about.Scope.Zone), first.WrittenIn, terminal.Truncate(oneLine(*first.Prompt), 200))))
		w.out.Line(dim("      " + w.readAround(first.ShortID, *first.MessageID)))
	}
}
