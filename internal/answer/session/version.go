package session

import "lore/internal/store"

// Version returns a text that changes whenever the session with an id gains, loses or changes a message.
// For "" it is of all history, and of what is written down. Upkeep such as embedding leaves it as it is.
func Version(tx *store.Tx, id string) (string, error) {
	const ofSources = "printf('%d.%d.%d.%d', count(*), sum(read_to), sum(source.messages), sum(source.gone))"
	if id != "" {
		return store.Value[string](tx, "SELECT "+ofSources+" || '.' || total(stamp % 65536) FROM session CROSS JOIN source ON session_id = session.id WHERE key = ?", id)
	}
	return store.Value[string](tx, `SELECT printf('%s.%d.%d.%d', (SELECT `+ofSources+` FROM source),
		(SELECT value FROM store_fact WHERE name = 'text_last_id'), (SELECT count(*) FROM note), (SELECT count(*) FROM document))`)
}
