package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"lore/internal/answer/report"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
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
		return a.query(cmd.Context(), func(tx *store.Tx) error {
			first, firstErr := a.resolveKnown(tx, sides[0])
			second, secondErr := a.resolveKnown(tx, sides[1])
			prices, err := price.NewTable(a.config.Prices)
			if err := cmp.Or(firstErr, secondErr, err); err != nil {
				return err
			}
			c, err := report.Compare(tx, first, second, prices)
			return emitReport(a, tx, c, err, a.renderComparison)
		})
	})
	return cmd
}

func (a *app) comparedFilters(flags *filterFlags, args []string) (sides [2]scope.Filter, err error) {
	common, err := flags.parse(a.now)
	if err != nil {
		return sides, err
	}
	if len(args) == 0 || len(args) > 2 || slices.Contains(args, "") {
		return sides, errors.New("lore compare takes two periods or projects, or one period")
	}
	for i, arg := range args {
		sides[i] = common
		switch period, isPeriod := scope.ParseRange(arg, a.now.In(common.Zone)); {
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
		if sides[1] = sides[0]; sides[1].Period.To.IsZero() {
			sides[1].Period.To = scope.Days(a.now.In(common.Zone), 1).To
		}
		sides[0].Period = sides[1].Period.Before()
	}
	return sides, nil
}

func (a *app) renderComparison(c *report.Comparison) {
	a.heading("A", c.A)
	a.heading("B", c.B)
	a.out.Line()
	var rows [][]terminal.Span
	for _, d := range c.Rows {
		if d.Figure == "unpriced_responses" && *d.A+*d.B == 0 {
			continue
		}
		change, percent := "", ""
		if d.Difference != nil && *d.Difference != 0 {
			change = when(*d.Difference > 0, "+") + when(*d.Difference < 0, "-") + figure(new(math.Abs(*d.Difference)), d.Unit)
			if d.Unit == report.Rate {
				change = fmt.Sprintf("%+.1f points", 100**d.Difference)
			}
			if d.Percent != nil {
				percent = fmt.Sprintf("%+.1f%%", *d.Percent)
			}
		}
		rows = append(rows, cells(plain(d.Label), plain(figure(d.A, d.Unit)), plain(figure(d.B, d.Unit)), plain(change), dim(percent)))
	}
	a.out.Table([]terminal.Column{{}, right("A"), right("B"), right("Change"), right("")}, rows)
	if len(c.UnpricedA)+len(c.UnpricedB) > 0 {
		a.out.Line()
		a.listUnpriced("Unpriced in A: ", c.UnpricedA)
		a.listUnpriced("Unpriced in B: ", c.UnpricedB)
		a.out.Wrap("", dim(present.HowToPrice(a.config.File())))
	}
}

func figure(value *float64, unit report.Unit) string {
	switch {
	case value == nil && unit == report.Dollars:
		return "unpriced"
	case value == nil:
		return "-"
	}
	switch unit {
	case report.Tokens:
		return terminal.Compact(int64(*value))
	case report.Dollars:
		return terminal.USD(*value)
	case report.Seconds:
		return duration(int(*value))
	case report.Rate:
		return terminal.Percent(*value)
	default:
		return terminal.Int(int64(*value))
	}
}
