package exchange

import (
	"lore/internal/index/edits"
	"lore/internal/store"
	"lore/internal/text/redact"
	"lore/internal/transcript"
)

// This file reads a source's rows out of the store, for an export or a hub. Text is redacted again.

// ReadDetails returns those of a source.
func ReadDetails(tx *store.Tx, source int64) (d Details, err error) {
	d.Threads, err = store.All(tx, "SELECT key, agent_type, description, call_id FROM thread WHERE source_id = ? ORDER BY key",
		func(r *threadRow) []any { return []any{&r.Key, &r.AgentType, &r.Description, &r.CallID} }, source)
	if err != nil {
		return d, err
	}
	d.Links, err = store.All(tx, "SELECT relation, other_session, signal, seq, inherits_cost FROM link WHERE source_id = ? ORDER BY seq, signal",
		func(r *linkRow) []any { return []any{&r.Relation, &r.Session, &r.Signal, &r.Seq, &r.InheritsCost} }, source)
	if err != nil {
		return d, err
	}
	// A caption goes with the message that it names, not with the file that it was in.
	d.Captions, err = store.All(tx, `SELECT uid, max(caption.text) FROM whole_message message JOIN caption USING (uid_hash)
		WHERE (SELECT caption <> '' FROM source JOIN session ON session.id = session_id WHERE source.id = ?1) AND message.source_id = ?1 GROUP BY uid`,
		func(r *captionRow) []any { return []any{&r.UID, &r.Text} }, source)
	for i := range d.Threads {
		d.Threads[i].Description = redact.Text(d.Threads[i].Description)
	}
	for i := range d.Captions {
		d.Captions[i].Text = redact.Text(d.Captions[i].Text)
	}
	return d, err
}

type messageReader struct {
	tx         *store.Tx
	lacksEdits bool // the store is of format 1
	isSalvage  bool
}

// each visits the messages of a source whose placements meet an SQL condition. The row is used again.
func (r messageReader) each(condition string, source int64, visit func(*MessageRow) error) error {
	var id int64
	var hasFiles bool
	var m MessageRow
	fields := m.fields(&m.Offset, &m.ResultOffset, &id, &m.UID, &m.Type, &m.Fingerprint, &m.Tool, &m.Action, &m.Outcome, &m.CallID,
		&m.ResultUID, &m.Spawned, &m.Text, &m.Output, &hasFiles)
	return r.tx.Each(`SELECT p.thread, p.seq, p.at, dir, branch, p.record_offset, p.result_offset, m.id, uid, type, content_hash,
			tool, action, outcome, call_id, result_uid, spawned, text, output, EXISTS (SELECT 1 FROM file_touch WHERE message_id = m.id)
		FROM (SELECT * FROM placement WHERE source_id = ? AND `+condition+`) p
		CROSS JOIN whole_message m ON m.id = p.message_id CROSS JOIN place ON place.id = p.place_id ORDER BY p.seq`, func(row store.Row) error {
		if err := row.Scan(fields...); err != nil {
			return err
		}
		m.Role = transcript.TypeNamed(m.Type).Role()
		storedText := m.Text
		m.Text, m.Output = redact.Text(m.Text), redact.Text(m.Output)
		m.Files, m.Written = nil, nil
		// A fingerprint must not give away what was masked only now.
		if !r.lacksEdits && m.Text == storedText && (hasFiles || m.Action == transcript.Shell) {
			written, err := edits.OfMessage(r.tx, id)
			if err != nil && !r.isSalvage { // without them, an import goes by the diffs
				return err
			}
			m.Written = convert(written, func(w edits.Written) WrittenRow { return WrittenRow(w) })
		}
		if hasFiles {
			var err error
			m.Files, err = store.All(r.tx, "SELECT path, action, fingerprint FROM file_touch JOIN file ON file.id = file_id WHERE message_id = ? ORDER BY path",
				func(f *TouchRow) []any { return []any{&f.Path, &f.Action, &f.Change} }, id)
			if err != nil {
				return err
			}
		}
		return visit(&m)
	}, source)
}

// OwnMessages returns a source's messages in order, without those that it copied from another.
func OwnMessages(tx *store.Tx, source int64) (all []MessageRow, err error) {
	err = messageReader{tx: tx}.each("owned", source, func(m *MessageRow) error {
		all = append(all, *m)
		return nil
	})
	return all, err
}

// responseColumns take a response's place from the record named here, and its tokens from the one named counted.
const responseColumns = `here.thread, here.seq, here.at, dir, branch, key_hash, counted.model, counted.tariff, counted.web_searches, here.is_echo, counted.lines,
	counted.input, counted.output, counted.cache_write_5m, counted.cache_write_1h, counted.cache_read,
	counted.line_input, counted.line_output, counted.line_write_5m, counted.line_write_1h, counted.line_cache_read`

func (r *ResponseRow) columns() []any {
	l := &r.LineTokens
	return r.fields(&r.Key, &r.Model, &r.Tariff, &r.WebSearches, &r.IsEcho, &r.Lines,
		&r.Input, &r.Output, &r.CacheWrite5m, &r.CacheWrite1h, &r.CacheRead, &l.Input, &l.Output, &l.CacheWrite5m, &l.CacheWrite1h, &l.CacheRead)
}

// PaidResponses returns the responses that are charged to a source, in order, each with the tokens of
// its fullest record.
func PaidResponses(tx *store.Tx, source int64) ([]ResponseRow, error) {
	return store.All(tx, "SELECT "+responseColumns+` FROM response here CROSS JOIN response counted USING (key_hash)
		CROSS JOIN place ON place.id = here.place_id WHERE here.source_id = ?1 AND counted.payer_id = ?1 ORDER BY here.seq, key_hash`, (*ResponseRow).columns, source)
}
