package recall

import (
	"fmt"
	"strings"
	"time"

	"lore/internal/answer/deadend"
	"lore/internal/frontend/present"
	"lore/internal/store"
	"lore/internal/text/diff"
	"lore/internal/text/quoted"
)

// DeadEnd says what happened the last time that an edit like this one was made. Both results
// are empty if it was no dead end.
func DeadEnd(tx *store.Tx, p deadend.Proposal, userHome string, wasSaid func(id string) bool) (text, id string, err error) {
	d, change, err := deadend.Repeated(tx, p, userHome, func(d *deadend.DeadEnd) bool { return wasSaid(d.ID) })
	if d == nil || err != nil {
		return "", "", err
	}
	lines := []string{fmt.Sprintf("Much the same edit to %s was tried on %s, and undone:", clip(change.Path, 200), d.Timestamp.In(time.Local).Format(time.DateOnly))}
	lines = append(lines, changedLines(change.Diff)...)
	if d.Cause == deadend.Failure {
		lines = append(lines, "After it, `"+clip(d.Command, 120)+"` failed with: "+clip(d.Error, 240))
	} else {
		lines = append(lines, "After it, the user said: "+clip(d.Error, 300))
	}
	lines = append(lines, "This edit was not blocked. In full: "+showCommand(d.ShortID, d.MessageID), "If that no longer holds: lore dead-ends dismiss "+d.ID)
	return quoted.Wrap(strings.Join(lines, "\n")), d.ID, nil
}

// changedLines returns the first of the lines that a diff adds or removes, indented.
func changedLines(shown string) []string {
	const most = 4
	changes := diff.Brief(diff.Changed(shown), most)
	for i, change := range changes {
		changes[i] = "    " + clip(change, 120)
	}
	return changes
}

func showCommand(session, message string) string {
	return "lore session show " + clip(session, 80) + " --around " + clip(present.ShortMessageID(message), 80)
}
