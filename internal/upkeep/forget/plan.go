// Package forget owns removing history for good: choosing the sessions, and seeing that their text
// is in no file of lore's afterwards. The agents' own files are not touched.
//
// The rows go first, in a transaction that also leaves the tombstones and a note that the files
// are yet to be scrubbed. So after a kill, the next run finishes.
package forget

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/answer/session"
	"lore/internal/index/archive"
	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/logfile"
	"lore/internal/upkeep/movein"
)

const unscrubbed = "unscrubbed"

// A Plan is what forgetting would do.
type Plan struct {
	Sessions []session.Summary `json:"sessions"`

	// Forks hold copies of some of their messages, which would stay.
	Forks []session.Summary `json:"forks"`

	// Spanning counts the sessions that began in the period and went on after it. They would stay.
	Spanning int `json:"sessions_spanning"`

	// Notes counts the user's notes about those sessions, which would stay too.
	Notes int `json:"notes_kept"`

	// Backups are the files of other tools that have some of the sessions.
	Backups []string `json:"backups"`
}

const forksOf = `WITH chosen AS (SELECT id FROM source WHERE session_id IN (SELECT value FROM json_each(?1))),
	shared AS (SELECT message_id FROM message_copy c JOIN message m ON m.id = message_id WHERE c.source_id IN chosen OR m.source_id IN chosen)
	SELECT DISTINCT session_id FROM source WHERE id NOT IN chosen AND id IN (
		SELECT source_id FROM message WHERE id IN shared UNION SELECT source_id FROM message_copy WHERE message_id IN shared)`

// Choose plans to forget the sessions of a scope that had ended by its end, and if asked their forks.
func Choose(tx *store.Tx, in *scope.Scope, withForks bool) (p Plan, err error) {
	among := "FROM session s WHERE " + in.SessionsIn("id") + " AND "
	rows, rowsErr := store.Column[int64](tx, "SELECT id "+among+in.Covers("ended_at"))
	p.Spanning, err = store.Value[int](tx, "SELECT count(*) "+among+in.Covers("started_at")+" AND NOT ("+in.Covers("ended_at")+")")
	var forks []int64
	for err = cmp.Or(rowsErr, err); err == nil; rows = append(rows, forks...) {
		if forks, err = store.Column[int64](tx, forksOf, store.List(rows)); !withForks || len(forks) == 0 {
			break
		}
	}
	var errs [3]error
	p.Sessions, errs[0] = summaries(tx, rows)
	p.Forks, errs[1] = summaries(tx, forks)
	p.Notes, errs[2] = store.Value[int](tx, "SELECT count(*) FROM note WHERE session_key IN (SELECT key FROM session WHERE id IN (SELECT value FROM json_each(?)))", store.List(rows))
	return p, cmp.Or(err, cmp.Or(errs[:]...))
}

func summaries(tx *store.Tx, rows []int64) ([]session.Summary, error) {
	byRow, err := session.ByRow(tx, rows)
	list := slices.AppendSeq([]session.Summary{}, maps.Values(byRow))
	slices.SortFunc(list, func(a, b session.Summary) int {
		return cmp.Or(cmp.Compare(b.EndedAt, a.EndedAt), cmp.Compare(a.ID, b.ID))
	})
	return list, err
}

// FindBackups fills in the plan's backups.
func (p *Plan) FindBackups(ix *ingest.Indexer) {
	p.Backups = []string{}
	for _, path := range append(movein.OldDatabases(ix.Config), store.DamagedIn(ix.Config.StateDir)...) {
		if mentions(path, p.Sessions) || mentions(path+"-wal", p.Sessions) {
			p.Backups = append(p.Backups, path)
		}
	}
}

// mentions takes a file that cannot be read to the end for one that does.
func mentions(path string, sessions []session.Summary) bool {
	file, err := os.Open(path)
	if err != nil {
		return !errors.Is(err, os.ErrNotExist)
	}
	defer file.Close()
	const step, overlap = 4 << 20, 1 << 10
	window := make([]byte, step+overlap)
	for offset := int64(0); ; offset += step {
		n, err := file.ReadAt(window, offset)
		isNamed := slices.ContainsFunc(sessions, func(s session.Summary) bool { return bytes.Contains(window[:n], []byte(s.ID)) })
		if isNamed || err != nil {
			return isNamed || !errors.Is(err, io.EOF)
		}
	}
}

// Do carries a plan out.
func (p *Plan) Do(ctx context.Context, ix *ingest.Indexer) error {
	keys := make([]archive.Key, len(p.Sessions))
	for i, s := range p.Sessions {
		keys[i] = archive.Key{Agent: s.Agent, Session: s.ID}
	}
	if err := ix.Bury(ctx, keys, func(tx *store.Tx) error { return tx.SetFact(unscrubbed, 1) }); err != nil {
		return err
	}
	return Finish(ctx, ix.Store)
}

// Finish scrubs the files, if something was forgotten since that was last done.
func Finish(ctx context.Context, s *store.Store) error {
	var buried []Tombstone
	var isDue int64
	err := s.Read(func(tx *store.Tx) (err error) {
		if isDue, err = tx.Fact(unscrubbed); isDue != 0 {
			buried, err = tombstones(tx)
		}
		return err
	})
	if err != nil || isDue == 0 {
		return err
	}
	copies := archive.Beside(s)
	lock, err := copies.Lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	for _, t := range buried {
		if err := copies.Remove(t.key()); err != nil {
			return err
		}
	}
	dir := filepath.Dir(s.Path)
	err = logfile.Drop(dir, func(e logfile.Entry) bool {
		return slices.ContainsFunc(buried, func(t Tombstone) bool { return strings.Contains(e.Message, "session "+t.Session+":") })
	})
	if err := cmp.Or(err, os.RemoveAll(filepath.Join(dir, ingest.LentFolder)), s.Scrub()); err != nil {
		return err
	}
	return s.Write(func(tx *store.Tx) error {
		return cmp.Or(tx.Exec("DELETE FROM archived WHERE (agent, session_key) IN (SELECT agent, session_key FROM tombstone)"), tx.SetFact(unscrubbed, 0))
	})
}
