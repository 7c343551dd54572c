// Package hub owns sharing history and notes between machines and people, through a place that all can reach.
//
// Only facts travel. Each machine pulls them into its own store and derives the rest there, so no query
// and no hook depends on the hub. The package depot says what such a place does, and names its parts.
//
// The user says what may go (settings.go). A sync first pulls (pull.go) and then pushes (push.go). A session
// is cut down to its project and stripped of this machine's paths (cut.go), and only the rows that differ
// from the last push are sent (changes.go). Notes and the user's choices go whole (notes.go, choices.go).
//
// The store has a ledger of both directions (ledger.go). What is pulled commits with its line there. What is
// pushed cannot, so each sync compares the machine's own shelves with the ledger, and begins any stream
// again that differs. That one rule makes up for a kill, a lost store, and a hub that was emptied or restored.
package hub

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"lore/internal/index/ingest"
	"lore/internal/index/vector"
	"lore/internal/store"
	"lore/internal/upkeep/hub/depot"
	"lore/internal/upkeep/hub/depot/folder"
	"lore/internal/upkeep/hub/depot/postgres"
)

// A Member is this machine, as it deals with its hub.
type Member struct {
	*ingest.Indexer
	Vectors *vector.Engine // nil if there is to be no search by meaning

	// OpenDepot, if set, stands in for [OpenDepot].
	OpenDepot func(ctx context.Context, place string, me depot.Machine) (depot.Depot, error)
}

// OpenDepot reaches the hub at a place: a folder, or the URL of a database.
func OpenDepot(ctx context.Context, place string, me depot.Machine) (depot.Depot, error) {
	if postgres.IsAddress(place) {
		return postgres.Open(ctx, place, me)
	}
	return folder.Open(place, me), nil
}

// visit runs fn while the hub is open.
func (m *Member) visit(ctx context.Context, s *Settings, fn func(depot.Depot) error) error {
	open := m.OpenDepot
	if open == nil {
		open = OpenDepot
	}
	hub, err := open(ctx, s.Place, s.machine())
	if err != nil {
		return err
	}
	defer hub.Close()
	return fn(hub)
}

// alone runs fn while no other process syncs or changes the settings.
func (m *Member) alone(ctx context.Context, fn func() error) error {
	lock := flock.New(filepath.Join(m.Config.StateDir, LockFile))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return fmt.Errorf("waiting for another sync: %w", err)
	}
	return fn()
}

// withSettings is [Member.alone] for a machine that has joined.
func (m *Member) withSettings(ctx context.Context, fn func(*Settings) error) error {
	return m.alone(ctx, func() error {
		s, err := joined(m.Config)
		if err != nil {
			return err
		}
		return fn(s)
	})
}

// ErrNotJoined is returned by all that needs a hub, on a machine that has none.
var ErrNotJoined = errors.New("this machine is in no hub; lore hub join FOLDER_OR_URL --as NAME joins one")

func readValue[T any](s *store.Store, query func(*store.Tx) (T, error)) (value T, err error) {
	err = s.Read(func(tx *store.Tx) error {
		value, err = query(tx)
		return err
	})
	return value, err
}
