package blame

import (
	"math"
	"slices"
	"sync"

	"lore/internal/index/edits"
	"lore/internal/store"
	"lore/internal/system/git"
	"lore/internal/text/lineprint"
)

// A target is some lines to trace: a file, or what a commit changed in one.
type target struct {
	path        string   // within the checkout
	formerPaths []string // that git knows of
	lines       []line
	text        *lineprint.Text
	before      *lineprint.Text // the file before the commit, if the target is one
	commitTimes []int64         // at which the file is known to have been committed, in order

	// askingGit is done once git has filled in all but the path and the text. The store is sifted meanwhile.
	askingGit sync.WaitGroup

	candidates []*edits.Edit
	removals   map[lineprint.Print][]*edits.Edit // of the candidates
}

// A line is one of a target, with the evidence on it.
type line struct {
	commit *git.Commit // nil if it is not committed

	// It was probably there by the first of these times, and certainly by the second.
	likelyBy, certainlyBy int64

	claims []*claim // the oldest first
	winner *claim   // nil if its author is not known
}

// never is later than any edit.
const never = math.MaxInt64

func committedLine(commit *git.Commit) line {
	const rounding = 1000 // git keeps whole seconds
	return line{commit: commit, likelyBy: commit.AuthoredAt + rounding, certainlyBy: max(commit.AuthoredAt, commit.CommittedAt) + git.ClockSkew}
}

// at returns the line at a position of the text.
func (t *target) at(position int) *line { return &t.lines[t.text.Numbers[position]] }

// nameOf returns the target's path, now or formerly, that a recorded file has; or "".
func (t *target) nameOf(f *edits.File, c *checkout) string {
	if c.isNamed(f, t.path) {
		return t.path
	}
	for _, former := range t.formerPaths {
		if c.isNamed(f, former) {
			return former
		}
	}
	return ""
}

// wasCommittedBetween reports whether the file is known to have been, after one time and before another.
func (t *target) wasCommittedBetween(after, before int64) bool {
	next, _ := slices.BinarySearch(t.commitTimes, after)
	return next < len(t.commitTimes) && t.commitTimes[next] < before
}

// A tracer finds the edits behind the lines of some targets, in one pass over the store.
type tracer struct {
	tx        *store.Tx
	checkout  *checkout
	targets   []*target
	sightings map[lineprint.Print]*sighting
}

// trace sets the winner of each line.
func trace(tx *store.Tx, c *checkout, targets ...*target) error {
	tr := &tracer{tx: tx, checkout: c, targets: targets}
	if err := tr.findCandidates(); err != nil {
		return err
	}
	for _, t := range targets {
		t.noteRemovals()
		for _, e := range t.candidates {
			if err := tr.addClaims(t, e); err != nil {
				return err
			}
		}
		t.chooseWinners()
	}
	return nil
}

func (t *target) noteRemovals() {
	t.removals = map[lineprint.Print][]*edits.Edit{}
	for _, e := range t.candidates {
		for _, p := range e.Removed {
			if t.text.Count(p) > 0 {
				t.removals[p] = append(t.removals[p], e)
			}
		}
	}
}
