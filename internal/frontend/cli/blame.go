package cli

import (
	"github.com/spf13/cobra"

	"lore/internal/answer/top"
	"lore/internal/frontend/render"
	"lore/internal/service"
)

func (a *app) blameCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "blame FILE[:LINE[-LINE]]",
		Short: "Show which conversation wrote each line of a file, and why",
		Long: `Show the session, commit and request behind each run of lines in a file as it is now. For up to 20 lines,
also show the agent's reason, what they replaced, and dead ends at that spot. A file that is not on disk is
taken as the last transcript left it. Filters leave out the lines of other sessions.`,
		Example: `  lore blame src/cart.go
  lore blame src/cart.go:42
  lore blame src/cart.go --since 7d --full`,
		Args: oneArgument("a file's path, perhaps with :LINE or :LINE-LINE"),
	}
	takesAnyText(cmd)
	filters := addFilterFlags(cmd)
	cmd.Flags().BoolVar(&a.full, "full", false, "show every traced line, and all that it replaced")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		return show(a, cmd, service.Blame(args[0]), filters, top.All, (*render.Writer).Blame)
	})
	return cmd
}
