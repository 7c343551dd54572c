package render

import (
	"fmt"
	"strings"
	"time"

	"lore/internal/answer/fixes"
	"lore/internal/answer/top"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/service"
	"lore/internal/transcript"
)

// Fixes writes each error, with its cause and its cure.
func (w *Writer) Fixes(found *fixes.Listing) {
	w.heading("Fixes", found.Scope)
	if len(found.Fixes) == 0 {
		hasError := w.about.Subject != ""
		w.out.Line()
		w.out.Wrap("", plain(when(hasError, "No match. ")+"No command failed"+when(hasError, " like that")+" and later passed."), plain(when(hasError, " lore search finds other mentions.")))
	}
	w.showFixes(top.List[*fixes.Fix]{Items: found.Fixes, LeftOut: found.LeftOut}, w.about.Scope.Zone, w.options.Full)
}

const underLabel = "          "

func (w *Writer) showFixes(list top.List[*fixes.Fix], zone *time.Location, full bool) {
	for _, fix := range list.Items {
		w.out.Line()
		w.out.Fit(accent(w.label(fix.ProjectPath)), dim(separator+joined(present.DateTime(fix.FailedAt, zone), fix.Byline())+separator), bold(present.Command(fix.Command, "")))
		w.out.Hang(terminal.S(terminal.Bad, "  failed  "), plain(fix.Error), dim(when(fix.Failures > 1, fmt.Sprintf(" (%d times)", fix.Failures))))
		if fix.Seen > 1 {
			w.out.Line(dim(underLabel + "seen " + terminal.Count(fix.Seen, "time") + ", in " + terminal.Count(fix.SeenSessions, "session")))
		}
		if fix.Diagnosis != "" {
			w.out.Hang(dim("  said    "), plain(fix.Diagnosis))
		}
		if full {
			w.showEveryStep(fix)
		} else {
			w.showCure(fix)
		}
		w.out.Line(terminal.S(terminal.Good, "  passed  "), plain(duration(int(max(1000, fix.PassedAt-fix.FailedAt)/1000))+" later"+
			when(fix.CuredBy == fixes.ByRetry, ", with no change that the transcript shows")))
		w.sayWhere(fix.ShortID, fix.FailedID)
	}
	if list.LeftOut > 0 {
		w.out.Line()
		w.sayLeftOut(list.LeftOut, "resolution")
	}
}

func (w *Writer) showCure(fix *fixes.Fix) {
	for _, step := range fix.Cure {
		first, _, _ := strings.Cut(step.Text, "\n")
		switch {
		case fix.CuredBy == fixes.ByChangedCommand:
			w.out.Hang(dim("  instead "), plain(present.Command(step.Text, "")))
			continue
		case step.Action == transcript.Shell:
			w.out.Fit(dim("  ran     "), plain(present.Shortened(first)))
			w.showToolText(strings.Join(step.Excerpt, "\n"), underLabel, false, func(string) terminal.Style { return terminal.Plain })
			continue
		}
		w.out.Line(dim("  edited  "), plain(fileOf(fix, first)))
		for _, line := range step.Excerpt {
			w.out.Fit(dim(underLabel), terminal.S(diffStyle(line), present.Shortened(strings.ReplaceAll(line, "\t", "    "))))
		}
	}
	if others := fix.OtherSteps(); others > 0 {
		w.out.Line(dim(underLabel + "… " + terminal.Count(others, "other step") + "; " + w.hint(service.ShowAllSteps)))
	}
}

func (w *Writer) showEveryStep(fix *fixes.Fix) {
	if fix.EarlierSteps > 0 {
		w.out.Line(dim(underLabel + "… " + terminal.Count(fix.EarlierSteps, "earlier step")))
	}
	for _, step := range fix.Steps {
		first, rest, _ := strings.Cut(step.Text, "\n")
		if step.Action == transcript.Shell {
			w.out.Line(dim("  ran     "), terminal.S(terminal.Bad, when(step.Verdict.Failed(), "(failed) ")), plain(first))
			w.showToolText(rest, underLabel, true, func(string) terminal.Style { return terminal.Plain })
			continue
		}
		w.out.Line(dim("  edited  "), plain(fileOf(fix, first)))
		w.showToolText(rest, underLabel, true, diffStyle)
	}
	if fix.PassedCommand != fix.Command {
		first, rest, _ := strings.Cut(fix.PassedCommand, "\n")
		w.out.Line(dim("  ran     "), plain(first))
		w.showToolText(rest, underLabel, true, func(string) terminal.Style { return terminal.Plain })
	}
}

// fileOf shortens a path by the folder that the session was in, which may be another clone than the project's main one.
func fileOf(fix *fixes.Fix, path string) string {
	return inProject(inProject(path, fix.ProjectPath), fix.Dir)
}
