package activity

import (
	"encoding/json"

	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/transcript"
)

// noteFailures stores the signatures of the shell commands that failed.
func noteFailures(tx *store.Tx, source int64, steps []Step) error {
	for i := range steps {
		s := &steps[i]
		if s.Action != transcript.Shell || !s.Verdict.Failed() {
			continue
		}
		if err := tx.Exec("INSERT OR IGNORE INTO failure (source_id, signature) VALUES (?, ?)", source, s.Error); err != nil {
			return err
		}
	}
	return nil
}

// WithFailures narrows a scope to the sessions in which a command failed.
func WithFailures(tx *store.Tx, in *scope.Scope) (*scope.Scope, error) {
	rows, err := store.Column[int64](tx, "SELECT session_id FROM source WHERE id IN (SELECT source_id FROM failure)")
	return in.Only(rows), err
}

// SessionsThatFailed returns the last sessions of a scope's projects in which a command failed with one of some
// signatures, without reading any other's steps.
func SessionsThatFailed(tx *store.Tx, in *scope.Scope, signatures []int64, most int) ([]int64, error) {
	projects, err := json.Marshal(in.Projects)
	if err != nil {
		return nil, err
	}
	return store.Column[int64](tx, `SELECT session_id FROM failure CROSS JOIN source ON source.id = source_id
		WHERE signature IN (SELECT value FROM json_each(?))
			AND (? OR (SELECT project FROM session WHERE id = session_id) IN (SELECT value FROM json_each(?)))
		GROUP BY 1 ORDER BY max(ended_at) DESC, min(name) LIMIT ?`, store.List(signatures), in.Filter.Project == "", string(projects), most)
}
