// Package repair owns recovering from a damaged lore.db, which is set aside and never deleted.
//
// What only the user could write comes first, out of the file's pages, and is in the new store
// before that takes the old one's place (written.go). History follows: from the transcripts, from
// the archive, and last whatever can still be queried of the rest. That part may be interrupted
// and run again.
package repair

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"lore/internal/index/dismissal"
	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/upkeep/exchange"
)

// unfinished names the fact that a store's history is yet to be recovered.
const unfinished = "repair_unfinished"

// A Report says what a repair recovered.
type Report struct {
	SetAside     string `json:"set_aside"`
	Notes        int    `json:"notes"`
	FromDisk     int    `json:"sessions_from_transcripts"`
	FromArchive  int    `json:"sessions_from_archive"`
	FromDatabase int    `json:"sessions_from_database"`

	// Lost counts sessions that only the damaged file had, and that cannot be read. It is nil if
	// not even the list of them can.
	Lost *int `json:"sessions_lost"`
}

// Need says what a folder's store needs.
type Need int

// The needs.
const (
	Nothing Need = iota
	Replacing
	Finishing
)

// Assess checks the whole store. One that is not there, or is another program's, needs nothing.
func Assess(dir string) (Need, error) {
	if err := store.FinishReplace(dir); err != nil {
		return Nothing, err
	}
	isUnfinished, err := checkStore(dir)
	switch {
	case errors.Is(err, store.ErrDamaged):
		return Replacing, nil
	case errors.Is(err, os.ErrNotExist), errors.Is(err, store.ErrForeign):
		return Nothing, nil
	case isUnfinished:
		return Finishing, nil
	}
	return Nothing, err
}

// checkStore runs the integrity check on a folder's store, and then [IsUnfinished].
func checkStore(dir string) (isUnfinished bool, err error) {
	s, err := store.Peek(dir)
	if err != nil {
		return false, err
	}
	defer s.Close()
	if _, err := s.Check(); err != nil {
		return false, err
	}
	return IsUnfinished(s)
}

// IsUnfinished reports whether a repair stopped before it had recovered the history.
func IsUnfinished(s *store.Store) (is bool, err error) {
	err = s.Read(func(tx *store.Tx) error {
		fact, err := tx.Fact(unfinished)
		is = fact != 0
		return err
	})
	return is, err
}

// Replace sets the damaged store aside, for one with all that the user wrote. [Finish] comes next.
func Replace(ctx context.Context, dir string, now time.Time) error {
	return store.Replace(ctx, dir, now, func(fresh *store.Store) error { return salvageWritten(store.PathIn(dir), fresh) })
}

// Finish recovers the history.
func Finish(ctx context.Context, ix *ingest.Indexer) (r Report, err error) {
	dir := filepath.Dir(ix.Store.Path)
	if _, err = ix.Index(ctx, ingest.Options{}); err != nil {
		return r, err
	}
	if damaged := store.DamagedIn(dir); len(damaged) > 0 {
		r.SetAside = damaged[len(damaged)-1]
		if r.Lost, err = salvageHistory(ctx, ix, r.SetAside, filepath.Join(dir, store.RepairFolder)); err != nil {
			return r, err
		}
	}
	if err := ix.Store.Read(r.countSessions); err != nil {
		return r, err
	}
	return r, ix.Store.Write(func(tx *store.Tx) (err error) {
		if r.Notes, err = store.Value[int](tx, "SELECT count(*) FROM note"); err != nil {
			return err
		}
		return tx.SetFact(unfinished, 0)
	})
}

// countSessions counts the store's sessions by where they were recovered from.
func (r *Report) countSessions(tx *store.Tx) (err error) {
	const count = "SELECT count(*) FROM session WHERE messages > 0 AND "
	const isImported = "main_source IN (SELECT id FROM source WHERE import_key <> 0)"
	if r.FromDisk, err = store.Value[int](tx, count+"NOT gone"); err != nil {
		return err
	}
	if r.FromArchive, err = store.Value[int](tx, count+"gone AND NOT "+isImported); err != nil {
		return err
	}
	r.FromDatabase, err = store.Value[int](tx, count+"gone AND "+isImported)
	return err
}

// salvageHistory exports each session that may have had more than the files now give, and imports those that come out whole.
func salvageHistory(ctx context.Context, ix *ingest.Indexer, path, scratch string) (lost *int, err error) {
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	old, err := store.OpenDamaged(path, scratch)
	if err != nil {
		return nil, err
	}
	defer old.Close()
	sessions, err := sessionsToSalvage(old, ix.Store)
	if err == nil {
		lost = new(0)
	}
	var dismissed []string
	_ = old.Read(func(tx *store.Tx) (err error) { // a damaged store gives what it can
		dismissed, err = dismissal.NewIDs(tx)
		return err
	})
	_, err = ix.Import(ctx, func(im *ingest.Import) error {
		if err := dismissal.Add(im.Tx, dismissed...); err != nil {
			return err
		}
		for _, s := range sessions {
			isLost, err := salvageSession(im, old, s, scratch)
			if err != nil {
				return err
			}
			if isLost && lost != nil {
				*lost++
			}
		}
		return nil
	})
	return lost, err
}

// salvageSession imports one session of the damaged store. It is lost if it cannot be read whole,
// and the new store does not have it either.
func salvageSession(im *ingest.Import, old *store.Store, s session, scratch string) (isLost bool, err error) {
	in, err := exportOf(old, s.row, scratch)
	if errors.Is(err, errNotWhole) {
		isStored, err := store.Value[bool](im.Tx, "SELECT 1 FROM session WHERE agent = ? AND key = ?", s.agent, s.key)
		return !isStored, err
	}
	if err != nil {
		return false, err
	}
	defer in.Close()
	return false, in.Into(im)
}

type session struct {
	row        int64
	agent, key string
}

// sessionsToSalvage returns those with a source that the fresh store does not have just as it was.
// A transcript may have been deleted or replaced since the damaged store last read it.
func sessionsToSalvage(old, fresh *store.Store) (sessions []session, err error) {
	const state = "folder || '/' || name || ' ' || read_to || ' ' || hex(proof)"
	isAsItWas := map[string]bool{}
	err = fresh.Read(func(tx *store.Tx) error {
		return tx.Each("SELECT "+state+" FROM source WHERE NOT gone", func(row store.Row) error {
			isAsItWas[string(row.Bytes(0))] = true
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	err = old.Read(func(tx *store.Tx) error {
		var rows []int64
		err := tx.Each("SELECT "+state+", session_id, gone FROM source NOT INDEXED", func(row store.Row) error {
			var state string
			var session int64
			var gone bool
			err := row.Scan(&state, &session, &gone)
			if gone || !isAsItWas[state] {
				rows = append(rows, session)
			}
			return err
		})
		if err != nil {
			return err
		}
		sessions, err = store.All(tx, "SELECT id, agent, key FROM session NOT INDEXED WHERE id IN (SELECT value FROM json_each(?))",
			func(s *session) []any { return []any{&s.row, &s.agent, &s.key} }, store.List(rows))
		return err
	})
	return sessions, err
}

var errNotWhole = errors.New("the session cannot be read whole")

// exportOf tells a damaged session from a full disk, after which it is tried again.
func exportOf(old *store.Store, row int64, scratch string) (*exchange.Input, error) {
	var export bytes.Buffer
	err := old.Read(func(tx *store.Tx) error {
		everything, err := scope.Filter{}.Resolve(tx)
		if err != nil {
			return err
		}
		return (&exchange.Export{Tx: tx, In: everything.Only([]int64{row})}).History(&export)
	})
	if err != nil {
		return nil, errNotWhole
	}
	in, err := exchange.Open("-", &export, scratch)
	if _, isOfDisk := errors.AsType[*os.PathError](err); isOfDisk {
		return nil, err
	} else if err != nil {
		return nil, errNotWhole
	}
	if in.Check() != nil {
		in.Close()
		return nil, errNotWhole
	}
	return in, nil
}
