package archive

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/klauspost/compress/zstd"

	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/transcript"
)

// A Writer brings the archive up to the index.
type Writer struct {
	Store  *store.Store
	Config *config.Config
	Agents []transcript.Agent

	Progress  func(done, total int64) // may be nil
	MustYield func() bool             // may be nil; it is asked between sessions
}

// Copied says what one run wrote.
type Copied struct {
	Sessions int   `json:"sessions_archived"`
	Bytes    int64 `json:"bytes_archived"` // before compression
}

// A due session has changed since it was archived.
type due struct {
	Key
	row, digest, size int64
	dir               string

	// The pack's size before and after it was written.
	sizeBefore, sizeAfter int64
}

// dueSessions goes by the sources' stamps, which a shift keeps from overflowing a sum. The oldest
// come first, since they are swept first.
const dueSessions = `SELECT * FROM (
		SELECT s.agent, key, s.id, sum((stamp >> 20) + is_withheld) AS now, sum(read_to), s.dir FROM session s CROSS JOIN source ON session_id = s.id
		WHERE NOT source.gone GROUP BY s.id ORDER BY s.ended_at) d
	WHERE now IS NOT (SELECT digest FROM archived WHERE agent = d.agent AND session_key = d.key)`

// Run copies what is new. A session that fails does not keep the others from being copied.
func (w *Writer) Run(ctx context.Context) (report Copied, err error) {
	a := Beside(w.Store)
	if !w.Config.Archives() {
		return report, nil
	}
	lock, err := a.Lock(ctx)
	if err != nil {
		return report, err
	}
	defer lock.Close()
	sessions, err := w.findDue(a)
	if err != nil || len(sessions) == 0 {
		return report, err
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithEncoderConcurrency(1),
		zstd.WithWindowSize(chunkSize), zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true))
	if err != nil {
		return report, err
	}
	c := &copier{Archive: a, Writer: w, encoder: encoder, data: make([]byte, chunkSize)}
	stampBefore := a.Stamp()
	report, err = c.copyAll(ctx, sessions)
	if err != nil {
		return report, err
	}
	return report, w.advanceStamp(stampBefore, a.Stamp())
}

func (c *copier) copyAll(ctx context.Context, sessions []due) (report Copied, err error) {
	const recordEvery = 200
	var total, passed int64
	for _, d := range sessions {
		total += d.size
	}
	var finished []due
	var failure error
	for i, d := range sessions {
		if ctx.Err() != nil || i > 0 && c.MustYield != nil && c.MustYield() {
			break
		}
		if err := c.copySession(&d); err == nil {
			finished = append(finished, d)
		} else if failure == nil {
			failure = fmt.Errorf("cannot archive session %s: %w", d.Session, err)
		}
		if c.copied > report.Bytes {
			report.Sessions++
			report.Bytes = c.copied
		}
		if len(finished) == recordEvery {
			if err := c.record(finished); err != nil {
				return report, err
			}
			finished = nil
		}
		passed += d.size
		if c.Progress != nil {
			c.Progress(passed, total)
		}
	}
	if err := c.record(finished); err != nil {
		return report, err
	}
	if failure != nil {
		return report, failure
	}
	return report, ctx.Err()
}

// advanceStamp stores the archive's new stamp if the store had the one before. That spares the
// index a look at packs that were only made from what it has.
func (w *Writer) advanceStamp(before, after int64) error {
	if before == after {
		return nil
	}
	return w.Store.Write(func(tx *store.Tx) error {
		seen, err := tx.Fact(StampFact)
		if err != nil || seen != before {
			return err
		}
		return tx.SetFact(StampFact, after)
	})
}

func (w *Writer) findDue(a Archive) (sessions []due, err error) {
	if _, err := os.Stat(a.Dir()); errors.Is(err, os.ErrNotExist) { // the user may have deleted it
		if err := w.Store.Write(ClearRecords); err != nil {
			return nil, err
		}
	}
	err = w.Store.Read(func(tx *store.Tx) (err error) {
		sessions, err = store.All(tx, dueSessions, func(d *due) []any { return []any{&d.Agent, &d.Session, &d.row, &d.digest, &d.size, &d.dir} })
		return err
	})
	return slices.DeleteFunc(sessions, func(d due) bool { return w.Config.IgnoresDir(d.dir) }), err
}

// ClearRecords empties the archived table, so that every session is due to be copied again.
func ClearRecords(tx *store.Tx) error { return tx.Exec("DELETE FROM archived") }

// record notes what was written. A pack that was not as the store knew it may hold more than the
// store does, and so is left for the index to look at.
func (w *Writer) record(sessions []due) error {
	if len(sessions) == 0 {
		return nil
	}
	return w.Store.Write(func(tx *store.Tx) error {
		for _, d := range sessions {
			err := tx.Exec(`INSERT INTO archived (agent, session_key, digest, bytes, is_indexed) VALUES (?1, ?2, ?3, ?4, ?5 = 0)
				ON CONFLICT DO UPDATE SET digest = ?3, bytes = ?4, renamed_to = '', is_indexed = ?5 = 0 OR is_indexed AND bytes IN (?4, ?5)`,
				d.Agent, d.Session, d.digest, d.sizeAfter, d.sizeBefore)
			if err != nil {
				return err
			}
		}
		return nil
	})
}
