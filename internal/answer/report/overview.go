package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"lore/internal/answer/cost"
	"lore/internal/answer/landed"
	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
)

// Totals sum up a scope.
type Totals struct {
	First         scope.Instant `json:"first_activity"`
	Last          scope.Instant `json:"last_activity"`
	Sessions      int           `json:"sessions"`
	Projects      int           `json:"projects"`
	Prompts       int           `json:"prompts"`
	Calls         int           `json:"tool_calls"`
	Edits         int           `json:"edits"`
	Errors        int           `json:"errors"`
	Commits       int           `json:"commits"`
	CommitsByHand int           `json:"commits_by_hand"` // of those
	Burned        int           `json:"burned_sessions"`
	Compacted     int           `json:"compacted_sessions"`
	ActiveSeconds int           `json:"active_seconds"`
	Landed        *Landing      `json:"landed"`
	cost.Figures
	Unpriced []cost.Unpriced `json:"unpriced,omitempty"`

	times []int64
}

func (t *Totals) add(s *activity.Session) {
	own := s.Totals(&t.times)
	if own.First != 0 {
		t.First = min(cmp.Or(t.First, scope.Instant(own.First)), scope.Instant(own.First))
	}
	t.Last = max(t.Last, scope.Instant(own.Last))
	t.Prompts += own.Prompts
	t.Calls += own.Calls
	t.Edits += own.Edits
	t.Errors += own.Failures
	t.Commits += own.Commits
	t.Compacted += min(1, own.Compactions)
	t.ActiveSeconds += int(own.Active.Seconds())
	work := t.Landed.add(s, own)
	if s.HasMain && OutcomeOf(own, work) == Burned {
		t.Burned++
	}
}

type monthModel struct{ month, model string }

// total sums up a scope, and lets visit see each session on the way.
func total(tx *store.Tx, in *scope.Scope, prices *price.Table, survey *landed.Survey, visit func(*activity.Session)) (*Totals, map[monthModel]*cost.Sum, error) {
	t := &Totals{Landed: newLanding(survey)}
	projects, err := session.CountByProject(tx, in)
	if err != nil {
		return nil, nil, err
	}
	for _, sessions := range projects {
		t.Projects, t.Sessions = t.Projects+1, t.Sessions+sessions
	}
	monthOf := cost.TimeKeys(cost.Month, in.Zone)
	usage, err := cost.TallyByModel(tx, in, prices, func(model string, at int64) monthModel { return monthModel{monthOf(at), model} })
	if err != nil {
		return nil, nil, err
	}
	for _, sum := range usage {
		t.Merge(*sum)
	}
	if t.Unpriced, err = cost.UnpricedOf(tx, in, prices, usage); err != nil {
		return nil, nil, err
	}
	err = activity.Each(tx, in, func(s *activity.Session) {
		t.add(s)
		visit(s)
	})
	t.CommitsByHand = len(t.Landed.commitsByHand())
	t.Commits += t.CommitsByHand
	return t, usage, err
}

// An Overview is the story of a scope.
type Overview struct {
	Scope       scope.Description `json:"scope"`
	Total       *Totals           `json:"total"`
	CacheRating string            `json:"cache_rating"`
	MonthlyUSD  *float64          `json:"monthly_cost_usd"` // null if unpriced
	Plans       []Plan            `json:"plans"`
	Folders     top.List[string]  `json:"folders"` // only for a project
	Months      top.List[*Month]  `json:"months"`  // the latest first
	Tools       top.List[*Tool]   `json:"tools"`
	Errors      top.List[*Error]  `json:"errors"`
	Days        top.List[*Day]    `json:"busiest_days"`
}

// A Plan is a subscription's monthly price, and how many times over the scope used it.
type Plan struct {
	USD      int     `json:"usd"`
	Multiple float64 `json:"multiple"`
}

// A Month is a month's usage.
type Month struct {
	Month    string `json:"month"`
	TopModel string `json:"top_model"` // by output
	cost.Figures

	topOutput int64
}

// A Day counts a day's messages.
type Day struct {
	Day      string `json:"day"`
	Messages int    `json:"messages"`
	Sessions int    `json:"sessions"`
}

// Summarise returns the overview of a scope.
func Summarise(tx *store.Tx, in *scope.Scope, prices *price.Table, survey *landed.Survey, limit top.Limit) (*Overview, error) {
	tools, failures, days := toolCounts{}, errorCounts{}, activity.NewDays(in.Zone)
	totals, usage, err := total(tx, in, prices, survey, func(s *activity.Session) {
		tools.add(s)
		failures.add(s)
		days.Add(s)
	})
	if err != nil {
		return nil, err
	}
	o := &Overview{
		Scope: in.Describe(), Total: totals, CacheRating: cacheRating(totals.Sum), Plans: []Plan{},
		Months: listMonths(usage, limit.Or(12)), Tools: tools.list(limit.Or(10)), Days: listDays(days.ByDay, limit.Or(5)),
	}
	if totals.Priced() != nil {
		// Less than a month is not scaled up: it may be all that the month will hold.
		const month = 30.44 * 24 * 60 * 60 * 1000
		o.MonthlyUSD = new(totals.USD / max(1, float64(totals.Last-totals.First)/month))
		for _, usd := range []int{20, 100, 200} {
			o.Plans = append(o.Plans, Plan{usd, *o.MonthlyUSD / float64(usd)})
		}
	}
	var folders []string
	for _, path := range in.Projects {
		more, err := store.Column[string](tx, "SELECT DISTINCT checkout FROM workdir WHERE project = ?", path)
		if err != nil {
			return nil, err
		}
		folders = append(folders, more...)
	}
	o.Folders = top.Of(folders, limit.Or(5), strings.Compare)
	o.Errors, err = failures.list(tx, func(*Error) bool { return true }, limit.Or(5))
	return o, err
}

func cacheRating(sum cost.Sum) string {
	switch rate := sum.CacheHitRate; {
	case sum.Responses == 0:
		return ""
	case rate > 0.9:
		return "optimal"
	case rate > 0.8:
		return "excellent"
	case rate > 0.6:
		return "good"
	}
	return "low"
}

func listMonths(usage map[monthModel]*cost.Sum, limit top.Limit) top.List[*Month] {
	months := map[string]*Month{}
	for key, sum := range usage {
		m := entry(months, key.month)
		m.Month = key.month
		m.Merge(*sum)
		if m.TopModel == "" || cmp.Or(cmp.Compare(sum.Output, m.topOutput), strings.Compare(m.TopModel, key.model)) > 0 {
			m.TopModel, m.topOutput = key.model, sum.Output
		}
	}
	return top.Of(slices.Collect(maps.Values(months)), limit, func(a, b *Month) int { return strings.Compare(b.Month, a.Month) })
}

func listDays(counts map[string]*activity.Uses, limit top.Limit) top.List[*Day] {
	var days []*Day
	for day, uses := range counts {
		days = append(days, &Day{day, uses.Count, uses.Sessions})
	}
	return top.Of(days, limit, func(a, b *Day) int { return cmp.Or(b.Messages-a.Messages, strings.Compare(b.Day, a.Day)) })
}
