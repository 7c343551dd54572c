package cli

import (
	"github.com/spf13/cobra"

	"lore/internal/answer/top"
	"lore/internal/frontend/render"
	"lore/internal/service"
	"lore/internal/text/redact"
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
	filters, isShared := &filterFlags{}, addShareFlag(cmd)
	addZoneFlag(cmd, &filters.zone)
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		answer, err := ask(a, cmd, service.Brief(args[0]), filters, top.Usual)
		if err != nil {
			return err
		}
		return a.writeDocument(*isShared, redact.Lines, func(sharing *redact.Sharing) error {
			answer.Value.Session.HideUserName(sharing)
			return emit(a, answer.Value, func() { render.Text(a.renderOptions(), answer, (*render.Writer).Brief) })
		})
	})
	return cmd
}
