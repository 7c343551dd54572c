package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/ncruces/go-sqlite3"

	"lore/internal/system/safefile"
)

// Opening a database can change it: SQLite recovers its journal and folds in its log. So
// another program's is opened as a copy, unless [ReadInPlace] will do.

// ErrUnreadable is returned for another program's database that is damaged.
var ErrUnreadable = errors.New("is damaged")

// companions are the files that hold part of a database's content.
var companions = [...]string{"-wal", "-journal"}

// PathIn returns where the store of a folder is.
func PathIn(dir string) string { return filepath.Join(dir, "lore.db") }

// IsDatabase reports whether path is a file of SQLite's.
func IsDatabase(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [len(magic)]byte
	_, err = file.ReadAt(start[:], 0)
	return err == nil && string(start[:]) == magic
}

// ReadCopy checks a copy of the database at path, and runs fn on it. The copy is made in
// scratch, a folder that is the caller's alone and is removed afterwards.
func ReadCopy(path, scratch string, fn func(*Tx) error) (err error) {
	if err := makeEmptyDir(scratch); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	copied := &Store{Path: filepath.Join(scratch, "copy.db"), readers: pool{options: "mode=rw&_pragma=synchronous(off)"}}
	if err := copyDatabase(path, copied.Path); err != nil {
		return err
	}
	defer copied.Close()
	var verdict string
	err = copied.Read(func(tx *Tx) (err error) {
		verdict, err = Value[string](tx, "PRAGMA quick_check(1)")
		return err
	})
	if errors.Is(err, ErrDamaged) || errors.Is(err, sqlite3.ERROR) || err == nil && verdict != "ok" {
		return fmt.Errorf("%s %w", path, ErrUnreadable)
	}
	if err != nil {
		return err
	}
	return copied.Read(fn)
}

// makeEmptyDir creates a folder, and removes whatever was there.
func makeEmptyDir(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.MkdirAll(dir, 0o700)
}

// copyDatabase copies a database with its log or journal.
func copyDatabase(from, to string) error {
	if err := safefile.Copy(from, to); err != nil {
		return err
	}
	return copyCompanions(from, to)
}

func copyCompanions(from, to string) error {
	for _, suffix := range companions {
		if err := safefile.Copy(from+suffix, to+suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

// SetAside renames another program's database at the store's path to the first free name
// that backupName gives, if accept agrees to a copy of it. It returns the name, or "" if
// another process was quicker.
func SetAside(dir string, backupName func(n int) string, accept func(*Tx) error) (backup string, err error) {
	lock := flock.New(filepath.Join(dir, createLock))
	if err := lock.Lock(); err != nil {
		return "", fmt.Errorf("cannot write to lore's folder: %w", err)
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	path := PathIn(dir)
	if !errors.Is(Recognise(path), ErrForeign) {
		return "", nil
	}
	if err := ReadCopy(path, filepath.Join(dir, "checking"), accept); err != nil {
		return "", err
	}
	for n := 1; backup == "" || exists(backup); n++ {
		backup = filepath.Join(dir, backupName(n))
	}
	// The rename is the one step that counts: before it the original is whole, and after
	// it the backup is.
	for _, suffix := range companions {
		_ = os.Remove(backup + suffix) // of an attempt that was killed
	}
	if err := copyCompanions(path, backup); err != nil {
		return "", err
	}
	if err := safefile.Rename(path, backup); err != nil {
		return "", err
	}
	for _, suffix := range companions {
		_ = os.Remove(path + suffix) // one that stays is moved away before a store is made
	}
	return backup, errors.Join(os.Chmod(backup, 0o600), os.Chmod(dir, 0o700))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// moveStrays keeps SQLite from applying to a new database the log of one that was there before.
func moveStrays(path string) error {
	_ = os.Remove(path + "-shm") // holds nothing, and is rarely there
	for _, suffix := range companions {
		var err error
		if isKeptElsewhere(path, suffix) {
			err = os.Remove(path + suffix)
		} else {
			err = os.Rename(path+suffix, path+suffix+".stray")
		}
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

// isKeptElsewhere reports whether a backup has the same companion, as after a kill in [SetAside].
func isKeptElsewhere(path, suffix string) bool {
	stray, err := checksum(path + suffix)
	if err != nil {
		return false
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		if !strings.HasPrefix(entry.Name(), filepath.Base(path)+".") || !strings.HasSuffix(entry.Name(), suffix) {
			return false
		}
		other, err := checksum(filepath.Join(filepath.Dir(path), entry.Name()))
		return err == nil && other == stray
	})
}

func checksum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return string(hash.Sum(nil)), err
}
