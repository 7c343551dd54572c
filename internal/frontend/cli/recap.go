package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"lore/internal/answer/recap"
	"lore/internal/frontend/render"
	"lore/internal/service"
)

func (a *app) recapCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "recap",
		Short: "Sum up the work done, and what is still open",
		Long: fmt.Sprintf(`Write a stand-up note: for each project and branch the goal, the result, commits and pull requests,
the cost, and what was left open. It quotes your sessions, and rewords nothing.

It begins with the last day before today on which there was work. With --open it covers the last %d days
or, if nothing happened in them, all time.`, recap.OpenDays),
		Example: `  lore recap
  lore recap --since 7d --format markdown
  lore recap --open --project .`,
		Args: noArguments,
	}
	filters, limit, format := addFilterFlags(cmd), a.addListLimit(cmd, "goals", service.UsualWork), "text"
	onlyOpen := cmd.Flags().Bool("open", false, "list only unfinished work")
	addChoice(cmd, &format, "format", "the form of the output", "text", "markdown", "md", "json")
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		if err := a.followFormat(format); err != nil {
			return err
		}
		report, text, markdown := service.Recap(), (*render.Writer).Recap, (*render.Writer).RecapMarkdown
		if *onlyOpen {
			report, text, markdown = service.OpenWork(), (*render.Writer).OpenWork, (*render.Writer).OpenWorkMarkdown
		}
		if format == "text" {
			return show(a, cmd, report, filters, limit(), text)
		}
		return show(a, cmd, report, filters, limit(), markdown)
	})
	return cmd
}
