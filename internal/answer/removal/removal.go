// Package removal owns what later took an edit's lines out again: another edit, in any session, or
// a git revert (reverts.go).
//
// It goes by the fingerprints of lines, and runs no git, so a hook may ask. Package landed, which does run
// git, sees commits made by hand too.
package removal

import (
	"cmp"
	"maps"
	"slices"

	"lore/internal/index/activity"
	"lore/internal/index/edits"
	"lore/internal/store"
	"lore/internal/text/lineprint"
)

// telling is the size from which a line is more than syntax that any code has.
const telling = 8

// A Name is a file in whichever worktree of its project.
type Name struct{ Project, Relative string }

// A Finder answers for one snapshot, and keeps what it has read.
type Finder struct {
	tx      *store.Tx
	files   map[int64]*edits.File
	edits   map[Name][]*edits.Edit // the oldest first
	around  map[activity.Ref][]*edits.Edit
	added   map[*edits.Edit][]lineprint.Print
	reverts map[string][]*Revert // by project

	commands []*Revert // the agents' own, of every project; nil until they are read
}

// NewFinder returns a Finder.
func NewFinder(tx *store.Tx) *Finder {
	return &Finder{
		tx: tx, files: map[int64]*edits.File{}, edits: map[Name][]*edits.Edit{},
		around: map[activity.Ref][]*edits.Edit{}, added: map[*edits.Edit][]lineprint.Print{}, reverts: map[string][]*Revert{},
	}
}

// File returns the file in a row.
func (f *Finder) File(row int64) (*edits.File, error) {
	if f.files[row] == nil {
		file, err := edits.FileInRow(f.tx, row)
		if err != nil {
			return nil, err
		}
		f.files[row] = file
	}
	return f.files[row], nil
}

// A Change is an edit or a revert, as it touched one file.
type Change struct {
	Edit   *edits.Edit // nil for a revert
	Revert *Revert
	Time   int64

	Added, Removed []lineprint.Print
}

// Edits returns the latest edits of a file, the oldest first.
func (f *Finder) Edits(name Name) ([]*edits.Edit, error) {
	const most = 300 // this bounds a hook's time
	if list, isRead := f.edits[name]; isRead {
		return list, nil
	}
	list, err := edits.Latest(f.tx, name.Project, name.Relative, most)
	f.edits[name] = list
	return list, err
}

// ReadAll reads every edit at once, which is quicker for one who asks about all files. It returns those.
func (f *Finder) ReadAll(of []*edits.Edit, files map[int64]*edits.File) []Name {
	f.files = files
	for _, e := range of {
		name := Name{files[e.File].Project, files[e.File].Relative}
		f.edits[name] = append(f.edits[name], e)
	}
	return slices.Collect(maps.Keys(f.edits))
}

// addedBy lists an edit's lines only once, since each earlier edit of its file is followed through it.
func (f *Finder) addedBy(e *edits.Edit) []lineprint.Print {
	added, isListed := f.added[e]
	if !isListed {
		added = e.Added()
		f.added[e] = added
	}
	return added
}

// changesAfter returns what was done to a file after an edit, in order.
func (f *Finder) changesAfter(name Name, last *edits.Edit) (changes []Change, err error) {
	list, err := f.Edits(name)
	if err != nil {
		return nil, err
	}
	for _, e := range list {
		if e.Source == last.Source && e.Seq > last.Seq || e.Source != last.Source && e.Time > last.Time {
			changes = append(changes, Change{Edit: e, Time: e.Time, Added: f.addedBy(e), Removed: e.Removed})
		}
	}
	reverts, err := f.Reverts(name.Project)
	for _, r := range reverts {
		if lines, isChanged := r.Files[name.Relative]; isChanged && r.Time >= last.Time {
			changes = append(changes, Change{Revert: r, Time: r.Time, Added: lines.Added, Removed: lines.Removed})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.Time, b.Time) })
	return changes, err
}
