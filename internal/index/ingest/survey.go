package ingest

import (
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

	"lore/internal/store"
	"lore/internal/transcript"
)

// A survey finds the folders that changed. It compares one digest for each folder, and reads no source's row.

// maxDepth is far below any real transcript, and ends a chain of symbolic links.
const maxDepth = 12

type folderKey struct{ agent, path string }

type folderRow struct {
	folderKey
	stamp, digest int64
	problem       string
}

func (ix *Indexer) loadFolders() (rows []folderRow, err error) {
	err = ix.Store.Read(func(tx *store.Tx) error {
		rows, err = store.All(tx, "SELECT agent, path, stamp, digest, error FROM folder",
			func(f *folderRow) []any { return []any{&f.agent, &f.path, &f.stamp, &f.digest, &f.problem} })
		return err
	})
	return rows, err
}

type surveyResult struct {
	changed, unchanged []*folder
	partial            bool  // some folders were not listed
	roots              int64 // their hash
}

func (r surveyResult) all() []*folder { return slices.Concat(r.changed, r.unchanged) }

type surveyor struct {
	surveyResult
	known    map[folderKey]folderRow
	only     touched
	children map[folderKey][]string
	seen     map[folderKey]bool
	walked   []string // the roots and link targets being walked, with links resolved
	blocked  []string // folders that could not be listed
}

// survey walks the roots a level at a time. Given some folders, it lists only those, and any that were
// added to or deleted from.
func (ix *Indexer) survey(only touched) (surveyResult, error) {
	rows, err := ix.loadFolders()
	if err != nil {
		return surveyResult{}, err
	}
	s := newSurveyor(rows, only)
	s.roots = ix.rootsHash()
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
	for _, row := range rows {
		if agent := transcript.AgentNamed(ix.Agents, row.agent); agent != nil && !s.seen[row.folderKey] && !within(row.path, s.blocked) {
			// One that still exists is outside today's roots, and is left as it is.
			if _, err := os.Stat(row.path); isMissing(err) {
				s.changed = append(s.changed, &folder{agent: agent, path: row.path, listing: listing{missing: true}})
			}
		}
	}
	return s.surveyResult, nil
}

func newSurveyor(rows []folderRow, only touched) *surveyor {
	s := &surveyor{
		known: make(map[folderKey]folderRow, len(rows)), seen: make(map[folderKey]bool, len(rows)),
		only: only, children: map[folderKey][]string{},
	}
	for _, row := range rows {
		s.known[row.folderKey] = row
		if only != nil {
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
	if _, isTouched := s.only[key]; s.only != nil && !isTouched && s.known[key].digest != 0 {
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
