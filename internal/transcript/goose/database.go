package goose

import (
	"cmp"
	"io/fs"

	"github.com/cespare/xxhash/v2"

	"lore/internal/store"
	"lore/internal/transcript/extract"
	"lore/internal/transcript/loose"
)

func tables() extract.Tables { return extract.Tables{"sessions", "messages", "usage_ledger"} }

// sessionStamps reads only indexes of the messages. Goose replaces a message's row, and does not change it.
func sessionStamps(tx *store.Tx) (map[string]uint64, error) {
	stamps := map[string]uint64{}
	sessions, err := extract.TableNamed(tx, "sessions")
	if len(sessions) == 0 {
		return stamps, err
	}
	changing := sessions.Columns("name", "description", "working_dir", "updated_at", "accumulated_input_tokens", "accumulated_output_tokens")
	err = tx.Each("SELECT id, json_array("+changing+", (SELECT count(*) || ' ' || total(id) FROM messages WHERE session_id = sessions.id)) FROM sessions",
		func(row store.Row) error {
			stamps[string(row.Bytes(0))] = xxhash.Sum64(row.Bytes(1))
			return nil
		})
	return stamps, err
}

// A row is a record of an extract: first the session, then its messages, and then its requests.
type row struct {
	Session *session `json:"session,omitempty"`
	Message *message `json:"message,omitempty"`
	Usage   *usage   `json:"usage,omitempty"`
}

// A session lacks the columns with the settings of extensions, which may hold credentials.
type session struct {
	ID      string `json:"id"`
	Created string `json:"created_at"`
	Name    string `json:"name"`
	Dir     string `json:"working_dir"`
	Model   string `json:"model"`
	Total   usage  `json:"accumulated"`

	Parent *session `json:"parent,omitempty"` // if it is a subagent
}

type message struct {
	ID       string       `json:"message_id"`
	Role     string       `json:"role"`
	Seconds  int64        `json:"created_timestamp"`
	Content  extract.JSON `json:"content_json"`
	Metadata extract.JSON `json:"metadata_json"`
}

// In usage, the input includes both counts of the cache.
type usage struct {
	ID         int64   `json:"id,omitempty"`
	Seconds    int64   `json:"created_timestamp,omitempty"`
	Model      string  `json:"model,omitempty"`
	Input      int64   `json:"input_tokens"`
	Output     int64   `json:"output_tokens"`
	CacheRead  int64   `json:"cache_read_tokens"`
	CacheWrite int64   `json:"cache_write_tokens"`
	Cost       float64 `json:"cost"`
	Source     string  `json:"cost_source,omitempty"`
}

func rows() extract.Source[row] {
	return extract.InDatabase(tables(), func(tx *store.Tx, id string, visit func(*row) error) error {
		s, parent, err := selectSession(tx, id)
		if s == nil {
			return cmp.Or(err, fs.ErrNotExist)
		}
		if parent != "" {
			if s.Parent, _, err = selectSession(tx, parent); err != nil {
				return err
			}
		}
		if err := visit(&row{Session: s}); err != nil {
			return err
		}
		if err := selectMessages(tx, id, visit); err != nil {
			return err
		}
		return selectUsage(tx, id, visit)
	})
}

func selectSession(tx *store.Tx, id string) (_ *session, parentOfSubagent string, err error) {
	table, err := extract.TableNamed(tx, "sessions")
	if err != nil {
		return nil, "", err
	}
	var description, kind, parent string
	var modelConfig []byte
	columns := table.Columns("id", "created_at", "name", "description", "working_dir", "model_config_json", "session_type", "parent_session_id",
		"accumulated_input_tokens", "accumulated_output_tokens", "accumulated_cache_read_tokens", "accumulated_cache_write_tokens", "accumulated_cost")
	s, found, err := store.First(tx, "SELECT "+columns+" FROM sessions WHERE id = ?", func(s *session) []any {
		t := &s.Total
		return []any{&s.ID, &s.Created, &s.Name, &description, &s.Dir, &modelConfig, &kind, &parent, &t.Input, &t.Output, &t.CacheRead, &t.CacheWrite, &t.Cost}
	}, id)
	if !found {
		return nil, "", err
	}
	s.Name = cmp.Or(s.Name, description)
	s.Model = loose.Decode[struct {
		Name string `json:"model_name"`
	}](modelConfig).Name
	if kind != "sub_agent" {
		parent = ""
	}
	return &s, parent, err
}

func selectMessages(tx *store.Tx, session string, visit func(*row) error) error {
	table, err := extract.TableNamed(tx, "messages")
	if err != nil {
		return err
	}
	// A query that sorted whole rows would hold them all in SQLite's memory.
	ids, err := store.Column[int64](tx, "SELECT id FROM messages WHERE session_id = ? ORDER BY created_timestamp, id", session)
	if err != nil {
		return err
	}
	query := "SELECT " + table.Columns("message_id", "role", "created_timestamp", "metadata_json") + ", " + extract.Bounded("content_json") + " FROM messages WHERE id = ?"
	for _, id := range ids {
		m, _, err := store.First(tx, query, func(m *message) []any {
			return []any{&m.ID, &m.Role, &m.Seconds, (*[]byte)(&m.Metadata), (*[]byte)(&m.Content)}
		}, id)
		if err != nil {
			return err
		}
		if err := visit(&row{Message: &m}); err != nil {
			return err
		}
	}
	return nil
}

func selectUsage(tx *store.Tx, session string, visit func(*row) error) error {
	table, err := extract.TableNamed(tx, "usage_ledger")
	if len(table) == 0 {
		return err
	}
	columns := table.Columns("id", "created_timestamp", "model", "input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "cost", "cost_source")
	return tx.Each("SELECT "+columns+" FROM usage_ledger WHERE session_id = ? ORDER BY id", func(columns store.Row) error {
		var u usage
		if err := columns.Scan(&u.ID, &u.Seconds, &u.Model, &u.Input, &u.Output, &u.CacheRead, &u.CacheWrite, &u.Cost, &u.Source); err != nil {
			return err
		}
		return visit(&row{Usage: &u})
	}, session)
}
