package cost

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"lore/internal/index/scope"
	"lore/internal/index/spend"
	"lore/internal/store"
	"lore/internal/system/price"
	"lore/internal/text/redact"
)

// A Standing is how close each agent is to its limits. Those are an account's, so it covers
// every project and session.
type Standing struct {
	ActiveBlocks []ActiveBlock `json:"active_blocks"`
	RateLimits   []RateLimit   `json:"rate_limits"`
}

// An ActiveBlock is a block that has not ended. Its rates are averages from its first response
// until now, and its projections carry those on to its end.
type ActiveBlock struct {
	Agent       string        `json:"agent"`
	StartedAt   scope.Instant `json:"started_at"`
	ResetsAt    scope.Instant `json:"resets_at"`
	SecondsLeft int           `json:"seconds_left"`
	Figures
	TokensPerMinute int64    `json:"tokens_per_minute"`
	ProjectedTokens int64    `json:"projected_tokens"`
	USDPerHour      *float64 `json:"cost_usd_per_hour"` // these two are null if Cost is
	ProjectedUSD    *float64 `json:"projected_cost_usd"`

	// PeakUSD is the cost of the agent's costliest earlier block, which hints at what its plan allows.
	PeakUSD float64 `json:"peak_cost_usd,omitzero"`
}

// A RateLimit is an agent's own last reading of one of its limits.
type RateLimit struct {
	Agent       string        `json:"agent"`
	Name        string        `json:"name"`
	Plan        string        `json:"plan"`
	Minutes     int           `json:"window_minutes"`
	UsedPercent float64       `json:"used_percent"`
	ResetsAt    scope.Instant `json:"resets_at"`
	RecordedAt  scope.Instant `json:"timestamp"`
	HasReset    bool          `json:"has_reset"` // since then, so the reading no longer holds
}

// FindStanding returns the blocks that are active now, and the last recorded limits. Of the
// scope it heeds only the agent and the person, and whether they meet the period.
func FindStanding(tx *store.Tx, in *scope.Scope, prices *price.Table, now time.Time) (*Standing, error) {
	blocks, err := findBlocks(tx, in.OfPerson(), now.Add(-BlockLength).UnixMilli(), busyHours{})
	if err != nil {
		return nil, err
	}
	s := &Standing{ActiveBlocks: []ActiveBlock{}}
	for _, agent := range slices.Sorted(maps.Keys(blocks)) {
		start := blocks.at(agent, now.UnixMilli())
		if start == 0 || start >= in.To || start+blockMillis <= in.From || in.Filter.Agent != "" && in.Filter.Agent != agent {
			continue
		}
		m := meter{start: start}
		if err := eachRecent(tx, in.OfPerson(), prices, agent, start, nil, m.add); err != nil {
			return nil, err
		}
		s.ActiveBlocks = append(s.ActiveBlocks, m.read(agent, now))
	}
	s.RateLimits, err = rateLimits(tx, in, now)
	return s, err
}

// AddStanding adds [FindStanding] to the report of a scope, with each block's peak.
func (r *Report) AddStanding(tx *store.Tx, in *scope.Scope, prices *price.Table, now time.Time) (err error) {
	var allBlocks *Report
	if r.By == Block && in.IsEverything() {
		allBlocks = r
	}
	if r.Standing, err = FindStanding(tx, in, prices, now); err != nil {
		return err
	}
	return r.addPeaks(tx, in.Filter.Person, prices, allBlocks)
}

func (s *Standing) addPeaks(tx *store.Tx, person string, prices *price.Table, allBlocks *Report) error {
	if len(s.ActiveBlocks) > 0 && allBlocks == nil {
		always, err := scope.Filter{Person: cmp.Or(person, scope.Me)}.Resolve(tx)
		if err != nil {
			return err
		}
		allBlocks, err = Calculate(tx, always, prices, Block)
		if err != nil {
			return err
		}
	}
	for i := range s.ActiveBlocks {
		for _, row := range allBlocks.Rows {
			if b := &s.ActiveBlocks[i]; row.Agent == b.Agent && row.StartedAt != 0 && row.StartedAt < b.StartedAt {
				b.PeakUSD = max(b.PeakUSD, row.USD)
			}
		}
	}
	return nil
}

func everything() *scope.Scope { return (&scope.Scope{}).During(scope.Period{}) }

// rateLimits gives only the windows of each limit's last reading, since a change of plan may drop one.
func rateLimits(tx *store.Tx, in *scope.Scope, now time.Time) ([]RateLimit, error) {
	limits, err := store.All(tx, `SELECT agent, name, plan, window_minutes, max(used_percent), resets_at, at FROM (
			SELECT agent, r.*, max(at) OVER (PARTITION BY agent, r.name) AS last FROM rate_limit r CROSS JOIN source ON source.id = source_id
			WHERE ?1 IN ('', agent) AND at < ?3 AND `+in.OfPerson()+`)
		WHERE at = last AND max(at, resets_at) >= ?2 GROUP BY agent, name, window_minutes`, func(l *RateLimit) []any {
		return []any{&l.Agent, &l.Name, &l.Plan, &l.Minutes, &l.UsedPercent, &l.ResetsAt, &l.RecordedAt}
	}, in.Filter.Agent, in.From, in.To)
	for i := range limits {
		l := &limits[i]
		latestReset := time.UnixMilli(int64(l.ResetsAt))
		if l.ResetsAt == 0 {
			latestReset = time.UnixMilli(int64(l.RecordedAt)).Add(time.Duration(l.Minutes) * time.Minute)
		}
		l.Name, l.Plan, l.HasReset = redact.Text(l.Name), redact.Text(l.Plan), !now.Before(latestReset)
	}
	return limits, err
}

// eachRecent visits an agent's responses from a time on, those not yet stored included.
func eachRecent(tx *store.Tx, whose string, prices *price.Table, agent string, from int64, unstored []spend.Unstored, visit func(*usage, price.Quote)) error {
	visitRecent := func(u *usage) {
		if u.firstAt >= from && !u.isNothing() {
			visit(u, prices.Quote(u.request(u.maxPrompt)))
		}
	}
	for _, r := range unstored {
		visitRecent(usageOf(r))
	}
	return eachSum(tx, sumsSince(from)+" AND last_at >= ? AND (SELECT agent FROM session WHERE id = session_id AND "+whose+") = ?", func(u *usage, packed []byte) error {
		return spend.Unpack(packed, func(r spend.Response) {
			u.narrowTo(&r)
			visitRecent(u)
		})
	}, from, agent)
}

func usageOf(r spend.Unstored) *usage {
	u := &usage{model: r.Model, tariff: r.Tariff, firstAt: r.Time, maxPrompt: r.Prompt, webSearches: r.WebSearches, tokens: r.Tokens}
	if !r.IsRest {
		u.responses = 1
	}
	return u
}

// A meter adds up one block.
type meter struct {
	start, firstAt int64
	sum            Sum
}

func (m *meter) add(u *usage, quote price.Quote) {
	if u.firstAt < m.start || u.firstAt >= m.start+blockMillis {
		return
	}
	if m.firstAt == 0 || u.firstAt < m.firstAt {
		m.firstAt = u.firstAt
	}
	m.sum.add(u, quote)
}

func (m *meter) read(agent string, now time.Time) ActiveBlock {
	const shortest = 10 * time.Minute // or a block's first response would project a fortune
	end := m.start + blockMillis
	elapsed, left := max(shortest, now.Sub(time.UnixMilli(m.firstAt))), time.UnixMilli(end).Sub(now)
	b := ActiveBlock{Agent: agent, StartedAt: scope.Instant(m.start), ResetsAt: scope.Instant(end), SecondsLeft: int(left.Seconds())}
	b.Merge(m.sum)
	tokens, growth := float64(b.All()), 1+left.Seconds()/elapsed.Seconds()
	b.TokensPerMinute, b.ProjectedTokens = int64(tokens/elapsed.Minutes()), int64(tokens*growth)
	b.Cost = m.sum.Priced()
	if b.Cost != nil {
		b.USDPerHour, b.ProjectedUSD = new(b.USD/elapsed.Hours()), new(b.USD*growth)
	}
	return b
}
