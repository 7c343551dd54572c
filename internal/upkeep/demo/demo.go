// Package demo owns the made-up history behind --demo. It is written out as real
// Claude Code transcripts, so the demo runs the same code as anyone's own history.
package demo

import (
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/tools/txtar"
)

//go:embed history.txt
var history string

// written is a vault and a tome, as a txtar archive.
//
//go:embed written.txt
var written string

// Create makes a temporary home folder that holds the history, dated up to now. The
// caller removes it.
func Create(now time.Time) (home string, err error) {
	if home, err = os.MkdirTemp("", "lore-demo-"); err != nil {
		return "", err
	}
	if err := fill(home, now); err != nil {
		return "", errors.Join(err, os.RemoveAll(home))
	}
	return home, nil
}

func fill(home string, now time.Time) error {
	files := txtar.Parse([]byte(strings.ReplaceAll(written, "DATE", now.Format(time.DateOnly)))).Files
	for _, file := range files {
		path := filepath.Join(home, filepath.FromSlash(file.Name))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, file.Data, 0o600); err != nil {
			return err
		}
	}
	if err := writeRepository(Repository(home), now); err != nil {
		return err
	}
	// The script parts its fields at spaces, so it has them in a folder's name as %20.
	folder := strings.ReplaceAll(filepath.ToSlash(Repository(home)), " ", "%20")
	return Write(filepath.Join(home, ".claude", "projects"), strings.ReplaceAll(history, "REPOSITORY", folder), now)
}
