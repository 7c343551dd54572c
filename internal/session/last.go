package session

import (
	"cmp"

	"lore/internal/redact"
	"lore/internal/store"
	"lore/internal/transcript"
)

// LastWords returns the last prompt and the last reply of a session's main thread.
func LastWords(tx *store.Tx, s Summary) (prompt, reply string, err error) {
	last := func(t transcript.Type) (string, error) {
		text, err := store.Value[string](tx, "SELECT text FROM message WHERE source_id = ? AND type = ? AND thread = '' ORDER BY seq DESC LIMIT 1", s.MainSource, t.String())
		return redact.Text(text), err
	}
	prompt, promptErr := last(transcript.Prompt)
	reply, replyErr := last(transcript.Reply)
	return prompt, reply, cmp.Or(promptErr, replyErr)
}
