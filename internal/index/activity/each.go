package activity

import (
	"maps"
	"slices"
	"sync"

	"lore/internal/index/scope"
	"lore/internal/store"
)

// Each visits, in order, every session that has a step which counts. The session and its steps are
// valid only during the visit. If there are many, other cores read ahead.
func Each(tx *store.Tx, in *scope.Scope, visit func(*Session)) error {
	const mostAlone = 400 // so many are read in the time that it takes to open another connection
	rows, err := rowsIn(tx, in)
	if err != nil {
		return err
	}
	if len(rows) > mostAlone {
		return eachAhead(tx, in, rows, noJob, func(s *Session, _ struct{}) { visit(s) })
	}
	var b batch
	for some := range slices.Chunk(rows, sessionsPerBatch) {
		if err := b.load(tx, in, some); err != nil {
			return err
		}
		for i := range b.sessions {
			visit(&b.sessions[i])
		}
	}
	return nil
}

func noJob(*store.Tx) (store.Job[*Session, struct{}], error) {
	return func(*Session) (struct{}, error) { return struct{}{}, nil }, nil
}

// EachWith is [Each] for a visit that needs something dear worked out of its session. That is done on
// other cores, as by [store.Ahead].
func EachWith[T any](tx *store.Tx, in *scope.Scope, newJob func(*store.Tx) (store.Job[*Session, T], error), visit func(*Session, T)) error {
	rows, err := rowsIn(tx, in)
	if err != nil {
		return err
	}
	return eachAhead(tx, in, rows, newJob, visit)
}

func eachAhead[T any](tx *store.Tx, in *scope.Scope, rows []int64, newJob func(*store.Tx) (store.Job[*Session, T], error), visit func(*Session, T)) error {
	type worked struct {
		*batch
		results []T
	}
	newBatchJob := func(tx *store.Tx) (store.Job[[]int64, worked], error) {
		job, err := newJob(tx)
		return func(rows []int64) (w worked, err error) {
			w.batch, _ = batches.Get().(*batch)
			if err := w.load(tx, in, rows); err != nil {
				return w, err
			}
			w.results = make([]T, len(w.sessions))
			for i := range w.sessions {
				if w.results[i], err = job(&w.sessions[i]); err != nil {
					return w, err
				}
			}
			return w, nil
		}, err
	}
	return store.Ahead(tx, slices.Collect(slices.Chunk(rows, sessionsPerBatch)), newBatchJob, func(w worked) error {
		for i := range w.sessions {
			visit(&w.sessions[i], w.results[i])
		}
		batches.Put(w.batch)
		return nil
	})
}

// rowsIn returns, in order, the sessions that have a source in the scope's period.
func rowsIn(tx *store.Tx, in *scope.Scope) ([]int64, error) {
	if in.Sessions != nil {
		return slices.Sorted(maps.Keys(in.Sessions)), nil
	}
	return store.Column[int64](tx, "SELECT DISTINCT session_id FROM source WHERE "+in.Overlaps("started_at", "ended_at")+" ORDER BY 1")
}

const sessionsPerBatch = 12

// A batch is some sessions, and the memory of their steps.
type batch struct {
	decoder
	sessions []Session
	steps    []Step
}

var batches = sync.Pool{New: func() any { return new(batch) }}

func (b *batch) load(tx *store.Tx, in *scope.Scope, rows []int64) error {
	b.reset()
	b.sessions, b.steps = b.sessions[:0], b.steps[:0]
	var starts []int // of each session's steps
	var session, source int64
	var hasCopies bool
	err := tx.Each(`SELECT session.id, s.id, EXISTS (SELECT 1 FROM message_copy WHERE source_id = s.id), a.data, session.project, session.messages > 0
		FROM session CROSS JOIN source s ON s.session_id = session.id CROSS JOIN activity a ON a.source_id = s.id
		WHERE session.id IN (SELECT value FROM json_each(?)) AND NOT s.is_automatic AND s.ended_at >= ? AND s.started_at < ?
		ORDER BY session.id, s.id, a.first_seq`, func(row store.Row) (err error) {
		if err := row.Scan(&session, &source, &hasCopies); err != nil {
			return err
		}
		first := len(b.steps)
		if len(b.sessions) == 0 || b.sessions[len(b.sessions)-1].Row != session {
			b.sessions = append(b.sessions, Session{Row: session, Project: b.intern(row.Bytes(4)), HasMain: string(row.Bytes(5)) == "1"})
			starts = append(starts, first)
		}
		if b.steps, err = b.appendSteps(b.steps, source, row.Bytes(3)); err != nil {
			return err
		}
		return markCounting(tx, in, b.steps[first:], hasCopies)
	}, store.List(rows), in.From, in.To)
	starts = append(starts, len(b.steps))
	for i := range b.sessions {
		b.sessions[i].Steps = slices.Clip(b.steps[starts[i]:starts[i+1]])
	}
	b.sessions = slices.DeleteFunc(b.sessions, func(s Session) bool { return !s.anyCounts() })
	return err
}

// markCounting takes some steps of one source.
func markCounting(tx *store.Tx, in *scope.Scope, steps []Step, hasCopies bool) (err error) {
	var copied []int64
	if hasCopies && len(steps) > 0 {
		copied, err = store.Column[int64](tx, "SELECT seq FROM message_copy WHERE source_id = ? AND seq BETWEEN ? AND ? ORDER BY seq",
			steps[0].Source, steps[0].Seq, steps[len(steps)-1].Seq)
	}
	for i := range steps {
		s := &steps[i]
		_, isCopy := slices.BinarySearch(copied, s.Seq)
		s.Counts = !isCopy && in.HasTime(s.Time) && in.HasPlace(s.Place)
	}
	return err
}

func (s *Session) anyCounts() bool {
	for i := range s.Steps {
		if s.Steps[i].Counts {
			return true
		}
	}
	return false
}
