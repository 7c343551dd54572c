// Package forget owns removing history for good: choosing the sessions (plan.go), and seeing that
// their text is in no file of lore's afterwards. The agents' own files are not touched.
//
// The tombstones are written first. The rows then go in a transaction that also leaves a note that
// the files are yet to be scrubbed. So after a kill, the next run finishes.
package forget

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/answer/landed"
	"lore/internal/index/archive"
	"lore/internal/index/ingest"
	"lore/internal/store"
	"lore/internal/system/logfile"
)

// Do carries a plan out.
func (p *Plan) Do(ctx context.Context, ix *ingest.Indexer) error {
	keys := slices.Clone(p.unindexed)
	for _, s := range p.Sessions {
		keys = append(keys, archive.Key{Agent: s.Agent, Session: s.ID})
	}
	if err := ix.Forget(ctx, keys); err != nil {
		return err
	}
	return Finish(ctx, ix.Store)
}

// Finish scrubs the files, if something was forgotten since that was last done.
func Finish(ctx context.Context, s *store.Store) error {
	var forgotten []Tombstone
	var isDue int64
	err := s.Read(func(tx *store.Tx) (err error) {
		isDue, err = tx.Fact(ingest.Unscrubbed)
		if err != nil || isDue == 0 {
			return err
		}
		forgotten, err = tombstones(tx)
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
	for _, t := range forgotten {
		if err := copies.Remove(t.key()); err != nil {
			return err
		}
	}
	if err := copies.RemoveUnpacked(); err != nil {
		return err
	}
	// The commits of a forgotten project would tell of it. The others are read again when they are needed.
	if err := os.RemoveAll(filepath.Join(filepath.Dir(s.Path), landed.CacheFolder)); err != nil {
		return err
	}
	err = logfile.Drop(filepath.Dir(s.Path), func(e logfile.Entry) bool {
		return slices.ContainsFunc(forgotten, func(t Tombstone) bool { return strings.Contains(e.Message, "session "+t.Session+":") })
	})
	if err != nil {
		return err
	}
	if err := s.Scrub(); err != nil {
		return err
	}
	return s.Write(func(tx *store.Tx) error {
		if err := tx.Exec("DELETE FROM archived WHERE (agent, session_key) IN (SELECT agent, session_key FROM tombstone)"); err != nil {
			return err
		}
		return tx.SetFact(ingest.Unscrubbed, 0)
	})
}
