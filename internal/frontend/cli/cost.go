package cli

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lore/internal/answer/cost"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
)

func (a *app) costCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cost",
		Short: "Show tokens and what they would cost at API list prices",
		Example: `  lore cost --since 7d
  lore cost --by model --project api
  lore cost --by block --since 1d
  lore cost --why --session 72f4ae02
  lore cost --explain`,
		Args: noArguments,
	}
	filters, by := addFilterFlags(cmd), cost.Day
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
		return a.queryIn(cmd.Context(), filters, func(tx *store.Tx, in *scope.Scope) error {
			prices, err := price.NewTable(a.config.Prices)
			if err != nil {
				return err
			}
			if *why {
				return a.showCauses(tx, in, prices, limit.Limit)
			}
			return a.showCost(tx, in, prices, by, *explain)
		})
	})
	return cmd
}

const noUsage = "No usage is recorded for that."

func (a *app) showCost(tx *store.Tx, in *scope.Scope, prices *price.Table, by cost.Dimension, explain bool) error {
	r, err := cost.Calculate(tx, in, prices, by)
	if err == nil && explain {
		r.Steps, err = cost.Explain(tx, in, prices)
	}
	if err == nil && by == cost.Block {
		err = r.AddStanding(tx, in, prices, a.now)
	}
	if err != nil {
		return err
	}
	if len(r.Rows) == 0 && !a.json {
		err := a.sayNothingFound(tx, noUsage)
		if r.Standing != nil && len(r.ActiveBlocks)+len(r.RateLimits) > 0 {
			a.renderStanding(r.Standing, in)
		}
		a.sayUnknownUsage(r)
		return err
	}
	return emit(a, r, func() {
		if explain {
			a.renderSteps(r)
		} else {
			a.renderCostRows(r, in.Zone)
		}
		if r.Standing != nil {
			a.renderStanding(r.Standing, in)
		} else {
			a.out.Line()
		}
		a.renderCostNotes(r)
	})
}

func tokenColumns() []terminal.Column {
	return []terminal.Column{
		{Title: "Input", Right: true, Spare: true}, {Title: "Output", Right: true},
		{Title: "Cache write", Right: true, Spare: true}, {Title: "Cache read", Right: true, Spare: true},
	}
}

func tokenCells(t cost.Tokens, style terminal.Style, format func(int64) string) (cells []terminal.Span) {
	for _, n := range []int64{t.Input, t.Output, t.CacheWrite, t.CacheRead} {
		cells = append(cells, terminal.S(style, format(n)))
	}
	return cells
}

func (a *app) renderCostRows(r *cost.Report, zone *time.Location) {
	line := func(key, owner, title string, sum cost.Sum, style terminal.Style) []terminal.Span {
		return slices.Concat(cells(terminal.S(style, key), accent(owner)), tokenCells(sum.Tokens, style, terminal.Compact),
			cells(terminal.S(style, terminal.Percent(sum.CacheHitRate)), terminal.S(style, present.Dollars(sum)), dim(terminal.Truncate(title, 70))))
	}
	var rows [][]terminal.Span
	for _, row := range r.Rows {
		key, owner, title := row.Key, row.Agent, ""
		switch r.By {
		case cost.Project:
			key = a.label(row.ProjectPath)
		case cost.Branch:
			key, owner = cmp.Or(row.Branch, "(no branch)"), a.label(row.ProjectPath)
		case cost.Block:
			key, title = blockCells(row, r.Standing, zone)
		case cost.Session:
			key, title = row.ShortID, a.label(row.ProjectPath)+": "+present.Title(row.Title)
		}
		if rows = append(rows, line(key, owner, title, row.Sum, terminal.Plain)); row.Responses == 0 {
			rows[len(rows)-1] = []terminal.Span{plain(key), {}, dim("-"), dim("-"), dim("-"), dim("-"), dim("-"), plain("unknown"), {}}
		}
	}
	heading, owner := strings.ToUpper(string(r.By[:1]))+string(r.By[1:])+when(r.By == cost.Week, " of"), left("Agent")
	if r.By == cost.Branch {
		owner = elastic("Project")
	}
	a.out.Table(
		slices.Concat([]terminal.Column{{Title: heading, Elastic: r.By == cost.Project || r.By == cost.Branch}, owner}, tokenColumns(),
			[]terminal.Column{right("Cache hit"), right("Cost"), elastic(when(r.By == cost.Session, "Title"))}),
		append(rows, line("Total", "", "", r.Total, terminal.Bold)))
}

func (a *app) renderSteps(r *cost.Report) {
	var rows [][]terminal.Span
	for i, step := range r.Steps {
		format, usd := terminal.Int[int64], terminal.USD(step.USD)
		if i > 0 {
			format = func(n int64) string { return when(n != 0, terminal.Int(n)) }
			usd = when(step.USD > 0, "+") + usd
		}
		style := terminal.Plain
		if step.Count == 0 {
			style, usd = terminal.Dim, "-"
		}
		rows = append(rows, slices.Concat([]terminal.Span{terminal.S(style, step.Description), terminal.S(style, terminal.Int(step.Count))},
			tokenCells(step.Tokens, style, format), []terminal.Span{terminal.S(style, when(r.Total.Priced() != nil, usd))}))
	}
	rows = append(rows, slices.Concat([]terminal.Span{bold("Total"), bold(terminal.Int(r.Total.Responses))},
		tokenCells(r.Total.Tokens, terminal.Bold, terminal.Int[int64]), []terminal.Span{bold(present.Dollars(r.Total))}))
	a.out.Table(slices.Concat([]terminal.Column{{Title: "Rule", Elastic: true}, {Title: "Count", Right: true}}, tokenColumns(),
		[]terminal.Column{{Title: "Cost", Right: true}}), rows)
}

func (a *app) renderCostNotes(r *cost.Report) {
	a.sayUnpriced(r.Unpriced)
	a.sayUnknownUsage(r)
	a.sayApproximate(r.Total)
	a.out.Wrap("", dim("Estimated at API list prices of "+r.PricesAsOf+". A lower bound: transcripts omit some side calls and final counts."))
}

func (a *app) sayUnknownUsage(r *cost.Report) {
	if agents := slices.Sorted(maps.Keys(r.UnknownUsage)); len(agents) > 0 {
		counts := collect(agents, func(agent string) string { return terminal.Count(r.UnknownUsage[agent], agent+" session") })
		a.out.Wrap("", terminal.S(terminal.Warning, "Unknown: "), plain(strings.Join(counts, ", ")+" recorded no usage, so the total leaves that out."))
	}
}
