package ingest

import (
	"lore/internal/index/activity"
	"lore/internal/store"
	"lore/internal/text/diff"
	"lore/internal/transcript"
)

// touchesCount reports whether a message's files are part of its step. An edit that
// failed or was refused changed nothing.
func touchesCount(m *transcript.Message) bool { return m.Call.Outcome == transcript.Succeeded }

// noteStep queues a change to the activity of the source being written. With no message,
// it removes the step at seq.
func (w *writer) noteStep(seq, placeID int64, m *preparedMessage) error {
	if seq < 0 {
		return nil
	}
	step := activity.Step{Seq: seq}
	if m != nil {
		step = m.step
		step.Place = placeID
		if touchesCount(m.Message) {
			for _, t := range m.touches {
				id, err := w.fileID(t.Path)
				if err != nil {
					return err
				}
				step.Touch(id, t.Change)
			}
		}
	}
	w.steps = append(w.steps, step)
	return nil
}

func (w *writer) saveSteps(sourceID int64, isNew bool) error {
	defer func() { w.steps = w.steps[:0] }()
	return activity.Update(w.tx, sourceID, isNew, w.steps)
}

// remakeActivity derives a source's steps again from its stored messages.
func (w *writer) remakeActivity(source int64) error {
	err := w.tx.Each(`SELECT m.id, p.seq, p.at, p.thread, p.place_id, type, tool, action, outcome, text, output
		FROM (SELECT * FROM placement WHERE source_id = ? AND seq >= 0) p CROSS JOIN whole_message m ON m.id = p.message_id`, func(row store.Row) error {
		var m transcript.Message
		var id, placeID int64
		var typeName string
		err := row.Scan(&id, &m.Seq, &m.Time, &m.Thread, &placeID, &typeName, &m.Call.Name, &m.Call.Action, &m.Call.Outcome, &m.Text, &m.Call.Output)
		if err != nil {
			return err
		}
		m.Type = transcript.TypeNamed(typeName)
		step := activity.StepOf(&m)
		step.Place = placeID
		if touchesCount(&m) {
			if err := w.addStoredTouches(&step, id); err != nil {
				return err
			}
		}
		w.steps = append(w.steps, step)
		return nil
	}, source)
	if err != nil {
		return err
	}
	return w.saveSteps(source, true)
}

func (w *writer) addStoredTouches(step *activity.Step, messageID int64) error {
	return w.tx.Each("SELECT file_id, fingerprint FROM file_touch WHERE message_id = ?", func(row store.Row) error {
		var file int64
		var change diff.Fingerprint
		err := row.Scan(&file, &change)
		step.Touch(file, change)
		return err
	}, messageID)
}
