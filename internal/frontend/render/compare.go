package render

import (
	"fmt"
	"math"

	"lore/internal/answer/report"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
)

// Comparison writes two parts of history side by side.
func (w *Writer) Comparison(c *report.Comparison) {
	w.heading("A", c.A)
	w.heading("B", c.B)
	w.out.Line()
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
	w.out.Table([]terminal.Column{{}, right("A"), right("B"), right("Change"), right("")}, rows)
	if len(c.UnpricedA)+len(c.UnpricedB) > 0 {
		w.out.Line()
		w.ListUnpriced("Unpriced in A: ", c.UnpricedA)
		w.ListUnpriced("Unpriced in B: ", c.UnpricedB)
		w.out.Wrap("", dim(present.HowToPrice(w.about.Config.File())))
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
