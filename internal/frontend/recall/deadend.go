package recall

import (
	"fmt"
	"strings"
	"time"

	"lore/internal/answer/deadend"
	"lore/internal/frontend/present"
	"lore/internal/index/scope"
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
	tried := "was tried on %s%s, and undone:"
	if change.SessionID != "" {
		tried = "was tried before, and undone on %s%s:"
	}
	lines := []string{fmt.Sprintf("Much the same edit to %s "+tried, clip(change.Path, 200), day(d.Timestamp), inSessionOf(d.Author))}
	lines = append(lines, changedLines(change.Diff)...)
	lines = append(lines, "After it, "+causeOf(d, 300))
	lines = append(lines, "This edit was not blocked. In full: "+showCommand(d.ShortID, d.MessageID), "If that no longer holds: lore dead-ends dismiss "+d.ID)
	return quoted.Wrap(strings.Join(lines, "\n")), d.ID, nil
}

func day(at scope.Instant) string { return at.In(time.Local).Format(time.DateOnly) }

// causeOf quotes at most so many characters of why something was undone.
func causeOf(d *deadend.DeadEnd, most int) string {
	switch d.Cause {
	case deadend.Failure:
		return "`" + clip(d.Command, 120) + "` failed with: " + clip(d.Error, most)
	case deadend.Revert:
		return "commit " + clip(d.Commit, 40) + " reverted it: " + clip(d.Error, most)
	default:
		return clip(d.Or("the user"), 60) + " said: " + clip(d.Error, most)
	}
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
