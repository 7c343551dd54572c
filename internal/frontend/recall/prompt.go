package recall

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lore/internal/answer/outcome"
	"lore/internal/answer/search"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/text/intent"
	"lore/internal/text/quoted"
	"lore/internal/transcript"
)

// OnPrompt cites each earlier session or note that a prompt plainly matches, up to three, and gives ids
// for them. With none, it returns "". It fills in where the prompt was typed, and what was said already.
func OnPrompt(tx *store.Tx, prompt search.Recognition, dir string, wasSaid func(id string) bool) (text string, ids []string, err error) {
	const most = 3
	if prompt.Here, err = inProject(tx, project.Clean(dir)); err != nil {
		return "", nil, err
	}
	prompt.TomeProjects, prompt.Limit = prompt.Here.Aliases.Clones, most
	prompt.WasSaid = func(h search.Hit) bool { return wasSaid(idOf(h)) }
	hits, err := search.Recognise(tx, prompt)
	if err != nil || len(hits) == 0 {
		return "", nil, err
	}
	var lines []string
	for _, hit := range hits {
		line := cite(hit)
		isLater := func(other search.Hit) bool {
			return other.Kind == search.KindMessage && other.Timestamp > hit.Timestamp
		}
		if hit.Kind == search.KindMessage && slices.ContainsFunc(hits, isLater) {
			line += "\n  The other session cited here is later, and may have the last word."
		}
		lines, ids = append(lines, line), append(ids, idOf(hit))
	}
	return quoted.Wrap(strings.Join(lines, "\n")), ids, nil
}

func idOf(h search.Hit) string {
	if h.Kind == search.KindMessage {
		return h.SessionID
	}
	return fmt.Sprint(h.NoteID, h.Path, h.EntryID)
}

func cite(h search.Hit) string {
	switch h.Kind {
	case search.KindMessage:
		return citeMessage(h)
	case search.KindNote:
		return fmt.Sprintf("- %s, note (%s)%s: %s (lore remember get %d)", day(h.Timestamp), clip(h.NoteType, 30), labelled(" ", h.Byline(), 100), clip(h.Excerpt, 260), h.NoteID)
	default:
		return fmt.Sprintf("- %s, %s (%s)%s: %s (%s)", day(h.Timestamp), h.Kind, clip(h.NoteType, 30), labelled(" ", h.Title, 100), clip(h.Excerpt, 260), clip(h.Path, 300))
	}
}

// citeMessage never leaves a passage without what is known to have followed it.
func citeMessage(h search.Hit) string {
	text := fmt.Sprintf("- %s in %s%s (%s)", day(h.Timestamp), clip(h.Project, 60), inSessionOf(h.Author), showCommand(h.ShortID, h.MessageID))
	user := clip(h.Or("The user"), 60)
	if h.Question != nil {
		text += labelled("\n  "+user+" asked: ", h.Question.Text, 140)
	}
	speaker := "The agent"
	if h.Role == transcript.User {
		speaker = user
	}
	text += labelled("\n  "+speaker+" said: ", h.Excerpt, 260)
	if !h.Outcome.IsOverturned() || h.Role == transcript.User {
		text += labelled("\n  The agent concluded: ", intent.Prose(h.Sequel.Conclusion.Text), 240)
	}
	if o := h.Outcome; o == nil || o.MessageID != h.Sequel.Response.MessageID {
		text += labelled("\n  "+user+" replied: ", h.Sequel.Response.Text, 160)
	}
	label := "\n  Outcome: "
	if h.Outcome.IsOverturned() {
		label = "\n  Do not take this as current: "
	} else if h.Outcome != nil && h.Outcome.Kind == outcome.Absent {
		label = "\n  This may no longer hold: "
	}
	text += labelled(label, present.HowItWent(h.Outcome, h.Or("the user"), time.Local, 200), 500)
	if drift := h.Sequel.Drift; drift.Sessions > 0 {
		text += "\n  This may no longer hold: " + terminal.Count(drift.Sessions, "later session") + " changed " + clip(drift.File, 120)
	}
	return text
}
