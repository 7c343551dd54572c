package web

import (
	"cmp"
	"path"
	"time"

	"lore/internal/answer/cost"
	"lore/internal/answer/dashboard"
	"lore/internal/answer/report"
	"lore/internal/answer/session"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/upkeep/status"
)

const topRows = 8

// A ranking is a list with a bar for each row.
type ranking struct {
	Title, Unit string
	AllURL      string // where the rest are, if anywhere
	Rows        []rankedRow
}

type rankedRow struct {
	Label, Detail, URL, Figure string
	value                      int
	Percent                    float64
}

func newRanking(title, unit string, rows []rankedRow) ranking {
	for i := range rows {
		rows[i].Figure, rows[i].Percent = terminal.Int(rows[i].value), 100*float64(rows[i].value)/float64(max(1, rows[0].value))
	}
	return ranking{Title: title, Unit: unit, Rows: rows}
}

type overviewPage struct {
	Latest   *recapPage
	Folders  []string // where lore looked, if there is no history
	Held     *dashboard.Dashboard
	Coverage string
	Total    *report.Totals
	Period   string
	Calendar calendar
	Cost     columnChart
	Rankings []ranking
	Standing *cost.Standing
}

func (v *visit) overview() (err error) {
	p := &overviewPage{}
	v.Page = p
	if isEmpty, err := status.IsEmpty(v.tx); err != nil || isEmpty {
		p.Folders = status.Folders(v.call.Agents())
		return err
	}
	const usualDays = 30
	if err := v.assumeOwn(); err != nil {
		return err
	}
	in := v.in
	if !v.hasPeriod() {
		if in, err = report.Recent(v.tx, v.in, usualDays, v.call.Now()); err != nil {
			return err
		}
		v.assumed.Set("since", "30d")
		if in.QuietDays > 0 {
			v.assumed.Set("since", "all")
		}
	}
	var trends report.Trends
	var perProject map[string]int
	err = v.sideBySide(
		func(v *visit) (err error) {
			trends, err = report.FindTrends(v.tx, in, v.prices, topRows)
			return err
		},
		func(v *visit) (err error) {
			p.Latest, err = v.latestWork()
			return err
		},
		func(v *visit) (err error) {
			p.Held, err = dashboard.BuildLifetime(v.tx, in, v.prices)
			return err
		},
		func(v *visit) (err error) {
			perProject, err = session.CountByProject(v.tx, in)
			return err
		},
		func(v *visit) (err error) {
			p.Standing, err = cost.FindStanding(v.tx, in, v.prices, v.call.Now())
			return err
		},
	)
	if err != nil {
		return err
	}
	if share := p.Held.Coverage.Percent; share != nil && *share <= 100 {
		p.Coverage = terminal.Percent(*share / 100)
	}
	first, last := v.span(in, trends.Total)
	p.Total, p.Cost, p.Period = trends.Total, v.costChart(trends.Spend, first, last), first.Format("2 Jan 2006")+" to "+last.Format("2 Jan 2006")
	p.Rankings = []ranking{v.projectRanking(perProject), v.toolRanking(trends.Tools.Items), v.fileRanking(trends.Edited.Items)}

	year := scope.Days(last, calendarDays)
	if from := in.Describe().From; from != 0 && from.In(v.Zone).After(year.From) { // the calendar shows more than the period
		days := activity.NewDays(v.Zone)
		if err := activity.Each(v.tx, in.During(year), days.Add); err != nil {
			return err
		}
		trends.Days = days.ByDay
	}
	p.Calendar = v.calendar(trends.Days, last)
	return nil
}

// span returns the first and last day to draw: those of the period, or where that is open, of the activity.
func (v *visit) span(in *scope.Scope, total *report.Totals) (first, last time.Time) {
	period, now := in.Describe(), scope.Instant(v.call.Now().UnixMilli())
	end := cmp.Or(total.Last, now)
	if period.To != 0 {
		end = min(period.To-1, now)
	} else if period.From != 0 {
		end = max(end, now)
	}
	const longest = 30 * 365 * 24 * 60 * 60 * 1000
	return max(min(cmp.Or(period.From, total.First, end), end), end-longest).In(v.Zone), end.In(v.Zone)
}

func (v *visit) projectRanking(sessions map[string]int) ranking {
	paths := mostFirst(sessions)
	var rows []rankedRow
	for _, path := range paths[:min(len(paths), topRows)] {
		row := rankedRow{Label: v.Label(path), value: sessions[path]}
		if path != "" {
			row.URL = v.Within("/project", "project", path)
		}
		rows = append(rows, row)
	}
	r := newRanking("Projects", "sessions", rows)
	r.AllURL = v.Within("/projects")
	return r
}

func (v *visit) toolRanking(tools []*report.Tool) ranking {
	var rows []rankedRow
	for _, t := range tools {
		row := rankedRow{Label: cmp.Or(t.Tool, "(unnamed)"), URL: v.Within("/sessions", "by", string(report.ByCalls), "tool", t.Tool), value: t.Count}
		if t.Failed > 0 {
			row.Detail = terminal.Int(t.Failed) + " failed"
		}
		rows = append(rows, row)
	}
	return newRanking("Tools", "calls", rows)
}

func (v *visit) fileRanking(files []report.FileUses) ranking {
	var rows []rankedRow
	for _, f := range files {
		rows = append(rows, rankedRow{Label: path.Base(f.Path), Detail: v.Label(f.ProjectPath), URL: v.FileURL(f.File), value: f.Count})
	}
	r := newRanking("Hotspots", "edits", rows)
	r.AllURL = v.Within("/files")
	return r
}

// Cost writes a sum's dollars, or that none were recorded.
func (*visit) Cost(sum cost.Sum) string {
	if sum.Responses == 0 {
		return "unknown"
	}
	return present.Dollars(sum)
}
