package ingest

import (
	"lore/internal/index/atlas"
	"lore/internal/index/derive"
	"lore/internal/store"
	"lore/internal/transcript"
)

// A sourceRow is a row of the source table. The schema explains the fields.
type sourceRow struct {
	id                  int64
	agent, folder, name string
	stamp               int64
	readerVersion       int
	gone                bool
	importKey           int64
	contributorID       int64
	wholeness           Wholeness
	failure             string
	generation          int64
	isUncompared        bool
	transcript.Checkpoint
	sourceContent

	isStored bool
}

// sourceContent is the part of a source's row that is void when the source is rewritten.
type sourceContent struct {
	sessionID                     int64
	isSubagent, isAutomatic       bool
	dir, branch, clientVersion    string
	startedAt, endedAt            int64
	nextSeq, messages, proseBytes int64
	inheritedUntil                int64
	isCutShort, isWithheld        bool

	forgottenUntil int64 // the Seq below which its records are a forgotten session's; not stored
}

func (s *sourceRow) hasContent() bool { return s.sessionID != 0 && !s.isCutShort }

const sourceColumns = `id, agent, folder, name, stamp, reader_version, gone, error, read_to, head, proof, state,
	session_id, is_subagent, is_automatic, dir, branch, client_version, started_at, ended_at,
	next_seq, messages, prose_bytes, inherited_until, import_key, is_preview, generation, is_uncompared, is_cut_short, is_withheld, contributor_id`

func (s *sourceRow) fields() []any {
	return []any{
		&s.id, &s.agent, &s.folder, &s.name, &s.stamp, &s.readerVersion, &s.gone, &s.failure, &s.Offset, &s.Head, &s.Proof, &s.State,
		&s.sessionID, &s.isSubagent, &s.isAutomatic, &s.dir, &s.branch, &s.clientVersion, &s.startedAt, &s.endedAt,
		&s.nextSeq, &s.messages, &s.proseBytes, &s.inheritedUntil, &s.importKey, &s.wholeness, &s.generation, &s.isUncompared, &s.isCutShort, &s.isWithheld,
		&s.contributorID,
	}
}

func loadSource(tx *store.Tx, id int64) (*sourceRow, error) {
	row, _, err := store.First(tx, "SELECT "+sourceColumns+" FROM source WHERE id = ?", (*sourceRow).fields, id)
	row.isStored = true
	return &row, err
}

// numberSource gives a new source its id. Its row must be saved before the next one's.
func (w *writer) numberSource(row *sourceRow) (err error) {
	if row.id == 0 {
		row.id, err = store.Value[int64](w.tx, "SELECT coalesce(max(id), 0) + 1 FROM source")
		w.dirty.created.add(row.id)
	}
	return err
}

func (w *writer) saveSource(row *sourceRow) error {
	w.dirty.sessions.add(row.sessionID)
	const values = "(?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
	if row.isStored {
		return w.tx.Exec("UPDATE OR FAIL source SET ("+sourceColumns+") = "+values+" WHERE id = ?1", row.fields()...)
	}
	row.isStored = true
	return w.tx.Exec("INSERT INTO source ("+sourceColumns+") VALUES "+values, row.fields()...)
}

// openSource makes a source's row ready for the batch's messages.
func (w *writer) openSource(j *job, b *transcript.Batch) error {
	row := j.row
	if err := w.numberSource(row); err != nil {
		return err
	}
	w.dirty.sources.add(row.id)
	if b.InheritedUntil != row.inheritedUntil {
		w.dirty.reranked.add(row.id)
	}
	if b.Dir != row.dir {
		w.noteFirstDir(b.Dir, b.Subagent)
	}
	row.gone, row.Checkpoint, row.readerVersion = j.archived != nil, b.Next, j.folder.agent.Version()
	row.isSubagent, row.isAutomatic, row.inheritedUntil = b.Subagent, b.Automatic, b.InheritedUntil
	row.dir, row.clientVersion = b.Dir, b.ClientVersion
	if row.sessionID != 0 || b.Session == "" {
		return nil
	}
	var err error
	if b.Dir == "" && !b.Subagent && w.hasGenerations {
		// With no header, as when it was begun again, its reader can only make an id up.
		row.sessionID, err = store.Value[int64](w.tx, `SELECT session_id FROM source WHERE agent = ?1 AND folder = ?2 AND name > ?3 || '~' AND name < ?3 || char(127)
			AND generation > 0 AND import_key = 0 AND NOT is_subagent ORDER BY generation DESC LIMIT 1`, row.agent, row.folder, row.fileName())
		if err != nil || row.sessionID != 0 {
			return err
		}
	}
	row.sessionID, err = w.findOrAdd(sessionByKey, addSession, row.agent, b.Session)
	return err
}

// detailTables hold, by source_id, the facts of a source other than its messages and responses.
func detailTables() []string {
	return []string{"problem", "source_place", "thread", "link", "caption", "client_cost", "rate_limit", "source_repository"}
}

// clearSource removes all that was observed in a source.
func (w *writer) clearSource(row *sourceRow) error {
	if err := w.removeAllMessages(row); err != nil {
		return err
	}
	if err := w.removeResponses(row.id); err != nil {
		return err
	}
	if err := w.deleteRows(detailTables(), row.id); err != nil {
		return err
	}
	if err := w.dropDerived(row.id); err != nil {
		return err
	}
	w.dirty.captions = true
	w.dirty.sessions.add(row.sessionID)
	row.sourceContent = sourceContent{}
	return atlas.MarkStale(w.tx)
}

func (w *writer) dropSource(row *sourceRow) error {
	if err := w.clearSource(row); err != nil {
		return err
	}
	if err := derive.DropTasks(w.tx, row.id); err != nil {
		return err
	}
	return w.tx.Exec("DELETE FROM source WHERE id = ?", row.id)
}

// markGone keeps a deleted source's rows, if it has any worth keeping.
func (w *writer) markGone(id int64) error {
	row, err := loadSource(w.tx, id)
	if err != nil {
		return err
	}
	if !row.hasContent() {
		return w.dropSource(row)
	}
	row.stamp, row.failure = 0, ""
	return w.markEmptied(row)
}

// markEmptied keeps the checkpoint too, so a file that comes back is not read again.
func (w *writer) markEmptied(row *sourceRow) error {
	if !row.gone {
		row.gone = true
		w.report.Gone++
	}
	return w.saveSource(row)
}

// recordFailure notes a source that cannot be read, and leaves its rows as they are.
func (w *writer) recordFailure(j *job, cause error) error {
	row := j.row
	if w.halfRead.has(j) && j.archived.pack == nil { // half must not take the place of the whole
		return cause
	}
	if j.archived != nil { // what is stored stands, and is not tried again
		if row.id == 0 {
			return nil
		}
		row.readerVersion = max(row.readerVersion, 1)
		return w.saveSource(row)
	}
	if isMissing(cause) {
		j.folder.digest = 0
		if row.id == 0 {
			return nil
		}
		return w.markGone(row.id)
	}
	w.report.Unreadable++
	row.stamp, row.gone, row.failure = int64(j.source.Stamp), false, reason(cause)
	if err := w.numberSource(row); err != nil {
		return err
	}
	return w.saveSource(row)
}
