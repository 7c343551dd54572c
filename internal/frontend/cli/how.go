package cli

import (
	"strings"

	"lore/internal/frontend/render"
	"lore/internal/service"

	"github.com/spf13/cobra"
)

func (a *app) howCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "how [flags] [--] WORD...",
		Short: "Find the command that worked",
		Long: `List the distinct commands that have all the words, whole, with how often each passed and failed.
Those that passed most come first. Where a pipe hid the exit code, the outcome is unknown.`,
		Example: `  lore how pytest --project .
  lore how -- docker run --rm`,
	}
	takesAnyText(cmd)
	filters, limit := addFilterFlags(cmd), a.addListLimit(cmd, "commands", service.UsualCommands)
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		return show(a, cmd, service.Commands(strings.Join(args, " ")), filters, limit(), (*render.Writer).Commands)
	})
	return cmd
}
