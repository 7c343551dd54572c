package setup

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"lore/internal/answer/landed"
	"lore/internal/index/archive"
	"lore/internal/index/atlas"
	"lore/internal/index/ingest"
	"lore/internal/index/tombstone"
	"lore/internal/index/vector"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/litter"
	"lore/internal/system/safefile"
	"lore/internal/transcript/aider"
	"lore/internal/upkeep/daemon"
	"lore/internal/upkeep/hub"
	"lore/internal/written/vault"
)

// Data lists what lore has stored. It goes by name, since LORE_HOME may be a folder that
// holds other things, even the vault. Beside the graph plugin's database, all is that plugin's.
func Data(cfg *config.Config) []string {
	if errors.Is(store.Recognise(store.PathIn(cfg.StateDir)), store.ErrForeign) {
		return nil
	}
	var damaged []string
	for _, path := range store.DamagedIn(cfg.StateDir) {
		damaged = append(damaged, filepath.Base(path), filepath.Base(path)+"-wal")
	}
	return existing(cfg.StateDir, append(damaged,
		"lore.db-wal", "lore.db-shm", "lore.db", "create.lock", "write.lock", "index.lock", vector.FillLock, vector.AskedLock, "hinted-embed",
		"lore.log", "lore.log.old", "worker", "marks", "spoken", store.RepairFolder, landed.CacheFolder, archive.Folder, archive.LockFile, archive.UnpackedFolder, daemon.TokenFile, daemon.LockFile, daemon.RecordFile,
		vault.QueueFolder, vault.CatalogFolder, ingest.ResumedFile, aider.FoldersFile, hub.StatusFile, hub.LockFile, filepath.Base(cfg.HubFile()),
		filepath.Base(cfg.PricesFile()), filepath.Base(cfg.File()), filepath.Base(cfg.IgnoreFile()), tombstone.FileName, atlas.ChoicesFile,
	))
}

// A Deletion divides [Data] into the paths that go and those that stay.
type Deletion struct {
	Deleted []string `json:"deleted"`
	Kept    []string `json:"kept"`
}

// PlanDeletion keeps the user's choices, unless it is to purge. Without those, the next command
// would index all that they had ignored or forgotten.
func PlanDeletion(cfg *config.Config, purge bool) Deletion {
	choices := []string{cfg.File(), cfg.IgnoreFile(), cfg.HubFile(), tombstone.FileIn(cfg.StateDir), filepath.Join(cfg.StateDir, atlas.ChoicesFile)}
	plan := Deletion{Deleted: []string{}, Kept: []string{}}
	for _, path := range Data(cfg) {
		if !purge && slices.Contains(choices, path) {
			plan.Kept = append(plan.Kept, path)
		} else {
			plan.Deleted = append(plan.Deleted, path)
		}
	}
	return plan
}

// DeleteData does what [PlanDeletion] says, and deletes lore's folder if that empties it. It also
// returns the names of what is there and is not lore's.
func DeleteData(ctx context.Context, cfg *config.Config, purge bool) (done Deletion, others []string, err error) {
	if !purge {
		if err := keepTombstones(ctx, cfg); err != nil {
			return done, nil, err
		}
	}
	done = PlanDeletion(cfg, purge)
	for _, path := range done.Deleted {
		if err := os.RemoveAll(path); err != nil {
			return done, nil, err
		}
	}
	entries, err := os.ReadDir(cfg.StateDir)
	if err != nil {
		return done, nil, err
	}
	for _, entry := range entries {
		if !slices.Contains(done.Kept, filepath.Join(cfg.StateDir, entry.Name())) && !litter.Is(entry.Name()) {
			others = append(others, entry.Name())
		}
	}
	if len(entries) == 0 && !safefile.IsLink(cfg.StateDir) {
		err = os.Remove(cfg.StateDir)
	}
	return done, others, err
}

// keepTombstones gets them out of a store of format 1, which has the only copy. One that cannot be
// opened must not keep the user from deleting it.
func keepTombstones(ctx context.Context, cfg *config.Config) error {
	if store.Recognise(store.PathIn(cfg.StateDir)) != nil {
		return nil //nolint:nilerr // see above
	}
	s, err := store.Open(cfg.StateDir)
	if err == nil {
		err = (&ingest.Indexer{Store: s, Config: cfg}).KeepTombstones(ctx)
		err = errors.Join(err, s.Close())
	}
	if errors.Is(err, store.ErrDamaged) {
		return nil
	}
	return err
}

func existing(dir string, names []string) (paths []string) {
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}
