package cost

import (
	"slices"

	"lore/internal/index/scope"
	"lore/internal/index/spend"
	"lore/internal/store"
	"lore/internal/system/price"
)

// A pricer goes through the usage of a scope, in parts that each have one key and one price.
type pricer[K comparable] struct {
	in     *scope.Scope
	prices *price.Table
	keyOf  func(u *usage, at int64) K
	visit  func(K, *usage, price.Quote)
}

func eachPriced[K comparable](tx *store.Tx, in *scope.Scope, prices *price.Table, keyOf func(u *usage, at int64) K, visit func(K, *usage, price.Quote)) error {
	return pricer[K]{in, prices, keyOf, visit}.eachOfSessions(tx, "TRUE")
}

// eachPricedTotal is [eachPriced] for those who go only by time and model. It is as quick for any number
// of sessions, unless the scope picks among them.
func eachPricedTotal[K comparable](tx *store.Tx, in *scope.Scope, prices *price.Table, keyOf func(u *usage, at int64) K, visit func(K, *usage, price.Quote)) error {
	p := pricer[K]{in, prices, keyOf, visit}
	if in.Sessions != nil || in.Places != nil {
		return p.eachOfSessions(tx, "TRUE")
	}
	otherDays, err := p.eachOfTotals(tx)
	if err != nil || len(otherDays) == 0 {
		return err
	}
	return p.eachOfSessions(tx, "day IN (SELECT value FROM json_each('"+store.List(otherDays)+"'))")
}

func (p pricer[K]) eachOfSessions(tx *store.Tx, condition string) error {
	isUniform := func(u *usage) bool {
		return p.in.HasTime(u.firstAt) && p.in.HasTime(u.lastAt) && p.hasOneKey(u) && u.hasOnePrice(p.prices)
	}
	return eachUsage(tx, p.in, condition, isUniform, p.visitPart)
}

func (p pricer[K]) hasOneKey(u *usage) bool { return p.keyOf(u, u.firstAt) == p.keyOf(u, u.lastAt) }

func (p pricer[K]) visitPart(u *usage) {
	if !u.isNothing() {
		p.visit(p.keyOf(u, u.firstAt), u, p.prices.Quote(u.request(u.maxPrompt)))
	}
}

// eachOfTotals returns the days that have no totals yet, or whose totals are too coarse.
func (p pricer[K]) eachOfTotals(tx *store.Tx) (otherDays []int64, err error) {
	var day int64
	var totals []spend.Total
	var parts []usage
	err = tx.Each("SELECT day, data FROM spend_total WHERE day BETWEEN ? AND ?", func(row store.Row) (err error) {
		if err := row.Scan(&day); err != nil {
			return err
		}
		if totals, err = spend.AppendTotals(totals[:0], row.Bytes(1)); err != nil {
			return err
		}
		parts = parts[:0]
		for i := range totals {
			if parts, err = p.appendParts(parts, &totals[i]); err != nil {
				return err
			}
		}
		if len(totals) == 0 || slices.ContainsFunc(parts, func(u usage) bool { return !p.hasOneFate(&u) || !u.hasOnePrice(p.prices) }) {
			otherDays = append(otherDays, day)
			return nil
		}
		for i := range parts {
			if p.in.HasTime(parts[i].firstAt) {
				p.visitPart(&parts[i])
			}
		}
		return nil
	}, p.in.From/spend.DayMillis, p.in.To/spend.DayMillis)
	return otherDays, err
}

// hasOneFate reports whether all of some usage is outside the period, or else inside it under one key.
func (p pricer[K]) hasOneFate(u *usage) bool {
	return u.lastAt < p.in.From || u.firstAt >= p.in.To || p.in.HasTime(u.firstAt) && p.in.HasTime(u.lastAt) && p.hasOneKey(u)
}

// appendParts splits a total between its quarters of an hour, wherever it must.
func (p pricer[K]) appendParts(parts []usage, total *spend.Total) ([]usage, error) {
	u := usageOfTotal(total, total.Sum)
	if p.hasOneFate(&u) {
		return append(parts, u), nil
	}
	var run spend.Sum
	err := total.EachQuarter(func(quarter spend.Sum) {
		u.firstAt, u.lastAt = run.FirstAt, quarter.LastAt
		if run.Responses > 0 && !p.hasOneFate(&u) {
			parts, run = append(parts, usageOfTotal(total, run)), spend.Sum{}
		}
		run.Add(quarter)
	})
	return append(parts, usageOfTotal(total, run)), err
}

func usageOfTotal(total *spend.Total, part spend.Sum) usage {
	return usage{
		model: total.Model, tariff: total.Tariff, minPrompt: total.MinPrompt, maxPrompt: total.MaxPrompt,
		firstAt: part.FirstAt, lastAt: part.LastAt, responses: part.Responses, webSearches: part.WebSearches, tokens: part.Tokens,
	}
}

type sumsBy[K comparable] map[K]*Sum

func (sums sumsBy[K]) add(key K, u *usage, quote price.Quote) {
	if sums[key] == nil {
		sums[key] = &Sum{}
	}
	sums[key].add(u, quote)
}

// Tally sums a scope's usage by a key of the caller's own.
func Tally[K comparable](tx *store.Tx, in *scope.Scope, prices *price.Table, keyOf func(session int64, model string, at int64) K) (map[K]*Sum, error) {
	sums := sumsBy[K]{}
	return sums, eachPriced(tx, in, prices, func(u *usage, at int64) K { return keyOf(u.session, u.model, at) }, sums.add)
}

// TallyByModel is a quicker [Tally] for a key that does not tell sessions apart.
func TallyByModel[K comparable](tx *store.Tx, in *scope.Scope, prices *price.Table, keyOf func(model string, at int64) K) (map[K]*Sum, error) {
	sums := sumsBy[K]{}
	return sums, eachPricedTotal(tx, in, prices, func(u *usage, at int64) K { return keyOf(u.model, at) }, sums.add)
}
