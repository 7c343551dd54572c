package trigger

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// A Wanted is a version that a dependency is to reach.
type Wanted struct {
	name, operator, text string
	version              version
	folder               string // of its manifest, from the project's top
}

// ParseWanted reads "name >= 1.2", "name@1.2" or "name 1.2", each of which may end in "in FOLDER".
func ParseWanted(condition string) (w Wanted, err error) {
	text, folder, _ := strings.Cut(strings.Join(strings.Fields(strings.ReplaceAll(condition, "≥", ">=")), " "), " in ")
	if w.folder, err = CleanPath(folder); err != nil {
		return w, err
	}
	if readerOf(path.Base(w.folder)) != nil {
		w.folder = path.Dir(w.folder)
	}
	scope, rest := cutRun(text, "@")
	if end := strings.IndexAny(rest, " @"+operators); end > 0 {
		w.name, _, _ = strings.Cut(scope+rest[:end], "[") // Python's extras
		w.operator, w.text = cutRun(rest[end:], " @"+operators)
	}
	var ok bool
	if w.version, ok = parseVersion(w.text); !ok || w.name == "" || strings.ContainsAny(w.operator, "<!") {
		return w, fmt.Errorf("%q is not a dependency and the version that it must reach, such as \"react >= 19.1\"", condition)
	}
	w.operator = strings.Trim(w.operator, " @")
	if w.operator != ">" {
		w.operator = ">="
	}
	return w, nil
}

func (w Wanted) String() string {
	if w.folder == "." {
		return w.name + " " + w.operator + " " + w.text
	}
	return w.name + " " + w.operator + " " + w.text + " in " + w.folder
}

// Nearest names the folder, from where the user is up to the top, whose manifest has the dependency.
func (c *Checkout) Nearest(w Wanted) Wanted {
	for folder := path.Clean(c.below); w.folder == "." && folder != "."; folder = path.Dir(folder) {
		if found, _ := c.declarations(w.name, folder); found != nil {
			w.folder = folder
		}
	}
	return w
}

// Reached tests whether a dependency has reached a version. A range counts by its lower bound,
// and of several declarations the lowest counts.
func (c *Checkout) Reached(w Wanted) (evidence string, err error) {
	found, err := c.declarations(w.name, w.folder)
	if found == nil && err != nil {
		return "", err
	}
	if found == nil {
		return "", fmt.Errorf("no go.mod, package.json, Cargo.toml or pyproject.toml in %s has %s", path.Join(path.Base(c.root), w.folder), w.name)
	}
	var lowest *declaration
	var least version
	for _, d := range found {
		if bound, ok := lowerBound(d.spec); ok && (lowest == nil || compareVersions(bound, least) < 0) {
			lowest, least = &d, bound
		}
	}
	if lowest == nil {
		return "", fmt.Errorf("%s gives no lowest version for %s", found[0].file, strings.TrimSpace(w.name+" "+found[0].spec))
	}
	if order := compareVersions(least, w.version); order < 0 || order == 0 && w.operator == ">" {
		return "", nil
	}
	return fmt.Sprintf("%s has %s %s (awaited: %s %s)", lowest.file, lowest.name, lowest.spec, w.operator, w.text), nil
}

// declarations returns those in a folder's manifests, and why one of these could not be read.
func (c *Checkout) declarations(name, folder string) (found []declaration, err error) {
	for _, base := range manifestNames() {
		m := c.manifest(path.Join(folder, base))
		err = cmp.Or(err, m.err)
		for _, d := range m.declarations {
			if d.goesBy(name) && !d.isInherited {
				found = append(found, d)
			} else if d.goesBy(name) {
				found = append(found, c.inherited(name, folder)...)
			}
		}
	}
	return found, err
}

// inherited returns what the Cargo workspace above a folder declares.
func (c *Checkout) inherited(name, folder string) (found []declaration) {
	for len(found) == 0 && folder != "." {
		folder = path.Dir(folder)
		found = slices.DeleteFunc(slices.Clone(c.manifest(path.Join(folder, cargoFile)).declarations), func(d declaration) bool { return d.isInherited || !d.goesBy(name) })
	}
	return found
}
