package ingest

import (
	"fmt"
	"strings"

	"lore/internal/store"
	"lore/internal/transcript"
	"lore/internal/transcript/outline"
)

// One file can hold several transcripts in its life: it is cut short, replaced by a backup, begun
// again or edited. Each is a generation, and a source of its own. A new one is first stored beside
// the others, and then compared with them, so a kill in between loses nothing:
//
//   - An earlier one goes if a later contains it, or is an edit of it.
//   - Else both stay, and what they share is stored and charged once, as a fork's history is.
//   - A later one that is only the start of an earlier stores nothing, until it grows.

// FileName returns the name of a source's file, which is not the source's if that was set aside.
func FileName(name string, generation int64) string {
	return strings.TrimSuffix(name, fmt.Sprint("~", generation))
}

func (s *sourceRow) fileName() string { return FileName(s.name, s.generation) }

// setAside makes a source an earlier generation of its file, which frees the file's name.
func (w *writer) setAside(row *sourceRow) error {
	if err := w.nextGeneration(row); err != nil {
		return err
	}
	row.gone, row.stamp, row.failure = true, 0, ""
	return w.saveSource(row)
}

func (w *writer) nextGeneration(row *sourceRow) error {
	last, err := store.Value[int64](w.tx, "SELECT max(generation) FROM source WHERE generation > 0")
	row.generation = last + 1
	row.name = fmt.Sprint(row.name, "~", row.generation)
	w.hasGenerations = true
	return err
}

// mayHaveCaughtUp reports whether a source that has grown now has the last message of an earlier
// generation, as when a file was read while it was being copied back.
func (w *writer) mayHaveCaughtUp(row *sourceRow) (bool, error) {
	if !w.hasGenerations {
		return false, nil
	}
	return store.Value[bool](w.tx, `SELECT 1 FROM source earlier CROSS JOIN message last CROSS JOIN message same ON same.uid_hash = last.uid_hash
		WHERE earlier.session_id = ?1 AND earlier.name = ?2 || '~' || earlier.generation
		AND last.id = (SELECT message_id FROM placement WHERE source_id = earlier.id ORDER BY seq DESC LIMIT 1)
		AND (+same.source_id = ?3 OR EXISTS (SELECT 1 FROM message_copy WHERE message_id = same.id AND +source_id = ?3)) LIMIT 1`,
		row.sessionID, row.name, row.id)
}

// compareGenerations follows a run's jobs, since it changes rows that they have loaded.
func (w *writer) compareGenerations() error {
	ids, err := store.Column[int64](w.tx, "SELECT id FROM source WHERE is_uncompared AND (gone OR stamp <> 0)")
	if err != nil {
		return err
	}
	for _, id := range ids {
		if err := w.compareWithOthers(id); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) compareWithOthers(id int64) error {
	if err := w.tx.Exec("UPDATE source SET is_uncompared = FALSE WHERE id = ?", id); err != nil {
		return err
	}
	// The file may have moved, so its generations go by session and name. The latest come first.
	type other struct {
		id, generation int64
		name           string
	}
	others, err := store.All(w.tx, `SELECT id, generation, name FROM source WHERE session_id = (SELECT session_id FROM source WHERE id = ?1)
		AND id <> ?1 AND import_key = 0 AND (generation > 0 OR (SELECT generation FROM source WHERE id = ?1) > 0) ORDER BY generation > 0, generation DESC`,
		func(o *other) []any { return []any{&o.id, &o.generation, &o.name} }, id)
	if err != nil {
		return err
	}
	for _, o := range others {
		later, err := loadSource(w.tx, id) // again, since the last comparison may have changed it
		if err != nil || !later.hasContent() {
			return err
		}
		if FileName(o.name, o.generation) != later.fileName() {
			continue
		}
		earlier, err := loadSource(w.tx, o.id)
		if err != nil {
			return err
		}
		if !earlier.hasContent() || !earlier.gone && earlier.stamp == 0 { // one that is half read gets its own turn
			continue
		}
		if earlier.generation == 0 || later.generation != 0 && earlier.generation > later.generation {
			earlier, later = later, earlier
		}
		if err := w.compare(earlier, later); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) compare(earlier, later *sourceRow) error {
	ofEarlier, err := w.outlineOf(earlier)
	if err != nil {
		return err
	}
	ofLater, err := w.outlineOf(later)
	if err != nil {
		return err
	}
	comparison := outline.Compare(ofEarlier, ofLater)
	if comparison.Relation != outline.Lacks {
		return w.dropSource(earlier)
	}
	if w.justSetAside.has(earlier.generation) {
		delete(w.justSetAside, earlier.generation)
		w.report.Replaced++
	}
	if comparison.Shared > 0 && outline.Compare(ofLater, ofEarlier).Relation == outline.Contains {
		return w.emptyCutShort(later)
	}
	// Both stay, but where the file has been edited too, search follows it.
	return w.removeMessages(earlier, comparison.Changed)
}

// emptyCutShort empties a source that has only the start of an earlier one, so that a call whose result
// was cut off is not there twice.
func (w *writer) emptyCutShort(row *sourceRow) error {
	if row.gone {
		return w.dropSource(row)
	}
	was := row.sourceContent
	if err := w.clearSource(row); err != nil {
		return err
	}
	row.sourceContent = sourceContent{sessionID: was.sessionID, isSubagent: was.isSubagent, isWithheld: was.isWithheld, isCutShort: true}
	return w.saveSource(row)
}

func (w *writer) outlineOf(row *sourceRow) (*outline.Outline, error) {
	o := outline.New(transcript.AgentNamed(w.agents, row.agent))
	err := w.tx.Each(`SELECT p.seq, p.record_offset, p.result_offset, type, uid, text, tool, call_id, outcome, result_uid, output
		FROM (SELECT * FROM placement WHERE source_id = ?) p CROSS JOIN whole_message message ON message.id = p.message_id`, func(r store.Row) error {
		var m transcript.Message
		var typeName string
		err := r.Scan(&m.Seq, &m.Offset, &m.Call.ResultOffset, &typeName, &m.UID, &m.Text, &m.Call.Name, &m.Call.ID, &m.Call.Outcome, &m.Call.ResultUID, &m.Call.Output)
		m.Type = transcript.TypeNamed(typeName)
		o.AddMessage(&m)
		return err
	}, row.id)
	if err != nil {
		return nil, err
	}
	return o, w.tx.Each("SELECT key_hash, input, output, cache_write_5m, cache_write_1h, cache_read FROM response WHERE source_id = ?", func(r store.Row) error {
		var key int64
		var t transcript.Tokens
		err := r.Scan(&key, &t.Input, &t.Output, &t.CacheWrite5m, &t.CacheWrite1h, &t.CacheRead)
		o.AddUsage(key, t)
		return err
	}, row.id)
}
