package vector

import (
	"slices"
	"testing"
	"time"

	"lore/internal/index/fulltext"
	"lore/internal/transcript"
)

func TestRecentRequestsAndNotesAreEmbeddedFirst(t *testing.T) {
	latest := time.Date(2025, 3, 1, 0, 0, 0, 0, time.UTC)
	doc := func(kind transcript.Type, daysBefore int, size uint16, flags uint8) pendingDoc {
		return pendingDoc{Doc: fulltext.Doc{Type: uint8(kind), Time: latest.AddDate(0, 0, -daysBefore).UnixMilli(), Size: size, Flags: flags}}
	}
	want := []pendingDoc{
		doc(transcript.Prompt, 4, 80, 0),
		doc(transcript.Title, 5, 30, 0),
		doc(transcript.Plan, 20, 20000, 0),
		doc(transcript.Prompt, 400, 80, fulltext.Written),

		doc(transcript.Reply, 0, 80, 0),
		doc(transcript.Prompt, 1, 50000, 0),
		doc(transcript.Prompt, 2, 80, fulltext.InSubagent),
		doc(transcript.Prompt, 90, 80, 0),
	}
	got := slices.Clone(want)
	slices.Reverse(got)
	sortByUrgency(got, latest.UnixMilli())
	if !slices.Equal(got, want) {
		t.Errorf("the order is %v, want %v", got, want)
	}
}
