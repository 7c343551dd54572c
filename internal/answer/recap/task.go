package recap

import (
	"cmp"
	"slices"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/text/diff"
	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// This file tells of changes that no commit followed. It goes by how much each request changed, since a
// side errand is told of in just the same words as the main work, and often in plainer ones.

// A task is a turn, with the lines that it changed and that are in no commit.
type task struct {
	stint *stint
	turn  []activity.Step
	lines int
}

// linesOf weighs some edits by the lines that they changed.
func (t *timeline) linesOf(edits ...*activity.Step) (lines int) {
	const most = 100 // so that one generated file does not outweigh all else
	for _, edit := range edits {
		changed := diff.Changed(t.log.Text(edit).Diff())
		lines += min(max(len(changed), 1), most)
	}
	return lines
}

// tasks returns those of all the stints, the heaviest first.
func (w *Work) tasks() (tasks []task) {
	for _, s := range w.stints {
		for _, turn := range s.turns() {
			if lines := w.uncommittedIn(s, turn); lines > 0 {
				tasks = append(tasks, task{s, turn, lines})
			}
		}
	}
	slices.SortStableFunc(tasks, func(a, b task) int { return cmp.Compare(b.lines, a.lines) })
	return tasks
}

// uncommittedIn weighs the edits of a turn that were kept, and that no commit followed. It is 0 if most were taken back.
func (w *Work) uncommittedIn(s *stint, turn []activity.Step) int {
	var kept []*activity.Step
	made := 0
	for i := range turn {
		step := &turn[i]
		if !step.Counts || step.Time < s.committedAt || !s.changes(step) {
			continue
		}
		made++
		if w.keeps(s, step) {
			kept = append(kept, step)
		}
	}
	if 2*len(kept) < made {
		return 0
	}
	return s.linesOf(kept...)
}

// resultsOfTasks tells of each task that changed at least half as much as the heaviest task or commit did.
// It tells of none if it cannot of the heaviest, for the others would then pass for the main work.
func (w *Work) resultsOfTasks(tasks []task, heaviestCommit int) (results []Result) {
	for i, t := range tasks {
		if 2*t.lines < max(tasks[0].lines, heaviestCommit) {
			break
		}
		r := t.result()
		isGoal := r.Source == FromRequest && w.hasGoalOf(t.asked())
		isRepeat := slices.ContainsFunc(results, func(other Result) bool { return other.Text == r.Text })
		switch {
		case isGoal, isRepeat:
		case r.Text != "":
			results = append(results, r)
		case i == 0:
			return nil
		}
	}
	return results
}

// hasGoalOf reports whether the goal says already what was asked.
func (w *Work) hasGoalOf(asked ask) bool {
	return asked.from == w.GoalFrom && !asked.isPlan || intent.Covers(w.Goal, asked.text)
}

// repliesTellMost reports whether some results have the agent's account of the heaviest task, and of half of all that was changed.
func repliesTellMost(results []Result, tasks []task) bool {
	told, all, hasHeaviest := 0, 0, false
	for _, r := range results {
		if r.Source == FromReply {
			told += r.lines
			hasHeaviest = hasHeaviest || r.lines == tasks[0].lines
		}
	}
	for _, t := range tasks {
		all += t.lines
	}
	return hasHeaviest && 2*told >= all
}

// result returns what the agent said of a task, or else what was asked. It has no text if neither stands alone.
func (t task) result() Result {
	asked := t.asked()
	r, isTold := t.stint.accountOf(t.turn, asked.text)
	if !isTold {
		r = Result{Source: FromRequest, Evidence: asked.from}
	}
	if !isTold && asked.standsAlone() {
		r.Text = "Worked on: " + asked.text
	}
	r.lines = t.lines
	r.IsUndone = t.stint.isUndone
	r.isMinor = r.IsUndone || !asked.isPlan && isErrand(asked.text)
	return r
}

// An ask is a task's request, or the heading of the plan that its changes followed.
type ask struct {
	text   string
	from   Evidence
	isPlan bool
}

func (t task) asked() (asked ask) {
	s := t.stint
	for i := range t.turn {
		switch step := &t.turn[i]; {
		case s.changes(step):
			return asked
		case step.Thread != "":
		case step.Type == transcript.Plan:
			heading := intent.Heading(s.log.Text(step).Text)
			asked = ask{text: intent.Shorten(heading, longestGoal), from: s.evidence(step), isPlan: true}
		case step.Type == transcript.Prompt && i == 0:
			gist := intent.Gist(s.log.Text(step).Text)
			asked = ask{text: intent.Point(gist, longestGoal), from: s.evidence(step)}
		}
	}
	return asked
}

// standsAlone reports whether an ask says what is wanted in one short line. A heading needs fewer words for that.
func (a ask) standsAlone() bool {
	if a.isPlan {
		return !intent.NamesNothing(a.text)
	}
	isWhole := strings.TrimRight(a.text, "…:?") == a.text
	return isWhole && !intent.IsVague(a.text)
}
