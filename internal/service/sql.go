package service

import (
	"context"

	"lore/internal/store"
	"lore/internal/text/redact"
)

// A Cell is one value of a row that [Call.SQL] found.
type Cell = store.Cell

// SQL catches up and runs the user's own read-only query. It gives head the columns' names and then
// row each row, redacted.
func (c *Call) SQL(ctx context.Context, query string, head func(names []string) error, row func([]Cell) error) error {
	return c.read(ctx, nil, func(tx *store.Tx) error {
		return tx.Query(query, head, func(cells []Cell) error {
			for i := range cells {
				cells[i].Text = redact.Text(cells[i].Text)
			}
			return row(cells)
		})
	})
}
