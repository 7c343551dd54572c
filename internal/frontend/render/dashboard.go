package render

import (
	"fmt"
	"strings"
	"time"

	"lore/internal/answer/dashboard"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/system/price"
)

// Dashboard writes the lifetime's totals, the recent periods and a chart of activity.
func (w *Writer) Dashboard(d *dashboard.Dashboard) {
	empty := w.about.NoHistory
	if !empty || d.Lifetime.AsOf != "" {
		w.showLifetime(d, w.about.Scope.Zone)
		w.out.Line()
	}
	if empty {
		w.NoHistory()
	} else {
		w.showPeriods(d)
		w.showTopLists(d)
		w.showActivity(d.Activity)
	}
	if len(d.UnpricedModels) > 0 || d.Sweep != nil {
		w.out.Line()
	}
	w.sayUnpriced(d.Unpriced)
	if r := d.Sweep; r != nil {
		w.out.Line(terminal.S(terminal.Warning, "Warning: "), plain(fmt.Sprintf(
			`Claude Code deletes transcripts after %s%s; set "cleanupPeriodDays": 3650 in %s`,
			terminal.Count(r.Days, "day"), when(r.IsDefault, " by default"), r.File)))
	}
}

func (w *Writer) showLifetime(d *dashboard.Dashboard, zone *time.Location) {
	life, held := d.Lifetime, d.Coverage
	w.out.Wrap("", bold("LIFETIME: "), plain(joined(terminal.Count(life.Sessions, "session"), terminal.Count(life.Messages, "message"),
		terminal.Count(life.ActiveDays, "active day"), when(life.FavouriteModel != "", "mostly "+price.DisplayName(life.FavouriteModel)))),
		dim(when(life.AsOf != "", " (Claude Code's tally, to "+life.AsOf+")")))
	coverage := terminal.Count(held.Sessions, "session") + " stored"
	if held.Percent != nil {
		coverage = fmt.Sprintf("%s of %s stored (%.1f%%)", terminal.Int(held.Sessions), terminal.Count(life.Sessions, "session"), *held.Percent)
	}
	w.out.Wrap("", bold("COVERAGE: "), plain(joined(coverage, when(held.Since != 0, "since "+held.Since.In(zone).Format(time.DateOnly)),
		when(held.Gone > 0, terminal.Int(held.Gone)+" kept only by lore"), when(held.Priced() != nil && held.Responses > 0, present.Dollars(held.Sum)+" of API value"))))
}

func periodName(p dashboard.Period) string {
	if p.From == "" {
		return "Up to " + p.To
	}
	return p.From + " to " + p.To
}

func (w *Writer) showPeriods(d *dashboard.Dashboard) {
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
	w.out.Table([]terminal.Column{
		{}, {Title: "Sessions", Right: true}, {Title: "Tokens", Right: true}, {Title: "Cache hit", Right: true}, {Title: "Cost", Right: true},
	}, rows)
}

func (w *Writer) showTopLists(d *dashboard.Dashboard) {
	rows := make([][]terminal.Span, max(len(d.TopProjects), len(d.TopTools)))
	for i := range rows {
		rows[i] = make([]terminal.Span, 4)
		if i < len(d.TopProjects) {
			p := d.TopProjects[i]
			rows[i][0], rows[i][1] = accent(w.label(p.ProjectPath)), plain(terminal.Int(p.Sessions))
		}
		if i < len(d.TopTools) {
			rows[i][2], rows[i][3] = accent("   "+d.TopTools[i].Tool), plain(terminal.Int(d.TopTools[i].Count))
		}
	}
	if len(rows) == 0 {
		return
	}
	w.out.Line()
	if d.Focus == d.Week {
		w.out.Line(bold("Most used in the past week"))
	} else {
		w.out.Line(bold("Most used"), dim(separator+periodName(d.Focus)))
	}
	w.out.Table([]terminal.Column{
		{Title: "Project", Elastic: true}, {Title: "Sessions", Right: true}, {Title: "   Tool", Elastic: true}, {Title: "Calls", Right: true},
	}, rows)
}

func (w *Writer) showActivity(days []dashboard.DayCount) {
	const height = 3
	values, peak := make([]int, len(days)), days[0]
	for i, day := range days {
		values[i] = day.Messages
		if day.Messages >= peak.Messages {
			peak = day
		}
	}
	if peak.Messages == 0 {
		return
	}
	dayWidth := 2
	if w.out.Width > 0 && w.out.Width < dayWidth*len(days) {
		dayWidth = 1
	}
	w.out.Line()
	w.out.Line(bold("Messages a day"), dim(separator+"peak "+terminal.Int(peak.Messages)+" on "+peak.Day))
	for _, line := range terminal.Chart(values, height, dayWidth) {
		w.out.Line(accent(strings.TrimRight(line, " ")))
	}
	first, last := days[0].Day, days[len(days)-1].Day
	w.out.Line(dim(fmt.Sprintf("%s%*s", first, dayWidth*(len(days)-1)+1-len(first), last)))
}
