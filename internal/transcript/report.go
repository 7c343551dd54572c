package transcript

import (
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// NewReport returns what a subagent handed back, without a position. Either id may be unknown.
// The message keeps them in its Call, as Spawned and ID.
//
// A client can record one report several times, in records that share no id, and a fork copies
// only some of those. So the UID is made from who reported and what. If the subagent has no id,
// record stands in: the UID of the record that has the report.
func NewReport(subagent, callID, record, text string) Message {
	text = strings.TrimSpace(text)
	origin := subagent
	if origin == "" {
		origin = record + " " + callID
	}
	// As in a fingerprint, 16 bits of the text are too few to work out a masked secret from.
	sum := xxhash.Sum64(fmt.Appendln(nil, origin, len(text), uint16(xxhash.Sum64String(text))))
	return Message{UID: fmt.Sprintf("%016x", sum), Type: Report, Text: text, Call: Call{ID: callID, Spawned: subagent}}
}
