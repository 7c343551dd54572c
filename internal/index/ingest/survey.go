package ingest

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"lore/internal/index/archive"
	"lore/internal/index/atlas"
	"lore/internal/index/derive"
	"lore/internal/store"
	"lore/internal/transcript"
)

// A survey finds the folders that changed. It compares one digest for each folder, so
// a query that finds nothing new reads no source's row and takes no lock.

// maxDepth is far below any real transcript, and ends a chain of symbolic links.
const maxDepth = 12

type folderKey struct{ agent, path string }

type folderRow struct {
	folderKey
	stamp, digest, sources, changedAt int64
	problem                           string
}

// known is what the store remembers of the last runs.
type known struct {
	folders    []folderRow
	hasSources bool
	scannedAt  int64
	settings   int64
	projects   int64 // the value of [atlas.DrawnFact]
	tombstones int64 // the stamps of the file and of the archive that it is in line with
	archive    int64
	standing   derive.Standing
}

func (ix *Indexer) loadKnown() (k known, err error) {
	err = ix.Store.Read(func(tx *store.Tx) error {
		k.folders, err = store.All(tx, "SELECT agent, path, stamp, digest, sources, changed_at, error FROM folder",
			func(f *folderRow) []any {
				return []any{&f.agent, &f.path, &f.stamp, &f.digest, &f.sources, &f.changedAt, &f.problem}
			})
		if err != nil {
			return err
		}
		for name, value := range map[string]*int64{ScannedAt: &k.scannedAt, settingsFact: &k.settings, tombstonesFact: &k.tombstones, atlas.DrawnFact: &k.projects, archive.StampFact: &k.archive} {
			if *value, err = tx.Fact(name); err != nil {
				return err
			}
		}
		if k.standing, err = derive.Compare(tx, versionsOf(derivations(ix.Agents))); err != nil {
			return err
		}
		k.hasSources, err = store.Value[bool](tx, "SELECT EXISTS (SELECT 1 FROM source)")
		return err
	})
	return k, err
}

type surveyResult struct {
	changed, unchanged []*folder
	partial            bool // some folders were not listed
}

type surveyor struct {
	surveyResult
	known    map[folderKey]folderRow
	cold     map[folderKey]bool
	children map[folderKey][]string
	seen     map[folderKey]bool
	walked   []string // the roots and link targets being walked, with links resolved
	blocked  []string // folders that could not be listed
}

// survey walks the roots a level at a time. With a limit, it lists only the folders
// that hold that many of the most recently changed sources, and any that were added
// to or deleted from.
func (ix *Indexer) survey(k known, limit int64) surveyResult {
	s := newSurveyor(k.folders, limit)
	var level []*folder
	for _, agent := range ix.Agents {
		for _, root := range agent.Roots() {
			if root.Flat || s.claim(root.Path) {
				level = s.enqueue(level, &folder{agent: agent, path: root.Path, flat: root.Flat})
			}
		}
	}
	for len(level) > 0 {
		ix.listAll(level)
		var next []*folder
		for _, f := range level {
			next = s.descend(next, f)
		}
		level = next
	}
	for _, row := range k.folders {
		if agent := transcript.AgentNamed(ix.Agents, row.agent); agent != nil && !s.seen[row.folderKey] && !within(row.path, s.blocked) {
			// One that still exists is outside today's roots, and is left as it is.
			if _, err := os.Stat(row.path); isMissing(err) {
				s.changed = append(s.changed, &folder{agent: agent, path: row.path, listing: listing{missing: true}})
			}
		}
	}
	return s.surveyResult
}

func newSurveyor(rows []folderRow, limit int64) *surveyor {
	s := &surveyor{
		known: make(map[folderKey]folderRow, len(rows)), seen: make(map[folderKey]bool, len(rows)),
		cold: map[folderKey]bool{}, children: map[folderKey][]string{},
	}
	slices.SortFunc(rows, func(a, b folderRow) int { return cmp.Compare(b.changedAt, a.changedAt) })
	var warm int64
	for _, row := range rows {
		s.known[row.folderKey] = row
		if limit > 0 && warm >= limit && row.digest != 0 {
			s.cold[row.folderKey] = true
		}
		warm += row.sources
	}
	if len(s.cold) > 0 {
		for _, row := range rows {
			parent := folderKey{row.agent, filepath.Dir(row.path)}
			s.children[parent] = append(s.children[parent], filepath.Base(row.path))
		}
	}
	return s
}

// claim reports whether path leads somewhere that is not being walked already.
func (s *surveyor) claim(path string) bool {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return true // listing it will say why
	}
	if within(target, s.walked) || slices.ContainsFunc(s.walked, func(dir string) bool { return isLink(path) && within(dir, []string{target}) }) {
		return false
	}
	s.walked = append(s.walked, target)
	return true
}

func (s *surveyor) enqueue(level []*folder, f *folder) []*folder {
	key := f.key()
	if s.seen[key] {
		return level
	}
	s.seen[key] = true
	if s.cold[key] {
		f.skipIfStamp = s.known[key].stamp
	}
	return append(level, f)
}

// descend sorts a listed folder into the result, and adds its subfolders to next.
func (s *surveyor) descend(next []*folder, f *folder) []*folder {
	row, isKnown := s.known[f.key()]
	switch {
	case f.skipped:
		s.partial = true
		f.subfolders = s.children[f.key()]
	case f.missing && !isKnown:
	case f.missing || f.digest != row.digest || f.problem != row.problem || f.skipIfStamp != 0:
		s.changed = append(s.changed, f)
	default:
		s.unchanged = append(s.unchanged, f)
	}
	f.skipIfStamp = 0
	if f.problem != "" {
		s.blocked = append(s.blocked, f.path)
	}
	if f.flat || f.depth == maxDepth {
		return next
	}
	for _, name := range f.subfolders {
		next = s.enqueue(next, f.child(name))
	}
	for _, name := range f.links {
		if child := f.child(name); s.claim(child.path) {
			next = s.enqueue(next, child)
		}
	}
	return next
}

// listAll lists folders on every core.
func (ix *Indexer) listAll(folders []*folder) {
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(len(folders)); i = next.Add(1) - 1 {
			folders[i].list()
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(folders)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}

func within(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(dir string) bool {
		return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator))+string(filepath.Separator))
	})
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
