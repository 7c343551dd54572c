package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"lore/internal/answer/top"
	"lore/internal/frontend/render"
	"lore/internal/index/scope"
	"lore/internal/service"
)

func (a *app) compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare A [B]",
		Short: "Compare two periods or two projects",
		Long: `Compare two periods or two projects. A period is 2026-03, 2026-03-14, today, 7d, this-week,
last-month and the like, or FROM..TO; anything else is a project. One period alone is compared
with the one before it. The filters apply to both sides.`,
		Example: `  lore compare 7d
  lore compare last-month this-month --project api
  lore compare api web --since 30d`,
	}
	filters := addFilterFlags(cmd)
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		if len(args) == 3 && args[1] == "vs" {
			args = slices.Delete(args, 1, 2)
		}
		sides, err := a.comparedFilters(filters, args)
		if err != nil {
			return usageError{err}
		}
		return show(a, cmd, service.Comparison(sides[0], sides[1]), &filterFlags{}, top.Usual, (*render.Writer).Comparison)
	})
	return cmd
}

func (a *app) comparedFilters(flags *filterFlags, args []string) (sides [2]scope.Filter, err error) {
	common, err := flags.parse(a.call.Now())
	if err != nil {
		return sides, err
	}
	if len(args) == 0 || len(args) > 2 || slices.Contains(args, "") {
		return sides, errors.New("lore compare takes two periods or projects, or one period")
	}
	for i, arg := range args {
		sides[i] = common.Filter
		switch period, isPeriod := scope.ParseRange(arg, a.call.Now().In(common.Zone)); {
		case isPeriod && common.Period != scope.Period{}:
			return sides, fmt.Errorf("%s is a period, so --since and --until cannot be given too", arg)
		case isPeriod:
			sides[i].Period = period
		case len(args) == 1:
			return sides, fmt.Errorf("%q is not a period; to compare projects, name two", arg)
		case common.Project != "":
			return sides, fmt.Errorf("%q is not a period, and --project names the project already", arg)
		default:
			sides[i].Project = arg
		}
	}
	if len(args) == 1 {
		sides[1] = sides[0]
		if sides[1].Period.To.IsZero() {
			sides[1].Period.To = scope.Days(a.call.Now().In(common.Zone), 1).To
		}
		sides[0].Period = sides[1].Period.Before()
	}
	return sides, nil
}
