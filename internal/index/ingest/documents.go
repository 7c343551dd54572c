package ingest

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lore/internal/index/document"
	"lore/internal/index/fulltext"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/written/tome"
	"lore/internal/written/vault"
)

// A documentFile is a vault note or a tome on disk.
type documentFile struct {
	document.File
	read documentReader
}

// A documentReader gives add a file's documents one at a time, since a tome may be huge.
type documentReader func(add func(document.Document) error) error

// FollowDocuments brings the store's copy of the vault, and of the tomes at or above some
// folders, in step with their files. It writes only if one changed. It returns the projects
// of those tomes, and what is wrong with any file.
func (ix *Indexer) FollowDocuments(dirs ...string) (tomeProjects, problems []string, err error) {
	warn := func(problem string) { problems = append(problems, problem) }
	files := ix.vaultFiles(warn)
	for _, shelf := range ix.shelves(dirs) {
		tomeProjects = append(tomeProjects, shelf.Project)
		files = append(files, tomeFiles(shelf, warn)...)
	}
	stored, err := storedDocuments(ix.Store)
	if err != nil {
		return nil, nil, err
	}
	files = slices.DeleteFunc(files, func(f documentFile) bool {
		old := stored[f.Path]
		delete(stored, f.Path)
		isSame := old.Stamp == f.Stamp && old.Root == f.Root
		if isSame && old.Problem != "" {
			warn(old.Problem)
		}
		return isSame
	})
	// Another project's tomes stay for when it is next searched, unless they are gone.
	maps.DeleteFunc(stored, func(path string, f document.File) bool {
		_, err := os.Lstat(path)
		return f.Kind == document.Tome && !slices.Contains(tomeProjects, f.Root) && err == nil
	})
	if len(files)+len(stored) > 0 {
		err = ix.storeDocuments(files, slices.Collect(maps.Keys(stored)), warn)
	}
	return tomeProjects, problems, err
}

func (ix *Indexer) shelves(dirs []string) (shelves []tome.Shelf) {
	for _, dir := range dirs {
		if shelf, err := tome.Find(dir); err == nil && filepath.IsAbs(dir) && !slices.Contains(shelves, shelf) && !ix.Config.IgnoresDir(shelf.Project) {
			shelves = append(shelves, shelf)
		}
	}
	return shelves
}

// DocumentWatches lists the folders that [Indexer.FollowDocuments] would read.
func (ix *Indexer) DocumentWatches(dirs []string) (watches []Watch) {
	matters := func(name string) bool { return !strings.HasPrefix(name, ".") }
	for _, shelf := range ix.shelves(dirs) {
		watches = append(watches, Watch{shelf.Dir(), matters})
	}
	for _, dir := range dirs { // where one may yet be made
		if _, err := os.Stat(dir); err == nil && filepath.IsAbs(dir) {
			watches = append(watches, Watch{tome.Shelf{Project: dir}.Dir(), matters})
		}
	}
	if ix.Config.Vault != "" {
		watches = append(watches, Watch{ix.Config.Vault, matters})
	}
	if vault.Exists(ix.Config.Vault, ix.Config.VaultIsNamed) {
		for _, dir := range (&vault.Vault{Root: ix.Config.Vault}).Folders() {
			watches = append(watches, Watch{dir, matters})
		}
	}
	return watches
}

func storedDocuments(s *store.Store) (stored map[string]document.File, err error) {
	err = s.Read(func(tx *store.Tx) (err error) {
		stored, err = document.Stored(tx)
		return err
	})
	return stored, err
}

func (ix *Indexer) storeDocuments(changed []documentFile, gone []string, warn func(string)) error {
	return fulltext.Edit(ix.Store, func(tx *store.Tx, text *fulltext.Writer) error {
		for _, path := range gone {
			if err := document.Remove(tx, text, path); err != nil {
				return err
			}
		}
		w := documentWriter{tx: tx, text: text}
		for _, f := range changed {
			if err := w.replace(f, warn); err != nil {
				return err
			}
		}
		return nil
	})
}

type documentWriter struct {
	tx        *store.Tx
	text      *fulltext.Writer
	unflushed int
}

// replace stores what can be read of a file. Only the store's errors are returned.
func (w *documentWriter) replace(f documentFile, warn func(string)) error {
	if err := document.Remove(w.tx, w.text, f.Path); err != nil {
		return err
	}
	var storeErr error
	readErr := f.read(func(d document.Document) error {
		d.File = f.File
		storeErr = w.add(d)
		return storeErr
	})
	if storeErr != nil {
		return storeErr
	}
	if readErr != nil {
		f.Problem = readErr.Error()
		warn(f.Problem)
	}
	return document.AddFile(w.tx, f.File)
}

func (w *documentWriter) add(d document.Document) error {
	if err := document.Add(w.tx, w.text, d); err != nil {
		return err
	}
	w.unflushed += len(d.Text)
	if w.unflushed <= commitBytes {
		return nil
	}
	w.unflushed = 0
	return w.text.Flush()
}

func newDocumentFile(kind, root, path string, read documentReader) documentFile {
	stat, _ := statAt(nil, path) // reading it will fail too, and say why
	return documentFile{document.File{Kind: kind, Root: root, Path: path, Stamp: int64(stat.stamp(time.Now()) | 1)}, read}
}

func (ix *Indexer) vaultFiles(warn func(string)) (files []documentFile) {
	v := &vault.Vault{Root: ix.Config.Vault, Warn: warn}
	if !vault.Exists(v.Root, ix.Config.VaultIsNamed) {
		return nil
	}
	for _, relative := range v.Searchable() {
		path := filepath.Join(v.Root, relative)
		files = append(files, newDocumentFile(document.Vault, v.Root, path, func(add func(document.Document) error) error {
			n := v.Read(relative)
			at := n.Time()
			if info, err := os.Stat(path); err == nil && at.IsZero() {
				at = info.ModTime()
			}
			err := add(document.Document{
				Type: n.Type(), Status: n.Status(), Title: n.SearchTitle(), Project: n.Name("project"), Session: n.Name("session_id"), Time: max(0, at.UnixMilli()),
				Tags: strings.Join(slices.Concat(n.Subsystems(), n.Tags("tags")), "\n"), Files: strings.Join(n.List("key-files"), "\n"), Text: n.SearchText(),
			})
			return errors.Join(err, n.Err)
		}))
	}
	return files
}

func tomeFiles(shelf tome.Shelf, warn func(string)) (files []documentFile) {
	paths, err := shelf.Paths()
	if err != nil {
		warn(err.Error())
	}
	home, _ := project.FromGit(project.Clean(shelf.Project), "")
	name := project.Name(cmp.Or(home.Project, project.Clean(shelf.Project)))
	for _, path := range paths {
		files = append(files, newDocumentFile(document.Tome, shelf.Project, path, func(add func(document.Document) error) error {
			return shelf.Each(path, func(e *tome.Entry) error {
				tags := strings.Join(e.Tags, "\n")
				return add(document.Document{
					Key: e.ID, Type: e.Type, Title: tome.NameOf(path), Project: name, Time: max(0, e.Time().UnixMilli()), Tags: tags, Text: e.Content + "\n" + tags,
				})
			})
		}))
	}
	return files
}
