package ingest

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"lore/internal/index/archive"
	"lore/internal/index/tombstone"
	"lore/internal/store"
)

// The list of tombstones is a file, so that it outlives the store. Every writer first brings the
// store into line with it. Forgetting is therefore done once that file is written, whatever is
// killed or put back from a backup afterwards.

const (
	// tombstonesFact has the stamp of the file that the store is in line with.
	tombstonesFact = "tombstones_stamp"

	// Unscrubbed names the fact that forgotten text may linger in lore's files.
	Unscrubbed = "unscrubbed"
)

// Forget removes sessions and leaves their tombstones. Their words may linger in the file until it
// is scrubbed.
func (ix *Indexer) Forget(ctx context.Context, sessions []archive.Key) error {
	together := set[archive.Key]{}
	for _, key := range sessions {
		together.add(key)
	}
	return ix.editTombstones(ctx, func(w *writer, list *tombstone.List) error {
		var stones []tombstone.Stone
		for _, key := range sessions {
			more, err := w.tombstonesFor(key, together)
			if err != nil {
				return err
			}
			stones = append(stones, more...)
		}
		return list.Add(w.tx, stones)
	})
}

// Unforget lifts tombstones, so that the next run reads whatever is still on disk of their sessions.
func (ix *Indexer) Unforget(ctx context.Context, sessions []archive.Key) error {
	return ix.editTombstones(ctx, func(_ *writer, list *tombstone.List) error {
		for _, key := range sessions {
			list.Lift(key.Agent, key.Session)
		}
		return nil
	})
}

// KeepTombstones writes the file if only the store has the tombstones, as one of format 1 does.
func (ix *Indexer) KeepTombstones(ctx context.Context) error { return ix.editTombstones(ctx, nil) }

func (ix *Indexer) editTombstones(ctx context.Context, edit func(*writer, *tombstone.List) error) (err error) {
	lock, err := ix.waitForLock(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	w, err := ix.newWriter()
	if err != nil {
		return err
	}
	defer w.close()
	if edit == nil {
		return nil
	}
	return w.syncTombstones(edit)
}

// followTombstones brings the store into line with the file, if either has changed alone.
func (w *writer) followTombstones() error {
	stamp, err := w.tx.Fact(tombstonesFact)
	if err != nil || stamp == tombstonesStamp(w.store) {
		return err
	}
	if err := w.syncTombstones(nil); err != nil {
		return err
	}
	return w.begin()
}

// syncTombstones adds to the file what only the store has, applies edit if there is one, and then
// commits a store that is in line with the file.
func (w *writer) syncTombstones(edit func(*writer, *tombstone.List) error) error {
	stamp := tombstonesStamp(w.store)
	list, err := tombstone.Load(stateDirOf(w.store))
	if err != nil {
		return err
	}
	if err := list.AddStored(w.tx); err != nil {
		return err
	}
	isBehind, err := list.HasNews(w.tx)
	if err != nil {
		return err
	}
	if edit != nil {
		if err := edit(w, list); err != nil {
			return err
		}
	}
	if list.IsChanged() {
		if err := list.Save(); err != nil {
			return err
		}
		stamp = tombstonesStamp(w.store)
	}
	anyLifted, err := list.Store(w.tx)
	if err != nil {
		return err
	}
	if anyLifted {
		if err := w.lookAgainAtSkipped(); err != nil {
			return err
		}
	}
	if err := w.dropForgotten(isBehind); err != nil {
		return err
	}
	if err := w.tx.SetFact(tombstonesFact, stamp); err != nil {
		return err
	}
	return w.tx.Commit()
}

// MayHoldForgotten reports whether a store is behind the list of tombstones, as a backup that was
// just put back is. One who cannot wait for it to catch up must not answer from it.
func MayHoldForgotten(s *store.Store) (may bool, err error) {
	stamp := tombstonesStamp(s)
	if stamp == noTombstones {
		return false, nil
	}
	err = s.Read(func(tx *store.Tx) error {
		followed, err := tx.Fact(tombstonesFact)
		may = followed != stamp
		return err
	})
	return may, err
}

// TombstonesStamp differs whenever something has been forgotten, or that was undone.
func TombstonesStamp(tx *store.Tx) (int64, error) { return tx.Fact(tombstonesFact) }

const noTombstones = 1

// tombstonesStamp differs whenever the file does. It is never 0, which a new store has.
func tombstonesStamp(s *store.Store) int64 {
	stat, err := statAt(nil, tombstone.FileIn(stateDirOf(s)))
	if err != nil {
		return noTombstones
	}
	return int64(stat.hash() | 2)
}

// tombstonesFor describes a session that is about to be forgotten with others. One that the archive
// has under earlier ids gets a tombstone for each.
func (w *writer) tombstonesFor(key archive.Key, together set[archive.Key]) ([]tombstone.Stone, error) {
	stone := tombstone.Stone{Agent: key.Agent, Session: key.Session}
	var sessionID int64
	err := w.tx.Each(`SELECT id, project, dir, started_at, ended_at FROM session WHERE agent = ?1 AND key = ?2
		UNION ALL SELECT 0, project, project, 0, 0 FROM listing WHERE agent = ?1 AND session_key = ?2
		UNION ALL SELECT -1, ignored_dir, ignored_dir, 0, 0 FROM archived WHERE agent = ?1 AND session_key = ?2
		ORDER BY 1 DESC LIMIT 1`, func(row store.Row) error {
		return row.Scan(&sessionID, &stone.Project, &stone.Dir, &stone.StartedAt, &stone.EndedAt)
	}, key.Agent, key.Session)
	if err != nil {
		return nil, err
	}
	if sessionID > 0 {
		if stone.Captions, stone.Records, err = w.hashesOf(sessionID, together); err != nil {
			return nil, err
		}
	}
	formerIDs, err := archive.FormerIDs(w.tx, key)
	stones := []tombstone.Stone{stone}
	for _, id := range formerIDs {
		former := stone
		former.Session, former.Captions, former.Records = id, nil, nil
		stones = append(stones, former)
	}
	return stones, err
}

// hashesOf returns the hashes of a session's captions, and of its records and paths. A record that a session which
// stays has too is left out, since it is not being forgotten.
func (w *writer) hashesOf(sessionID int64, together set[archive.Key]) (captions, records tombstone.Hashes, err error) {
	const ofSession = "(SELECT id FROM source WHERE session_id = ?1)"
	captions, err = store.Column[int64](w.tx, "SELECT DISTINCT uid_hash FROM caption CROSS JOIN message USING (uid_hash) WHERE message.source_id IN "+ofSession, sessionID)
	if err != nil {
		return nil, nil, err
	}
	staying := set[int64]{}
	// Each row is a record's hash, and one session that has it.
	note := func(hash int64, holder archive.Key) {
		records = append(records, hash)
		if !together.has(holder) {
			staying.add(hash)
		}
	}
	err = w.tx.Each(`WITH own AS MATERIALIZED (SELECT id FROM message WHERE source_id IN `+ofSession+` AND seq >= 0
			UNION SELECT message_id FROM message_copy WHERE source_id IN `+ofSession+` AND seq >= 0),
		held AS (SELECT id, source_id FROM own CROSS JOIN message USING (id)
			UNION ALL SELECT id, source_id FROM own CROSS JOIN message_copy ON message_id = id)
		SELECT `+recordColumns+`, session.agent, key FROM held CROSS JOIN whole_message USING (id)
		CROSS JOIN source ON source.id = held.source_id CROSS JOIN session ON session.id = session_id`, func(row store.Row) error {
		var holder archive.Key
		hashes, err := scanRecordHashes(row, &holder.Agent, &holder.Session)
		for _, hash := range hashes {
			note(hash, holder)
		}
		return err
	}, sessionID)
	if err != nil {
		return nil, nil, err
	}
	err = w.tx.Each(`SELECT key_hash, session.agent, key FROM response CROSS JOIN source ON source.id = source_id CROSS JOIN session ON session.id = session_id
		WHERE key_hash IN (SELECT key_hash FROM response WHERE source_id IN `+ofSession+`)`, func(row store.Row) error {
		var keyHash int64
		var holder archive.Key
		err := row.Scan(&keyHash, &holder.Agent, &holder.Session)
		note(keyHash, holder)
		return err
	}, sessionID)
	if err != nil {
		return nil, nil, err
	}
	sources, err := store.All(w.tx, "SELECT "+sourceColumns+" FROM source WHERE session_id = ? AND import_key = 0 AND generation = 0", (*sourceRow).fields, sessionID)
	for _, source := range sources {
		records = append(records, pathHash(filepath.Join(source.folder, source.name)))
	}
	records = slices.DeleteFunc(records, staying.has)
	slices.Sort(records)
	return captions, slices.Compact(records), err
}

// lookAgainAtSkipped has the next run read all that was passed over as ignored or forgotten.
func (w *writer) lookAgainAtSkipped() error {
	for _, statement := range []string{
		"UPDATE folder SET digest = 0",
		"UPDATE source SET stamp = 0, reader_version = 0 WHERE session_id = 0 OR is_withheld", // the first are the lists of sessions
		"UPDATE archived SET is_indexed = FALSE WHERE renamed_to = '' AND NOT EXISTS (SELECT 1 FROM session WHERE session.agent = archived.agent AND key = session_key)",
		"DELETE FROM store_fact WHERE name LIKE '" + promptsRead + "%'",
	} {
		if err := w.tx.Exec(statement); err != nil {
			return err
		}
	}
	return nil
}
