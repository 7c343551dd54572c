package service

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/upkeep/forget"
)

// PlanForgetting says what forgetting would remove, and what would stay. It indexes everything
// first, so that no session escapes for being unread.
func (c *Call) PlanForgetting(ctx context.Context, filter scope.Filter, withForks bool) (forget.Plan, error) {
	if _, err := c.indexTranscripts(ctx, ingest.Options{}, false); err != nil {
		return forget.Plan{}, err
	}
	plan, err := find(ctx, c, func(tx *store.Tx) (forget.Plan, error) { return c.chooseForgotten(tx, filter, withForks) })
	if err != nil {
		return forget.Plan{}, err
	}
	indexer, done := c.indexer()
	defer done()
	plan.FindBackups(indexer)
	return plan, nil
}

func (c *Call) chooseForgotten(tx *store.Tx, filter scope.Filter, withForks bool) (forget.Plan, error) {
	in, err := c.resolve(tx, filter)
	if err != nil {
		return forget.Plan{}, err
	}
	if len(in.Projects) > 1 {
		return forget.Plan{}, fmt.Errorf("%q names several projects; give one by its path: %s", filter.Project, strings.Join(in.Projects, ", "))
	}
	plan, err := forget.Choose(tx, in, withForks)
	if err != nil || len(in.Notes) == 0 || !plan.IsEmpty() || len(plan.Visitors) > 0 {
		return plan, err
	}
	// A name that matches nothing is a mistake, unless it was forgotten before.
	if earlier, _ := forget.Named(tx, in.Filter); len(earlier) > 0 {
		return plan, nil
	}
	return plan, errors.New(in.Notes[0])
}

// Forget carries out what [Call.PlanForgetting] planned.
func (c *Call) Forget(ctx context.Context, plan *forget.Plan) error {
	indexer, done := c.indexer()
	defer done()
	return plan.Do(ctx, indexer)
}

// FindForgotten returns the tombstones that a filter names. It is an error if there are none.
func (c *Call) FindForgotten(ctx context.Context, filter scope.Filter) ([]forget.Tombstone, error) {
	if _, err := c.indexTranscripts(ctx, ingest.Options{}, false); err != nil {
		return nil, err
	}
	tombstones, err := readValue(c.store, func(tx *store.Tx) ([]forget.Tombstone, error) {
		return forget.Named(tx, c.withProjectPath(filter))
	})
	if err != nil {
		return nil, err
	}
	if len(tombstones) == 0 {
		return nil, errors.New("nothing like that has been forgotten")
	}
	return tombstones, nil
}

// UndoForgetting lifts what [Call.FindForgotten] found, and returns how many sessions came back.
func (c *Call) UndoForgetting(ctx context.Context, tombstones []forget.Tombstone) (int, error) {
	indexer, done := c.indexer()
	defer done()
	return forget.Undo(ctx, indexer, tombstones)
}
