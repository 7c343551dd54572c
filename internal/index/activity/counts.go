package activity

import (
	"time"

	"lore/internal/index/scope"
)

// Uses counts something, and the sessions that it happened in.
type Uses struct {
	Count    int `json:"count"`
	Sessions int `json:"sessions"`

	lastSession int64
}

// Add counts one more. It relies on a session's steps coming together.
func (u *Uses) Add(session int64) {
	u.Count++
	if u.lastSession != session {
		u.Sessions, u.lastSession = u.Sessions+1, session
	}
}

// Days counts the messages of each day.
type Days struct {
	ByDay map[string]*Uses

	zone *time.Location

	// The day of the last step, which is nearly always that of the next.
	current  *Uses
	from, to int64
}

// NewDays returns Days that begin at a zone's midnights.
func NewDays(zone *time.Location) *Days { return &Days{ByDay: map[string]*Uses{}, zone: zone} }

// Add counts a session's messages.
func (d *Days) Add(s *Session) {
	for i := range s.Steps {
		step := &s.Steps[i]
		if !step.Counts || step.Time == 0 {
			continue
		}
		if step.Time < d.from || step.Time >= d.to {
			at := time.UnixMilli(step.Time).In(d.zone)
			name, day := at.Format(time.DateOnly), scope.Days(at, 1)
			if d.ByDay[name] == nil {
				d.ByDay[name] = &Uses{}
			}
			d.current, d.from, d.to = d.ByDay[name], day.From.UnixMilli(), day.To.UnixMilli()
		}
		d.current.Add(s.Row)
	}
}
