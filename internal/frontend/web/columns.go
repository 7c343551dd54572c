package web

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"lore/internal/answer/cost"
	"lore/internal/answer/report"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/system/price"
)

type columnChart struct {
	Unit         string // what a column is
	Columns      []mark
	Ticks, Dates []label
	Legend       []legendEntry
}

// A legendEntry is a model with its cost.
type legendEntry struct{ Class, Label, URL string }

// A period is one column.
type period struct {
	from, to time.Time
	sums     []cost.Sum // by series
}

// periodsOf cuts a span into days, or into weeks or months where days would be too thin to see.
func periodsOf(first, last time.Time) (unit string, periods []*period) {
	start, step := noon(first), func(t time.Time) time.Time { return t.AddDate(0, 0, 1) }
	switch days := last.Sub(first).Hours() / 24; {
	case days > 3*365:
		unit, start, step = "month", start.AddDate(0, 0, 1-start.Day()), func(t time.Time) time.Time { return t.AddDate(0, 1, 0) }
	case days > 190:
		unit, start, step = "week", mondayOf(first), func(t time.Time) time.Time { return t.AddDate(0, 0, 7) }
	}
	for ; !start.After(noon(last)); start = step(start) {
		periods = append(periods, &period{from: start, to: step(start).AddDate(0, 0, -1)})
	}
	return cmp.Or(unit, "day"), periods
}

// seriesOf numbers the costliest models, and gives all the rest the last number.
func seriesOf(spend map[report.DayModel]*cost.Sum) (names []string, series map[string]int) {
	const colours = 6
	totals := map[string]float64{}
	for key, sum := range spend {
		if sum.USD > 0 {
			totals[price.DisplayName(key.Model)] += sum.USD
		}
	}
	names, series = slices.SortedFunc(maps.Keys(totals), func(a, b string) int { return cmp.Or(cmp.Compare(totals[b], totals[a]), cmp.Compare(a, b)) }), map[string]int{}
	for i, name := range names {
		series[name] = min(i, colours)
	}
	if len(names) > colours+1 {
		names = append(names[:colours], "Others")
	}
	return names, series
}

// tickStep returns 1, 2 or 5 times a power of ten, of which up to five reach a value.
func tickStep(most float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(most/5)))
	for _, times := range []float64{1, 2, 5} {
		if 5*times*power >= most {
			return times * power
		}
	}
	return 10 * power
}

func (v *visit) costChart(spend map[report.DayModel]*cost.Sum, first, last time.Time) (c columnChart) {
	const width, top, height = 100, 10, 200 // across in percent, so that it fits any screen and its text keeps its size
	var periods []*period
	names, series := seriesOf(spend)
	c.Unit, periods = periodsOf(first, last)
	if len(names) == 0 {
		return c
	}
	totals, most := make([]cost.Sum, len(names)), 0.01
	for _, p := range periods {
		p.sums = make([]cost.Sum, len(names))
	}
	for key, sum := range spend {
		at, _ := slices.BinarySearchFunc(periods, key.Day, func(p *period, day string) int { return cmp.Compare(p.to.Format(time.DateOnly), day) })
		if i, ok := series[price.DisplayName(key.Model)]; ok && at < len(periods) {
			periods[at].sums[i].Merge(*sum)
			totals[i].Merge(*sum)
		}
	}
	for _, p := range periods {
		most = max(most, p.total().USD)
	}
	step := tickStep(most)
	ticks := math.Ceil(most / step)
	for i := range int(ticks) + 1 {
		c.Ticks = append(c.Ticks, label{0, round(top + height*(1-float64(i)/ticks)), strings.TrimSuffix(terminal.USD(float64(i)*step), ".00")})
	}
	pitch, every := width/float64(len(periods)), 1+len(periods)/9
	bar := min(pitch*0.76, 5)
	for i, p := range periods {
		x, y := pitch*float64(i), float64(top+height)
		if i%every == 0 {
			c.Dates = append(c.Dates, label{round(x + pitch/2), top + height + 18, p.from.Format(map[string]string{"day": "2 Jan", "week": "2 Jan 06", "month": "Jan 2006"}[c.Unit])})
		}
		from, to := max(dateOf(p.from), dateOf(first)), min(dateOf(p.to), dateOf(last))
		m := mark{Boxes: []box{{round(x), top, round(pitch), height, "reach"}}, URL: v.During(from, to, "/sessions", "by", string(report.ByCost))}
		m.Tip = strings.TrimSuffix(from+" to "+to, " to "+from) + ": " + present.Dollars(p.total())
		for n, sum := range p.sums {
			if tall := max(1, height*sum.USD/(ticks*step)); sum.USD > 0 {
				y -= tall
				m.Boxes, m.Tip = append(m.Boxes, box{round(x + (pitch-bar)/2), round(y), round(bar), round(tall), fmt.Sprint("series", n)}), m.Tip+"\n"+names[n]+" "+present.Dollars(sum)
			}
		}
		if len(m.Boxes) > 1 {
			c.Columns = append(c.Columns, m)
		}
	}
	for i, name := range names {
		entry := legendEntry{Class: fmt.Sprint("series", i), Label: name + " " + present.Dollars(totals[i])}
		if _, isOneModel := series[name]; isOneModel {
			entry.URL = v.Within("/sessions", "by", string(report.ByCost), "model", name)
		}
		c.Legend = append(c.Legend, entry)
	}
	return c
}

func (p *period) total() (total cost.Sum) {
	for _, sum := range p.sums {
		total.Merge(sum)
	}
	return total
}
