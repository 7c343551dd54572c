package recap

import (
	"slices"
	"strings"

	"lore/internal/answer/removal"
	"lore/internal/index/activity"
	"lore/internal/index/edits"
)

// This file marks the work that was done and later undone: by git revert, or by edits that put back
// what had been there. It goes by all that has happened since, whatever the period.

// A hindsight knows what became of some work's edits.
type hindsight struct {
	finder *removal.Finder
	edits  map[editKey][]*edits.Edit
}

// An editKey joins a step of a timeline to the lines that are stored of it.
type editKey struct{ time, file int64 }

// markUndone sets the caveats of commits and pull requests, and notes the stints whose uncommitted edits are gone.
func (h *history) markUndone(all []*Work) error {
	known, err := h.hindsightOf(all)
	if err != nil {
		return err
	}
	for _, w := range all {
		if err := known.mark(w); err != nil {
			return err
		}
	}
	return nil
}

func (h *history) hindsightOf(all []*Work) (*hindsight, error) {
	var files []int64
	for _, w := range all {
		for _, s := range w.stints {
			for step := range s.steps() {
				if w.keeps(s, step) {
					files = append(files, step.Files...)
				}
			}
		}
	}
	known := &hindsight{finder: removal.NewFinder(h.tx), edits: map[editKey][]*edits.Edit{}}
	list, err := edits.OfFiles(h.tx, files, h.in)
	for _, e := range list {
		key := editKey{e.Time, e.File}
		known.edits[key] = append(known.edits[key], e)
	}
	return known, err
}

func (k *hindsight) mark(w *Work) error {
	reverts, err := k.finder.Reverts(w.ProjectPath)
	if err != nil {
		return err
	}
	for i := range w.Commits {
		c := &w.Commits[i]
		isGone, err := k.areUndone(c.edits)
		if err != nil {
			return err
		}
		c.IsUndone = isGone || c.Repository == "" && isReverted(c.Subject, c.madeAt, reverts)
	}
	for _, s := range w.stints {
		s.isUndone, err = k.areUndone(s.uncommitted)
		if err != nil {
			return err
		}
	}
	own := w.ownCommits()
	isAllUndone := len(own) > 0 && !slices.ContainsFunc(own, func(c Commit) bool { return !c.IsUndone })
	for i := range w.PullRequests {
		p := &w.PullRequests[i]
		// One that was squashed is reverted by its title, with or without its number.
		isSquashReverted := isReverted(p.Title, int64(p.Timestamp), reverts) || isReverted(p.squashedSubject(), int64(p.Timestamp), reverts)
		p.IsUndone = p.Repository == "" && p.Title != "" && (isAllUndone || isSquashReverted)
	}
	return nil
}

// areUndone reports whether next to none of some edits' lines are left. Lines that were rewritten are not undone.
func (k *hindsight) areUndone(steps []*activity.Step) (bool, error) {
	const nearlyAll = 0.9
	var work []*edits.Edit
	var seen []editKey // calls that are made together have one time
	for _, step := range steps {
		for _, file := range step.Files {
			if key := (editKey{step.Time, file}); !slices.Contains(seen, key) {
				seen = append(seen, key)
				work = append(work, k.edits[key]...)
			}
		}
	}
	fate, err := k.finder.Of(work)
	if err != nil {
		return false, err
	}
	return fate.IsGone(nearlyAll) && fate.IsRestored && tookLittleElse(fate), nil
}

// tookLittleElse tells an undoing from the removal of larger code that the lines were part of.
func tookLittleElse(fate *removal.Fate) bool {
	removed := 0
	for _, line := range fate.By.Removed {
		removed += int(line.Size)
	}
	return fate.By.Revert != nil || removed <= 2*fate.Size
}

// isReverted goes by the subjects that git gives to a revert, and to the revert of one.
func isReverted(subject string, madeAt int64, reverts []*removal.Revert) bool {
	const rounding = 1000 // git's dates are in seconds
	reverted := `Revert "` + subject + `"`
	var revertedAt, reappliedAt int64
	for _, r := range reverts {
		switch {
		case r.Time+rounding < madeAt:
		case strings.HasPrefix(r.Subject, reverted):
			revertedAt = max(revertedAt, r.Time)
		case strings.HasPrefix(r.Subject, `Reapply "`+subject+`"`), strings.HasPrefix(r.Subject, `Revert "`+reverted):
			reappliedAt = max(reappliedAt, r.Time)
		}
	}
	return revertedAt > reappliedAt
}
