// Package movein brings in what the graph plugin, under any of its three names, left behind.
//
// Before the store is opened, [Prepare] takes over the plugin's settings and renames its
// database if that lies where lore's belongs. Then [Run] imports each old database that
// the store has no record of, in one transaction with that record. Nothing old is changed
// or deleted, so a kill at any point leaves the next run to finish.
package movein

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"lore/internal/index/ingest"
	"lore/internal/store"
	"lore/internal/system/config"
)

const backupPrefix, backupSuffix = "lore.db.graph-plugin", ".bak"

func backupName(n int) string {
	if n == 1 {
		return backupPrefix + backupSuffix
	}
	return fmt.Sprintf("%s-%d%s", backupPrefix, n, backupSuffix)
}

// Prepare clears the way for a new store. It does nothing once lore has one, and reports
// whether it changed the settings.
func Prepare(cfg *config.Config, tell func(string)) (changed bool, err error) {
	path := store.PathIn(cfg.StateDir)
	found := store.Recognise(path)
	if errors.Is(found, store.ErrForeign) {
		backup, err := store.SetAside(cfg.StateDir, backupName, checkIsPlugins)
		switch {
		case errors.Is(err, errNotPlugins):
			return false, found
		case errors.Is(err, store.ErrUnreadable):
			return false, fmt.Errorf("%w, so lore leaves it alone; move it away, or set LORE_HOME to another folder.\n%s", err, recoveryHint)
		case err != nil:
			return false, err
		case backup != "":
			tell("the graph plugin's database is now " + backup)
		}
	} else if !errors.Is(found, os.ErrNotExist) {
		return false, nil
	}
	return adoptSettings(cfg, tell)
}

const recoveryHint = "If sqlite3's .recover can mend a copy, lore import reads that"

// A Move is the import of one old database.
type Move struct {
	Path string
	ingest.Imported
	Damage error // why it was left alone
}

// OldDatabases lists the plugin's, the newest first, so that its notes keep their numbers.
func OldDatabases(cfg *config.Config) (paths []string) {
	entries, _ := os.ReadDir(cfg.StateDir) // the store was just opened there
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, backupPrefix) && strings.HasSuffix(name, backupSuffix) {
			paths = append(paths, filepath.Join(cfg.StateDir, name))
		}
	}
	for _, name := range []string{"lore/lore.db", "mine.db", "miner.db"} {
		path := filepath.Join(cfg.ClaudeDir, name)
		if found := store.Recognise(path); errors.Is(found, store.ErrForeign) || errors.Is(found, store.ErrDamaged) {
			paths = append(paths, path)
		}
	}
	return paths
}

// The store's fact about an old database is this, or the size of it when found damaged.
const imported = -1

func factName(path string) string { return "moved_in " + filepath.Base(path) }

// Run imports the old databases that have not been. One that was found damaged is tried
// again if its size changed, or retryDamaged is set.
func Run(ctx context.Context, ix *ingest.Indexer, retryDamaged bool) (moves []Move, err error) {
	for _, path := range OldDatabases(ix.Config) {
		info, err := os.Stat(path)
		if err != nil {
			return moves, err
		}
		isDue := func(tx *store.Tx) (bool, error) {
			state, err := tx.Fact(factName(path))
			return err == nil && state != imported && (retryDamaged || state != info.Size()), err
		}
		var due bool
		err = ix.Store.Read(func(tx *store.Tx) (err error) {
			due, err = isDue(tx)
			return err
		})
		move := Move{Path: path}
		if due {
			move.Imported, err = ix.Import(ctx, func(im *ingest.Import) (err error) {
				due, err = isDue(im.Tx)
				if !due { // another process did it meanwhile
					return err
				}
				if err := Import(im, path, ix.Config); err != nil {
					return err
				}
				return im.Tx.SetFact(factName(path), imported)
			})
		}
		if errors.Is(err, store.ErrUnreadable) || errors.Is(err, errNotPlugins) {
			move.Damage = fmt.Errorf("%w, so lore leaves it alone. %s", err, recoveryHint)
			err = ix.Store.Write(func(tx *store.Tx) error { return tx.SetFact(factName(path), info.Size()) })
		}
		if err != nil {
			return moves, fmt.Errorf("moving in from %s: %w", path, err)
		}
		if due {
			moves = append(moves, move)
		}
	}
	return moves, nil
}
