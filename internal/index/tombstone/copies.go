package tombstone

import (
	"strings"

	"github.com/google/uuid"
)

// OriginalOf returns the id of the session that another is a copy of by its name, or "". An agent
// that takes a session's id from its file's name makes a new session of "ID (conflicted copy)",
// "ID.sync-conflict-…" or "ID-LAPTOP", as sync tools and file managers name their copies.
func OriginalOf(id string) string {
	const uuidLength = 36
	if len(id) > uuidLength {
		for start := 0; start+uuidLength <= len(id); start++ {
			if candidate := id[start : start+uuidLength]; uuid.Validate(candidate) == nil {
				return candidate
			}
		}
	}
	for _, mark := range []string{" ", ".sync-conflict-"} {
		if original, _, isCopy := strings.Cut(id, mark); isCopy {
			return original
		}
	}
	return ""
}
