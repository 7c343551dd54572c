package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/ncruces/go-sqlite3"

	"lore/internal/system/safefile"
)

// PageSize is that of every store.
const PageSize = 16384

const (
	damagedPrefix = "lore.db.damaged-"

	// RepairFolder holds what a repair is working on. It lies in lore's folder.
	RepairFolder = "repairing"
)

// DamagedIn lists the databases that were set aside in a folder, oldest first.
func DamagedIn(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // with no folder, there are none
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, damagedPrefix) && !slices.ContainsFunc(companions[:], func(suffix string) bool { return strings.HasSuffix(name, suffix) }) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// Replace puts a new store, which fill is given first, in the place of a damaged one. That is kept
// under another name. At no moment is there no store, or one without what fill put in it.
func Replace(ctx context.Context, dir string, now time.Time, fill func(fresh *Store) error) (err error) {
	path, scratch := PathIn(dir), filepath.Join(dir, RepairFolder)
	for _, name := range []string{indexLock, writeLock, createLock} {
		lock := flock.New(filepath.Join(dir, name))
		if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
			return fmt.Errorf("cannot lock lore's folder: %w", err)
		}
		defer lock.Close()
	}
	if err := os.RemoveAll(scratch); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	fresh, err := Open(scratch)
	if err != nil {
		return err
	}
	if err := fill(fresh); err != nil {
		return errors.Join(err, fresh.Close())
	}
	err = fresh.Scrub() // which leaves nothing in its log
	if err := errors.Join(err, fresh.Close()); err != nil {
		return err
	}
	if err := keepDamaged(dir, now); err != nil {
		return err
	}
	// The old log must not be applied to the new file, and the old file is nothing without it. So the
	// new one is first given a name that says that it is ready, and [Open] finishes the exchange.
	if err := safefile.Rename(fresh.Path, path+readySuffix); err != nil {
		return err
	}
	return finishReplacing(path)
}

// keepDamaged gives the store a second name, unless a repair that was stopped has.
func keepDamaged(dir string, now time.Time) error {
	path, aside := PathIn(dir), filepath.Join(dir, damagedPrefix+now.UTC().Format("20060102-150405"))
	for exists(aside) {
		aside += "x"
	}
	if earlier := DamagedIn(dir); len(earlier) > 0 && isSameFile(path, earlier[len(earlier)-1]) {
		aside = earlier[len(earlier)-1]
	} else if os.Link(path, aside) != nil {
		if err := safefile.Copy(path, aside); err != nil {
			return err
		}
	}
	return copyCompanions(path, aside)
}

func isSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

const readySuffix = ".repaired"

// finishReplacing may be repeated. The caller has the create lock.
func finishReplacing(path string) error {
	if !exists(path + readySuffix) {
		return nil
	}
	for _, suffix := range append(companions[:], "-shm") {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return safefile.Rename(path+readySuffix, path)
}

// FinishReplace finishes a [Replace] that was killed at its very end.
func FinishReplace(dir string) error {
	if !exists(PathIn(dir) + readySuffix) {
		return nil
	}
	lock := flock.New(filepath.Join(dir, createLock))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	return finishReplacing(PathIn(dir))
}

// OpenDamaged opens a copy of a damaged database, in which some queries may still work. The caller
// closes it, and removes the folder of the copy.
func OpenDamaged(path, scratch string) (*Store, error) {
	copied := &Store{Path: filepath.Join(scratch, "copy.db"), readers: pool{options: "mode=rw&_pragma=synchronous(off)&_pragma=writable_schema(on)"}}
	// It may be too damaged to migrate. In format 1 every message has its own text.
	copied.readers.prepare = func(conn *sqlite3.Conn) {
		if conn.Exec("SELECT 1 FROM whole_message LIMIT 0") != nil {
			_ = conn.Exec("CREATE TEMP VIEW whole_message AS SELECT * FROM message") // or the queries will say why not
		}
	}
	if err := makeEmptyDir(scratch); err != nil {
		return nil, err
	}
	return copied, copyDatabase(path, copied.Path)
}
