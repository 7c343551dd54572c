package revision

import (
	"lore/internal/index/activity"
	"lore/internal/index/original"
	"lore/internal/store"
	"lore/internal/transcript"
)

// Call returns what one call did to the file at a recorded path, uncut and not redacted. It is nil if
// neither the transcript nor the archive has the call.
func Call(tx *store.Tx, q Query, at activity.Ref, path string) ([]transcript.FileTouch, error) {
	s, _, err := store.First(tx, "SELECT id, action, outcome, packed_uid, call_id, "+original.PlacementColumns+" FROM message WHERE source_id = ? AND seq = ?",
		func(s *step) []any {
			return append([]any{&s.message, &s.action, &s.outcome, (*store.PackedUID)(&s.uid), &s.callID}, s.Fields()...)
		}, at.Source, at.Seq)
	if err != nil {
		return nil, err
	}
	s.path = path
	records := newRecords(tx, q)
	defer records.close()
	touches := records.read(&s).touches
	return touches, records.err
}
