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
		Long: `List the commands that ran a program, or its subcommand, and have any further words. Those that
differ only in pipes, paths, messages or the tests that they pick count as one, and what passed most
recently comes first. A run passed or failed by its exit code or, behind a pipe, by its output.`,
		Example: `  lore how pytest --project .
  lore how -- docker run --rm`,
	}
	takesAnyText(cmd)
	filters, limit := addFilterFlags(cmd), a.addListLimit(cmd, "commands", service.UsualCommands)
	cmd.Flags().BoolVar(&a.full, "full", false, "show long commands whole")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		return show(a, cmd, service.Commands(strings.Join(args, " ")), filters, limit(), (*render.Writer).Commands)
	})
	return cmd
}
