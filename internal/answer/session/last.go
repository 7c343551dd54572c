package session

import (
	"lore/internal/index/activity"
	"lore/internal/store"
	"lore/internal/text/redact"
	"lore/internal/transcript"
)

// lastSource selects the source of the session ?1 that its main thread ends in. That is not the main
// one if the transcript was begun again.
const lastSource = `SELECT source.id FROM session CROSS JOIN source ON session_id = session.id
	WHERE session.id = ?1 AND (source.id = main_source OR NOT is_subagent AND source.messages > 0)
	ORDER BY source.ended_at DESC, source.id <> main_source LIMIT 1`

// LastWords returns the last prompt and the last reply of a session's main thread.
func LastWords(tx *store.Tx, s Summary) (prompt, reply string, err error) {
	last := func(t transcript.Type) (string, error) {
		text, err := store.Value[string](tx, "SELECT text FROM message WHERE source_id = ("+lastSource+") AND type = ?2 AND thread = '' ORDER BY seq DESC LIMIT 1", s.Row, t.String())
		return redact.Text(text), err
	}
	prompt, err = last(transcript.Prompt)
	if err != nil {
		return "", "", err
	}
	reply, err = last(transcript.Reply)
	return prompt, reply, err
}

// AnswerTo returns the last reply in the turn that a message, given by its row, began.
func AnswerTo(tx *store.Tx, row int64) (string, error) {
	text, err := store.Value[string](tx, `SELECT reply.text FROM message asked CROSS JOIN message reply ON reply.source_id = asked.source_id AND reply.seq > asked.seq
		WHERE asked.id = ? AND reply.type = 'reply' AND reply.thread = asked.thread AND reply.seq < coalesce(
			(SELECT seq FROM message WHERE source_id = asked.source_id AND seq > asked.seq AND type = 'prompt' ORDER BY seq LIMIT 1), 1 << 62)
		ORDER BY reply.seq DESC LIMIT 1`, row)
	return redact.Text(text), err
}

// LogOf returns the log of the session with that very id, or nil.
func LogOf(tx *store.Tx, id string) (*activity.Log, error) {
	row, err := store.Value[int64](tx, "SELECT id FROM session WHERE key = ?", id)
	if err != nil || row == 0 {
		return nil, err
	}
	return activity.LoadSessionLog(tx, row)
}
