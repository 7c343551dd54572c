package title

import (
	"strings"

	"lore/internal/index/activity"
	"lore/internal/store"
	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// IsGiven reports whether the user or the client gave a session a title that names something.
func IsGiven(tx *store.Tx, session, source int64) (bool, error) {
	custom, err := titleAt(tx, source, transcript.CustomTitleSeq)
	if err != nil || custom != "" {
		return custom != "", err
	}
	generated, err := clientsTitle(tx, session, source)
	return !intent.NamesNothing(generated), err
}

// Lead returns a title without what was joined to it in brackets, if the rest can stand alone. That of
// work which was only reviewed cannot.
func Lead(title string) string {
	const leastWords = 3 // fewer are the title's own, as in "(#12)"
	if !strings.HasSuffix(title, ")") {
		return title
	}
	depth := 0
	for at := len(title) - 1; at > 0; at-- {
		switch title[at] {
		case ')':
			depth++
		case '(':
			depth--
		}
		switch {
		case depth > 0:
		case title[at-1] != ' ' && strings.HasSuffix(title, "…)"): // the cut left a bracket open
			depth = 1
		case title[at-1] == ' ' && len(strings.Fields(title[at:])) >= leastWords && intent.SubstanceOf(title[:at]) == intent.Specific:
			if intent.AsksForReview(title[at:]) {
				return title
			}
			return title[:at-1]
		default:
			return title
		}
	}
	return title
}

// OfPart returns the title that some steps of a log would have as a session of their own.
func OfPart(log *activity.Log, steps []activity.Step) string {
	part := *log
	part.Steps = steps[:min(len(steps), mostSteps)]
	title := oneLine(ofOpening(&part, ""))
	log.Err = part.Err
	return title
}

// OfCommit returns the subject of the commit that a step made, or "" if it is not known to have made one.
func OfCommit(log *activity.Log, step *activity.Step) string { return subjectOf(log, step) }
