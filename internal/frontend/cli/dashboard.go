package cli

import (
	"github.com/spf13/cobra"

	"lore/internal/answer/top"
	"lore/internal/frontend/render"
	"lore/internal/service"
)

func (a *app) dashboardCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lore",
		Short: "The memory of your coding agents",
		Long: `lore indexes the transcripts that coding agents leave on disk, keeps them after they are
deleted, and tells you what was said and what it cost. Alone, it shows a dashboard.`,
		Example: `  lore
  lore search websocket
  lore --demo cost --by model`,
		Args: noSubcommand,
	}
	filters := addFilterFlags(cmd)
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		return show(a, cmd, service.Dashboard(), filters, top.Usual, (*render.Writer).Dashboard)
	})
	return cmd
}
