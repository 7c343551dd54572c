package ingest

import (
	"path/filepath"
	"slices"

	"lore/internal/index/archive"
	"lore/internal/index/tombstone"
	"lore/internal/store"
	"lore/internal/transcript"
)

// What is ignored or forgotten is kept out in two steps, whether it comes from a file, the archive
// or an import. A source that began in an ignored folder, or is a forgotten session's, is not read
// at all. From any other, [writer.withhold] takes the records that must not be stored.

// forgotten is what the store's tombstones keep out. Once loaded, it is only read.
type forgotten struct {
	sessions, spared set[archive.Key]
	captions         set[int64] // titles that other transcripts give those sessions, by the message that they name
}

func loadForgotten(tx *store.Tx) (forgotten, error) {
	f := forgotten{set[archive.Key]{}, set[archive.Key]{}, set[int64]{}}
	err := tx.Each("SELECT agent, session_key, coalesce(value, 0) FROM tombstone LEFT JOIN json_each(captions)", func(row store.Row) error {
		var key archive.Key
		var caption int64
		err := row.Scan(&key.Agent, &key.Session, &caption)
		f.sessions.add(key)
		f.captions.add(caption)
		return err
	})
	if err != nil || len(f.sessions) == 0 {
		return f, err
	}
	return f, tx.Each("SELECT agent, session_key FROM spared_session", func(row store.Row) error {
		var key archive.Key
		err := row.Scan(&key.Agent, &key.Session)
		f.spared.add(key)
		return err
	})
}

// has reports whether a session was forgotten, or is by its name a copy of one that was.
func (f forgotten) has(agent, session string) bool {
	key := archive.Key{Agent: agent, Session: session}
	if len(f.sessions) == 0 || f.spared.has(key) {
		return false
	}
	return f.sessions.has(key) || f.sessions.has(archive.Key{Agent: agent, Session: tombstone.OriginalOf(session)})
}

// withhold removes from a batch what was done in an ignored folder, and what is a copy of forgotten
// history, as in a later fork or a sync tool's conflicted copy.
func (w *writer) withhold(row *sourceRow, session string, b *preparedBatch) error {
	if len(w.config.Ignore) == 0 && len(w.forgotten.sessions) == 0 {
		return nil
	}
	w.ignored.learn(b.Repositories)
	b.Listings = slices.DeleteFunc(b.Listings, func(l transcript.Listing) bool {
		return w.ignored.has(l.Project) || w.forgotten.has(row.agent, l.Session)
	})
	b.Captions = slices.DeleteFunc(b.Captions, func(c transcript.Caption) bool { return w.forgotten.captions.has(scopedHash(row.agent, c.UID)) })
	b.Worktrees = slices.DeleteFunc(b.Worktrees, func(t transcript.Worktree) bool { return w.ignored.has(t.Path) })

	isForgotten, err := w.forgottenIn(row, session, b)
	if err != nil {
		return err
	}
	before := len(b.messages) + len(b.Responses)
	b.messages = slices.DeleteFunc(b.messages, func(m preparedMessage) bool {
		return w.ignored.has(m.Dir) || m.Seq >= 0 && isForgotten(m.Seq, recordHashes(m.uidHash, m.fingerprint, m.Message)...)
	})
	responses, keys := b.Responses[:0], b.responseKeys[:0]
	for i, r := range b.Responses {
		if !w.ignored.has(r.Dir) && !isForgotten(r.Seq, b.responseKeys[i]) {
			responses, keys = append(responses, r), append(keys, b.responseKeys[i])
		}
	}
	b.Responses, b.responseKeys = responses, keys
	row.isWithheld = row.isWithheld || len(b.messages)+len(b.Responses) < before

	hasOwn := row.nextSeq > 0 || len(b.Responses) > 0 || slices.ContainsFunc(b.messages, func(m preparedMessage) bool { return m.Seq >= 0 })
	if row.isWithheld && !hasOwn {
		// Its title, folder and the like would tell of what was withheld.
		b.Batch, b.messages = &transcript.Batch{Next: b.Next, Subagent: b.Subagent}, nil
	}
	return nil
}

// forgottenIn returns a test for a batch's records, by their Seq and hashes.
func (w *writer) forgottenIn(row *sourceRow, session string, b *preparedBatch) (func(seq int64, hashes ...int64) bool, error) {
	if len(w.forgotten.sessions) == 0 || w.forgotten.spared.has(archive.Key{Agent: row.agent, Session: session}) {
		return func(int64, ...int64) bool { return false }, nil
	}
	// Records that bear a forgotten session's id are its own, even those that lore never saw.
	for _, link := range b.Links {
		if link.Relation == transcript.Continues && link.Signal == transcript.OwnSessionSignal && w.forgotten.has(row.agent, link.Session) {
			row.forgottenUntil = max(row.forgottenUntil, endOfRecord(link.Seq, b))
		}
	}
	// Whatever is written at a forgotten transcript's path goes on from it, though it may not say so.
	ownPath := pathHash(filepath.Join(row.folder, row.fileName()))
	hashes := append(slices.Clone(b.responseKeys), ownPath)
	for _, m := range b.messages {
		hashes = append(hashes, recordHashes(m.uidHash, m.fingerprint, m.Message)...)
	}
	found := set[int64]{}
	err := w.tx.Each("SELECT hash FROM forgotten_record WHERE hash IN (SELECT value FROM json_each(?))", func(row store.Row) error {
		var hash int64
		err := row.Scan(&hash)
		found.add(hash)
		return err
	}, store.List(hashes))
	return func(seq int64, hashes ...int64) bool {
		return seq < row.forgottenUntil || slices.ContainsFunc(hashes, found.has) || found.has(ownPath)
	}, err
}

// endOfRecord returns a Seq past the messages and the response of the record at an offset.
func endOfRecord(offset int64, b *preparedBatch) int64 {
	lastMessage := offset
	for _, m := range b.messages {
		if m.Offset == offset {
			lastMessage = max(lastMessage, m.Seq)
		}
	}
	response := lastMessage + 1
	return response + 1
}
