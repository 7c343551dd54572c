// Package archive owns the exact copies of sessions' files: writing them behind the index
// (write.go, copy.go), and giving them back (held.go, read.go, restore.go). They are not redacted,
// so nothing here is served or exported as it is.
//
// # Format
//
// archive/AGENT/SESSION.zst holds all of a session's files as a series of chunks, and needs no
// database to be read. A chunk is a skippable zstd frame, whose JSON says which stretch of which
// file it is, and then an ordinary frame of that data. What a file gains is appended. A file that
// no longer begins with its copy gets a new copy, with the next number, and the earlier one stays.
// A copy is only ever dropped for another that has all of it, and the pack is then replaced whole.
package archive

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"lore/internal/store"
)

// The archive's names in lore's folder.
const (
	Folder   = "archive"
	LockFile = "archive.lock"

	// UnpackedFolder holds the files of a copy while an agent's reader reads them.
	UnpackedFolder = "lent"
)

// An Archive is that of one store.
type Archive struct{ stateDir string }

// In returns the archive in lore's folder.
func In(stateDir string) Archive { return Archive{stateDir} }

// Beside returns the archive of a store.
func Beside(s *store.Store) Archive { return In(filepath.Dir(s.Path)) }

// Dir returns its folder, which need not exist.
func (a Archive) Dir() string { return filepath.Join(a.stateDir, Folder) }

// A Key names a session.
type Key struct{ Agent, Session string }

// fileName leaves an id as it is if that makes a name, and the only one, on every file system.
func fileName(id string) string {
	const longest = 100
	isOdd := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '_' }
	if id == "" || len(id) > longest || strings.ContainsFunc(id, isOdd) {
		return fmt.Sprintf("%.16x.id", sha256.Sum256([]byte(id)))
	}
	return id
}

func (a Archive) pathOf(key Key) string {
	return filepath.Join(a.Dir(), fileName(key.Agent), fileName(key.Session)+".zst")
}

// Has reports whether there is a copy of a session.
func (a Archive) Has(key Key) bool {
	info, err := os.Stat(a.pathOf(key))
	return err == nil && info.Size() > 0
}

// Lock keeps others from writing until it is closed.
func (a Archive) Lock(ctx context.Context) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(a.stateDir, LockFile))
	_, err := lock.TryLockContext(ctx, 20*time.Millisecond)
	return lock, err
}

// IsBeingWritten reports whether another process has the lock.
func (a Archive) IsBeingWritten() bool {
	lock := flock.New(filepath.Join(a.stateDir, LockFile))
	defer lock.Close()
	isLocked, err := lock.TryLock()
	return err == nil && !isLocked
}

// Remove deletes a session's copy, and what a kill left of any. The caller has the lock.
func (a Archive) Remove(key Key) error {
	for _, path := range []string{a.pathOf(key), a.draftPath()} {
		if err := os.Remove(path); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (a Archive) draftPath() string { return filepath.Join(a.Dir(), "draft") }

// A Size is how much is archived.
type Size struct {
	Sessions int   `json:"archived_sessions"`
	Bytes    int64 `json:"archive_bytes"`
}

// SizeOf returns the size, as the store has it.
func SizeOf(tx *store.Tx) (Size, error) {
	size, _, err := store.First(tx, "SELECT count(*), coalesce(sum(bytes), 0) FROM archived WHERE bytes > 0", func(s *Size) []any { return []any{&s.Sessions, &s.Bytes} })
	return size, err
}
