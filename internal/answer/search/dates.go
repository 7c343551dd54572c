package search

import (
	"strconv"
	"strings"
	"time"
	"unicode"
)

// A dateSpan is a day or a month that a query names. Messages from then rank higher.
type dateSpan struct {
	year  int // 0 for any
	month time.Month
	day   int // 0 for the whole month
	zone  *time.Location
}

// covers allows some days after the span, since things are talked of after they happen.
func (d dateSpan) covers(unixMilli int64) bool {
	const daysAfter = 3
	at, year := time.UnixMilli(unixMilli).In(d.zone), d.year
	if year == 0 {
		year = at.Year()
	}
	from := time.Date(year, d.month, max(d.day, 1), 0, 0, 0, 0, d.zone)
	to := from.AddDate(0, 1, daysAfter)
	if d.day != 0 {
		to = from.AddDate(0, 0, 1+daysAfter)
	}
	return !at.Before(from) && at.Before(to)
}

// namedDates finds "14 March 2026", "March 14th", "Mar 2026", "in March" and 2026-03-14.
func namedDates(text string, zone *time.Location) (spans []dateSpan) {
	const most = 4
	tokens := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' })
	at := func(i int) string {
		if i < 0 || i >= len(tokens) {
			return ""
		}
		return tokens[i]
	}
	for i, token := range tokens {
		if day, err := time.Parse(time.DateOnly, token); err == nil {
			spans = append(spans, dateSpan{day.Year(), day.Month(), day.Day(), zone})
		}
		span := dateSpan{month: monthNamed(token), zone: zone}
		if span.month == 0 {
			continue
		}
		next := i + 1
		span.day = numberIn(at(next), 1, 31)
		switch {
		case span.day != 0:
			next++
		case at(i-1) == "of":
			span.day = numberIn(at(i-2), 1, 31)
		default:
			span.day = numberIn(at(i-1), 1, 31)
		}
		// Alone, "may" and "march" are more likely verbs.
		span.year = numberIn(at(next), 1990, 2200)
		if span.day != 0 || span.year != 0 || at(i-1) == "in" || at(i-1) == "during" {
			spans = append(spans, span)
		}
	}
	return spans[:min(len(spans), most)]
}

func monthNamed(token string) time.Month {
	for month := time.January; month <= time.December; month++ {
		if name := strings.ToLower(month.String()); token == name || token == name[:3] {
			return month
		}
	}
	return 0
}

// numberIn reads a number such as 14 or 14th, and returns 0 if it is out of range.
func numberIn(token string, least, most int) int {
	if n, err := strconv.Atoi(strings.TrimRight(token, "stndrh")); err == nil && least <= n && n <= most {
		return n
	}
	return 0
}
