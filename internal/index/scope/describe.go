package scope

import (
	"math"
	"time"

	"lore/internal/store"
)

// A Description is a scope as a report states it. Empty fields cover everything.
type Description struct {
	Project string   `json:"project,omitempty"`
	Agent   string   `json:"agent,omitempty"`
	Branch  string   `json:"branch,omitempty"`
	Session string   `json:"session,omitempty"`
	Person  string   `json:"person,omitempty"`
	Machine string   `json:"machine,omitempty"`
	Made    []string `json:"made,omitempty"` // as in "commit 1a2b3c4"
	From    Instant  `json:"from"`
	To      Instant  `json:"to"` // excluded

	// QuietDays is set where a report's usual window had nothing in it, and was widened.
	QuietDays int `json:"widened_from_days,omitempty"`

	Zone *time.Location `json:"-"`
}

// Extent returns when the stored history begins and ends, or zeros.
func Extent(tx *store.Tx) (first, last Instant, err error) {
	ends, _, err := store.First(tx, "SELECT min(nullif(started_at, 0)), max(ended_at) FROM session",
		func(ends *[2]Instant) []any { return []any{&ends[0], &ends[1]} })
	return ends[0], ends[1], err
}

// Describe returns the scope's description.
func (s *Scope) Describe() Description {
	f := s.Filter
	d := Description{Project: f.Project, Agent: f.Agent, Branch: f.Branch, Session: f.Session, Made: s.Made, QuietDays: s.QuietDays, Zone: s.Zone}
	if s.LeavesOutPeople {
		d.Person, d.Machine = f.Person, f.Machine
	}
	if s.From > 1 {
		d.From = Instant(s.From)
	}
	if s.To != math.MaxInt64 {
		d.To = Instant(s.To)
	}
	return d
}
