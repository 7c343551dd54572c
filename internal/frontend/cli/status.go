package cli

import (
	"github.com/spf13/cobra"

	"lore/internal/answer/top"
	"lore/internal/frontend/render"
	"lore/internal/service"
)

func (a *app) statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show what lore holds, and what it could not read",
		Example: "  lore status --problems",
		Args:    noArguments,
	}
	listProblems := cmd.Flags().Bool("problems", false, "list each skipped line, unknown record and unreadable file")
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		return show(a, cmd, service.Status(*listProblems), &filterFlags{}, top.Usual, (*render.Writer).Status)
	})
	return cmd
}
