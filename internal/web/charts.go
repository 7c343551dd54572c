package web

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"lore/internal/activity"
	"lore/internal/cost"
	"lore/internal/graph"
	"lore/internal/present"
	"lore/internal/price"
	"lore/internal/report"
	"lore/internal/terminal"
)

// The charts are laid out here, in the units of their view boxes, and drawn by charts.html.

type label struct {
	X, Y float64
	Text string
}

type box struct {
	X, Y, Width, Height float64
	Class               string
}

// A mark is the part of a chart that has a value to show, and sessions behind it.
type mark struct {
	Boxes    []box
	URL, Tip string
}

func round(x float64) float64 { return math.Round(x*100) / 100 }

func noon(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 12, 0, 0, 0, t.Location())
}

func mondayOf(t time.Time) time.Time { return noon(t).AddDate(0, 0, -(int(t.Weekday())+6)%7) }

const calendarDays = 53 * 7

type calendar struct {
	Days   []mark
	Labels []label
	Most   string
}

func (v *visit) calendar(messages map[string]*activity.Uses, last time.Time) (c calendar) {
	const left, top, pitch, side, shades = 32, 18, 18, 14, 4
	first, most := mondayOf(last).AddDate(0, 0, 7-calendarDays), 1
	countOn := func(day time.Time) activity.Uses {
		return *cmp.Or(messages[day.Format(time.DateOnly)], &activity.Uses{})
	}
	for day := first; !day.After(noon(last)); day = day.AddDate(0, 0, 1) {
		most = max(most, countOn(day).Count)
	}
	for i, day := 0, first; !day.After(noon(last)); i, day = i+1, day.AddDate(0, 0, 1) {
		x, y, uses, date := float64(left+i/7*pitch), float64(top+i%7*pitch), countOn(day), day.Format(time.DateOnly)
		shade := int(math.Ceil(shades * math.Sqrt(float64(uses.Count)/float64(most))))
		m := mark{Boxes: []box{{x, y, side, side, fmt.Sprint("shade", shade)}}}
		if uses.Count > 0 {
			m.URL = v.Within("/sessions", "since", date, "until", date)
			m.Tip = day.Format("Mon 2 Jan 2006") + "\n" + terminal.Count(uses.Count, "message") + " in " + terminal.Count(uses.Sessions, "session")
		}
		if c.Days = append(c.Days, m); i%7 == 0 && day.Day() <= 7 && i/7 < calendarDays/7-1 {
			c.Labels = append(c.Labels, label{x, 11, day.Format("Jan")})
		}
		if i < 6 && i%2 == 0 {
			c.Labels = append(c.Labels, label{0, y + 11, day.Format("Mon")})
		}
	}
	c.Most = terminal.Count(most, "message")
	return c
}

type columnChart struct {
	Unit         string // what a column is
	Columns      []mark
	Ticks, Dates []label
	Legend       []option // a class, and its model with its cost
}

// A period is one column.
type period struct {
	from, to time.Time
	sums     []cost.Sum // by series
}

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
	if c.Unit, periods = periodsOf(first, last); len(names) == 0 {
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
		from, to := p.from.Format(time.DateOnly), p.to.Format(time.DateOnly)
		m := mark{Boxes: []box{{round(x), top, round(pitch), height, "reach"}}, URL: v.Within("/sessions", "since", from, "until", to)}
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
		c.Legend = append(c.Legend, option{fmt.Sprint("series", i), name + " " + present.Dollars(totals[i])})
	}
	return c
}

func (p *period) total() (total cost.Sum) {
	for _, sum := range p.sums {
		total.Merge(sum)
	}
	return total
}

// A ring is files around a circle, with a chord for each two that change together.
type ring struct {
	Nodes       []ringNode
	Chords      []chord
	Top, Height float64
}

type ringNode struct {
	X, Y, Radius     float64
	Label            label
	Anchor, URL, Tip string
}

type chord struct {
	A, B           int
	Path, Tip      string
	Width, Opacity float64
}

func (v *visit) ring(g graph.Together) (r ring) {
	const centreX, centreY, radiusX, radiusY, margin = 400, 220, 190, 175, 24
	most, strongest := 1, 1
	for _, f := range g.Files {
		most = max(most, f.Sessions)
	}
	// Half lie on each side, at even heights, so that no label runs into another.
	onRight := (len(g.Files) + 1) / 2
	for i, f := range g.Files {
		side, row, rows, anchor := 1.0, i, onRight, "start"
		if i >= onRight {
			side, row, rows, anchor = -1, len(g.Files)-1-i, len(g.Files)-onRight, "end"
		}
		up := (2*(float64(row)+0.5)/float64(rows) - 1) * min(1, 0.45+float64(rows)/16)
		x, y := round(centreX+side*radiusX*math.Sqrt(1-up*up*0.94)), round(centreY+radiusY*up*1.12)
		name := path.Base(f.Path)
		if slices.ContainsFunc(g.Files, func(other graph.Changed) bool { return other.File != f.File && path.Base(other.Path) == name }) {
			name = path.Join(path.Base(path.Dir(f.Path)), name)
		}
		r.Nodes = append(r.Nodes, ringNode{
			x, y, round(4 + 5*math.Sqrt(float64(f.Sessions)/float64(most))), label{x + side*15, y + 4, terminal.Truncate(name, 28)}, anchor,
			v.FileURL(f.File), f.Path + "\nchanged in " + terminal.Count(f.Sessions, "session"),
		})
	}
	for _, n := range r.Nodes {
		r.Height = max(r.Height, round(2*(math.Abs(n.Y-centreY)+margin)))
	}
	r.Top = centreY - r.Height/2
	for _, bond := range g.Bonds {
		strongest = max(strongest, bond.Sessions)
	}
	for _, bond := range g.Bonds {
		a, b, strength := r.Nodes[bond.A], r.Nodes[bond.B], float64(bond.Sessions)/float64(max(2, strongest))
		r.Chords = append(r.Chords, chord{
			bond.A, bond.B, fmt.Sprintf("M%g %gQ%g %g %g %g", a.X, a.Y, round((a.X+b.X+4*centreX)/6), round((a.Y+b.Y+2*centreY)/4), b.X, b.Y),
			a.Label.Text + " and " + b.Label.Text + "\nchanged together in " + terminal.Count(bond.Sessions, "session"), round(0.6 + 2.6*strength), round(0.12 + 0.58*strength*strength),
		})
	}
	return r
}
