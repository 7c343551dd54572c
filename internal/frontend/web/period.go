package web

import (
	"cmp"
	"net/url"
	"time"

	"lore/internal/index/scope"
)

// A periodPicker offers the usual periods, each month of the history, and any two days.
type periodPicker struct {
	Label       string
	Presets     []periodLink
	Years       []year // the latest first
	First, Last string // the days that the period has, or "" for an open end
	Kept        url.Values
}

type periodLink struct {
	Label, URL string // a month that lies outside the history has no URL
	IsChosen   bool
}

type year struct {
	periodLink
	Months []periodLink
}

var presets = []option{
	{"today", "Today"}, {"7d", "Last 7 days"}, {"30d", "Last 30 days"}, {"90d", "Last 90 days"}, {"365d", "Last 365 days"}, {"all", "All time"},
}

func (v *visit) hasPeriod() bool { return v.Params.Get("since")+v.Params.Get("until") != "" }

// PeriodName says what the page's figures cover.
func (v *visit) PeriodName() string {
	if !v.hasPeriod() && v.usualPeriod != "" {
		return v.usualPeriod
	}
	since := cmp.Or(v.Params.Get("since"), v.assumed.Get("since"))
	for _, preset := range presets {
		if preset.Value == since && v.Params.Get("until") == "" {
			return preset.Label
		}
	}
	return nameOf(v.filter.Period)
}

// nameOf names a period by what it holds, however it was asked for.
func nameOf(p scope.Period) string {
	isMidnight := func(t time.Time) bool { return t.Equal(scope.Days(t, 1).From) }
	const day, minute = "2 Jan 2006", "2 Jan 2006 15:04"
	first, last := p.From.Format(minute), p.To.Add(-time.Second).Format(minute)
	if isMidnight(p.From) {
		first = p.From.Format(day)
	}
	if isMidnight(p.To) {
		last = p.To.Add(-time.Second).Format(day)
	}
	isWholeMonths := isMidnight(p.From) && isMidnight(p.To) && p.From.Day() == 1 && p.To.Day() == 1
	months := 12*(p.To.Year()-p.From.Year()) + int(p.To.Month()-p.From.Month())
	switch {
	case p.From.IsZero() && p.To.IsZero():
		return "All time"
	case p.To.IsZero():
		return "Since " + first
	case p.From.IsZero():
		return "Up to " + last
	case isWholeMonths && months == 1:
		return p.From.Format("January 2006")
	case isWholeMonths && months == 12 && p.From.Month() == time.January:
		return p.From.Format("2006")
	case first == last:
		return first
	}
	return first + " to " + last
}

func (v *visit) periodPicker() (periodPicker, error) {
	p := periodPicker{Label: v.PeriodName(), Kept: v.paramsWithout("since", "until")}
	link := func(label, name, since, until string) periodLink {
		return periodLink{label, v.Again("since", since, "until", until, "limit", ""), name == p.Label}
	}
	if v.usualPeriod != "" {
		p.Presets = append(p.Presets, link(v.usualPeriod, v.usualPeriod, "", ""))
	}
	for _, preset := range presets {
		p.Presets = append(p.Presets, link(preset.Label, preset.Label, preset.Value, ""))
	}
	if from := v.filter.Period.From; !from.IsZero() {
		p.First = dateOf(from)
	}
	if to := v.filter.Period.To; !to.IsZero() {
		p.Last = dateOf(to.Add(-time.Second))
	}
	began, ended, err := scope.Extent(v.tx)
	if err != nil || began == 0 {
		return p, err
	}
	const mostYears, monthLayout = 6, "2006-01" // a clock that was wrong once must not fill the screen
	first, last := began.In(v.Zone), min(ended, scope.Instant(v.call.Now().UnixMilli())).In(v.Zone)
	for number := last.Year(); number >= first.Year() && len(p.Years) < mostYears; number-- {
		january := time.Date(number, time.January, 1, 0, 0, 0, 0, time.UTC)
		name := january.Format("2006")
		y := year{periodLink: link(name, name, name+"-01", name+"-12")}
		for month := january; month.Year() == number; month = month.AddDate(0, 1, 0) {
			value := month.Format(monthLayout)
			m := link(month.Format("Jan"), month.Format("January 2006"), value, value)
			if value < first.Format(monthLayout) || value > last.Format(monthLayout) {
				m.URL = ""
			}
			y.Months = append(y.Months, m)
		}
		p.Years = append(p.Years, y)
	}
	return p, nil
}

// IsPeriodBounded reports whether the URL leaves some time out.
func (v *visit) IsPeriodBounded() bool { return v.filter.Period != scope.Period{} }
