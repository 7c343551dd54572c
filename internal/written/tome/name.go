package tome

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"lore/internal/text/slug"
)

// A tome's file is named by [slug.Of]. The tomes tool named it by [slug.ASCII], and recorded the
// name nowhere else, so its c.json may have been made as C, C++ or C#. Such a short name is
// followed only where no tome has the whole one, and never to delete.

// ErrNotFound is returned for a name that no tome has.
var ErrNotFound = errors.New("tome not found")

// NameOf returns the name of the tome in a file.
func NameOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// fileNamed returns a name's file, which someone may have renamed to Auth.JSON, or "".
func fileNamed(paths []string, name string) string {
	wanted, renamed := slug.Of(name), ""
	for _, path := range paths {
		if filepath.Base(path) == wanted+".json" {
			return path
		}
		isNamedSo := NameOf(path) == name || wanted != "" && slug.Of(NameOf(path)) == wanted
		if isNamedSo && renamed == "" {
			renamed = path
		}
	}
	return renamed
}

// existing returns the file of a tome that must be there.
func (s Shelf) existing(name string) (string, error) {
	paths, err := s.Paths()
	if err != nil {
		return "", err
	}
	if path := fileNamed(paths, name); path != "" {
		return path, s.refuseLinks(path)
	}
	short := fileNamed(paths, slug.ASCII(name))
	if short == "" {
		return "", fmt.Errorf("%w: %s", ErrNotFound, name)
	}
	return short, s.refuseLinks(short)
}

// ShortName returns the tome that stands in for a name which has none of its own, or "".
func (s Shelf) ShortName(name string) string {
	paths, _ := s.Paths() // using the name will say what is wrong
	short := fileNamed(paths, slug.ASCII(name))
	if short == "" || fileNamed(paths, name) != "" {
		return ""
	}
	return NameOf(short)
}
