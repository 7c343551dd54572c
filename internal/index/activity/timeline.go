package activity

import (
	"cmp"
	"slices"

	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/transcript"
)

// LoadTimeline is [LoadSessionLog] with the calls of the session's subagents among its steps, in order
// of time. Each step's Seq is its index, and those in the scope's period count, unless a fork copied them.
func LoadTimeline(tx *store.Tx, in *scope.Scope, session int64) (*Log, error) {
	log, err := LoadSessionLog(tx, session)
	if err != nil {
		return nil, err
	}
	delegated, err := subagentsCalls(tx, session)
	if err != nil {
		return nil, err
	}
	isInherited, err := copiesIn(tx, session)
	if err != nil {
		return nil, err
	}
	delegated = slices.DeleteFunc(delegated, func(s Step) bool {
		_, isCopy := isInherited[s.Ref()]
		return isCopy
	})
	for i := range log.Steps {
		if stored, wasMoved := log.moved[log.Steps[i].Seq]; wasMoved {
			log.Steps[i].Seq = stored.Seq
		}
	}
	timeline := newLog(tx)
	timeline.Steps = interleave(log.Steps, delegated)
	timeline.moved = map[int64]Ref{}
	for i := range timeline.Steps {
		step := &timeline.Steps[i]
		step.Counts = !isInherited[step.Ref()] && in.HasTime(step.Time)
		stored := step.Ref()
		// With one source, a request goes on over a subagent's steps and into a later part.
		step.Source, step.Seq = timeline.Steps[0].Source, int64(i)
		if step.Ref() != stored {
			timeline.moved[step.Seq] = stored
		}
	}
	return timeline, nil
}

// copiesIn returns where a session has a copy of a message, and whether that is another session's. It
// may be its own, from another file of the same transcript.
func copiesIn(tx *store.Tx, session int64) (map[Ref]bool, error) {
	copies := map[Ref]bool{}
	var at Ref
	var isInherited bool
	return copies, tx.Each(`SELECT copy.source_id, copy.seq, owner.session_id <> ?1
		FROM source CROSS JOIN message_copy copy ON copy.source_id = source.id
		CROSS JOIN message ON message.id = message_id CROSS JOIN source owner ON owner.id = message.source_id
		WHERE source.session_id = ?1`, func(row store.Row) error {
		err := row.Scan(&at.Source, &at.Seq, &isInherited)
		copies[at] = isInherited
		return err
	}, session)
}

// subagentsCalls returns the calls in the files of a session's subagents, the oldest first.
func subagentsCalls(tx *store.Tx, session int64) (calls []Step, err error) {
	var d decoder
	var source int64
	err = tx.Each(`SELECT source.id, data FROM source CROSS JOIN activity ON source_id = source.id
		WHERE session_id = ?1 AND is_subagent AND NOT is_automatic AND source.id <> (SELECT main_source FROM session WHERE id = ?1)
		ORDER BY source.id, first_seq`, func(row store.Row) error {
		if err := row.Scan(&source); err != nil {
			return err
		}
		calls, err = d.appendSteps(calls, source, row.Bytes(1))
		return err
	}, session)
	calls = slices.DeleteFunc(calls, func(s Step) bool { return s.Type != transcript.Tool })
	slices.SortStableFunc(calls, func(a, b Step) int { return cmp.Compare(a.Time, b.Time) })
	return calls, err
}

// interleave keeps the order of the main steps, whatever their times say.
func interleave(main, delegated []Step) []Step {
	if len(delegated) == 0 {
		return main
	}
	all := make([]Step, 0, len(main)+len(delegated))
	for i := range main {
		for len(delegated) > 0 && delegated[0].Time < main[i].Time {
			all = append(all, delegated[0])
			delegated = delegated[1:]
		}
		all = append(all, main[i])
	}
	return append(all, delegated...)
}
