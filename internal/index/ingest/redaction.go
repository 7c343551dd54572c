package ingest

import (
	"lore/internal/index/vector"
	"lore/internal/store"
	"lore/internal/text/redact"
)

// This file applies newer rules of redaction to stored text, for the sources that cannot be read again.

func (w *writer) redactSource(source int64) error {
	var changed []*storedMessage
	err := w.tx.Each(selectStoredMessages+"WHERE message.id IN (SELECT message_id FROM placement WHERE source_id = ?) ORDER BY message.id", func(row store.Row) error {
		var m storedMessage
		if err := m.scan(row); err != nil {
			return err
		}
		text, output := redact.Text(m.Text), redact.Text(m.Call.Output)
		if text != m.Text || output != m.Call.Output {
			m.Text, m.Call.Output = text, output
			changed = append(changed, &m)
		}
		return nil
	}, source)
	if err != nil {
		return err
	}
	for _, m := range changed {
		id, err := w.replaceText(m)
		if err != nil {
			return err
		}
		if err := w.redactEdits(id); err != nil {
			return err
		}
	}
	for _, c := range []textColumn{{"thread", "description"}, {"caption", "text"}, {"problem", "detail"}} {
		if err := w.redactColumn(c, "source_id = ?1", source); err != nil {
			return err
		}
	}
	if len(changed) == 0 {
		return nil
	}
	return w.remakeFromText(source)
}

// remakeFromText makes again what was derived from a source's text before that changed.
func (w *writer) remakeFromText(source int64) error {
	for _, d := range w.derivations {
		if !d.readsText {
			continue
		}
		if err := w.deleteRows(d.tables, source); err != nil {
			return err
		}
		if err := d.remake(w, source); err != nil {
			return err
		}
	}
	return nil
}

type textColumn struct{ table, name string }

// redactColumn cleans the rows that meet a condition, which has one parameter.
func (w *writer) redactColumn(c textColumn, condition string, parameter int64) error {
	texts, err := store.Column[string](w.tx, "SELECT DISTINCT "+c.name+" FROM "+c.table+" WHERE "+condition, parameter)
	if err != nil {
		return err
	}
	for _, text := range texts {
		cleaned := redact.Text(text)
		if cleaned == text {
			continue
		}
		w.dirty.captions = true
		if err := w.tx.Exec("UPDATE "+c.table+" SET "+c.name+" = ?2 WHERE "+condition+" AND "+c.name+" = ?3", parameter, cleaned, text); err != nil {
			return err
		}
	}
	return nil
}

// finishRedaction cleans what belongs to no source, and then drops every trace of the old text.
func (w *writer) finishRedaction() error {
	const everyRow, yes = "?1", 1
	for _, c := range []textColumn{{"listing", "first_prompt"}, {"listing", "summary"}, {"session", "title"}} {
		if err := w.redactColumn(c, everyRow, yes); err != nil {
			return err
		}
	}
	if err := w.updateDerived(); err != nil {
		return err
	}
	if err := vector.Prune(w.tx, w.text.Reader); err != nil {
		return err
	}
	if err := w.text.Purge(); err != nil {
		return err
	}
	return w.tx.SetFact(Unscrubbed, 1)
}
