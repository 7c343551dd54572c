package render

import (
	"fmt"
	"strings"
	"time"

	"lore/internal/answer/graph"
	"lore/internal/answer/top"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/service"
	"lore/internal/transcript"
)

// Fixes writes each failure with the steps that led to its passing.
func (w *Writer) Fixes(found *graph.Fixes) {
	w.heading("Fixes", found.Scope)
	if len(found.Fixes) == 0 {
		hasError := w.about.Subject != ""
		w.out.Line()
		w.out.Wrap("", plain("No command failed"+when(hasError, " like that")+" and later passed."), plain(when(hasError, " lore search finds other mentions.")))
	}
	w.showFixes(top.List[*graph.Fix]{Items: found.Fixes, LeftOut: found.LeftOut}, w.about.Scope.Zone, w.options.Full)
}

func (w *Writer) showFixes(fixes top.List[*graph.Fix], zone *time.Location, full bool) {
	const shownSteps = 6
	for _, fix := range fixes.Items {
		w.out.Line()
		w.out.Fit(accent(w.label(fix.ProjectPath)), dim(separator+present.DateTime(fix.FailedAt, zone)+separator), bold(fix.Command))
		w.out.Hang(terminal.S(terminal.Bad, "  failed  "), plain(fix.Error), dim(when(fix.Failures > 1, fmt.Sprintf(" (%d times)", fix.Failures))))
		steps, earlier := fix.Steps, fix.EarlierSteps
		if !full && len(steps) > shownSteps {
			steps, earlier = steps[len(steps)-shownSteps:], earlier+len(steps)-shownSteps
		}
		if earlier > 0 {
			w.out.Line(dim("          … " + terminal.Count(earlier, "earlier step") + when(!full, "; "+w.hint(service.ShowAllSteps))))
		}
		for _, step := range steps {
			w.showFixStep(step, fix.ProjectPath, full)
		}
		w.out.Line(terminal.S(terminal.Good, "  passed  "), plain(duration(int(max(1000, fix.PassedAt-fix.FailedAt)/1000))+" later"+
			when(len(steps) == 0, ", with no edit or command in between")))
		w.sayWhere(fix.ShortID, fix.FailedID)
	}
	if fixes.LeftOut > 0 {
		w.out.Line()
		w.sayLeftOut(fixes.LeftOut, "resolution")
	}
}

func (w *Writer) showFixStep(step graph.FixStep, projectPath string, full bool) {
	if step.Action == transcript.Shell {
		w.out.Fit(dim("  ran     "), terminal.S(terminal.Bad, when(step.Outcome == transcript.Failed, "(failed) ")), plain(step.Text))
		return
	}
	path, diff, _ := strings.Cut(step.Text, "\n")
	w.out.Line(dim("  edited  "), plain(inProject(path, projectPath)))
	w.showToolText(diff, "          ", full, diffStyle)
}
