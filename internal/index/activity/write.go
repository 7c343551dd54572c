package activity

import (
	"cmp"
	"slices"

	"lore/internal/store"
)

// Update applies changes to a source's record, in order. Each replaces whatever step is
// at its Seq, and one whose Type is 0 only removes that. A source that isNew has no
// record yet. Update reuses the memory of changes.
func Update(tx *store.Tx, source int64, isNew bool, changes []Step) (err error) {
	if len(changes) == 0 {
		return nil
	}
	bySeq := func(a, b Step) int { return cmp.Compare(a.Seq, b.Seq) }
	if err := noteFailures(tx, source, changes); err != nil {
		return err
	}
	from := slices.MinFunc(changes, bySeq).Seq
	if !isNew {
		if changes, err = takeRows(tx, source, from, changes); err != nil {
			return err
		}
	}
	if !slices.IsSortedFunc(changes, bySeq) {
		slices.SortStableFunc(changes, bySeq)
	}
	steps := changes[:0]
	for i := range changes {
		if isLast := i+1 == len(changes) || changes[i+1].Seq != changes[i].Seq; isLast && changes[i].Type != 0 {
			steps = append(steps, changes[i])
		}
	}
	if err := updateUndoings(tx, source, isNew, from, steps); err != nil {
		return err
	}
	for row := range slices.Chunk(steps, stepsPerRow) {
		if err := tx.Exec("INSERT INTO activity (source_id, first_seq, data) VALUES (?, ?, ?)", source, row[0].Seq, encode(row)); err != nil {
			return err
		}
	}
	return nil
}

// takeRows deletes the row where seq belongs and all after it, and returns their steps
// followed by later.
func takeRows(tx *store.Tx, source, seq int64, later []Step) (steps []Step, err error) {
	const rows = ` FROM activity WHERE source_id = ?1
		AND first_seq >= coalesce((SELECT max(first_seq) FROM activity WHERE source_id = ?1 AND first_seq <= ?2), 0)`
	var d decoder
	err = tx.Each("SELECT data"+rows+" ORDER BY first_seq", func(row store.Row) (err error) {
		steps, err = d.appendSteps(steps, source, row.Bytes(0))
		return err
	}, source, seq)
	if err != nil {
		return nil, err
	}
	return append(steps, later...), tx.Exec("DELETE"+rows, source, seq)
}
