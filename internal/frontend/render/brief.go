package render

import (
	"fmt"
	"strings"

	"lore/internal/answer/digest"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/text/markdown"
	"lore/internal/text/shell"
)

// Brief writes a session's summary as markdown.
func (w *Writer) Brief(b *digest.Brief) {
	block := func(text string) { fmt.Fprint(w.out, text, "\n\n") }
	quote := func(label string, item digest.Item) {
		if item.Text != "" {
			block(label + "\n\n" + markdown.Quote(item.Text))
		}
	}
	list := func(title string, items []digest.Item, word func(string) string) {
		if len(items) > 0 {
			block("## " + title + "\n\n- " + strings.Join(collect(items, func(item digest.Item) string {
				return word(item.Text) + when(item.Error != "", " → "+markdown.Phrase(item.Error))
			}), "\n- "))
		}
	}
	s := b.Session
	block("# " + markdown.Line(terminal.Truncate(present.Title(s.Title), 100)))
	block("- " + strings.Join([]string{
		"Project: " + markdown.Code(s.ProjectPath) + when(s.Dir != s.ProjectPath && s.Dir != "", ", in "+markdown.Code(s.Dir)) + when(s.Branch != "" && s.Branch != "HEAD", "\n- Branch: "+markdown.Code(s.Branch)),
		markdown.Line(s.Agent) + " session " + markdown.Code(s.ID) + when(s.Byline() != "", " "+markdown.Line(s.Byline())) + ", last active " + present.DateTime(s.EndedAt, w.about.Scope.Zone),
	}, "\n- "))
	quote("## Goal", b.Goal)
	list(markdown.Line(s.Or("The user"))+"'s corrections and constraints, newest first", b.Corrections, markdown.Phrase)
	list("Attempts that failed", b.Failed, markdown.Code)
	list("Commands that worked", b.Worked, markdown.Code)
	list("Files changed", b.Files, markdown.Code)
	if len(b.Todos) > 0 {
		block("## Open to-dos\n\n- [ ] " + strings.Join(collect(b.Todos, markdown.Phrase), "\n- [ ] "))
	}
	block("## Where it stopped")
	if b.LastPrompt.MessageID != b.Goal.MessageID {
		quote("The last prompt:", b.LastPrompt)
	}
	quote("The last reply:", b.LastReply)
	if b.Unfinished.Text != "" {
		block("It ended in a call: " + markdown.Code(b.Unfinished.Text))
	} else if b.LastReply.Text == "" {
		block("No reply followed.")
	}
	w.out.Line(plain(when(b.LeftOut > 0, "The lists leave out "+terminal.Count(b.LeftOut, "older item")+". ") + "In full: " + markdown.Code(w.program()+" session show "+shell.Quote(s.ShortID))))
}
