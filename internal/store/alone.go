package store

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"
)

// Even a reader writes: it shares an index of the log with the others, in lore.db-shm. On a disk
// that is full or read-only it reads alone instead, with that index in memory and no locks, and
// checks afterwards that nobody wrote meanwhile.

func needsWriting(err error) bool {
	return slices.ContainsFunc([]error{sqlite3.CANTOPEN, sqlite3.READONLY, sqlite3.IOERR_SHMOPEN, errNoSpace},
		func(code error) bool { return errors.Is(err, code) })
}

func (s *Store) readAlone(fn func(*Tx) error) error {
	const name = "lore-alone"
	vfs.Register(name, aloneVFS{vfs.Find("").(vfs.VFSFilename)})
	alone := pool{options: "mode=ro&vfs=" + name + "&_pragma=locking_mode(exclusive)"}
	if !exists(s.Path + "-wal") {
		alone.options = "mode=ro&immutable=1"
	}
	before := stampOf(s.Path)
	tx, err := s.begin(&alone, "BEGIN")
	if err == nil {
		err = fn(tx)
		tx.Rollback()
	}
	_ = alone.close() // it wrote nothing
	if stampOf(s.Path) != before {
		return fmt.Errorf("%s %w; try again", s.Path, errChangedMeanwhile)
	}
	return err
}

func stampOf(path string) (stamp [2][2]int64) {
	for i, suffix := range []string{"", "-wal"} {
		if info, err := os.Stat(path + suffix); err == nil && info.Size() > 0 {
			stamp[i] = [2]int64{info.Size(), info.ModTime().UnixNano()}
		}
	}
	return stamp
}

// aloneVFS grants every lock, and changes no file.
type aloneVFS struct{ vfs.VFSFilename }

func (v aloneVFS) OpenFilename(name *vfs.Filename, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	file, flags, err := v.VFSFilename.OpenFilename(name, flags&^(vfs.OPEN_READWRITE|vfs.OPEN_CREATE)|vfs.OPEN_READONLY)
	return unlockedFile{file}, flags, err
}

func (aloneVFS) Delete(string, bool) error { return nil }

type unlockedFile struct{ vfs.File }

func (unlockedFile) Lock(vfs.LockLevel) error   { return nil }
func (unlockedFile) Unlock(vfs.LockLevel) error { return nil }
