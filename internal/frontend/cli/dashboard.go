package cli

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lore/internal/answer/dashboard"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
	"lore/internal/upkeep/status"
)

func (a *app) dashboardCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lore",
		Short: "The memory of your coding agents",
		Long: `lore indexes the transcripts that coding agents leave on disk, keeps them after they are
deleted, and tells you what was said and what it cost. Alone, it shows a dashboard.`,
		Example: `  lore
  lore search websocket
  lore --demo cost --by model`,
		Args: noSubcommand,
	}
	filters := addFilterFlags(cmd)
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		return a.queryIn(cmd.Context(), filters, func(tx *store.Tx, in *scope.Scope) error {
			prices, err := price.NewTable(a.config.Prices)
			if err != nil {
				return err
			}
			d, err := dashboard.Build(tx, in, filters.Period, prices, a.now.In(in.Zone))
			if err != nil {
				return err
			}
			if workDir, err := os.Getwd(); err == nil && !a.demo {
				d.Sweep = dashboard.Sweep(a.config, workDir)
			}
			empty, err := status.IsEmpty(tx)
			if err != nil {
				return err
			}
			return emit(a, d, func() { a.renderDashboard(d, empty, in.Zone) })
		})
	})
	return cmd
}

func (a *app) renderDashboard(d *dashboard.Dashboard, empty bool, zone *time.Location) {
	if !empty || d.Lifetime.AsOf != "" {
		a.renderLifetime(d, zone)
		a.out.Line()
	}
	if empty {
		a.sayNoHistory()
	} else {
		a.renderPeriods(d)
		a.renderTopLists(d)
		a.renderActivity(d.Activity)
	}
	if len(d.UnpricedModels) > 0 || d.Sweep != nil {
		a.out.Line()
	}
	a.sayUnpriced(d.Unpriced)
	if r := d.Sweep; r != nil {
		a.out.Line(terminal.S(terminal.Warning, "Warning: "), plain(fmt.Sprintf(
			`Claude Code deletes transcripts after %s%s; set "cleanupPeriodDays": 3650 in %s`,
			terminal.Count(r.Days, "day"), when(r.IsDefault, " by default"), r.File)))
	}
}

func (a *app) renderLifetime(d *dashboard.Dashboard, zone *time.Location) {
	life, held := d.Lifetime, d.Coverage
	a.out.Wrap("", bold("LIFETIME: "), plain(joined(terminal.Count(life.Sessions, "session"), terminal.Count(life.Messages, "message"),
		terminal.Count(life.ActiveDays, "active day"), when(life.FavouriteModel != "", "mostly "+price.DisplayName(life.FavouriteModel)))),
		dim(when(life.AsOf != "", " (Claude Code's tally, to "+life.AsOf+")")))
	coverage := terminal.Count(held.Sessions, "session") + " stored"
	if held.Percent != nil {
		coverage = fmt.Sprintf("%s of %s stored (%.1f%%)", terminal.Int(held.Sessions), terminal.Count(life.Sessions, "session"), *held.Percent)
	}
	a.out.Wrap("", bold("COVERAGE: "), plain(joined(coverage, when(held.Since != 0, "since "+held.Since.In(zone).Format(time.DateOnly)),
		when(held.Gone > 0, terminal.Int(held.Gone)+" kept only by lore"), when(held.Priced() != nil && held.Responses > 0, present.Dollars(held.Sum)+" of API value"))))
}

func periodName(p dashboard.Period) string {
	if p.From == "" {
		return "Up to " + p.To
	}
	return p.From + " to " + p.To
}

func (a *app) renderPeriods(d *dashboard.Dashboard) {
	row := func(name string, p dashboard.Period) []terminal.Span {
		rate := "-"
		if p.Responses > 0 {
			rate = terminal.Percent(p.CacheHitRate)
		}
		return []terminal.Span{
			bold(name), plain(terminal.Int(p.Sessions)), plain(terminal.Compact(p.Input + p.Output + p.CacheWrite + p.CacheRead)), plain(rate), plain(present.Dollars(p.Sum)),
		}
	}
	rows := [][]terminal.Span{row("Today", d.Today), row("Past week", d.Week)}
	if d.Focus != d.Week && d.Focus != d.Today {
		rows = append(rows, row(periodName(d.Focus), d.Focus))
	}
	a.out.Table([]terminal.Column{
		{}, {Title: "Sessions", Right: true}, {Title: "Tokens", Right: true}, {Title: "Cache hit", Right: true}, {Title: "Cost", Right: true},
	}, rows)
}

func (a *app) renderTopLists(d *dashboard.Dashboard) {
	rows := make([][]terminal.Span, max(len(d.TopProjects), len(d.TopTools)))
	for i := range rows {
		rows[i] = make([]terminal.Span, 4)
		if i < len(d.TopProjects) {
			p := d.TopProjects[i]
			rows[i][0], rows[i][1] = accent(a.label(p.ProjectPath)), plain(terminal.Int(p.Sessions))
		}
		if i < len(d.TopTools) {
			rows[i][2], rows[i][3] = accent("   "+d.TopTools[i].Tool), plain(terminal.Int(d.TopTools[i].Count))
		}
	}
	if len(rows) == 0 {
		return
	}
	a.out.Line()
	if d.Focus == d.Week {
		a.out.Line(bold("Most used in the past week"))
	} else {
		a.out.Line(bold("Most used"), dim(separator+periodName(d.Focus)))
	}
	a.out.Table([]terminal.Column{
		{Title: "Project", Elastic: true}, {Title: "Sessions", Right: true}, {Title: "   Tool", Elastic: true}, {Title: "Calls", Right: true},
	}, rows)
}

func (a *app) renderActivity(days []dashboard.DayCount) {
	const height = 3
	values, peak := make([]int, len(days)), days[0]
	for i, day := range days {
		if values[i] = day.Messages; day.Messages >= peak.Messages {
			peak = day
		}
	}
	if peak.Messages == 0 {
		return
	}
	dayWidth := 2
	if a.out.Width > 0 && a.out.Width < dayWidth*len(days) {
		dayWidth = 1
	}
	a.out.Line()
	a.out.Line(bold("Messages a day"), dim(separator+"peak "+terminal.Int(peak.Messages)+" on "+peak.Day))
	for _, line := range terminal.Chart(values, height, dayWidth) {
		a.out.Line(accent(strings.TrimRight(line, " ")))
	}
	first, last := days[0].Day, days[len(days)-1].Day
	a.out.Line(dim(fmt.Sprintf("%s%*s", first, dayWidth*(len(days)-1)+1-len(first), last)))
}
