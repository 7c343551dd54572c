package cli

import (
	"github.com/spf13/cobra"

	"lore/internal/answer/cost"
	"lore/internal/answer/top"
	"lore/internal/frontend/render"
	"lore/internal/service"
)

func (a *app) costCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cost",
		Short: "Show tokens and what they would cost at API list prices",
		Example: `  lore cost --since 7d
  lore cost --by model --project api
  lore cost --by block --since 1d
  lore cost --why --session 72f4ae02
  lore cost --commit 1a2b3c4 --by session
  lore cost --explain`,
		Args: noArguments,
	}
	filters, by := addFilterFlags(cmd).addMadeFlags(cmd), cost.Day
	addChoice(cmd, &by, "by", "one row for each", cost.Dimensions()...)
	explain := cmd.Flags().Bool("explain", false, "show each rule on the way from the raw line sum to the total")
	why, limit := cmd.Flags().Bool("why", false, "show the costliest prompts, subagents, context growth and cache rewritten after pauses"), addLimit(cmd, "with --why, show at most `N` rows of each list, or all for 0")
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		switch given := cmd.Flags().Changed; {
		case *why && (given("by") || *explain):
			return usagef("--why has lists of its own, so it goes with neither --by nor --explain")
		case given("limit") && !*why:
			return usagef("--limit is for the lists of --why; --since shortens a table")
		}
		if *why {
			return show(a, cmd, service.CostCauses(), filters, limit.Limit, (*render.Writer).CostCauses)
		}
		return show(a, cmd, service.Cost(by, *explain), filters, top.All, (*render.Writer).Cost)
	})
	return cmd
}
