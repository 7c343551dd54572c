package ingest

import (
	"lore/internal/index/activity"
	"lore/internal/index/archive"
	"lore/internal/store"
	"lore/internal/transcript"
)

// restart readies a source's row for being read from its start. If the file no longer begins with
// what was stored, that is set aside and not dropped, until the two can be compared.
func (w *writer) restart(j *job, b *transcript.Batch) error {
	wasRead := j.row.id != 0 && j.row.Head == b.Next.Head
	isReplaced := j.archived == nil && j.row.hasContent() && !j.folder.agent.Holds(j.source, j.row.Checkpoint)
	if isReplaced && w.config.KeepDeleted {
		wasGone := j.row.gone
		fresh := sourceRow{agent: j.row.agent, folder: j.row.folder, name: j.row.name, stamp: j.row.stamp}
		if err := w.setAside(j.row); err != nil {
			return err
		}
		if !wasGone {
			w.justSetAside.add(j.row.generation)
		}
		*j.row = fresh
	}
	if j.row.id != 0 {
		if err := w.noteRenamed(j.row, b.Session); err != nil {
			return err
		}
		if err := w.keepOutputs(j, j.row.id); err != nil {
			return err
		}
		if err := w.clearSource(j.row); err != nil {
			return err
		}
	}
	j.row.isUncompared = w.hasGenerations || j.archived != nil
	if wasRead || j.archived != nil {
		return nil // it is not new, so any twin of it was a copy
	}
	return w.dropFormerNames(j, b)
}

// dropFormerNames drops the sources that are gone, and that this one is under a new name, so that a
// move makes no twin.
func (w *writer) dropFormerNames(j *job, b *transcript.Batch) error {
	formers, err := store.All(w.tx, "SELECT "+sourceColumns+" FROM source WHERE gone AND import_key = 0 AND head = ? AND agent = ? AND id <> ? AND generation = 0",
		(*sourceRow).fields, b.Next.Head, j.row.agent, j.row.id)
	if err != nil {
		return err
	}
	for _, former := range formers {
		if w.planned.has(former.id) || !j.folder.agent.Holds(j.source, former.Checkpoint) {
			continue
		}
		w.report.Gone = max(0, w.report.Gone-1)
		if err := w.noteRenamed(&former, b.Session); err != nil {
			return err
		}
		if err := w.keepOutputs(j, former.id); err != nil {
			return err
		}
		if err := w.dropSource(&former); err != nil {
			return err
		}
	}
	return nil
}

// noteRenamed tells the archive if what a source holds is about to be another session's.
func (w *writer) noteRenamed(row *sourceRow, session string) error {
	if row.sessionID == 0 || session == "" {
		return nil
	}
	was, err := store.Value[string](w.tx, "SELECT key FROM session WHERE id = ?", row.sessionID)
	if err != nil || was == session {
		return err
	}
	return archive.NoteRenamed(w.tx, archive.Key{Agent: row.agent, Session: was}, session)
}

type callKey struct {
	uidHash int64
	id      string
}

// A keptOutput is a call's output as it was stored, before its source was read again.
type keptOutput struct {
	fingerprint int64
	text        string
}

// keepOutputs remembers a source's outputs, since some were read from files beside the transcript.
// Those files are swept sooner, and reading it again must not lose them.
func (w *writer) keepOutputs(j *job, sourceID int64) error {
	if j.outputs == nil {
		j.outputs = map[callKey]keptOutput{}
	}
	return w.tx.Each(`SELECT uid_hash, call_id, content_hash, output FROM whole_message
		WHERE id IN (SELECT message_id FROM placement WHERE source_id = ?) AND output <> ''`, func(row store.Row) error {
		var key callKey
		var kept keptOutput
		err := row.Scan(&key.uidHash, &key.id, &kept.fingerprint, &kept.text)
		j.outputs[key] = kept
		return err
	}, sourceID)
}

func (j *job) restoreOutputs(b *preparedBatch) {
	for i := range b.messages {
		m := &b.messages[i]
		if !m.Call.OnlyPreview {
			continue
		}
		// Another fingerprint means that the record was edited, and search follows the file.
		kept, isKept := j.outputs[callKey{m.uidHash, m.Call.ID}]
		if isKept && (kept.fingerprint == m.fingerprint || isFormer(kept.fingerprint)) {
			m.Call.Preview, m.Call.Output = m.Call.Output, clean(kept.text)
			m.step = activity.StepOf(m.Message)
		}
	}
}
