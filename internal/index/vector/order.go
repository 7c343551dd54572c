package vector

import (
	"cmp"
	"slices"
	"time"

	"lore/internal/index/fulltext"
	"lore/internal/transcript"
)

// sortByUrgency puts first what says most for its size: notes, and the prompts, plans and titles of
// recent sessions. So search by meaning is of use long before a large history is done. Within each
// part the newest come first. latest is the time of the history's last message.
func sortByUrgency(docs []pendingDoc, latest int64) {
	const recent = 30 * 24 * time.Hour
	since := min(latest, time.Now().UnixMilli()) - recent.Milliseconds() // a transcript's clock may be wrong
	turn := func(d pendingDoc) int {
		if d.Flags&fulltext.Written != 0 || d.Time >= since && statesSubject(d.Doc) {
			return 0
		}
		return 1
	}
	slices.SortFunc(docs, func(a, b pendingDoc) int {
		return cmp.Or(cmp.Compare(turn(a), turn(b)), cmp.Compare(b.Time, a.Time), cmp.Compare(b.id, a.id))
	})
}

// statesSubject reports whether a message is likely to say what its session is about.
func statesSubject(doc fulltext.Doc) bool {
	const longestTyped = 16 << 10 // a longer prompt is mostly pasted
	if doc.Flags&(fulltext.InSubagent|fulltext.Automatic) != 0 {
		return false
	}
	switch transcript.Type(doc.Type) {
	case transcript.Prompt:
		return doc.Size <= longestTyped
	case transcript.Plan, transcript.Title:
		return true
	}
	return false
}
