package ingest

import (
	"lore/internal/store"
	"lore/internal/text/verdict"
)

// remakeVerdicts judges a source's stored calls again.
func (w *writer) remakeVerdicts(source int64) error {
	changed := map[int64]verdict.Verdict{}
	err := w.tx.Each(selectStoredMessages+"WHERE type = 'tool' AND message.id IN (SELECT message_id FROM placement WHERE source_id = ?)", func(row store.Row) error {
		var m storedMessage
		if err := m.scan(row); err != nil {
			return err
		}
		if judged := verdict.Of(&m.Message); judged != m.verdict {
			changed[m.placement.messageID] = judged
		}
		return nil
	}, source)
	if err != nil {
		return err
	}
	for id, judged := range changed {
		if err := w.setVerdict(id, judged); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) setVerdict(messageID int64, judged verdict.Verdict) error {
	return w.tx.Exec("UPDATE message SET verdict = ? WHERE id = ?", int64(judged), messageID)
}
