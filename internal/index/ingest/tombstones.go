package ingest

import (
	"context"
	"errors"
	"slices"

	"lore/internal/index/archive"
	"lore/internal/store"
	"lore/internal/transcript"
)

// tombstones are what must not be stored again.
type tombstones struct {
	sessions set[archive.Key]
	captions set[int64] // titles that other transcripts give those sessions, by the message that they name
}

func loadTombstones(tx *store.Tx) (tombstones, error) {
	t := tombstones{set[archive.Key]{}, set[int64]{}}
	return t, tx.Each("SELECT agent, session_key, coalesce(value, 0) FROM tombstone LEFT JOIN json_each(captions)", func(row store.Row) error {
		var key archive.Key
		var caption int64
		err := row.Scan(&key.Agent, &key.Session, &caption)
		t.sessions.add(key)
		t.captions.add(caption)
		return err
	})
}

func (t tombstones) has(agent, session string) bool {
	return t.sessions.has(archive.Key{Agent: agent, Session: session})
}

// strip removes what a source says of other sessions that are forgotten.
func (t tombstones) strip(agent string, b *transcript.Batch) *transcript.Batch {
	if len(t.sessions) > 0 {
		b.Listings = slices.DeleteFunc(b.Listings, func(l transcript.Listing) bool { return t.has(agent, l.Session) })
		b.Captions = slices.DeleteFunc(b.Captions, func(c transcript.Caption) bool { return t.captions.has(scopedHash(agent, c.UID)) })
	}
	return b
}

// Bury removes sessions and leaves their tombstones, in one transaction with whatever also does.
// Their words may linger in the file until it is scrubbed.
func (ix *Indexer) Bury(ctx context.Context, sessions []archive.Key, also func(*store.Tx) error) (err error) {
	lock, err := ix.waitForLock(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	w, err := newWriter(ix.Store, ix.Config)
	if err != nil {
		return err
	}
	defer w.close()
	for _, key := range sessions {
		if err := w.bury(key); err != nil {
			return err
		}
	}
	return inOrder(w.settle, w.dropLeftovers, func() error { return also(w.tx) }, w.tx.Commit)
}

func (w *writer) bury(key archive.Key) error {
	for _, statement := range []string{
		`INSERT OR REPLACE INTO tombstone SELECT agent, key, project, dir, started_at, ended_at,
			(SELECT json_group_array(DISTINCT uid_hash) FROM caption CROSS JOIN message USING (uid_hash)
			 WHERE message.source_id IN (SELECT id FROM source WHERE session_id = session.id))
			FROM session WHERE agent = ?1 AND key = ?2`,
		"DELETE FROM caption WHERE uid_hash IN (SELECT value FROM tombstone, json_each(captions) WHERE agent = ?1 AND session_key = ?2)",
		"DELETE FROM listing WHERE agent = ?1 AND session_key = ?2",
		"DELETE FROM archived WHERE agent = ?1 AND session_key = ?2",
	} {
		if err := w.tx.Exec(statement, key.Agent, key.Session); err != nil {
			return err
		}
	}
	sources, err := store.All(w.tx, "SELECT "+sourceColumns+" FROM source WHERE session_id = ("+sessionByKey+")", (*sourceRow).fields, key.Agent, key.Session)
	for i := 0; err == nil && i < len(sources); i++ {
		err = w.dropSource(&sources[i])
	}
	return err
}

// Unbury lifts tombstones, so that the next run reads whatever is still on disk of their sessions.
func Unbury(tx *store.Tx, sessions []archive.Key) error {
	for _, key := range sessions {
		if err := tx.Exec("DELETE FROM tombstone WHERE agent = ? AND session_key = ?", key.Agent, key.Session); err != nil {
			return err
		}
	}
	return inOrder(
		func() error { return tx.Exec("UPDATE folder SET digest = 0") },
		func() error { return tx.Exec("UPDATE source SET stamp = 0 WHERE session_id = 0") }, // the lists of sessions
		func() error { return tx.Exec("DELETE FROM store_fact WHERE name LIKE ? || '%'", promptsRead) },
	)
}
