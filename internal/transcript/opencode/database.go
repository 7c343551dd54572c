package opencode

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"

	"lore/internal/store"
	"lore/internal/transcript"
	"lore/internal/transcript/snapshot"
)

// transcriptTables are all that may be read. The same file holds the user's credentials.
var transcriptTables = []string{"session", "message", "part", "session_v2", "session_message"}

// A database may have the tables of either release, or of both.
type database struct {
	tx     *store.Tx
	tables []string
}

func withDatabase(path string, use func(database) error) error {
	return store.ReadInPlace(path, transcriptTables, func(tx *store.Tx) error {
		tables, err := store.Column[string](tx, "SELECT name FROM sqlite_master WHERE type = 'table'")
		if err != nil {
			return err
		}
		return use(database{tx, tables})
	})
}

func (db database) has(table string) bool { return slices.Contains(db.tables, table) }

func sessionsIn(path string) (sources []transcript.Source, err error) {
	err = withDatabase(path, func(db database) error {
		stamps := map[string]uint64{}
		for _, table := range []string{"session_v2", "session"} {
			if !db.has(table) {
				continue
			}
			rank := 0
			err := db.tx.Each("SELECT id, time_updated, title, parent_id, directory FROM "+table+" ORDER BY time_updated DESC, id", func(row store.Row) error {
				id := string(row.Bytes(0))
				for column := range 5 {
					stamps[id] = stamps[id]*31 + xxhash.Sum64(row.Bytes(column))
				}
				rank++
				rows, err := db.rowsStamp(id, rank)
				stamps[id] += rows
				return err
			})
			if err != nil {
				return err
			}
		}
		for id, stamp := range stamps {
			if isPlainName(id) {
				sources = append(sources, transcript.Source{Path: path + idMark + id, Stamp: stamp})
			}
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Base(path), err)
	}
	return sources, nil
}

// rowsStamp is needed because a session's own time lags behind its rows'. Visiting every row of a
// large database takes seconds, so that is done only for the sessions that were updated last. The
// others' rows are counted, in the index, and only the newest are visited.
func (db database) rowsStamp(id string, rank int) (stamp uint64, err error) {
	const activeSessions, everyRow, newestRows = 8, -1, 2
	visited := newestRows
	if rank <= activeSessions {
		visited = everyRow
	}
	for _, t := range [...]struct{ name, order string }{{"message", "time_created"}, {"part", "rowid"}, {"session_message", "seq"}} {
		if !db.has(t.name) {
			continue
		}
		rows := " FROM " + t.name + " WHERE session_id = ?1"
		sum, err := store.Value[string](db.tx, "SELECT (SELECT count(*)"+rows+") || ' ' || total(updated % 1000000007) || ' ' || total(size)"+
			" FROM (SELECT time_updated AS updated, octet_length(data) AS size"+rows+" ORDER BY "+t.order+" DESC LIMIT ?2)", id, visited)
		if err != nil {
			return 0, err
		}
		stamp = stamp*31 + xxhash.Sum64String(sum)
	}
	return stamp, nil
}

func (db database) session(id string) (s session, found bool, err error) {
	for _, t := range [...]struct{ name, forkOf string }{{"session_v2", "fork_session_id"}, {"session", "''"}} {
		if !db.has(t.name) {
			continue
		}
		s, found, err = store.First(db.tx, "SELECT id, parent_id, directory, title, version, time_created, "+t.forkOf+" FROM "+t.name+" WHERE id = ?",
			func(s *session) []any {
				return []any{&s.ID, &s.ParentID, &s.Directory, &s.Title, &s.Version, &s.Time.Created, &s.forkOf}
			}, id)
		if err != nil {
			return s, false, err
		}
		if found {
			s.ProjectID, err = db.projectID(t.name, id)
			return s, true, err
		}
	}
	return session{}, false, nil
}

// projectID returns "" where the table has no such column, since a session is whole without it.
func (db database) projectID(table, session string) (string, error) {
	hasColumn, err := store.Value[bool](db.tx, "SELECT instr(sql, 'project_id') > 0 FROM sqlite_master WHERE name = ?", table)
	if err != nil || !hasColumn {
		return "", err
	}
	return store.Value[string](db.tx, "SELECT project_id FROM "+table+" WHERE id = ?", session)
}

// usesVersion2 chooses between two copies of a session: the one that went on longer is read.
func (db database) usesVersion2(id string) (bool, error) {
	if !db.has("session_message") || !db.has("message") {
		return !db.has("message"), nil
	}
	// Release 1.x writes some rows to session_message too, but has no session_v2.
	choice := "NOT EXISTS (SELECT 1 FROM message WHERE session_id = ?1)"
	if db.has("session_v2") {
		choice += ` OR EXISTS (SELECT 1 FROM session_v2 WHERE id = ?1) AND
			(SELECT max(time_created) FROM session_message WHERE session_id = ?1) >= (SELECT max(time_created) FROM message WHERE session_id = ?1)`
	}
	return store.Value[bool](db.tx, "SELECT "+choice, id)
}

func (db database) walk(id string, sink *snapshot.Sink) error {
	s, found, err := db.session(id)
	if err != nil {
		return err
	}
	if !found {
		return fs.ErrNotExist
	}
	top, err := s.topmost(func(id string) (string, error) {
		parent, _, err := db.session(id)
		return parent.ParentID, err
	})
	if err != nil {
		return err
	}
	isVersion2, err := db.usesVersion2(id)
	if err != nil {
		return err
	}
	table, query := "message", "SELECT id, '', time_created, rowid FROM message WHERE session_id = ? ORDER BY time_created, id"
	if isVersion2 {
		table, query = "session_message", "SELECT id, type, time_created, rowid FROM session_message WHERE session_id = ? ORDER BY seq"
	}
	r := newReader(s, top, sink)
	return db.tx.Each(query, func(row store.Row) error {
		var columns message
		var rowID int64
		if err := row.Scan(&columns.ID, &columns.Role, &columns.Time.Created, &rowID); err != nil {
			return err
		}
		data, err := db.data(table, rowID)
		if err != nil {
			return err
		}
		var parts [][]byte
		if !isVersion2 {
			if parts, err = db.parts(columns.ID); err != nil {
				return err
			}
		}
		r.read(columns, data, parts)
		return nil
	}, id)
}

// data is fetched row by row, since a query that sorts would hold all of it in SQLite's memory.
func (db database) data(table string, rowID int64) ([]byte, error) {
	return store.Value[[]byte](db.tx, "SELECT "+snapshot.Data()+" FROM "+table+" WHERE rowid = ?", rowID)
}

func (db database) parts(message string) ([][]byte, error) {
	rowIDs, err := store.Column[int64](db.tx, "SELECT rowid FROM part WHERE message_id = ? ORDER BY id", message)
	if err != nil {
		return nil, err
	}
	parts := make([][]byte, len(rowIDs))
	for i, rowID := range rowIDs {
		if parts[i], err = db.data("part", rowID); err != nil {
			return nil, err
		}
	}
	return parts, nil
}
