package fixes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"lore/internal/answer/session"
	"lore/internal/index/activity"
	"lore/internal/store"
	"lore/internal/text/failure"
	"lore/internal/text/verdict"
	"lore/internal/transcript"
)

const (
	maxSteps = 100 // those nearest to the pass are kept
	maxCure  = 3
)

// Describe fills in the texts of fixes.
func Describe(tx *store.Tx, fixes []*Fix) error {
	rows := make([]int64, len(fixes))
	for i, fix := range fixes {
		rows[i] = fix.session
	}
	sessions, err := session.ByRow(tx, rows)
	if err != nil {
		return err
	}
	for _, fix := range fixes {
		if err := fix.describe(tx, sessions[fix.session]); err != nil {
			return err
		}
	}
	return nil
}

func (f *Fix) describe(tx *store.Tx, of session.Summary) error {
	f.SessionID, f.ShortID, f.Project, f.ProjectPath, f.Dir = of.ID, of.ShortID, of.Project, of.ProjectPath, of.Dir
	f.Author = of.Author
	failed, err := f.failed.Text(tx)
	if err != nil {
		return err
	}
	passed, err := f.passed.Text(tx)
	if err != nil {
		return err
	}
	problem := failure.Find(failed.Output)
	if f.asked != nil {
		problem = *f.asked
	}
	f.Command, f.Error, f.FailedID = failed.Text, problem.Headline, failed.ID
	f.PassedCommand, f.PassedID = passed.Text, passed.ID
	steps, err := f.loadSteps(tx)
	if err != nil {
		return err
	}
	if err := f.findWhenItWent(tx, problem); err != nil {
		return err
	}
	f.Cure = f.cureAmong(steps, problem)
	switch {
	case f.CuredBy == ByRetry, f.CuredBy == ByChangedCommand:
	case len(f.Cure) == 0:
		f.CuredBy = Unclear
	case f.Cure[0].Action == transcript.Shell:
		f.CuredBy = ByCommand
	default:
		f.CuredBy = ByEdit
	}
	steps = slices.DeleteFunc(steps, func(s Step) bool { return slices.Contains(f.reruns, s.seq) || s.seq == f.passed.Seq })
	f.EarlierSteps = max(0, len(steps)-maxSteps)
	f.Steps = steps[f.EarlierSteps:]
	return f.addDiagnosis(tx, problem)
}

// findWhenItWent goes on past the runs that led with another error and still had this one.
func (f *Fix) findWhenItWent(tx *store.Tx, problem failure.Error) error {
	f.gone = f.passed.Seq
	for _, seq := range f.reruns {
		if seq <= f.lastSeen || f.CuredBy == ByChangedCommand {
			continue
		}
		run, err := activity.Ref{Source: f.failed.Source, Seq: seq}.Text(tx)
		if err != nil {
			return err
		}
		hasIt := slices.ContainsFunc(failure.All(run.Output), func(other failure.Error) bool { return other.Signature() == problem.Signature() })
		if hasIt {
			f.lastSeen, f.gone = seq, f.passed.Seq
		} else {
			f.gone = min(f.gone, seq)
		}
	}
	return nil
}

// loadSteps returns the edits and commands after the failure, up to the pass itself.
func (f *Fix) loadSteps(tx *store.Tx) ([]Step, error) {
	steps := []Step{}
	err := tx.Each(`SELECT p.seq, action, outcome, verdict FROM (SELECT * FROM placement WHERE source_id = ? AND seq > ? AND seq <= ?) p
		CROSS JOIN whole_message m ON m.id = p.message_id
		WHERE p.thread = ? AND (action IN ('edit', 'write') AND outcome = 'ok' OR action = 'shell' AND outcome <> 'refused') ORDER BY p.seq`,
		func(row store.Row) error {
			var step Step
			var judged verdict.Verdict
			if err := row.Scan(&step.seq, &step.Action, &step.Outcome, &judged); err != nil {
				return err
			}
			text, err := activity.Ref{Source: f.failed.Source, Seq: step.seq}.Text(tx)
			step.Verdict, step.MessageID, step.Text = judged.Or(step.Outcome), text.ID, text.Text
			steps = append(steps, step)
			return err
		}, f.failed.Source, f.failed.Seq, f.passed.Seq, f.Subagent)
	return steps, err
}

// A candidate is a step that may have been the cure.
type candidate struct {
	Step
	isNamed bool // it changes a file that the error names
	isAbout bool // it has a name or a line that the error has
	weight  int  // of the clues in it
}

func newCandidate(step Step, files []string, c clues) candidate {
	said := step.Text
	isNamed := slices.ContainsFunc(files, func(file string) bool { return strings.Contains(step.Text, path.Base(file)) })
	if step.Action != transcript.Shell {
		edited, change, _ := strings.Cut(step.Text, "\n")
		said = strings.Join(changedCode(change), "\n")
		isNamed = slices.ContainsFunc(files, func(file string) bool { return namesFile(edited, file) })
	}
	return candidate{Step: step, isNamed: isNamed, isAbout: c.hasNameIn(said), weight: c.weightIn(said)}
}

// switchesRuleOff reports whether a step edits a linter's settings, and names the rule that a finding ends with.
func (c candidate) switchesRuleOff(problem failure.Error) bool {
	edited, change, _ := strings.Cut(c.Text, "\n")
	words := failure.Words(problem.Headline)
	isSettings := slices.Contains([]string{".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".xml"}, path.Ext(edited))
	return isSettings && len(words) > 0 && strings.Contains(strings.Join(changedCode(change), "\n"), words[len(words)-1])
}

// cureAmong picks from the steps that came just before the error went away.
func (f *Fix) cureAmong(steps []Step, problem failure.Error) []Step {
	var candidates []candidate
	c, files := cluesTo(problem), problem.Files()
	for _, step := range steps {
		if f.lastSeen < step.seq && step.seq <= f.gone && f.couldCure(step, problem.Grade) {
			candidates = append(candidates, newCandidate(step, files, c))
		}
	}
	prefer := func(isBetter func(candidate) bool) {
		if slices.ContainsFunc(candidates, isBetter) {
			candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return !isBetter(c) })
		}
	}
	// A failed test names its own file, and may be cured in any. Of other errors, the cure shows itself.
	const fewEnough = 3 // to be worth showing with nothing to tie them to the error
	isOfTest := problem.Grade.IsOfTheCode() && problem.Grade != failure.Diagnostic || problem.Grade == failure.Closing
	isTied := func(c candidate) bool { return c.isNamed || c.isAbout || c.switchesRuleOff(problem) }
	if !isOfTest && len(candidates) > fewEnough && !slices.ContainsFunc(candidates, isTied) {
		return []Step{}
	}
	// A finding is cured where it is, or where its name is declared. Other edits are for other findings.
	if problem.Grade == failure.Diagnostic {
		prefer(isTied)
		prefer(func(c candidate) bool { return c.isAbout })
	}
	if problem.Grade.IsOfTheCode() {
		prefer(func(c candidate) bool { return c.Action != transcript.Shell || c.isNamed })
	}
	rank := func(c candidate) int {
		if c.isNamed {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		if a.isNamed && b.isNamed && a.Action == transcript.Shell && b.Action == transcript.Shell {
			return cmp.Compare(b.seq, a.seq) // of scripts that rewrite one file, the last stands
		}
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(b.weight, a.weight))
	})
	cure := []Step{}
	for _, best := range candidates[:min(len(candidates), maxCure)] {
		best.Excerpt = excerptOf(best.Step, c)
		cure = append(cure, best.Step)
	}
	return cure
}

func (f *Fix) couldCure(step Step, grade failure.Grade) bool {
	switch {
	case f.CuredBy == ByRetry:
		return false
	case f.CuredBy == ByChangedCommand:
		return step.seq == f.gone
	case step.Action != transcript.Shell:
		return true
	}
	// A script that edits and then checks may cure one error and fail with the next.
	c := readCommand(step.Text)
	if step.Text == f.Command || step.Verdict == verdict.NotRun || !mayCure(c.script, grade) {
		return false
	}
	return c.isCheck || !step.Verdict.Failed() && step.seq != f.gone && !c.resembles(readCommand(f.Command))
}

// namesFile reports whether the first line of an edit, which has one path or several, has a file as an
// error spelled it.
func namesFile(edited, file string) bool {
	edited, file = strings.ReplaceAll(edited, `\`, "/"), strings.TrimLeft(strings.ReplaceAll(file, `\`, "/"), "./")
	return strings.Contains("/"+edited, "/"+file) || strings.HasSuffix("/"+file, "/"+strings.TrimLeft(edited, "./"))
}
