package ingest

import (
	"lore/internal/index/activity"
	"lore/internal/index/edits"
	"lore/internal/store"
	"lore/internal/transcript"
)

func (w *writer) saveEdits(messageID int64, written []edits.Written) error {
	for _, file := range written {
		id, err := w.fileID(file.Path)
		if err != nil {
			return err
		}
		if err := edits.Save(w.tx, messageID, id, file.Lines); err != nil {
			return err
		}
	}
	return nil
}

// writtenAsStored returns what a call wrote, as far as its stored text shows. That runs the diffs of
// several files together, so each of them is given all.
func writtenAsStored(m *transcript.Message, touches []Touch) []edits.Written {
	if !edits.MayHaveWritten(&m.Call) {
		return nil
	}
	var b edits.Builder
	if m.Call.Action == transcript.Shell {
		b.AddScript(m.Dir, m.Text)
	}
	for _, t := range touches {
		if t.Action == transcript.Edit || t.Action == transcript.Write {
			b.AddStoredDiff(t.Path, t.Action, activity.TextOf(m).Diff())
		}
	}
	return b.Written()
}

// remakeEdits serves a source that cannot be read again.
func (w *writer) remakeEdits(source int64) error {
	calls, err := store.Column[int64](w.tx, `SELECT id FROM message WHERE action IN ('edit', 'write', 'shell')
		AND id IN (SELECT message_id FROM placement WHERE source_id = ?)`, source)
	if err != nil {
		return err
	}
	for _, id := range calls {
		if err := w.deriveEdits(id); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) deriveEdits(messageID int64) error {
	m, _, err := store.First(w.tx, "SELECT action, outcome, text, dir FROM whole_message message CROSS JOIN place ON place.id = place_id WHERE message.id = ?",
		func(m *transcript.Message) []any { return []any{&m.Call.Action, &m.Call.Outcome, &m.Text, &m.Dir} }, messageID)
	if err != nil {
		return err
	}
	touches, err := store.All(w.tx, "SELECT path, action FROM file_touch CROSS JOIN file ON file.id = file_id WHERE message_id = ?",
		func(t *Touch) []any { return []any{&t.Path, &t.Action} }, messageID)
	if err != nil {
		return err
	}
	return w.saveEdits(messageID, writtenAsStored(&m, touches))
}

// redactEdits follows a stored call whose text has had a secret masked. The fingerprint of that line
// would let the secret be guessed from the text around the mask.
func (w *writer) redactEdits(messageID int64) error {
	if err := w.tx.Exec("DELETE FROM edit WHERE message_id = ?", messageID); err != nil {
		return err
	}
	return w.deriveEdits(messageID)
}
