package service

import (
	"context"

	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/store"
)

// A mode is all that differs between a call that stands alone and one of the many that a daemon
// serves: who owns the store, who keeps it current, and whether there is a project to be in.
type mode interface {
	openStore(dir string) (*store.Store, error)
	releaseStore(*store.Store) error

	// catchUp opens the store and sets the call's staleness. It does not fail if what is stored is
	// still worth answering from. It may call meanwhile, if that is set, before it knows whether the
	// store is current.
	catchUp(ctx context.Context, c *Call, meanwhile func()) (ingest.Freshness, error)

	// scanAhead sets a search by meaning going before the call has caught up, where that saves time.
	scanAhead(ctx context.Context, c *Call, query string) error

	// prepareSearch makes current what only a search reads.
	prepareSearch(context.Context, *Call, searchNeeds)

	// embedSoon has what lacks a vector embedded in the background.
	embedSoon(*Call)

	workDir(*Call) (string, error)

	// repository is where git may be asked about a commit, or "".
	repository(*Call) string

	// filePath is where on this machine a file that was named would be, or "" if there is no telling.
	filePath(c *Call, name string) string

	// place gives a filter the path that its project is to be looked up by.
	place(*Call, scope.Filter) (scope.Filter, error)
}

// searchNeeds are what a search reads beyond the transcripts.
type searchNeeds struct {
	documents bool   // the vault, and the tomes here and of the filter's project
	vectors   bool   // it asked for a mode that goes by meaning
	meaningOf string // its query, unless it is by keyword alone
	filter    scope.Filter
}

// Every mode warns of a stale answer in the same words.
const (
	cannotIndex   = "cannot index the newest history, so it may be missing here: %v"
	stillIndexing = "indexing is under way, so the newest history may be missing here"
)
