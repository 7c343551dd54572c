package report

import (
	"lore/internal/answer/cost"
	"lore/internal/answer/landed"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
)

// A Comparison sets two scopes side by side.
type Comparison struct {
	A    scope.Description `json:"a"`
	B    scope.Description `json:"b"`
	Rows []Difference      `json:"rows"`

	UnpricedA []cost.Unpriced `json:"unpriced_a,omitempty"`
	UnpricedB []cost.Unpriced `json:"unpriced_b,omitempty"`
}

// A Unit says how a figure is written.
type Unit int

// The units.
const (
	Count Unit = iota
	Tokens
	Dollars
	Seconds
	Rate // its difference is in points, and has no percentage
)

// A Difference is one figure of both scopes. What is unpriced or undefined is null.
type Difference struct {
	Figure     string   `json:"figure"`
	A          *float64 `json:"a"`
	B          *float64 `json:"b"`
	Difference *float64 `json:"difference"` // B less A
	Percent    *float64 `json:"percent"`    // of A

	Label string `json:"-"`
	Unit  Unit   `json:"-"`
}

func number[T int | int64](n T) *float64 { return new(float64(n)) }

func figures(t *Totals) []Difference {
	var rate *float64
	if t.Responses > 0 {
		rate = &t.CacheHitRate
	}
	return []Difference{
		{Figure: "sessions", Label: "Sessions", A: number(t.Sessions)},
		{Figure: "projects", Label: "Projects", A: number(t.Projects)},
		{Figure: "active_seconds", Label: "Active time", Unit: Seconds, A: number(t.ActiveSeconds)},
		{Figure: "prompts", Label: "Prompts", A: number(t.Prompts)},
		{Figure: "tool_calls", Label: "Tool calls", A: number(t.Calls)},
		{Figure: "edits", Label: "Edits", A: number(t.Edits)},
		{Figure: "errors", Label: "Errors", A: number(t.Errors)},
		{Figure: "commits", Label: "Commits", A: number(t.Commits)},
		{Figure: "tokens", Label: "Tokens", Unit: Tokens, A: number(t.Input + t.Output + t.CacheWrite + t.CacheRead)},
		{Figure: "output_tokens", Label: "Output tokens", Unit: Tokens, A: number(t.Output)},
		{Figure: "cache_hit_rate", Label: "Cache hit", Unit: Rate, A: rate},
		{Figure: "cost_usd", Label: "API value", Unit: Dollars, A: t.Priced()},
		{Figure: "unpriced_responses", Label: "Unpriced responses", A: number(t.UnpricedResponses)},
	}
}

// Compare says how b differs from a.
func Compare(tx *store.Tx, a, b *scope.Scope, prices *price.Table, places landed.Places) (*Comparison, error) {
	var sides [2][]Difference
	var unpriced [2][]cost.Unpriced
	for i, in := range []*scope.Scope{a, b} {
		survey, err := landed.Of(tx, in, places)
		if err != nil {
			return nil, err
		}
		totals, _, err := total(tx, in, prices, survey, func(*activity.Session) {})
		if err != nil {
			return nil, err
		}
		sides[i] = figures(totals)
		unpriced[i] = totals.Unpriced
	}
	for i := range sides[0] {
		row := &sides[0][i]
		row.B = sides[1][i].A
		if row.A == nil || row.B == nil {
			continue
		}
		row.Difference = new(*row.B - *row.A)
		if *row.A != 0 && row.Unit != Rate {
			row.Percent = new(100 * *row.Difference / *row.A)
		}
	}
	return &Comparison{A: a.Describe(), B: b.Describe(), Rows: sides[0], UnpricedA: unpriced[0], UnpricedB: unpriced[1]}, nil
}
