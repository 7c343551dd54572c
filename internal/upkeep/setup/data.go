package setup

import (
	"errors"
	"os"
	"path/filepath"

	"lore/internal/index/archive"
	"lore/internal/index/vector"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/upkeep/daemon"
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
		"lore.log", "lore.log.old", "worker", "marks", "spoken", store.RepairFolder, archive.Folder, archive.LockFile, archive.LentFolder, daemon.TokenFile, daemon.LockFile, daemon.RecordFile,
		filepath.Base(cfg.PricesFile()),
		filepath.Base(cfg.File()), filepath.Base(cfg.IgnoreFile()),
	))
}

// DeleteData deletes [Data], and lore's folder if that empties it. It returns the names that are left there.
func DeleteData(cfg *config.Config) (left []string, err error) {
	for _, path := range Data(cfg) {
		if err := os.RemoveAll(path); err != nil {
			return nil, err
		}
	}
	entries, err := os.ReadDir(cfg.StateDir)
	for _, entry := range entries {
		left = append(left, entry.Name())
	}
	if info, statErr := os.Lstat(cfg.StateDir); err == nil && statErr == nil && info.IsDir() && len(left) == 0 {
		err = os.Remove(cfg.StateDir)
	}
	return left, err
}

func existing(dir string, names []string) (paths []string) {
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}
