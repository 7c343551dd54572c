package report

import (
	"cmp"
	"maps"
	"slices"

	"lore/internal/answer/cost"
	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
)

// A Measure is what sessions are ranked by.
type Measure string

// The measures. Each but the first is a figure of [Totals].
const (
	ByRecency  Measure = ""
	ByCost     Measure = "cost"
	ByPrompts  Measure = "prompts"
	ByEdits    Measure = "edits"
	ByTime     Measure = "time" // in seconds
	ByCalls    Measure = "calls"
	ByFailures Measure = "failures"
	ByCommits  Measure = "commits"
)

// A Ranking says which figure the sessions behind are wanted of.
type Ranking struct {
	By    Measure
	Model string // only the cost of the model with this display name, and the sessions that have any
	Tool  string // with ByCalls, only the calls of this tool, and the sessions that have any
}

// A SessionShare is what one session adds to the figures of a scope.
type SessionShare struct {
	session.Summary
	Cost   cost.Sum
	Amount int // of a measure that counts
}

// SessionShares are the sessions behind a figure.
type SessionShares struct {
	top.List[SessionShare]
	Cost   cost.Sum // of all of them, as is Amount
	Amount int
}

// RankSessions returns the sessions of a scope, those that add most to a measure first.
func RankSessions(tx *store.Tx, in *scope.Scope, prices *price.Table, ranking Ranking, limit top.Limit) (*SessionShares, error) {
	rows, err := session.RowsIn(tx, in)
	if err != nil {
		return nil, err
	}
	shares := &SessionShares{}
	var amounts map[int64]int
	if ranking.By != ByRecency && ranking.By != ByCost {
		amounts, err = ranking.amounts(tx, in)
		if err != nil {
			return nil, err
		}
		rows = withEveryAmount(rows, amounts)
		slices.SortStableFunc(rows, func(a, b int64) int { return cmp.Compare(amounts[b], amounts[a]) })
	}
	if ranking.By == ByCalls && ranking.Tool != "" {
		rows = slices.DeleteFunc(rows, func(row int64) bool { return amounts[row] == 0 })
		in = in.Only(rows)
	}
	toPrice := in
	if ranking.By != ByCost && ranking.Model == "" { // the order needs no costs, and their total is to be had more cheaply
		toPrice = in.Only(top.First(rows, limit).Items)
	}
	costs, err := ranking.costs(tx, toPrice, prices)
	if err != nil {
		return nil, err
	}
	if ranking.Model != "" {
		rows = slices.DeleteFunc(rows, func(row int64) bool { return costs[row].Responses == 0 })
	}
	if ranking.By == ByCost {
		slices.SortStableFunc(rows, func(a, b int64) int { return cmp.Compare(costs[b].USD, costs[a].USD) })
	}
	totals, err := cost.TallyByModel(tx, in, prices, func(model string, _ int64) string { return model })
	if err != nil {
		return nil, err
	}
	for model, sum := range totals {
		if ranking.hasModel(model) {
			shares.Cost.Merge(*sum)
		}
	}
	for _, row := range rows {
		shares.Amount += amounts[row]
	}
	shown := top.First(rows, limit)
	summaries, err := session.ByRow(tx, shown.Items)
	for _, row := range shown.Items {
		shares.Items = append(shares.Items, SessionShare{summaries[row], costs[row], amounts[row]})
	}
	shares.LeftOut = shown.LeftOut
	return shares, err
}

// withEveryAmount adds the sessions that a total counts and a list would not, such as one of which only the prompts are left.
func withEveryAmount(rows []int64, amounts map[int64]int) []int64 {
	unlisted := maps.Clone(amounts)
	for _, row := range rows {
		delete(unlisted, row)
	}
	maps.DeleteFunc(unlisted, func(_ int64, amount int) bool { return amount == 0 })
	return append(rows, slices.Sorted(maps.Keys(unlisted))...)
}

func (r Ranking) hasModel(model string) bool {
	return r.Model == "" || price.DisplayName(model) == r.Model
}

func (r Ranking) costs(tx *store.Tx, in *scope.Scope, prices *price.Table) (map[int64]cost.Sum, error) {
	usage, err := cost.Tally(tx, in, prices, bySessionAndModel)
	costs := map[int64]cost.Sum{}
	for key, sum := range usage {
		if r.hasModel(key.model) {
			total := costs[key.session]
			total.Merge(*sum)
			costs[key.session] = total
		}
	}
	return costs, err
}

func (r Ranking) amounts(tx *store.Tx, in *scope.Scope) (map[int64]int, error) {
	amounts := map[int64]int{}
	var times []int64
	return amounts, activity.Each(tx, in, func(s *activity.Session) {
		if r.By == ByCalls && r.Tool != "" {
			for call := range s.Calls() {
				if call.Tool == r.Tool {
					amounts[s.Row]++
				}
			}
			return
		}
		t := s.Totals(&times)
		amounts[s.Row] = map[Measure]int{
			ByPrompts: t.Prompts, ByEdits: t.Edits, ByTime: int(t.Active.Seconds()), ByCalls: t.Calls, ByFailures: t.Failures, ByCommits: t.Commits,
		}[r.By]
	})
}
