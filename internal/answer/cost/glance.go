package cost

import (
	"time"

	"lore/internal/index/scope"
	"lore/internal/index/spend"
	"lore/internal/store"
	"lore/internal/system/price"
)

// A Glance works out a few figures of one agent in a moment, however long the history.
type Glance struct {
	Prices   *price.Table
	Agent    string
	Now      time.Time // in the zone of the day
	Unstored []spend.Unstored

	// ResetsAt is the end of the active block in Unix milliseconds, if the agent has said.
	ResetsAt int64
}

// Recent returns today's usage, and the active block or nil.
func (g Glance) Recent(tx *store.Tx) (today Sum, block *ActiveBlock, err error) {
	now, day := g.Now.UnixMilli(), scope.Days(g.Now, 1)
	m := meter{start: g.ResetsAt - blockMillis}
	if g.ResetsAt <= now || m.start > now {
		hours := busyHours{}
		for _, r := range g.Unstored {
			hours.add(g.Agent, r.Time)
		}
		blocks, err := findBlocks(tx, scope.IsOwn, now-blockMillis, hours)
		if err != nil {
			return today, nil, err
		}
		m.start = blocks.at(g.Agent, now)
	}
	from, to := day.From.UnixMilli(), day.To.UnixMilli()
	err = eachRecent(tx, scope.IsOwn, g.Prices, g.Agent, min(from, now-blockMillis), g.Unstored, func(u *usage, quote price.Quote) {
		m.add(u, quote)
		if from <= u.firstAt && u.firstAt < to {
			today.add(u, quote)
		}
	})
	if m.start != 0 {
		block = new(m.read(g.Agent, g.Now))
	}
	return today, block, err
}

// Session returns the usage of the session that the unstored responses are of.
func (g Glance) Session(tx *store.Tx, row int64) (sum Sum, err error) {
	for _, r := range g.Unstored {
		sum.add(usageOf(r), g.Prices.Quote(r.Request))
	}
	in := everything().Only([]int64{row})
	err = eachPriced(tx, in, g.Prices, func(*usage, int64) bool { return true }, func(_ bool, u *usage, quote price.Quote) { sum.add(u, quote) })
	return sum, err
}
