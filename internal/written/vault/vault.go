// Package vault owns the vault: a git repository of markdown notes, in folders by type. Its
// files are the truth. People, Obsidian and the vault plugin write them too, so lore changes
// only the lines that it means to, and reports a note that it cannot read.
//
// kinds.go lists the types of note. Every change holds the lock of the vault's folder, so
// processes neither undo each other's edits nor edit under a rebase. Nothing here reads a
// transcript: the vault is pushed, and holds only what somebody put in it.
package vault

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"lore/internal/system/safefile"
	"lore/internal/written/page"
)

const pendingFile = "harvest-pending.md"

// A Vault is a vault, and the circumstances that it is used in.
type Vault struct {
	Root     string
	Now      time.Time
	Today    string // the date for new notes
	StateDir string // lore's folder, which has the catalog and the changes that hooks could not wait to make

	Warn func(message string)

	// Confirm is set if a person is there to ask. It returns an error for no.
	Confirm func(question string) error

	repositories sync.Map // by folder, so that a hook reads each once
	loadsCatalog sync.Once
	catalogued   []card
}

// Exists reports whether a folder is a vault. Any folder that the user named is one, but
// ~/lore may be something else of theirs, which must not be committed and pushed.
func Exists(root string, isNamed bool) bool {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return false
	}
	return isNamed || slices.ContainsFunc([]string{pendingFile, "sessions", "subsystems", "areas", "decisions", "dead-ends", "deferred", "lessons", "radar"},
		func(name string) bool { return exists(filepath.Join(root, name)) })
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (v *Vault) abs(relative string) string {
	return filepath.Join(v.Root, filepath.FromSlash(relative))
}

// locked runs fn under the vault's lock, after the changes that hooks have queued.
func (v *Vault) locked(fn func() error) error {
	return safefile.Locked(v.Root, func() error {
		v.applyQueued()
		return fn()
	})
}

func (v *Vault) warnf(format string, args ...any) { v.Warn(fmt.Sprintf(format, args...)) }

// A Note is a file of the vault.
type Note struct {
	Path string // from the vault's root, with slashes
	*page.Page
	Err error // why it cannot be read; its Page is then empty
}

// Stem returns the file's name without .md, by which notes name a subsystem.
func (n *Note) Stem() string { return strings.TrimSuffix(path.Base(n.Path), path.Ext(n.Path)) }

// Link returns the wikilink to the note.
func (n *Note) Link() string { return "[[" + strings.TrimSuffix(n.Path, path.Ext(n.Path)) + "]]" }

// Heading returns the first H1, else the title in the frontmatter, else the stem.
func (n *Note) Heading() string { return cmp.Or(n.Title(), n.Text("title"), n.Stem()) }

// Status returns the status in lower case, or "".
func (n *Note) Status() string { return n.Word("status") }

// Subsystems returns the stems of the subsystems that the note is about.
func (n *Note) Subsystems() (stems []string) {
	for _, key := range []string{"subsystems", "surfaces", "related-subsystems", "areas", "related-areas"} {
		for _, item := range n.Tags(key) {
			if folder, stem, found := strings.Cut(item, "/"); found && slices.Contains([]string{"subsystems", "areas", "tools", "plans"}, folder) {
				item = stem
			}
			if !slices.Contains(stems, item) {
				stems = append(stems, item)
			}
		}
	}
	return stems
}

// Date returns the day that the note is of, from its frontmatter or else its name, or "".
func (n *Note) Date() string {
	for _, key := range []string{"date", "raised", "tried", "added", "created", "started", "last-touched"} {
		if day := dayOf(n.Name(key)); day != "" {
			return day
		}
	}
	return dayOf(n.Stem())
}

// dayOf returns the date that text starts with, or "".
func dayOf(text string) string {
	day := text[:min(len(text), len(time.DateOnly))]
	if _, err := time.Parse(time.DateOnly, day); err != nil {
		return ""
	}
	return day
}

func isHidden(name string) bool { return name[0] == '_' || name[0] == '.' }

func isMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

// paths lists the notes in a folder, and in folders so many levels below it.
func (v *Vault) paths(folder string, levels int) (paths []string) {
	entries, err := os.ReadDir(v.abs(folder))
	if err != nil && exists(v.abs(folder)) {
		v.warnf("%v", err)
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case isHidden(name):
		case levels > 0 && v.isFolder(folder, entry):
			paths = append(paths, v.paths(path.Join(folder, name), levels-1)...)
		case !entry.IsDir() && isMarkdown(name):
			paths = append(paths, path.Join(folder, name))
		}
	}
	return paths
}

func (v *Vault) isFolder(parent string, entry os.DirEntry) bool {
	return entry.IsDir() || entry.Type()&os.ModeSymlink != 0 && v.leadsToOutsideFolder(path.Join(parent, entry.Name()))
}

// leadsToOutsideFolder tells a link to follow from one that would give the same notes twice.
func (v *Vault) leadsToOutsideFolder(link string) bool {
	const slash = string(filepath.Separator)
	target, root := resolved(v.abs(link))+slash, resolved(v.Root)+slash
	info, err := os.Stat(target)
	return err == nil && info.IsDir() && !strings.HasPrefix(target, root) && !strings.HasPrefix(root, target) &&
		!strings.HasPrefix(resolved(v.abs(path.Dir(link)))+slash, target)
}

// Read reads a note by its path from the root.
func (v *Vault) Read(relative string) (n *Note) {
	n = &Note{Path: relative}
	defer func() { // it runs on goroutines of its own, where a panic would end a hook with 2
		if cause := recover(); cause != nil {
			n.Page, n.Err = page.New(""), fmt.Errorf("%s: %v", v.abs(relative), cause)
		}
	}()
	if n.Page, n.Err = page.Read(v.abs(relative)); n.Err != nil {
		n.Page = page.New("")
	}
	return n
}

// notes reads the notes of some folders, flat or by month, on every core.
func (v *Vault) notes(folders ...string) []*Note {
	paths := v.pathsIn(folders)
	notes := make([]*Note, len(paths))
	onEveryCore(len(paths), func(i int) { notes[i] = v.Read(paths[i]) })
	return notes
}

func (v *Vault) pathsIn(folders []string) (paths []string) {
	for _, folder := range folders {
		paths = append(paths, v.paths(folder, 1)...)
	}
	return paths
}

// onEveryCore calls fn with each number below count.
func onEveryCore(count int, fn func(int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				fn(i)
			}
		})
	}
	workers.Wait()
}

// warnOfUnreadable warns of each note that cannot be read, and returns them all.
func (v *Vault) warnOfUnreadable(notes []*Note) []*Note {
	for _, n := range notes {
		if n.Err != nil {
			v.warnf("cannot read %v", n.Err)
		}
	}
	return notes
}

// Stats count the vault's notes.
type Stats struct {
	Vault         string   `json:"vault"`
	Subsystems    int      `json:"subsystems"`
	OpenDeferred  int      `json:"open_deferred"` // open or resurfaced
	ActiveLessons int      `json:"active_lessons"`
	DeadEnds      int      `json:"dead_ends"`
	Sessions      int      `json:"sessions"`
	Unreadable    []string `json:"unreadable"`
}

// Stats counts the notes, and warns of those that cannot be read.
func (v *Vault) Stats() Stats { return v.count(v.cards(noteFolders()...)) }

func (v *Vault) count(cards []card) Stats {
	s := Stats{Vault: v.Root, Unreadable: []string{}}
	for _, n := range v.warnOfUnreadable(v.notesOf(cards, (*card).isUnreadable)) {
		s.Unreadable = append(s.Unreadable, n.Path)
	}
	for i := range cards {
		switch c, folder := &cards[i], folderOf(cards[i].Path); {
		case holdsProfiles(folder):
			s.Subsystems++
		case folder == "deferred" && (c.Status == "open" || c.Status == "resurfaced"):
			s.OpenDeferred++
		case folder == "lessons" && !c.isUnreadable() && meansActive(c.Status):
			s.ActiveLessons++
		case folder == "dead-ends":
			s.DeadEnds++
		case folder == "sessions":
			s.Sessions++
		}
	}
	return s
}

func (n *Note) isActive() bool { return n.Err == nil && meansActive(n.Status()) }

func meansActive(status string) bool { return status == "active" || status == "" }

func noteFolders() []string {
	folders := []string{"areas", "designs", "collaboration", "inbox"}
	for _, k := range kinds {
		folders = append(folders, k.Folder)
	}
	return folders
}

// inStateDir returns "", which names no file, if the vault has no StateDir.
func (v *Vault) inStateDir(name string) string {
	if v.StateDir == "" {
		return ""
	}
	return filepath.Join(v.StateDir, name)
}
