// Package tome owns a project's tomes: the files .lore/tomes/NAME.json, each a list of typed
// and tagged entries, oldest first. The files are the truth, and other programs write them too.
package tome

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"lore/internal/system/safefile"
	"lore/internal/text/list"
	"lore/internal/text/slug"
)

// Types lists the types of entry. The first is the default.
func Types() []string {
	return []string{"progress", "decision", "pattern", "mistake", "reference", "question"}
}

// An Entry is one entry of a tome.
type Entry struct {
	ID        string   `json:"id"`
	Timestamp string   `json:"timestamp"`
	Type      string   `json:"type"`
	Content   string   `json:"content"`
	Tags      []string `json:"tags"`
}

// Time returns the entry's time, or the zero time if that cannot be read.
func (e *Entry) Time() time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", time.DateOnly} {
		if at, err := time.Parse(layout, strings.ToUpper(strings.Replace(e.Timestamp, " ", "T", 1))); err == nil {
			return at
		}
	}
	return time.Time{}
}

// A Shelf is the tomes of one project.
type Shelf struct{ Project string }

// Dir returns the folder that holds them.
func (s Shelf) Dir() string { return filepath.Join(s.Project, ".lore", "tomes") }

// ErrNoShelf is returned where no folder above has tomes.
var ErrNoShelf = errors.New("no .lore folder here or above; run lore init")

// Find returns the shelf at or nearest above a folder.
func Find(dir string) (Shelf, error) {
	for {
		if info, err := os.Lstat(filepath.Join(dir, ".lore")); err == nil && !info.Mode().IsRegular() {
			return Shelf{dir}, Shelf{dir}.refuseLinks()
		}
		if filepath.Dir(dir) == dir {
			return Shelf{}, ErrNoShelf
		}
		dir = filepath.Dir(dir)
	}
}

// refuseLinks keeps a repository that someone else made from steering writes elsewhere.
func (s Shelf) refuseLinks(files ...string) error {
	for _, path := range append([]string{filepath.Dir(s.Dir()), s.Dir()}, files...) {
		if safefile.IsLink(path) {
			return fmt.Errorf("%s is a symbolic link, and lore follows none out of .lore/tomes; put the real thing in its place", path)
		}
	}
	return nil
}

// Paths returns the file of each tome, in order of name.
func (s Shelf) Paths() (paths []string, err error) {
	entries, err := os.ReadDir(s.Dir())
	for _, entry := range entries {
		if name := entry.Name(); strings.EqualFold(filepath.Ext(name), ".json") && name[0] != '.' {
			paths = append(paths, filepath.Join(s.Dir(), name))
		}
	}
	if errors.Is(err, os.ErrNotExist) { // git keeps no empty folder
		return nil, nil
	}
	return paths, err
}

func (s Shelf) locked(fn func() error) error {
	if err := os.MkdirAll(s.Dir(), 0o777); err != nil {
		return err
	}
	return safefile.Locked(s.Dir(), fn)
}

// Create makes an empty tome, and returns its name as stored.
func (s Shelf) Create(name string) (string, error) {
	const longestName = 240 // that file systems take
	stored := slug.Of(name)
	switch {
	case stored == "":
		return "", fmt.Errorf("invalid tome name %q: it needs a letter or a digit", name)
	case len(stored) > longestName:
		return "", fmt.Errorf("the tome's name is %d bytes long, and the limit is %d", len(stored), longestName)
	}
	return stored, s.locked(func() error {
		paths, err := s.Paths()
		if err != nil {
			return err
		}
		path := filepath.Join(s.Dir(), stored+".json")
		_, statErr := os.Lstat(path) // the file system may fold more letters together than a slug does
		if fileNamed(paths, name) != "" || statErr == nil {
			return fmt.Errorf("tome already exists: %s", stored)
		}
		return safefile.Replace(path, []byte("{\n  \"entries\": []\n}"))
	})
}

// Write gives an entry its id and time, and adds it to a tome.
func (s Shelf) Write(name string, e *Entry) error {
	const maxBytes = 1 << 20
	size := len(e.Content) + len(strings.Join(e.Tags, ","))
	e.Type = cmp.Or(strings.ToLower(e.Type), Types()[0])
	switch {
	case !slices.Contains(Types(), e.Type):
		return fmt.Errorf("%q is not a type of entry; choose from %s", e.Type, strings.Join(Types(), ", "))
	case strings.TrimSpace(e.Content) == "":
		return errors.New("the entry is empty")
	case !utf8.ValidString(e.Content + strings.Join(e.Tags, ",")):
		return errors.New("the entry is not UTF-8 text")
	case size > maxBytes:
		return fmt.Errorf("the entry is %d bytes long, and the limit is 1 MiB", size)
	}
	return s.locked(func() error {
		path, err := s.existing(name)
		if err != nil {
			return err
		}
		// The time is taken under the lock, so that the entries are in its order.
		e.Timestamp = time.Now().UTC().Format("2006-01-02T15:04:05.000Z")
		e.ID = uuid.NewString()
		e.Tags = list.Tidy(e.Tags)
		err = safefile.ReplaceWith(path, func(to io.Writer) error {
			return withFile(path, func(f file) error { return f.copyWith(e, to) })
		})
		if errors.Is(err, errFull) {
			return fmt.Errorf("%s %w", path, err)
		}
		return err
	})
}

// Delete removes a tome.
func (s Shelf) Delete(name string) error {
	return s.locked(func() error {
		if short := s.ShortName(name); short != "" {
			return fmt.Errorf("tome not found: %s; there is one named %s, and if you mean that, give that name", name, short)
		}
		path, err := s.existing(name)
		if err != nil {
			return err
		}
		return os.Remove(path)
	})
}
