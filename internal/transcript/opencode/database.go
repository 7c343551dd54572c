package opencode

import (
	"io/fs"
	"slices"

	"github.com/cespare/xxhash/v2"

	"lore/internal/store"
	"lore/internal/transcript/extract"
	"lore/internal/transcript/snapshot"
)

func transcriptTables() extract.Tables {
	return extract.Tables{"session", "message", "part", "session_v2", "session_message"}
}

// A database may have the tables of either release, or of both.
type database struct {
	tx     *store.Tx
	tables map[string]extract.Table
}

func databaseOf(tx *store.Tx) (db database, err error) {
	db = database{tx, map[string]extract.Table{}}
	for _, name := range transcriptTables() {
		if db.tables[name], err = extract.TableNamed(tx, name); err != nil {
			return db, err
		}
	}
	return db, nil
}

func (db database) has(table string) bool { return len(db.tables[table]) > 0 }

// version2Order allows for the first session_message tables, whose rows had no numbers.
func (db database) version2Order() string {
	if slices.Contains(db.tables["session_message"], "seq") {
		return "seq"
	}
	return "time_created"
}

func sessionStamps(tx *store.Tx) (map[string]uint64, error) {
	db, err := databaseOf(tx)
	if err != nil {
		return nil, err
	}
	stamps := map[string]uint64{}
	for _, table := range []string{"session_v2", "session"} {
		if !db.has(table) {
			continue
		}
		rank := 0
		err := tx.Each("SELECT id, time_updated, title, parent_id, directory FROM "+table+" ORDER BY time_updated DESC, id", func(row store.Row) error {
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
			return nil, err
		}
	}
	return stamps, nil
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
	for _, t := range [...]struct{ name, order string }{{"message", "time_created"}, {"part", "rowid"}, {"session_message", db.version2Order()}} {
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
	for _, table := range [...]string{"session_v2", "session"} {
		if !db.has(table) {
			continue
		}
		optional := db.tables[table].Columns("fork_session_id", "project_id")
		s, found, err = store.First(db.tx, "SELECT id, parent_id, directory, title, version, time_created, "+optional+" FROM "+table+" WHERE id = ?",
			func(s *session) []any {
				return []any{&s.ID, &s.ParentID, &s.Directory, &s.Title, &s.Version, &s.Time.Created, &s.ForkOf, &s.ProjectID}
			}, id)
		if err != nil || found {
			return s, found, err
		}
	}
	return session{}, false, nil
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

// A row is a record of an extract: first the session, and then each of its messages.
type row struct {
	Session *session `json:"session,omitempty"`
	Topmost string   `json:"topmost,omitempty"`

	ID      string         `json:"id,omitempty"`
	Type    string         `json:"type,omitempty"`
	Created int64          `json:"time_created,omitempty"`
	Data    extract.JSON   `json:"data,omitempty"`
	Parts   []extract.JSON `json:"parts,omitempty"`
}

func rows() extract.Source[row] { return extract.InDatabase(transcriptTables(), selectRows) }

func selectRows(tx *store.Tx, id string, visit func(*row) error) error {
	db, err := databaseOf(tx)
	if err != nil {
		return err
	}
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
	if err := visit(&row{Session: &s, Topmost: top}); err != nil {
		return err
	}
	return db.selectMessages(id, visit)
}

func (db database) selectMessages(session string, visit func(*row) error) error {
	isVersion2, err := db.usesVersion2(session)
	if err != nil {
		return err
	}
	table, query := "message", "SELECT id, '', time_created, rowid FROM message WHERE session_id = ? ORDER BY time_created, id"
	if isVersion2 {
		table, query = "session_message", "SELECT id, type, time_created, rowid FROM session_message WHERE session_id = ? ORDER BY "+db.version2Order()+", id"
	}
	return db.tx.Each(query, func(columns store.Row) (err error) {
		var r row
		var rowID int64
		if err := columns.Scan(&r.ID, &r.Type, &r.Created, &rowID); err != nil {
			return err
		}
		if r.Data, err = db.data(table, rowID); err != nil {
			return err
		}
		if !isVersion2 {
			if r.Parts, err = db.parts(r.ID); err != nil {
				return err
			}
		}
		return visit(&r)
	}, session)
}

// data is fetched row by row, since a query that sorts would hold all of it in SQLite's memory.
func (db database) data(table string, rowID int64) ([]byte, error) {
	return store.Value[[]byte](db.tx, "SELECT "+extract.Bounded("data")+" FROM "+table+" WHERE rowid = ?", rowID)
}

func (db database) parts(message string) ([]extract.JSON, error) {
	rowIDs, err := store.Column[int64](db.tx, "SELECT rowid FROM part WHERE message_id = ? ORDER BY id", message)
	if err != nil {
		return nil, err
	}
	parts := make([]extract.JSON, len(rowIDs))
	for i, rowID := range rowIDs {
		if parts[i], err = db.data("part", rowID); err != nil {
			return nil, err
		}
	}
	return parts, nil
}

func walkRows(each extract.Each[row], sink *snapshot.Sink) error {
	var r *reader
	return each(func(next *row) error {
		if next.Session != nil {
			r = newReader(*next.Session, next.Topmost, sink)
		} else if r != nil {
			r.read(message{ID: next.ID, Role: next.Type, Time: times{next.Created}}, next.Data, next.Parts)
		}
		return nil
	})
}
