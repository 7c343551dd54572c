package dismissal

import (
	"lore/internal/index/activity"
	"lore/internal/store"
	"lore/internal/transcript"
)

// A Translator finds the dead ends behind some ids of format 1, and gives their new ids.
// It judges nothing: it tries each edit with each later message that could be a cause.
type Translator struct {
	FormerIDs map[string]bool
	NewIDs    []string

	transcript int64
	edits      []activity.Text
}

// mostEdits is more than lie between a dead end's first edit and its cause.
const mostEdits = 200

// Add takes the messages of each transcript in order, with their text as format 1 had it.
func (t *Translator) Add(transcriptNumber int64, m *transcript.Message) {
	if len(t.FormerIDs) == 0 {
		return
	}
	if transcriptNumber != t.transcript {
		t.transcript, t.edits = transcriptNumber, nil
	}
	text := activity.TextOf(m)
	switch {
	case m.Call.Action == transcript.Edit || m.Call.Action == transcript.Write:
		t.edits = append(t.edits[max(0, len(t.edits)-mostEdits):], text)
	case m.Call.Action == transcript.Shell || m.Type == transcript.Prompt || m.Type == transcript.Answer:
		for _, edit := range t.edits {
			if t.FormerIDs[FormerID(edit, text)] {
				t.NewIDs = append(t.NewIDs, ID(edit, text))
			}
		}
	}
}

// formerFact says that the store's dismissals are yet to be translated.
const formerFact = "has_former_dismissals"

// TranslateStored translates the dismissals of a store that was of format 1, once.
func TranslateStored(tx *store.Tx) error {
	isDue, err := tx.Fact(formerFact)
	if err != nil || isDue == 0 {
		return err
	}
	ids, err := NewIDs(tx)
	if err != nil {
		return err
	}
	if err := Add(tx, ids...); err != nil {
		return err
	}
	return tx.SetFact(formerFact, 0)
}

// NewIDs returns the new ids of a store's dismissals of format 1. With an error, it returns those found so far.
func NewIDs(tx *store.Tx) ([]string, error) {
	ids, err := store.Column[string](tx, "SELECT dead_end FROM dismissal")
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	translator := Translator{FormerIDs: map[string]bool{}}
	for _, id := range ids {
		translator.FormerIDs[id] = true
	}
	// The cause lies between an edit and its undoing.
	err = tx.Each(`WITH span AS MATERIALIZED (SELECT source_id AS source, min(edit_seq) AS first, max(by_seq) AS last FROM undoing GROUP BY 1),
		placed AS (SELECT source, seq, id FROM span CROSS JOIN message ON source_id = source AND seq BETWEEN first AND last
			UNION ALL SELECT source, seq, message_id FROM span CROSS JOIN message_copy ON source_id = source AND seq BETWEEN first AND last)
		SELECT source, uid, type, action, call_id, iif(action = 'shell', '', text) FROM placed CROSS JOIN whole_message USING (id)
		WHERE type IN ('prompt', 'answer')
			OR action = 'shell'
			OR EXISTS (SELECT 1 FROM undoing WHERE undoing.source_id = source AND edit_seq = placed.seq)
		ORDER BY source, placed.seq`, func(row store.Row) error {
		var source int64
		var m transcript.Message
		var typeName string
		if err := row.Scan(&source, &m.UID, &typeName, &m.Call.Action, &m.Call.ID, &m.Text); err != nil {
			return err
		}
		m.Type = transcript.TypeNamed(typeName)
		translator.Add(source, &m)
		return nil
	})
	return translator.NewIDs, err
}
