package session

import (
	"strings"

	"lore/internal/store"
	"lore/internal/text/intent"
	"lore/internal/text/redact"
	"lore/internal/transcript"
)

// A Landmark is a kind of message by which a reader finds their way in a long session.
type Landmark string

// The landmarks.
const (
	PromptLandmark      Landmark = "prompt"
	CommitLandmark      Landmark = "commit" // the graph knows which messages these and the next are
	PullRequestLandmark Landmark = "PR"
	FailureLandmark     Landmark = "failure"
	CompactionLandmark  Landmark = "compaction"
)

// Landmark returns "" for a message that is none.
func (e Entry) Landmark() Landmark {
	switch {
	case e.Type.Role() == transcript.User, e.Type == transcript.Task:
		return PromptLandmark
	case e.Type == transcript.Compaction:
		return CompactionLandmark
	case e.Type == transcript.Tool && e.verdict.Or(e.outcome).Failed():
		return FailureLandmark
	}
	return ""
}

// Caption returns how a landmark's text begins. It is not the user's if their client wrote it in their name.
func (e Entry) Caption(tx *store.Tx) (text string, isFromClient bool, err error) {
	// Far more is read than is shown, so that no secret is cut in two before it is recognised.
	const read = 2000
	start, _, err := store.First(tx, "SELECT substr(text, 1, ?), tool FROM whole_message WHERE id = ?",
		func(s *[2]string) []any { return []any{&s[0], &s[1]} }, read, e.Row)
	text, tool := redact.Text(start[0]), start[1]
	if e.Type == transcript.Tool && e.action != transcript.Shell {
		subject, _, _ := strings.Cut(text, "\n")
		text = tool + " " + subject
	}
	return text, intent.CueOf(e.Type, text) == intent.FromClient, err
}
