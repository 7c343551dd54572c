package cli

import (
	"time"

	"github.com/spf13/cobra"

	"lore/internal/frontend/render"
	"lore/internal/service"
	"lore/internal/written/vault"
)

func (a *app) deadEndsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dead-ends",
		Short: "List edits that failed or were objected to, and were undone",
		Long: `List edits that were undone after a test or build failed, or after you objected. Debug prints, and
tests that were meant to fail, are left out. An agent that is about to repeat one is told.`,
		Example: `  lore dead-ends --project .
  lore dead-ends keep 5c1e
  lore dead-ends dismiss 5c1e`,
		Args: noSubcommand,
	}
	filters, limit := addFilterFlags(cmd), a.addListLimit(cmd, "dead ends", service.UsualDeadEnds)
	cmd.Flags().BoolVar(&a.full, "full", false, "show every change, and the whole of each diff")
	all := cmd.Flags().Bool("all", false, "list those that were dismissed too")
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		return show(a, cmd, service.DeadEnds(*all), filters, limit(), (*render.Writer).DeadEnds)
	})
	cmd.AddCommand(a.keepDeadEndCommand(), a.dismissDeadEndCommand())
	return cmd
}

const aDeadEnd = "a dead end's id or a unique prefix of one"

func (a *app) keepDeadEndCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "keep ID", Short: "Draft a vault note from a dead end", Example: `  lore dead-ends keep 5c1e --title "Caching rates in memory"`, Args: oneArgument(aDeadEnd),
	}
	title, session := cmd.Flags().String("title", "", "the note's `title` (default the change's first line)"), a.addSessionFlags(cmd)
	return a.onVault(cmd, func(v *vault.Vault, args []string) error {
		d, err := a.call.FindDeadEnd(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		c, err := v.Create(d.Draft(*title, time.Local), session())
		if err != nil {
			return err
		}
		return emitBare(a, c, func() { a.say("Created: %s", c.Path) })
	})
}

func (a *app) dismissDeadEndCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "dismiss ID", Short: "Silence a dead end", Example: "  lore dead-ends dismiss 5c1e", Args: oneArgument(aDeadEnd)}
	undo := cmd.Flags().Bool("undo", false, "let it be heard again")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		d, err := a.call.DismissDeadEnd(cmd.Context(), args[0], !*undo)
		if err != nil {
			return err
		}
		return emitBare(a, d, func() {
			if *undo {
				a.say("Dead end %s is no longer dismissed.", d.ID)
			} else {
				a.say("Dismissed dead end %s. --undo brings it back.", d.ID)
			}
		})
	})
	return cmd
}
