package blame

import (
	"slices"

	"lore/internal/index/edits"
	"lore/internal/system/git"
	"lore/internal/text/lineprint"
)

// This file chooses among the claims on each line.

// chooseWinners settles first the lines that speak for themselves, and then the others by their neighbours.
func (t *target) chooseWinners() {
	for position := range t.text.Prints {
		t.at(position).winner = t.choose(position, func(c *claim) bool { return c.isFirm })
	}
	t.dropStrays()
	for _, step := range []int{+1, -1} {
		t.followNeighbours(step)
	}
	t.fillLayout()
}

// choose returns the best of the claims on a line that are allowed, or nil.
func (t *target) choose(position int, isAllowed func(*claim) bool) (best *claim) {
	l, p := t.at(position), t.text.Prints[position]
	for _, c := range l.claims {
		switch {
		case !isAllowed(c):
		case best == nil && len(t.commitTimes) == 0 && t.putsBack(c, p):
			// It was there before, and without git nothing says whose it was.
		case best == nil || t.replaces(c, best, l, p):
			best = c
		}
	}
	return best
}

// replaces reports whether a later claim on a line is better than an earlier one.
func (t *target) replaces(later, earlier *claim, l *line, p lineprint.Print) bool {
	// A commit would have taken in the earlier edit's line, and git says that this is not that one.
	wasCommitted := t.wasCommittedBetween(earlier.edit.Time, later.edit.Time)
	switch {
	case later.relation != earlier.relation:
		return later.relation < earlier.relation
	case later.edit.Time > l.likelyBy && earlier.edit.Time <= l.likelyBy:
		return false
	case t.putsBack(later, p):
		return wasCommitted
	case later.edit.IsBlind:
		// If the rest of the earlier run is older than the later edit, a formatter has only touched this line.
		isNew := wasCommitted && !t.hasLineFromBefore(earlier.run, later.edit.Time)
		return isNew || t.wasRemovedBetween(p, earlier.edit, later.edit)
	case later.isPart && !earlier.isPart:
		return wasCommitted
	}
	return later.run.IsWhole || later.run.Weight >= earlier.run.Weight || wasCommitted || t.wasRemovedBetween(p, earlier.edit, later.edit)
}

func (t *target) hasLineFromBefore(run *lineprint.Run, at int64) bool {
	return slices.ContainsFunc(run.Pairs, func(p lineprint.Pair) bool { return p.IsAdded && t.at(p.Text.Start).certainlyBy < at })
}

// putsBack reports whether a claim's session had itself taken the line out of the file.
func (t *target) putsBack(c *claim, p lineprint.Print) bool {
	return slices.ContainsFunc(t.removals[p], func(by *edits.Edit) bool {
		return by.Session == c.edit.Session && by.File == c.edit.File && by.Time <= c.edit.Time
	})
}

func (t *target) wasRemovedBetween(p lineprint.Print, first, last *edits.Edit) bool {
	return slices.ContainsFunc(t.removals[p], func(by *edits.Edit) bool { return by != first && first.Time <= by.Time && by.Time <= last.Time })
}

// dropStrays takes away the winner of a line or two among others' lines, if its work on the file was
// committed earlier. Someone else has since written the same.
func (t *target) dropStrays() {
	const fewLines = 2
	for position := range t.text.Prints {
		l := t.at(position)
		c := l.winner
		if c != nil && len(c.run.Pairs) <= fewLines && !c.run.IsWhole && t.wasCommittedBetween(c.edit.Time, l.likelyBy-git.ClockSkew) {
			l.winner = nil
		}
	}
}

// followNeighbours goes down the text, for a step of +1, or up. A line without a winner goes with the
// line before it, if that one's session has a claim on it, or that one's edit added its like.
func (t *target) followNeighbours(step int) {
	count := len(t.text.Prints)
	for i := 1; i < count; i++ {
		position := i
		if step < 0 {
			position = count - 1 - i
		}
		l, neighbour := t.at(position), t.at(position-step)
		if l.winner == nil && neighbour.winner != nil {
			l.winner = t.choose(position, func(c *claim) bool {
				isAlongside := neighbour.commit == l.commit || c.edit == neighbour.winner.edit
				return c.edit.Session == neighbour.winner.edit.Session && isAlongside
			})
		}
		if l.winner == nil && l.commit != nil {
			l.winner = t.followCommit(position, step)
		}
	}
}

// followCommit returns the winner of the nearest line before a position that came in the same commit,
// if its edit added a line like this one. A later edit may have come between the two.
func (t *target) followCommit(position, step int) *claim {
	const reach = 50
	for at := position - step; at >= 0 && at < len(t.text.Prints) && step*(position-at) <= reach; at -= step {
		if other := t.at(at); other.commit == t.at(position).commit {
			if other.winner != nil && other.winner.edit.Adds(t.text.Prints[position]) {
				return other.winner
			}
			return nil
		}
	}
	return nil
}

// fillLayout gives each blank line or lone bracket the winner of the nearest line that came in the
// same commit, the one above before the one below.
func (t *target) fillLayout() {
	below := 0 // the position of the next line that has a print
	for number := range t.lines {
		if below < len(t.text.Numbers) && t.text.Numbers[below] == number {
			below++
			continue
		}
		t.lines[number].winner = t.winnerAround(below, &t.lines[number])
	}
}

func (t *target) winnerAround(below int, l *line) *claim {
	const reach = 3 // lines of other commits may have come between
	for distance := range reach {
		for _, position := range []int{below - 1 - distance, below + distance} {
			if position < 0 || position >= len(t.text.Prints) || t.at(position).commit != l.commit {
				continue
			}
			// An edit that only changed lines brought no blank ones with it.
			if c := t.at(position).winner; c == nil || c.edit.Grows() || position >= below {
				return c
			}
		}
	}
	// A formatter's commit may have added only this line.
	if below == 0 || below == len(t.text.Prints) {
		return nil
	}
	above, next := t.at(below-1).winner, t.at(below).winner
	if above != nil && next != nil && above.edit == next.edit {
		return above
	}
	return nil
}
