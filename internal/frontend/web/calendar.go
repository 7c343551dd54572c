package web

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"lore/internal/frontend/terminal"
	"lore/internal/index/activity"
)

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
		c.Days = append(c.Days, m)
		if i%7 == 0 && day.Day() <= 7 && i/7 < calendarDays/7-1 {
			c.Labels = append(c.Labels, label{x, 11, day.Format("Jan")})
		}
		if i < 6 && i%2 == 0 {
			c.Labels = append(c.Labels, label{0, y + 11, day.Format("Mon")})
		}
	}
	c.Most = terminal.Count(most, "message")
	return c
}
