package present

import (
	"strings"
	"time"

	"lore/internal/answer/outcome"
	"lore/internal/frontend/terminal"
)

// HowItWent words an outcome in one line, or is empty for nil. user is how the reader knows the user: "you", or
// "the user". It quotes at most so many characters.
func HowItWent(o *outcome.Outcome, user string, zone *time.Location, longest int) string {
	if o == nil {
		return ""
	}
	on := ""
	if o.Timestamp != 0 {
		on = " on " + o.Timestamp.In(zone).Format(time.DateOnly)
	}
	quote := func(lead, text string) string {
		if text == "" {
			return ""
		}
		return lead + `"` + terminal.Truncate(strings.Join(strings.Fields(text), " "), longest) + `"`
	}
	commit := func(lead string) string {
		if o.Commit == "" {
			return ""
		}
		return lead + o.Commit
	}
	switch o.Kind {
	case outcome.Undone:
		part := ""
		if o.File != "" {
			part = "its change to " + o.File + " was "
		}
		return part + "undone" + on + commit(" by git revert, in ") + quote(", after "+user+" said ", o.Said) + quote(", after a check failed with ", o.Error)
	case outcome.Replaced:
		return "most of its code was rewritten or removed" + on + quote(", for ", o.Said)
	case outcome.Objected:
		return user + " objected" + on + quote(": ", o.Said)
	case outcome.Absent:
		return "its code is not in " + o.File + " as that is checked out now" + commit("; it was committed as ")
	case outcome.Stands:
		return "its code is still in " + o.File + commit(", and was committed as ")
	case outcome.Committed:
		return "committed" + on + commit(" as ")
	case outcome.Accepted:
		return user + " agreed" + on + quote(": ", o.Said)
	}
	return ""
}
