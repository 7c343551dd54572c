package ingest

import (
	"lore/internal/index/document"
	"lore/internal/index/fulltext"
	"lore/internal/index/note"
	"lore/internal/store"
	"lore/internal/text/verdict"
	"lore/internal/transcript"
)

// This file makes the full-text index again from what is stored. It needs no transcript, so it
// covers the sessions that are gone from disk too.

// A storedMessage is a row of the message table, with what the full-text index needs of its source.
type storedMessage struct {
	transcript.Message
	verdict     verdict.Verdict
	placement   placement
	sessionID   int64
	isAutomatic bool
	typeName    string
}

// A new source has no row until the end of its first batch. The index is told its session before the commit.
const selectStoredMessages = `SELECT message.id, source_id, thread, at, place_id, prose_before, coalesce(session_id, 0), coalesce(is_automatic, FALSE),
	type, tool, action, outcome, text, output, verdict FROM whole_message message LEFT JOIN source ON source.id = source_id `

func (m *storedMessage) scan(row store.Row) error {
	p := &m.placement
	err := row.Scan(&p.messageID, &p.sourceID, &p.thread, &p.at, &p.placeID, &p.proseBefore, &m.sessionID, &m.isAutomatic,
		&m.typeName, &m.Call.Name, &m.Call.Action, &m.Call.Outcome, &m.Text, &m.Call.Output, &m.verdict)
	m.Type = transcript.TypeNamed(m.typeName)
	return err
}

func (m *storedMessage) doc() fulltext.Doc { return m.placement.doc(m.sessionID, m.isAutomatic) }

func (w *writer) loadMessage(id int64) (*storedMessage, error) {
	var m storedMessage
	return &m, w.tx.Each(selectStoredMessages+"WHERE message.id = ?", m.scan, id)
}

// replaceText stores a message's changed text, and returns its new id. Changed text gets a new
// document id, since postings are immutable.
func (w *writer) replaceText(m *storedMessage) (int64, error) {
	oldID, id := m.placement.messageID, w.text.NextID()
	err := w.tx.Exec("UPDATE message SET id = ?, own_text = ?, own_output = ?, text_in = 0, output_in = 0, verdict = ? WHERE id = ?",
		id, m.Text, m.Call.Output, int64(verdict.Of(&m.Message)), oldID)
	if err != nil {
		return 0, err
	}
	for _, table := range append([]string{"message_copy"}, tablesOfFiles...) {
		if err := w.tx.Exec("UPDATE "+table+" SET message_id = ? WHERE message_id = ?", id, oldID); err != nil {
			return 0, err
		}
	}
	if w.dirty.messages.has(oldID) {
		w.dirty.messages.add(id)
	}
	w.dirty.bytes += len(m.Text) + len(m.Call.Output)
	w.hasRenumbered = true
	if err := w.unindexMessage(oldID); err != nil {
		return 0, err
	}
	return id, w.indexMessage(id, &m.Message, m.doc())
}

// reindexSource splits a source's messages into words again.
func (w *writer) reindexSource(source int64) error {
	ids, err := store.Column[int64](w.tx, "SELECT message_id FROM placement WHERE source_id = ? GROUP BY 1 ORDER BY min(seq)", source)
	if err != nil {
		return err
	}
	for _, id := range ids {
		m, err := w.loadMessage(id)
		if err != nil {
			return err
		}
		if _, err := w.replaceText(m); err != nil {
			return err
		}
	}
	return nil
}

// reindexWritten does the same for notes. The vault and tomes are read again by the next search.
func (w *writer) reindexWritten() error {
	docs, err := store.Column[int64](w.tx, "SELECT doc FROM note UNION ALL SELECT doc FROM document")
	if err != nil {
		return err
	}
	for _, doc := range docs {
		if err := w.text.Delete(doc); err != nil {
			return err
		}
	}
	return w.addWritten()
}

func (w *writer) addWritten() error {
	w.hasRenumbered = true
	if err := document.Clear(w.tx); err != nil {
		return err
	}
	return note.NewBook(w.tx, w.text).Reindex()
}

// rebuildText begins the index anew. It reads nothing of the old one, which may be damaged.
func (w *writer) rebuildText() error {
	if err := w.text.Clear(); err != nil {
		return err
	}
	unflushed := 0
	err := w.tx.Each(selectStoredMessages+"ORDER BY message.id", func(row store.Row) error {
		var m storedMessage
		if err := m.scan(row); err != nil {
			return err
		}
		if err := w.indexMessage(m.placement.messageID, &m.Message, m.doc()); err != nil {
			return err
		}
		unflushed += len(m.Text) + len(m.Call.Output)
		if unflushed < commitBytes {
			return nil
		}
		unflushed = 0
		return w.text.Flush()
	})
	if err != nil {
		return err
	}
	return inOrder(w.addWritten, w.text.Flush)
}
