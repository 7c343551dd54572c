package session

import (
	"math"

	"lore/internal/index/activity"
	"lore/internal/index/request"
	"lore/internal/store"
	"lore/internal/text/redact"
)

// lastSource selects the source of the session ?1 that its main thread ends in. That is not the main
// one if the transcript was begun again.
const lastSource = `SELECT source.id FROM session CROSS JOIN source ON session_id = session.id
	WHERE session.id = ?1 AND (source.id = main_source OR NOT is_subagent AND source.messages > 0)
	ORDER BY source.ended_at DESC, source.id <> main_source LIMIT 1`

// LastWords returns the last request and the last reply of a session's main thread.
func LastWords(tx *store.Tx, s Summary) (asked, reply string, err error) {
	source, err := store.Value[int64](tx, lastSource, s.Row)
	if err != nil {
		return "", "", err
	}
	last, err := lastRequest(tx, source)
	if err != nil {
		return "", "", err
	}
	reason, err := last.InStore(tx)
	if err != nil {
		return "", "", err
	}
	reply, err = store.Value[string](tx, "SELECT text FROM whole_message WHERE source_id = ? AND type = 'reply' AND thread = '' ORDER BY seq DESC LIMIT 1", source)
	return reason.Text(), redact.Text(reply), err
}

// lastRequest reads all of a source's steps only if its last few hundred have no request.
func lastRequest(tx *store.Tx, source int64) (*request.Request, error) {
	var last *request.Request
	for _, from := range []int64{math.MaxInt64, 0} {
		log, err := activity.LoadLog(tx, source, from, math.MaxInt64)
		if err != nil {
			return nil, err
		}
		if last = request.Trace(log.Steps).Last(); last != nil {
			break
		}
	}
	return last, nil
}

// LogOf returns the log of the session with that very id, or nil.
func LogOf(tx *store.Tx, id string) (*activity.Log, error) {
	row, err := store.Value[int64](tx, "SELECT id FROM session WHERE key = ?", id)
	if err != nil || row == 0 {
		return nil, err
	}
	return activity.LoadSessionLog(tx, row)
}
