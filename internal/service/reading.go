package service

import (
	"context"

	"lore/internal/store"
)

// A reading is a function to be run on the store once that has caught up.
type reading struct {
	fn    func(*store.Tx) error
	needs *searchNeeds // nil unless it is a search

	// mayRepeat says that fn only works something out. It can then run while the older transcripts
	// are still being looked at, and again if one of them has changed.
	mayRepeat bool
}

// read catches up, for a search with what it needs too, and runs fn once in a read transaction.
func (c *Call) read(ctx context.Context, needs *searchNeeds, fn func(*store.Tx) error) error {
	return c.runReading(ctx, reading{fn: fn, needs: needs})
}

func (c *Call) runReading(ctx context.Context, r reading) error {
	if r.needs != nil && r.needs.meaningOf != "" {
		if err := c.mode.scanAhead(ctx, c, r.needs.meaningOf); err != nil {
			return err
		}
		defer c.endScanAhead()
	}
	var early *attempt
	var meanwhile func()
	if r.mayRepeat {
		meanwhile = func() { early = c.attempt(ctx, r) }
	}
	fresh, err := c.mode.catchUp(ctx, c, meanwhile)
	if err != nil {
		return err
	}
	if fresh.NeedsWorker {
		defer c.StartWorker() // after the query, which should not share its cores
	}
	if early == nil || !fresh.WasCurrent {
		return c.readNow(ctx, r)
	}
	for _, warning := range early.warnings {
		c.Warn(warning)
	}
	return early.err
}

func (c *Call) endScanAhead() {
	c.ahead.End()
	c.ahead = nil
}

func (c *Call) readNow(ctx context.Context, r reading) error {
	if r.needs != nil {
		c.mode.prepareSearch(ctx, c, *r.needs)
	}
	return c.store.Read(func(tx *store.Tx) error {
		if err := c.loadLabels(tx); err != nil {
			return err
		}
		return r.fn(tx)
	})
}

// An attempt is how a reading went that may have come too early. Nobody has heard its warnings.
type attempt struct {
	err      error
	warnings []string
}

func (c *Call) attempt(ctx context.Context, r reading) *attempt {
	var a attempt
	warn := c.listener.Warn
	c.listener.Warn = func(message string) { a.warnings = append(a.warnings, message) }
	a.err = c.readNow(ctx, r)
	c.listener.Warn = warn
	c.endScanAhead()
	return &a
}
