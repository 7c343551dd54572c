// Package demo owns the made-up history behind --demo. It is written out as real
// Claude Code transcripts, so the demo runs the same code as anyone's own history.
package demo

import (
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"time"
)

//go:embed history.txt
var history string

// Create makes a temporary home folder that holds the history, dated up to now. The
// caller removes it.
func Create(now time.Time) (home string, err error) {
	if home, err = os.MkdirTemp("", "lore-demo-"); err != nil {
		return "", err
	}
	if err := Write(filepath.Join(home, ".claude", "projects"), history, now); err != nil {
		return "", errors.Join(err, os.RemoveAll(home))
	}
	return home, nil
}
