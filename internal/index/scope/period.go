package scope

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A Period runs from From up to, but not including, To. A zero end is open.
type Period struct{ From, To time.Time }

// ParsePeriod reads --since and --until, either of which may be empty, in now's zone.
// Each names a span, such as a day, and the period includes the whole of both.
func ParsePeriod(since, until string, now time.Time) (Period, error) {
	first, ok := parseSpan(since, now)
	if !ok {
		return Period{}, &PeriodError{badSince, since, until}
	}
	last, ok := parseSpan(until, now)
	if !ok {
		return Period{}, &PeriodError{badUntil, since, until}
	}
	if !first.From.IsZero() && !last.To.IsZero() && !first.From.Before(last.To) {
		return Period{}, &PeriodError{reversed, since, until}
	}
	return Period{first.From, last.To}, nil
}

// ParseRange reads a period written as one word: a day or month, 7d or 2w for so many days
// up to today, this-week, last-month and the like, or FROM..TO.
func ParseRange(value string, now time.Time) (Period, bool) {
	if since, until, isRange := strings.Cut(value, ".."); isRange {
		p, err := ParsePeriod(since, until, now)
		return p, err == nil && since != ""
	}
	monday, first := -((int(now.Weekday()) + 6) % 7), 1-now.Day()
	week := Period{startOfDay(now, monday), startOfDay(now, monday+7)}
	month := Period{startOfDay(now, first), startOfDay(time.Date(now.Year(), now.Month()+1, 1, 12, 0, 0, 0, now.Location()), 0)}
	named := map[string]Period{"this-week": week, "last-week": week.Before(), "this-month": month, "last-month": month.Before()}
	if p, ok := named[strings.ReplaceAll(strings.ToLower(value), " ", "-")]; ok {
		return p, true
	}
	p, ok := parseSpan(value, now)
	switch unit := strings.ToLower(strings.TrimLeft(value, "0123456789")); {
	case ok && unit == "h":
		p.To = now
	case ok && (unit == "d" || unit == "w"):
		p = Period{p.To, startOfDay(now, 1)}
	}
	return p, ok && p.From.Before(p.To)
}

// Before returns the period of the same length that ends where p begins: in months or
// days, if p is whole ones.
func (p Period) Before() Period {
	if !p.From.Equal(startOfDay(p.From, 0)) || !p.To.Equal(startOfDay(p.To, 0)) {
		return Period{p.From.Add(-p.To.Sub(p.From)), p.From}
	}
	if p.From.Day() == 1 && p.To.Day() == 1 {
		months := 12*(p.To.Year()-p.From.Year()) + int(p.To.Month()-p.From.Month())
		return Period{startOfDay(p.From.Add(12*time.Hour).AddDate(0, -months, 0), 0), p.From}
	}
	return Period{startOfDay(p.From, -int(p.To.Sub(p.From).Round(24*time.Hour).Hours()/24)), p.From}
}

// Days returns the n days that end with the day of t.
func Days(t time.Time, n int) Period {
	return Period{startOfDay(t, 1-n), startOfDay(t, 1)}
}

// startOfDay returns the first instant of the day that is offset days from t's.
func startOfDay(t time.Time, offset int) time.Time {
	noon := time.Date(t.Year(), t.Month(), t.Day()+offset, 12, 0, 0, 0, t.Location())
	start := time.Date(noon.Year(), noon.Month(), noon.Day(), 0, 0, 0, 0, t.Location())
	if start.Day() != noon.Day() {
		_, start = start.ZoneBounds() // the clocks went forward at midnight
	}
	return start
}

func parseSpan(value string, now time.Time) (Period, bool) {
	daysAgo := func(n int) Period { return Period{startOfDay(now, -n), startOfDay(now, 1-n)} }
	value = strings.ToUpper(strings.TrimSpace(value))
	switch value {
	case "", "ALL":
		return Period{}, true
	case "TODAY":
		return daysAgo(0), true
	case "YESTERDAY":
		return daysAgo(1), true
	}
	if n, err := strconv.ParseUint(value[:len(value)-1], 10, 16); err == nil {
		switch value[len(value)-1] {
		case 'H':
			at := now.Add(-time.Duration(n) * time.Hour)
			return Period{at, at}, true
		case 'D':
			return daysAgo(int(n)), true
		case 'W':
			return daysAgo(7 * int(n)), true
		}
	}
	return parseAbsolute(strings.NewReplacer(" ", "T", "/", "-").Replace(value), now.Location())
}

func parseAbsolute(value string, zone *time.Location) (Period, bool) {
	noon := func(day time.Time) time.Time { return time.Date(day.Year(), day.Month(), day.Day(), 12, 0, 0, 0, zone) }
	for _, layout := range []string{"2006-1-2", "20060102"} {
		if day, err := time.Parse(layout, value); err == nil {
			return Days(noon(day), 1), true
		}
	}
	if month, err := time.Parse("2006-1", value); err == nil {
		return Period{startOfDay(noon(month), 0), startOfDay(noon(month.AddDate(0, 1, 0)), 0)}, true
	}
	for layout, length := range map[string]time.Duration{
		"2006-1-2T15:04": time.Minute, "2006-1-2T15:04:05": time.Second, time.RFC3339: time.Second,
	} {
		if at, err := time.ParseInLocation(layout, value, zone); err == nil {
			return Period{at, at.Add(length)}, true
		}
	}
	return Period{}, false
}

// An Instant is a stored time, in Unix milliseconds. In JSON it is UTC, or null if unknown.
type Instant int64

// In returns the time in a zone.
func (i Instant) In(zone *time.Location) time.Time { return time.UnixMilli(int64(i)).In(zone) }

// UnmarshalText implements encoding.TextUnmarshaler.
func (i *Instant) UnmarshalText(text []byte) error {
	at, err := time.Parse(time.RFC3339, strings.Replace(string(text), " ", "T", 1))
	if err != nil {
		return fmt.Errorf("%q is not a time such as 2026-03-14T09:30:00Z", text)
	}
	*i = Instant(max(0, at.UnixMilli()))
	return nil
}

// MarshalJSON implements json.Marshaler.
func (i Instant) MarshalJSON() ([]byte, error) {
	if i == 0 {
		return []byte("null"), nil
	}
	return []byte(`"` + i.String() + `"`), nil
}

// String returns the time in UTC, or "" if it is unknown.
func (i Instant) String() string {
	if i == 0 {
		return ""
	}
	return i.In(time.UTC).Format("2006-01-02T15:04:05.000Z")
}
