// Package title owns what a session is called.
//
// A title says what the work was. Where neither the user nor the client has given one, it comes from
// the first request that tells this work from other work. If that request is only routine, such as
// "fix the tests", what came of it says more. A name that only points at something, or that the
// session left behind, is joined to what most of the edits were for.
package title

import (
	"cmp"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/store"
	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// Version rises whenever the same session would be given another title.
const Version = 3 + intent.Version

// longest is in characters.
const longest = 120

// Find returns the title of a session, given its main source: the user's own, else the client's,
// else one from its opening.
func Find(tx *store.Tx, session, source int64) (string, error) {
	custom, err := titleAt(tx, source, transcript.CustomTitleSeq)
	if err != nil || custom != "" {
		return oneLine(custom), err
	}
	generated, err := clientsTitle(tx, session, source)
	if err != nil {
		return "", err
	}
	log, err := activity.LoadOpening(tx, source, mostSteps)
	if err != nil {
		return "", err
	}
	return oneLine(ofOpening(log, generated)), log.Err
}

func titleAt(tx *store.Tx, source, seq int64) (string, error) {
	text, err := activity.Ref{Source: source, Seq: seq}.Text(tx)
	return text.Text, err
}

// clientsTitle returns the title in the transcript, else a caption, else the summary in the client's list.
func clientsTitle(tx *store.Tx, session, source int64) (string, error) {
	generated, err := titleAt(tx, source, transcript.GeneratedTitleSeq)
	if err != nil {
		return "", err
	}
	listed, err := store.Value[string](tx, `SELECT coalesce(nullif(caption, ''),
		(SELECT summary FROM listing WHERE agent = session.agent AND session_key = session.key), '') FROM session WHERE id = ?`, session)
	return cmp.Or(generated, listed), err
}

func oneLine(text string) string { return cut(text, longest) }

// cut puts a text on one line of at most so many characters.
func cut(text string, most int) string {
	line := []rune(strings.Join(strings.Fields(activity.Start(text, 8*longest)), " "))
	if len(line) <= most {
		return string(line)
	}
	return string(line[:most-1]) + "…"
}
