package report

import (
	"cmp"
	"slices"
	"time"

	"lore/internal/answer/cost"
	"lore/internal/answer/landed"
	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
)

// An Outcome is how a session went. The first that fits applies.
type Outcome string

// The outcomes.
const (
	Shipped  Outcome = "shipped"  // it made a commit, or its lines are in somebody's
	Explored Outcome = "explored" // over 5 calls, and no file changed
	Quick    Outcome = "quick"    // 5 calls or fewer
	Burned   Outcome = "burned"   // its lines are in no commit, and gone from the working tree
	Unknown  Outcome = "unknown"  // over 20 calls and files changed, and git cannot say what came of it
	Worked   Outcome = "worked"
)

// OutcomeOf judges some steps by their totals. It takes nil for work whose fate is not known.
func OutcomeOf(t activity.Totals, work *landed.Work) Outcome {
	switch {
	case t.Commits > 0, work.HasLanded():
		return Shipped
	case t.Calls <= 5:
		return Quick
	case work.IsLost():
		return Burned
	case work == nil && t.Edits == 0:
		return Explored
	case work == nil && t.Calls > 20:
		return Unknown
	}
	return Worked
}

const (
	// longestSession leaves out one that was resumed over days: it had many outcomes.
	longestSession = 24 * time.Hour

	leastReworks = 5
	leastErrors  = 2
)

// Health is how the sessions of a scope went.
type Health struct {
	Scope        scope.Description       `json:"scope"`
	Sessions     int                     `json:"sessions"`
	LongSessions int                     `json:"sessions_over_a_day_left_out"`
	Outcomes     []*OutcomeRow           `json:"outcomes"`
	Landed       *Landing                `json:"landed"`
	Burned       top.List[*SessionRow]   `json:"costliest_burned"`
	ErrorProne   top.List[*SessionRow]   `json:"most_errors"`
	Reworked     top.List[*ReworkedFile] `json:"reworked_files"`
	Errors       top.List[*Error]        `json:"recurring_errors"`
	Compactions  []*CompactionRow        `json:"compactions"`
	Unpriced     []cost.Unpriced         `json:"unpriced,omitempty"`
}

// An OutcomeRow sums up the sessions with one outcome.
type OutcomeRow struct {
	Outcome       Outcome  `json:"outcome"`
	Sessions      int      `json:"sessions"`
	MeanUSD       *float64 `json:"mean_cost_usd"` // null if unpriced
	ActiveSeconds int      `json:"mean_active_seconds"`
	Usage         cost.Sum `json:"-"`

	active time.Duration
}

// A SessionRow is one session's figures.
type SessionRow struct {
	SessionRef
	Outcome     Outcome  `json:"outcome"`
	Calls       int      `json:"tool_calls"`
	Edits       int      `json:"edits"`
	Errors      int      `json:"errors"`
	ErrorRate   float64  `json:"errors_per_1000_tokens"` // of input and output
	Compactions int      `json:"compactions"`
	USD         *float64 `json:"cost_usd"`
	Usage       cost.Sum `json:"-"`

	Landed *landed.Lines `json:"landed,omitempty"`

	last int64
}

// A ReworkedFile was changed many times in one session.
type ReworkedFile struct {
	SessionRef
	File  *activity.File `json:"file"`
	Edits int            `json:"edits"`
}

// A CompactionRow counts the compactions of the sessions of some length.
type CompactionRow struct {
	Length      string `json:"length"`
	Sessions    int    `json:"sessions"`
	Compacted   int    `json:"compacted_sessions"`
	Compactions int    `json:"compactions"`

	under time.Duration
}

type healthCheck struct {
	*Health
	files    *activity.Files
	usage    map[int64]*cost.Sum
	sessions []*SessionRow
	reworked []*ReworkedFile
	failures errorCounts
	times    []int64
}

// CheckHealth returns the health of a scope.
func CheckHealth(tx *store.Tx, in *scope.Scope, prices *price.Table, survey *landed.Survey, limit top.Limit) (_ *Health, err error) {
	h := &Health{
		Scope:    in.Describe(),
		Outcomes: []*OutcomeRow{{Outcome: Shipped}, {Outcome: Worked}, {Outcome: Explored}, {Outcome: Quick}, {Outcome: Burned}, {Outcome: Unknown}},
		Landed:   newLanding(survey),
		Compactions: []*CompactionRow{
			{Length: "under 30 min", under: 30 * time.Minute}, {Length: "30 to 60 min", under: time.Hour}, {Length: "over an hour", under: longestSession},
		},
	}
	c := &healthCheck{Health: h, failures: errorCounts{}}
	if c.files, err = activity.LoadFiles(tx); err != nil {
		return nil, err
	}
	if c.usage, err = cost.Tally(tx, in, prices, func(session int64, _ string, _ int64) int64 { return session }); err != nil {
		return nil, err
	}
	if h.Unpriced, err = cost.UnpricedOf(tx, in, prices, c.usage); err != nil {
		return nil, err
	}
	if err := activity.Each(tx, in, c.add); err != nil {
		return nil, err
	}
	for _, row := range h.Outcomes {
		sessions := max(1, row.Sessions)
		if row.Usage.Priced() != nil {
			row.MeanUSD = new(row.Usage.USD / float64(sessions))
		}
		row.ActiveSeconds = int(row.active.Seconds()) / sessions
	}
	costlier := func(a, b *SessionRow) int {
		return cmp.Or(cmp.Compare(b.Usage.USD, a.Usage.USD), b.Calls-a.Calls, cmp.Compare(b.last, a.last), cmp.Compare(a.row, b.row))
	}
	h.Burned = top.Of(slices.DeleteFunc(slices.Clone(c.sessions), func(s *SessionRow) bool { return s.Outcome != Burned }), limit.Or(5), costlier)
	h.ErrorProne = top.Of(slices.DeleteFunc(c.sessions, func(s *SessionRow) bool { return s.Errors < leastErrors }), limit.Or(5),
		func(a, b *SessionRow) int { return cmp.Or(b.Errors-a.Errors, costlier(a, b)) })
	h.Reworked = top.Of(c.reworked, limit.Or(10), func(a, b *ReworkedFile) int {
		return cmp.Or(b.Edits-a.Edits, a.File.Compare(b.File), cmp.Compare(a.row, b.row))
	})
	h.Errors, err = c.failures.list(tx, func(e *Error) bool { return e.Count > 1 }, limit.Or(10))
	if err != nil {
		return nil, err
	}
	if err := nameSessions(tx, slices.Concat(h.Burned.Items, h.ErrorProne.Items)); err != nil {
		return nil, err
	}
	return h, nameSessions(tx, h.Reworked.Items)
}

func (c *healthCheck) add(s *activity.Session) {
	c.failures.add(s)
	t := s.Totals(&c.times)
	work := c.Landed.add(s, t)
	length := time.Duration(t.Last-t.First) * time.Millisecond
	if !s.HasMain {
		return
	}
	if length >= longestSession {
		c.LongSessions++
		return
	}
	usage := *entry(c.usage, s.Row)
	session := &SessionRow{
		SessionRef: SessionRef{row: s.Row}, Outcome: OutcomeOf(t, work), Calls: t.Calls, Edits: t.Edits, Errors: t.Failures, Compactions: t.Compactions,
		USD: usage.Priced(), Usage: usage, last: t.Last,
	}
	if work != nil {
		session.Landed = &work.Lines
	}
	if tokens := usage.Input + usage.Output; tokens > 0 {
		session.ErrorRate = 1000 * float64(t.Failures) / float64(tokens)
	}
	c.Sessions++
	c.sessions = append(c.sessions, session)

	outcome := c.Outcomes[slices.IndexFunc(c.Outcomes, func(r *OutcomeRow) bool { return r.Outcome == session.Outcome })]
	outcome.Sessions, outcome.active = outcome.Sessions+1, outcome.active+t.Active
	outcome.Usage.Merge(usage)

	ofLength := c.Compactions[slices.IndexFunc(c.Compactions, func(r *CompactionRow) bool { return length < r.under })]
	ofLength.Sessions++
	ofLength.Compacted += min(1, t.Compactions)
	ofLength.Compactions += t.Compactions

	if t.Edits >= leastReworks {
		c.addReworked(s)
	}
}

func (c *healthCheck) addReworked(s *activity.Session) {
	edits := map[*activity.File]int{}
	c.files.EachTouch(s, func(file *activity.File, step *activity.Step) {
		if step.Changes() {
			edits[file]++
		}
	})
	for file, n := range edits {
		if n >= leastReworks {
			c.reworked = append(c.reworked, &ReworkedFile{SessionRef{row: s.Row}, file, n})
		}
	}
}
