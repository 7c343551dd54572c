package activity

import (
	"iter"
	"slices"

	"lore/internal/store"
	"lore/internal/text/diff"
	"lore/internal/transcript"
)

// The undoing table pairs an edit with a later step of its thread that may have undone it. It is
// the one relation that is stored, because a hook has no time to look for it. It follows from
// the steps alone, so whether a git command named the edit's file is left to whoever reads it.

// undoReach is how many steps back an undoing is looked for. It bounds the work of an append.
const undoReach = 2 * stepsPerRow

func (s *Step) mayUndo() bool { return s.Changes() || s.Git&(Discards|Reverts) != 0 }

// updateUndoings pairs again the steps from seq on. steps are the last of the source, not yet
// stored, and any before them are.
func updateUndoings(tx *store.Tx, source int64, isNew bool, seq int64, steps []Step) error {
	if !isNew {
		if err := tx.Exec("DELETE FROM undoing WHERE source_id = ? AND by_seq >= ?", source, seq); err != nil {
			return err
		}
	}
	first := slices.IndexFunc(steps, func(s Step) bool { return s.Seq >= seq && s.mayUndo() })
	if first < 0 {
		return nil
	}
	if !isNew {
		earlier, err := lastSteps(tx, source)
		if err != nil {
			return err
		}
		steps = append(earlier, steps...)
		first += len(earlier)
	}
	for u := range Undoings(steps, first) {
		err := tx.Exec("INSERT OR IGNORE INTO undoing (source_id, by_seq, edit_seq, file_id, action, fingerprint) VALUES (?, ?, ?, ?, ?, ?)",
			source, u.By.Seq, u.Edit.Seq, u.File, u.Edit.Action, u.Edit.EditOf(u.File))
		if err != nil {
			return err
		}
	}
	return nil
}

// An Undoing is an edit of a file, and a later step that may have undone it.
type Undoing struct {
	Edit, By *Step
	File     int64
}

// Undoings yields those by the steps from an index on, in their order.
func Undoings(steps []Step, from int) iter.Seq[Undoing] {
	return func(yield func(Undoing) bool) {
		goesOn := true
		for i := from; goesOn && i < len(steps); i++ {
			if by := &steps[i]; by.mayUndo() {
				eachUndone(steps[max(0, i-undoReach):i], by, func(edit *Step, file int64) { goesOn = goesOn && yield(Undoing{edit, by, file}) })
			}
		}
	}
}

// lastSteps returns at least undoReach steps, since every row but a source's last is full.
func lastSteps(tx *store.Tx, source int64) (steps []Step, err error) {
	var d decoder
	err = tx.Each("SELECT data FROM (SELECT * FROM activity WHERE source_id = ? ORDER BY first_seq DESC LIMIT ?) ORDER BY first_seq", func(row store.Row) (err error) {
		steps, err = d.appendSteps(steps, source, row.Bytes(0))
		return err
	}, source, undoReach/stepsPerRow)
	return steps, err
}

func eachUndone(earlier []Step, by *Step, visit func(edit *Step, file int64)) {
	if by.Changes() {
		for i, file := range by.Files {
			for _, edit := range undoneIn(earlier, by, file, by.Edits[i]) {
				visit(edit, file)
			}
		}
	}
	if by.Git&(Discards|Reverts) == 0 {
		return
	}
	// A discard reaches back to the last commit, and a revert from there to the one before.
	commitsBack := 0
	if by.Git&Reverts != 0 {
		commitsBack = 1
	}
	for i, commits := len(earlier)-1, 0; i >= 0 && commits <= commitsBack; i-- {
		switch s := &earlier[i]; {
		case s.Thread != by.Thread:
		case s.Git&Commits != 0:
			commits++
		case commits == commitsBack && s.Changes():
			for _, file := range s.Files {
				visit(s, file)
			}
		}
	}
}

// undoneIn returns the edit that by is the inverse of, or the first of several that together are.
// If by writes the file as it was written before, it returns all that changed it since.
func undoneIn(earlier []Step, by *Step, file int64, change diff.Fingerprint) (since []*Step) {
	sum := change
	for i := len(earlier) - 1; i >= 0 && change != 0; i-- {
		s := &earlier[i]
		at := slices.Index(s.Files, file)
		switch {
		case at < 0 || !s.Changes() || s.Thread != by.Thread:
		case by.Action == transcript.Write && s.Action == transcript.Write && s.Edits[at] == change:
			return since
		case by.Action == transcript.Write:
			since = append(since, s)
		case s.Action == transcript.Write:
			return nil
		default:
			sum += s.Edits[at]
			if sum == 0 || s.Edits[at] == -change {
				return []*Step{s}
			}
		}
	}
	return nil
}
