package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"lore/internal/store"
)

// ErrFileReplaced says that the daemon ended because a file that it holds was deleted or replaced. Its
// store must not be closed then: SQLite would delete the log of whichever database has the name now.
var ErrFileReplaced = errors.New("was deleted or replaced, so the daemon has stopped")

// awaitReplacement returns nil when ctx ends. A daemon that went on would write to a database that
// nobody can read, and could be neither found nor stopped.
func awaitReplacement(ctx context.Context, stateDir, token string) error {
	held := map[string]os.FileInfo{filepath.Join(stateDir, LockFile): nil, store.PathIn(stateDir): nil}
	for tick := time.Tick(time.Second); ; {
		for path, was := range held {
			now, err := os.Stat(path)
			if was != nil && (errors.Is(err, os.ErrNotExist) || err == nil && !os.SameFile(was, now)) {
				return fmt.Errorf("%s %w", path, ErrFileReplaced)
			}
			if was == nil && err == nil && (filepath.Base(path) == LockFile || store.Recognise(path) == nil) {
				held[path] = now
			}
		}
		if now, err := ReadToken(stateDir); err == nil && now != token {
			return fmt.Errorf("%s %w", filepath.Join(stateDir, TokenFile), ErrFileReplaced)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
	}
}
