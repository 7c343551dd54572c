package keeper

import (
	"context"
	"slices"
	"time"

	"lore/internal/index/document"
	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/written/vault"
)

// Other commands store documents too: the tomes of the folder that they run in, and the vault of
// their own LORE_VAULT in place of any other. No watch tells the keeper of that.

// followDocuments follows the vault, and the tomes of every project that the store knows of.
func (k *Keeper) followDocuments(ix *ingest.Indexer, touched []string) ([]ingest.Watch, error) {
	var projects []string
	err := ix.Store.Read(func(tx *store.Tx) (err error) {
		projects, err = scope.AllClones(tx)
		return err
	})
	if err != nil {
		return nil, err
	}
	stored, err := storedRoots(ix.Store)
	if err != nil {
		return nil, err
	}
	projects = slices.Concat(projects, stored.Projects, k.Dirs)
	ix = withVault(ix, stored.Vault)
	watches := ix.DocumentWatches(projects)
	if touched != nil && !anyTouched(watches, touched) && stored.Equal(k.State().Stored) {
		return watches, nil
	}
	tomeProjects, _, err := ix.FollowDocuments(projects...)
	if err != nil {
		return nil, err
	}
	stored, err = storedRoots(ix.Store)
	k.update(func(s *State) { s.Vault, s.TomeProjects, s.Stored = ix.Config.Vault, tomeProjects, stored })
	return watches, err
}

// withVault gives an indexer that has no vault the one that another command stored. A daemon
// that was started without LORE_VAULT would otherwise keep taking that out of the store.
func withVault(ix *ingest.Indexer, stored string) *ingest.Indexer {
	if stored == "" || ix.Config.VaultIsNamed || vault.Exists(ix.Config.Vault, false) || stored == ix.Config.Vault {
		return ix
	}
	settings := *ix.Config
	settings.Vault, settings.VaultIsNamed = stored, true
	return &ingest.Indexer{Store: ix.Store, Config: &settings, Agents: ix.Agents}
}

func storedRoots(s *store.Store) (roots document.Roots, err error) {
	err = s.Read(func(tx *store.Tx) (err error) {
		roots, err = document.StoredRoots(tx)
		return err
	})
	return roots, err
}

// AwaitDocuments has the keeper look again if another command has changed which vault or whose
// tomes are stored, and waits a moment for that. It reports whether they are as the keeper left them.
func (k *Keeper) AwaitDocuments(ctx context.Context, s *store.Store) (bool, error) {
	for deadline := time.Now().Add(time.Second); ; time.Sleep(20 * time.Millisecond) {
		stored, err := storedRoots(s)
		if err != nil {
			return false, err
		}
		state := k.State()
		if stored.Equal(state.Stored) {
			return true, nil
		}
		if state.Phase != Indexing {
			signal(k.asked)
		}
		if ctx.Err() != nil || time.Now().After(deadline) {
			return false, ctx.Err()
		}
	}
}
