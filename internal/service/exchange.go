package service

import (
	"context"
	"fmt"
	"io"
	"os"

	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
	"lore/internal/upkeep/exchange"
	"lore/internal/upkeep/movein"
)

// Export catches up, and gives write an export of the filter's history. It is valid until write returns.
func (c *Call) Export(ctx context.Context, filter scope.Filter, write func(*exchange.Export) error) error {
	return c.read(ctx, nil, func(tx *store.Tx) error {
		in, err := c.resolveKnown(tx, filter)
		if err != nil {
			return err
		}
		prices, err := price.NewTable(c.config.Prices)
		if err != nil {
			return err
		}
		return write(&exchange.Export{Tx: tx, Now: c.now, In: in, Prices: prices})
	})
}

// IsDatabase reports whether a path leads to the open store's own file.
func (c *Call) IsDatabase(path string) bool {
	named, err := os.Stat(path)
	if err != nil {
		return false
	}
	database, err := os.Stat(c.store.Path)
	return err == nil && os.SameFile(named, database)
}

// Import merges an export, or a database of the graph plugin, into the store. The path "-" is stdin.
func (c *Call) Import(ctx context.Context, path string, stdin io.Reader) (ingest.Imported, error) {
	if err := c.openAndMoveIn(ctx); err != nil {
		return ingest.Imported{}, err
	}
	if store.IsDatabase(path) {
		if store.Recognise(path) == nil {
			return ingest.Imported{}, fmt.Errorf("%s is a store of lore's; export it first, with LORE_HOME set to its folder: lore export all", path)
		}
		return c.runImport(ctx, func(im *ingest.Import) error { return movein.Import(im, path, c.config) })
	}
	export, err := exchange.Open(path, stdin, c.config.StateDir)
	if err != nil {
		return ingest.Imported{}, err
	}
	defer export.Close()
	if export.IsGraphPlugins() {
		c.Warn("of the graph plugin's export only the notes can be read; for its sessions, import its database")
	}
	return c.runImport(ctx, export.Into)
}

func (c *Call) runImport(ctx context.Context, fill func(*ingest.Import) error) (ingest.Imported, error) {
	indexer, done := c.indexer()
	defer done()
	imported, err := indexer.Import(ctx, fill)
	if err != nil {
		return imported, fmt.Errorf("%w\nnothing was imported", err)
	}
	return imported, nil
}
