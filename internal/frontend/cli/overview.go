package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/answer/cost"
	"lore/internal/answer/report"
	"lore/internal/answer/top"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
)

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
		return a.queryIn(cmd.Context(), filters, func(tx *store.Tx, in *scope.Scope) error {
			if by != "" {
				limit.Limit = limit.Or(a.usualLimit(top.Usual))
			}
			switch by {
			case "tool":
				r, err := report.ByTool(tx, in, limit.Limit)
				return emitReport(a, tx, r, err, func(r *report.Breakdown[*report.Tool]) {
					a.heading("Tools", r.Scope)
					a.showTools("", r.List())
				})
			case "chain":
				r, err := report.ByChain(tx, in, limit.Limit)
				return emitReport(a, tx, r, err, a.renderChains)
			case "model":
				r, err := priced(a, report.ByModel)(tx, in, limit.Limit)
				return emitReport(a, tx, r, err, a.renderModels)
			case "project":
				r, err := priced(a, report.ByProject)(tx, in, limit.Limit)
				return emitReport(a, tx, r, err, a.renderProjects)
			}
			r, err := priced(a, report.Summarise)(tx, in, limit.Limit)
			return emitReport(a, tx, r, err, a.renderOverview)
		})
	})
	return cmd
}

func (a *app) showTools(title string, list top.List[*report.Tool]) {
	showList(a, listing{title, "tool", []terminal.Column{elastic("Tool"), right("Calls"), right("Sessions"), right("Per session"), right("Failed")}}, list,
		func(t *report.Tool) []terminal.Span {
			return cells(plain(t.Tool), number(t.Count), number(t.Sessions), plain(fmt.Sprintf("%.1f", t.PerSession)), number(t.Failed))
		})
}

func (a *app) renderChains(r *report.Breakdown[*report.Chain]) {
	a.heading("Tool chains", r.Scope)
	showList(a, listing{"", "chain", []terminal.Column{elastic("First"), elastic("Then"), right("Times"), right("Sessions")}}, r.List(),
		func(c *report.Chain) []terminal.Span {
			return cells(plain(c.First), plain(c.Then), number(c.Count), number(c.Sessions))
		})
}

func cacheSavings(sum cost.Sum) string {
	if sum.Priced() == nil {
		return "-"
	}
	return terminal.USD(sum.CacheSavings)
}

func (a *app) renderModels(r *report.Breakdown[*report.Model]) {
	a.heading("Models", r.Scope)
	var all cost.Sum
	columns := []terminal.Column{
		elastic("Model"), right("Sessions"), right("Output"), spare("Mean output"), spare("Mean active"), right("Cache hit"), right("Saved"), right("Value"),
	}
	showList(a, listing{"", "model", columns}, r.List(), func(m *report.Model) []terminal.Span {
		all.Merge(m.Sum)
		return cells(plain(m.Model), number(m.Sessions), plain(terminal.Compact(m.Output)), plain(terminal.Compact(m.MeanOutput)),
			plain(duration(m.ActiveSeconds)), plain(terminal.Percent(m.CacheHitRate)), plain(cacheSavings(m.Sum)), plain(present.Dollars(m.Sum)))
	})
	if all.USD > 0 {
		split := all.ByKind()
		a.out.Line()
		a.out.Wrap("", dim("Of that value: "+joined("input "+terminal.USD(split.Input), "output "+terminal.USD(split.Output),
			"cache writes "+terminal.USD(split.CacheWrite), "cache reads "+terminal.USD(split.CacheRead))+". Saved is what the reads would have cost more as input."))
	}
	a.qualifyCost(all, r.Unpriced)
}

func (a *app) renderProjects(r *report.Breakdown[*report.Project]) {
	a.heading("Projects", r.Scope)
	var all cost.Sum
	columns := []terminal.Column{elastic("Project"), right("Sessions"), right("Value"), right("Share"), spare("Cache hit"), left("Last active"), elastic("Top model")}
	showList(a, listing{"", "project", columns}, r.List(), func(p *report.Project) []terminal.Span {
		all.Merge(p.Sum)
		return cells(accent(a.label(p.ProjectPath)), number(p.Sessions), plain(present.Dollars(p.Sum)), plain(when(p.Cost != nil, terminal.Percent(p.Share))),
			plain(terminal.Percent(p.CacheHitRate)), dim(when(p.Sessions > 0, date(p.LastActive, r.Scope.Zone))), plain(price.DisplayName(p.TopModel)))
	})
	a.qualifyCost(all, r.Unpriced)
}

func (a *app) renderOverview(o *report.Overview) {
	t, zone := o.Total, o.Scope.Zone
	a.heading("Report", o.Scope)
	a.out.Line()
	if t.Sessions == 0 && t.Calls == 0 && t.Responses == 0 {
		a.out.Line(plain("Nothing happened in that scope."))
		return
	}
	fact := func(label string, parts ...string) {
		if text := joined(parts...); text != "" {
			a.out.Hang(dim(fmt.Sprintf("%-11s", label)), plain(text))
		}
	}
	fact("Active", date(t.First, zone)+" to "+date(t.Last, zone), duration(t.ActiveSeconds))
	fact("Sessions", terminal.Int(t.Sessions)+" in "+terminal.Count(t.Projects, "project"), terminal.Int(t.Burned)+" burned", terminal.Int(t.Compacted)+" compacted")
	fact("Work", terminal.Count(t.Prompts, "prompt"), terminal.Count(t.Calls, "tool call"), terminal.Count(t.Edits, "edit"),
		terminal.Count(t.Errors, "error"), terminal.Count(t.Commits, "commit"))
	var plans []string
	for _, p := range o.Plans {
		plans = append(plans, fmt.Sprintf("%.1f× $%d", p.Multiple, p.USD))
	}
	if fact("API value", present.Dollars(t.Sum)); o.MonthlyUSD != nil {
		fact("A month", terminal.USD(*o.MonthlyUSD), "against the plans: "+strings.Join(plans, ", "))
	}
	if o.CacheRating != "" {
		fact("Cache", terminal.Percent(t.CacheHitRate)+" hit ("+o.CacheRating+")", when(t.Cost != nil, "saved "+terminal.USD(t.CacheSavings)))
	}
	for i, folder := range o.Folders.Items {
		fact(when(i == 0, "Folders"), folder)
	}
	a.sayLeftOut(o.Folders.LeftOut, "folder")
	showList(a, listing{"By month", "month", []terminal.Column{left("Month"), right("Output"), right("Cache hit"), right("Value"), elastic("Top model")}}, o.Months,
		func(m *report.Month) []terminal.Span {
			return cells(plain(m.Month), plain(terminal.Compact(m.Output)), plain(terminal.Percent(m.CacheHitRate)), plain(present.Dollars(m.Sum)), plain(price.DisplayName(m.TopModel)))
		})
	a.showTools("Top tools", o.Tools)
	a.showErrors("Top errors", o.Errors, o.Scope)
	showList(a, listing{"Busiest days", "day", []terminal.Column{left("Day"), right("Messages"), right("Sessions")}}, o.Days,
		func(d *report.Day) []terminal.Span {
			return cells(plain(d.Day), number(d.Messages), number(d.Sessions))
		})
	a.qualifyCost(t.Sum, t.Unpriced)
}
