package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lore/internal/answer/digest"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/store"
	"lore/internal/text/markdown"
	"lore/internal/text/redact"
	"lore/internal/text/shell"
)

func (a *app) sessionBriefCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "brief ID",
		Short: "Sum a session up for another agent or a colleague",
		Long: `Write a few kilobytes of markdown: the goal, your corrections, what failed and what worked, the files
changed, open to-dos, the branch and where it stopped. It quotes the session, and rewords nothing.`,
		Example: "  lore session brief 72f4ae02 --share > handoff.md",
		Args:    oneArgument(aSession),
	}
	var zoneName string
	isShared := addShareFlag(cmd)
	addZoneFlag(cmd, &zoneName)
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		zone, err := loadZone(zoneName)
		if err != nil {
			return usageError{err}
		}
		return a.query(cmd.Context(), func(tx *store.Tx) error {
			b, err := digest.BriefOf(tx, args[0])
			if err != nil {
				return err
			}
			return a.writeDocument(*isShared, redact.Lines, func(sharing *redact.Sharing) error {
				b.Session.HideUserName(sharing)
				return emit(a, b, func() { a.renderBrief(b, zone) })
			})
		})
	})
	return cmd
}

func (a *app) renderBrief(b *digest.Brief, zone *time.Location) {
	block := func(text string) { fmt.Fprint(a.out, text, "\n\n") }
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
		markdown.Line(s.Agent) + " session " + markdown.Code(s.ID) + ", last active " + present.DateTime(s.EndedAt, zone),
	}, "\n- "))
	quote("## Goal", b.Goal)
	list("The user's corrections and constraints, newest first", b.Corrections, markdown.Phrase)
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
	if quote("The last reply:", b.LastReply); b.Unfinished.Text != "" {
		block("It ended in a call: " + markdown.Code(b.Unfinished.Text))
	} else if b.LastReply.Text == "" {
		block("No reply followed.")
	}
	a.out.Line(plain(when(b.LeftOut > 0, "The lists leave out "+terminal.Count(b.LeftOut, "older item")+". ") + "In full: " + markdown.Code(a.program()+" session show "+shell.Quote(s.ShortID))))
}
