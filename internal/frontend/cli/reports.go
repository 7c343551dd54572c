package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"lore/internal/frontend/render"
	"lore/internal/service"
)

// recentReport makes cmd a report that looks back some days unless it is given a period.
func recentReport[T any](a *app, cmd *cobra.Command, report service.Report[T], view func(*render.Writer, T)) *cobra.Command {
	cmd.Args = noArguments
	cmd.Long = fmt.Sprintf("%s.\n\nIt covers the last %d days or, if nothing happened in them, all time. --since all does so always.", cmd.Short, report.RecentDays())
	filters, limit := addFilterFlags(cmd), addLimitFlag(cmd)
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error { return show(a, cmd, report, filters, limit.Limit, view) })
	return cmd
}

func (a *app) hotspotsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "hotspots", Short: "Show the files that were changed and read the most", Example: "  lore hotspots --project ."}
	return recentReport(a, cmd, service.Hotspots(), (*render.Writer).Hotspots)
}

func (a *app) loopsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "loops", Short: "Show where work was stuck", Example: "  lore loops --since 30d"}
	return recentReport(a, cmd, service.Loops(), (*render.Writer).Loops)
}

func (a *app) healthCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "health", Short: "Show how sessions ended, and what went wrong in them", Example: "  lore health --project api"}
	return recentReport(a, cmd, service.Health(), (*render.Writer).Health)
}

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Tell the story of a project or period, or break it down",
		Long: `Tell the story of a project or period: totals, API value against the plans, cache savings,
months, tools, errors and the busiest days. With --by, list one kind of thing.`,
		Example: `  lore report --project api
  lore report --since 7d
  lore report --by chain --since 30d`,
		Args: noArguments,
	}
	filters, limit, by := addFilterFlags(cmd), addLimitFlag(cmd), ""
	addChoice(cmd, &by, "by", "one row for each", "tool", "chain", "model", "project")
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		rows := a.listLimit(limit.Limit)
		switch by {
		case "tool":
			return show(a, cmd, service.Tools(), filters, rows, (*render.Writer).Tools)
		case "chain":
			return show(a, cmd, service.Chains(), filters, rows, (*render.Writer).Chains)
		case "model":
			return show(a, cmd, service.Models(), filters, rows, (*render.Writer).Models)
		case "project":
			return show(a, cmd, service.Projects(), filters, rows, (*render.Writer).Projects)
		}
		return show(a, cmd, service.Story(), filters, limit.Limit, (*render.Writer).Story)
	})
	return cmd
}
