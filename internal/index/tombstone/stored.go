package tombstone

import (
	"encoding/json"
	"slices"

	"github.com/cespare/xxhash/v2"

	"lore/internal/store"
	"lore/internal/transcript"
)

// This file keeps the store's copy of the list.

// number is the session's session_hash in the forgotten_record table.
func (s session) number() int64 { return int64(xxhash.Sum64String(s.Agent + "\x00" + s.Session)) }

func (l *List) forgottenSessions() map[session]bool {
	isForgotten := map[session]bool{}
	for _, stone := range l.Forgotten {
		isForgotten[stone.session()] = true
	}
	return isForgotten
}

// Add adds tombstones, and spares the store's sessions that went on from theirs.
func (l *List) Add(tx *store.Tx, stones []Stone) error {
	if len(stones) == 0 {
		return nil
	}
	isForgotten := l.forgottenSessions()
	isNew := map[session]bool{}
	for _, stone := range stones {
		if s := stone.session(); !isForgotten[s] {
			l.Forgotten = append(l.Forgotten, stone)
			isForgotten[s], isNew[s] = true, true
			l.isChanged = true
		}
	}
	l.Spared = slices.DeleteFunc(l.Spared, func(s session) bool { return isNew[s] })
	return tx.Each(`SELECT session.agent, key, other_session FROM link CROSS JOIN source ON source.id = source_id
		CROSS JOIN session ON session.id = session_id WHERE signal = ? AND NOT is_withheld`, func(row store.Row) error {
		var successor session
		var predecessor string
		err := row.Scan(&successor.Agent, &successor.Session, &predecessor)
		if isNew[session{successor.Agent, predecessor}] && !isForgotten[successor] && OriginalOf(successor.Session) != predecessor {
			l.spare(successor)
		}
		return err
	}, transcript.OwnSessionSignal)
}

// AddStored adds what a store has of sessions that the list does not mention. That is everything
// if the store is of format 1, or the file was lost.
func (l *List) AddStored(tx *store.Tx) error {
	isListed := l.forgottenSessions()
	for _, spared := range l.Spared {
		isListed[spared] = true
	}
	spared, err := store.All(tx, "SELECT agent, session_key FROM spared_session", func(s *session) []any { return []any{&s.Agent, &s.Session} })
	if err != nil {
		return err
	}
	for _, s := range spared {
		if !isListed[s] {
			l.spare(s)
		}
	}
	unlisted, err := storedStones(tx, isListed)
	if err != nil {
		return err
	}
	if err := l.Add(tx, unlisted); err != nil {
		return err
	}
	return l.addCopies(tx)
}

// addCopies adds the store's sessions that are by their names copies of forgotten ones.
func (l *List) addCopies(tx *store.Tx) error {
	isForgotten := l.forgottenSessions()
	var copies []Stone
	err := tx.Each("SELECT agent, key, project, dir, started_at, ended_at FROM session", func(row store.Row) error {
		var s Stone
		err := row.Scan(&s.Agent, &s.Session, &s.Project, &s.Dir, &s.StartedAt, &s.EndedAt)
		if isForgotten[session{s.Agent, OriginalOf(s.Session)}] && !slices.Contains(l.Spared, s.session()) {
			copies = append(copies, s)
		}
		return err
	})
	if err != nil {
		return err
	}
	return l.Add(tx, copies)
}

func storedStones(tx *store.Tx, except map[session]bool) (stones []Stone, err error) {
	err = tx.Each("SELECT agent, session_key, project, dir, started_at, ended_at, captions FROM tombstone", func(row store.Row) error {
		var stone Stone
		var captions []byte
		err := row.Scan(&stone.Agent, &stone.Session, &stone.Project, &stone.Dir, &stone.StartedAt, &stone.EndedAt, &captions)
		if err != nil || except[stone.session()] {
			return err
		}
		err = json.Unmarshal(captions, (*[]int64)(&stone.Captions))
		stones = append(stones, stone)
		return err
	})
	if err != nil || len(stones) == 0 {
		return nil, err
	}
	records := map[int64]Hashes{}
	err = tx.Each("SELECT session_hash, hash FROM forgotten_record", func(row store.Row) error {
		var session, hash int64
		err := row.Scan(&session, &hash)
		records[session] = append(records[session], hash)
		return err
	})
	for i := range stones {
		stones[i].Records = records[stones[i].session().number()]
	}
	return stones, err
}

// IsStored reports whether the store has a tombstone for a session of any agent.
func IsStored(tx *store.Tx, id string) (bool, error) {
	return store.Value[bool](tx, "SELECT 1 FROM tombstone WHERE session_key = ?", id)
}

// HasNews reports whether the list has tombstones that a store does not.
func (l *List) HasNews(tx *store.Tx) (bool, error) {
	isNew := l.forgottenSessions()
	err := tx.Each("SELECT agent, session_key FROM tombstone", func(row store.Row) error {
		var s session
		err := row.Scan(&s.Agent, &s.Session)
		delete(isNew, s)
		return err
	})
	return len(isNew) > 0, err
}

// Store replaces the store's copy, and reports whether that lifted any tombstone.
func (l *List) Store(tx *store.Tx) (anyLifted bool, err error) {
	for _, table := range []string{"forgotten_record", "spared_session"} {
		if err := tx.Exec("DELETE FROM " + table); err != nil {
			return false, err
		}
	}
	for _, s := range l.Spared {
		if err := tx.Exec("INSERT OR IGNORE INTO spared_session (agent, session_key) VALUES (?, ?)", s.Agent, s.Session); err != nil {
			return false, err
		}
	}
	anyLifted, err = tx.Change("DELETE FROM tombstone WHERE (agent, session_key) IN (SELECT agent, session_key FROM spared_session)")
	if err != nil {
		return false, err
	}
	for _, s := range l.Forgotten {
		err := tx.Exec("INSERT OR REPLACE INTO tombstone (agent, session_key, project, dir, started_at, ended_at, captions) VALUES (?, ?, ?, ?, ?, ?, ?)",
			s.Agent, s.Session, s.Project, s.Dir, s.StartedAt, s.EndedAt, store.List(s.Captions))
		if err != nil {
			return false, err
		}
		err = tx.Exec("INSERT OR IGNORE INTO forgotten_record (hash, session_hash) SELECT value, ? FROM json_each(?)", s.session().number(), store.List(s.Records))
		if err != nil {
			return false, err
		}
	}
	return anyLifted, nil
}
