// Package dismissal owns the dead ends that the user does not want to hear of, and the ids by which
// they are known.
//
// An id is made of the transcript's own ids for the first edit and for the cause, so it is the same on
// every machine and in every version. Format 1 made its ids of the edit's diff as lore had drawn and
// redacted it. Those still count, and are given their new id while that diff is at hand.
package dismissal

import (
	"fmt"

	"github.com/cespare/xxhash/v2"

	"lore/internal/index/activity"
	"lore/internal/store"
)

// ID names the dead end that began with an edit and was undone for a cause.
func ID(edit, cause activity.Text) string {
	return shortHash(cause.ID + "\n" + cause.CallID + "\n" + edit.ID + "\n" + edit.CallID)
}

// OfRevert names the dead end that a commit undid, by the short form of its hash.
func OfRevert(commit string) string { return shortHash("revert\n" + commit) }

// FormerID is the id that format 1 gave it.
func FormerID(edit, cause activity.Text) string {
	return shortHash(cause.ID + "\n" + edit.ID + "\n" + edit.Diff())
}

func shortHash(text string) string { return fmt.Sprintf("%08x", uint32(xxhash.Sum64String(text))) }

// Has reports whether an id was dismissed.
func Has(tx *store.Tx, id string) (bool, error) {
	return store.Value[bool](tx, "SELECT 1 FROM dismissal WHERE dead_end = ?", id)
}

// Add dismisses ids.
func Add(tx *store.Tx, ids ...string) error {
	for _, id := range ids {
		if err := tx.Exec("INSERT OR IGNORE INTO dismissal (dead_end) VALUES (?)", id); err != nil {
			return err
		}
	}
	return nil
}

// Remove lets an id be heard again.
func Remove(tx *store.Tx, id string) error {
	return tx.Exec("DELETE FROM dismissal WHERE dead_end = ?", id)
}
