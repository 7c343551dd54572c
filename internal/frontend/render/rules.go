package render

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"lore/internal/answer/rules"
	"lore/internal/frontend/terminal"
	"lore/internal/service"
)

// Rules writes each rule, how often it was asked for, and where.
func (w *Writer) Rules(found *rules.Listing) {
	w.heading("Rules", found.Scope)
	for _, r := range found.Rules {
		w.out.Line()
		w.showRule(r, found.Scope.Zone)
	}
	w.out.Line()
	if len(found.Rules)+found.Dismissed+found.Written == 0 {
		w.out.Line(plain("No request about how to work recurs across sessions."))
	}
	w.sayLeftOut(found.LeftOut, "rule")
	if found.Dismissed > 0 {
		w.out.Line(dim("… " + terminal.Int(found.Dismissed) + " dismissed; " + w.program() + " rules --all lists them."))
	}
	if found.Written > 0 {
		w.out.Line(dim("… " + terminal.Int(found.Written) + " written down already; " + w.program() + " rules --all says where."))
	}
	if len(found.Rules) > 0 {
		w.out.Wrap("", dim(w.program()+" rules keep ID makes one a standing note, or with --to FILE a line of that file. dismiss ID hides it."))
	}
}

func (w *Writer) showRule(r *rules.Rule, zone *time.Location) {
	const longestExample = 160
	w.out.Hang(dim(r.ID+"  "), bold(r.Text))
	counts := terminal.Count(r.Times, "time") + " in " + terminal.Count(len(r.Sessions), "session")
	marks := joined(when(r.Kept, "kept"), when(r.Dismissed, "dismissed"), when(r.WrittenIn != "", "in "+r.WrittenIn))
	w.out.Hang(plain("  "), plain(joined(counts, w.projectsOf(r), marks)))
	for _, e := range r.Examples {
		w.out.Hang(dim("  "+date(e.Timestamp, zone)+"  "), plain(terminal.Truncate(oneLine(e.Text), longestExample)))
		w.out.Line(dim("              " + w.readAround(e.ShortID, e.MessageID)))
	}
}

func (w *Writer) projectsOf(r *rules.Rule) string {
	const mostNamed = 2
	if len(r.Projects) > mostNamed {
		return terminal.Count(len(r.Projects), "project")
	}
	return strings.Join(collect(r.Projects, w.label), ", ")
}

// KeptRule says where a rule was kept.
func (w *Writer) KeptRule(kept *service.KeptRule) {
	switch {
	case kept.Note != nil:
		done := "Kept"
		if !kept.IsNew {
			done = "Kept already"
		}
		project := cmp.Or(string(kept.Note.ProjectName), "every project")
		w.out.Line(plain(fmt.Sprintf("%s as note #%d, for %s: %s", done, kept.Note.ID, project, kept.Note.Title)))
	case kept.IsNew:
		w.out.Line(plain("Appended to " + kept.File + ":"))
		w.out.Line(plain(kept.Line))
	default:
		w.out.Line(plain(kept.File + " says it already: " + kept.Line))
	}
}
