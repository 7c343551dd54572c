package outcome

import (
	"path"
	"slices"
	"strings"

	"lore/internal/answer/deadend"
	"lore/internal/answer/removal"
	"lore/internal/index/activity"
)

// What was said of code may be outdated by a change that took out none of its own lines. All that can be told
// is that the code has changed.

// A Drift is how often a file was changed after a message about it.
type Drift struct {
	File     string
	Sessions int // others; 0 if there is no drift
}

func (f *Follower) driftOf(p *passage) (Drift, error) {
	step, row := p.subjectFile()
	if step == nil {
		return Drift{}, nil
	}
	file, err := f.removals.File(row)
	if err != nil {
		return Drift{}, err
	}
	all, err := f.removals.Edits(removal.Name{Project: file.Project, Relative: file.Relative})
	sessions := map[int64]bool{}
	for _, e := range all {
		if e.Source != p.Source && e.Time > p.Time {
			sessions[e.Session] = true
		}
	}
	return Drift{file.Relative, len(sessions)}, err
}

// subjectFile returns the project's file that the passage names, of those touched lately, or else the code
// that was touched most. It comes with a step that touched it.
func (p *passage) subjectFile() (by *activity.Step, file int64) {
	const recent, named = 30, 100
	said, end := p.log.Text(p.Step).Text, p.turn[len(p.turn)-1].Seq
	touches, seen := map[int64]int{}, 0
	for i := range slices.Backward(p.log.Steps) {
		step := &p.log.Steps[i]
		if step.Seq > end || len(step.Files) == 0 || seen == recent {
			continue
		}
		seen++
		row := step.Files[0]
		logged := p.log.File(step, row)
		if !logged.InProject {
			continue
		}
		if touches[row] == 0 && strings.Contains(said, path.Base(logged.Path)) {
			touches[row] = named
		}
		if touches[row] == 0 && deadend.IsTestOrText(logged) {
			continue
		}
		touches[row]++
		if touches[row] > touches[file] || by == nil {
			by, file = step, row
		}
	}
	return by, file
}
