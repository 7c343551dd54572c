package recall

import (
	"fmt"
	"strings"
	"time"

	"lore/internal/answer/search"
	"lore/internal/answer/session"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/text/intent"
	"lore/internal/text/quoted"
	"lore/internal/transcript"
)

// OnPrompt gives a line to each earlier session or note that a prompt strongly matches, up to
// three, and ids for them. With none, it returns "".
func OnPrompt(tx *store.Tx, prompt, dir, current string, wasSaid func(id string) bool) (text string, ids []string, err error) {
	// A prompt under shortestPrompt bytes is a reply such as "yes, go on", which names no subject.
	const most, shortestPrompt = 3, 20
	if len(strings.TrimSpace(prompt)) < shortestPrompt || intent.IsMachineMade(prompt) {
		return "", nil, nil
	}
	here, err := inProject(tx, project.Clean(dir))
	if err != nil {
		return "", nil, err
	}
	hits, err := search.Recognise(tx, search.Recognition{
		Prompt: prompt, Here: here, Session: current, TomeProjects: here.Aliases.Clones, Limit: most, WasSaid: func(h search.Hit) bool { return wasSaid(idOf(h)) },
	})
	var lines []string
	for i := 0; err == nil && i < len(hits); i++ {
		var line string
		line, err = cite(tx, hits[i])
		lines, ids = append(lines, line), append(ids, idOf(hits[i]))
	}
	if err != nil || lines == nil {
		return "", nil, err
	}
	return quoted.Wrap(strings.Join(lines, "\n")), ids, nil
}

func idOf(h search.Hit) string {
	if h.Kind == search.KindMessage {
		return h.SessionID
	}
	return fmt.Sprint(h.NoteID, h.Path, h.EntryID)
}

func cite(tx *store.Tx, h search.Hit) (string, error) {
	day := h.Timestamp.In(time.Local).Format(time.DateOnly)
	switch h.Kind {
	case search.KindMessage:
	case search.KindNote:
		return fmt.Sprintf("- %s, note (%s): %s (lore remember get %d)", day, clip(h.NoteType, 30), clip(h.Excerpt, 260), h.NoteID), nil
	default:
		return fmt.Sprintf("- %s, %s (%s)%s: %s (%s)", day, h.Kind, clip(h.NoteType, 30), labelled(" ", h.Title, 100), clip(h.Excerpt, 260), clip(h.Path, 300)), nil
	}
	said := "the agent said: " + clip(h.Excerpt, 260)
	var err error
	if h.Role == transcript.User {
		var reply string
		reply, err = session.AnswerTo(tx, h.Row)
		said = "the user said: " + clip(h.Excerpt, 160) + labelled(" → the agent: ", reply, 200)
	}
	return fmt.Sprintf("- %s in %s, %s (%s)", day, clip(h.Project, 60), said, showCommand(h.ShortID, h.MessageID)), err
}
