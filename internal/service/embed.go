package service

import (
	"context"
	"time"

	"lore/internal/embed/hub"
	"lore/internal/index/scope"
	"lore/internal/index/vector"
	"lore/internal/store"
	"lore/internal/system/config"
)

// ChooseModel says which model suits what [Call.Index] read.
func (c *Call) ChooseModel() (choice vector.Choice, err error) {
	err = c.store.Read(func(tx *store.Tx) (err error) {
		choice, err = c.service.Vectors().Choose(tx)
		return err
	})
	return choice, err
}

// Embed gives its vectors to what [Call.Index] read. To rebuild is to delete every vector first.
func (c *Call) Embed(ctx context.Context, model hub.Model, rebuild bool, progress func(done, total int64)) (vector.Report, error) {
	vectors := c.service.Vectors()
	return vectors.Fill(ctx, c.store, vectors.Dir(model), rebuild, progress)
}

// BeginEmbedding has the background embed with a model from now on. It comes after [Call.Index].
func (c *Call) BeginEmbedding(model hub.Model) error {
	vectors := c.service.Vectors()
	return vectors.Begin(c.store, vectors.Dir(model))
}

// embedAhead gives embedding its first minute before the archive's turn. A first archive can take
// many, and somebody who has just set lore up is about to search.
func (c *Call) embedAhead(ctx context.Context, mustYield func() bool) error {
	var begunAt time.Time
	err := c.store.Read(func(tx *store.Tx) (err error) {
		begunAt, err = vector.BegunAt(tx)
		return err
	})
	isOver := func() bool { return time.Since(begunAt).Abs() > time.Minute }
	if err != nil || isOver() {
		return err
	}
	return c.embedQuietly(ctx, func() bool { return isOver() || mustYield() })
}

func (c *Call) embedQuietly(ctx context.Context, mustYield func() bool) error {
	if !c.config.IsOn(config.Embedding) {
		return nil
	}
	vectors := c.service.Vectors()
	if vectors.HasModel() {
		c.followDocuments(scope.Filter{})
	}
	return vectors.FillQuietly(ctx, c.store, mustYield)
}
