package removal

import (
	"cmp"
	"slices"

	"lore/internal/index/edits"
	"lore/internal/text/lineprint"
)

// A Fate is what became of the lines that some edits left.
type Fate struct {
	Files []*Written // the largest few

	Size, Gone int     // in the bytes that count
	By         *Change // what took the most out, or nil

	// IsRestored says that By put back what had been there, and wrote little of its own.
	IsRestored bool
}

// Written is the lines that some edits left in a file.
type Written struct {
	*edits.File
	Lines []lineprint.Print
	Size  int

	last     *edits.Edit
	replaced []lineprint.Print // the lines that were there before
}

// IsGone reports whether at least a share of the lines is.
func (f *Fate) IsGone(share float64) bool {
	return f.By != nil && float64(f.Gone) >= share*float64(f.Size)
}

// Of follows some edits of one session, which are in order.
func (f *Finder) Of(work []*edits.Edit) (*Fate, error) {
	const mostFiles = 3
	files, err := f.writtenBy(work)
	if err != nil {
		return nil, err
	}
	fate := &Fate{Files: files[:min(len(files), mostFiles)]}
	most := 0
	for _, file := range fate.Files {
		changes, err := f.changesAfter(Name{file.Project, file.Relative}, file.last)
		if err != nil {
			return nil, err
		}
		takenBy := file.follow(changes)
		by, size := chiefOf(takenBy)
		if by != nil && by.Edit != nil && 2*size > file.Size {
			if err := f.forgiveMoves(by.Edit, takenBy); err != nil {
				return nil, err
			}
			by, size = chiefOf(takenBy)
		}
		fate.Size += file.Size
		for line := range takenBy {
			fate.Gone += int(line.Size)
		}
		if size > most {
			fate.By, fate.IsRestored, most = by, file.isRestoredBy(by), size
		}
	}
	return fate, nil
}

// writtenBy returns the files in which edits left telling lines, the largest first.
func (f *Finder) writtenBy(work []*edits.Edit) (files []*Written, err error) {
	byRow := map[int64]*Written{}
	for _, e := range work {
		if byRow[e.File] == nil {
			file, err := f.File(e.File)
			if err != nil {
				return nil, err
			}
			byRow[e.File] = &Written{File: file}
			files = append(files, byRow[e.File])
		}
		byRow[e.File].apply(e)
	}
	for _, file := range files {
		slices.SortFunc(file.Lines, comparePrints)
		file.Lines = slices.Compact(file.Lines)
		for _, line := range file.Lines {
			file.Size += int(line.Size)
		}
	}
	files = slices.DeleteFunc(files, func(file *Written) bool { return file.Size == 0 })
	slices.SortStableFunc(files, func(a, b *Written) int { return cmp.Compare(b.Size, a.Size) })
	return files, nil
}

func comparePrints(a, b lineprint.Print) int {
	return cmp.Or(cmp.Compare(a.Sum, b.Sum), cmp.Compare(a.Size, b.Size))
}

func setOf(lines []lineprint.Print) map[lineprint.Print]bool {
	set := make(map[lineprint.Print]bool, len(lines))
	for _, line := range lines {
		set[line] = true
	}
	return set
}

func (w *Written) apply(e *edits.Edit) {
	isRemoved := setOf(e.Removed)
	w.Lines = slices.DeleteFunc(w.Lines, func(line lineprint.Print) bool { return isRemoved[line] })
	for _, line := range e.Added() {
		if line.Size >= telling && !isRemoved[line] {
			w.Lines = append(w.Lines, line)
		}
	}
	w.last, w.replaced = e, append(w.replaced, e.Removed...)
}

// follow returns the change that took out each line that nothing put back. Taking out a copy that was
// added since leaves the line itself.
func (w *Written) follow(changes []Change) map[lineprint.Print]*Change {
	takenBy, copies := map[lineprint.Print]*Change{}, make([]int, len(w.Lines))
	for i := range changes {
		for _, line := range changes[i].Added {
			switch at, isOwn := slices.BinarySearchFunc(w.Lines, line, comparePrints); {
			case !isOwn:
			case takenBy[line] != nil:
				delete(takenBy, line)
			default:
				copies[at]++
			}
		}
		for _, line := range changes[i].Removed {
			switch at, isOwn := slices.BinarySearchFunc(w.Lines, line, comparePrints); {
			case !isOwn:
			case copies[at] > 0:
				copies[at]--
			case takenBy[line] == nil:
				takenBy[line] = &changes[i]
			}
		}
	}
	return takenBy
}

// chiefOf returns the change that took the most, and how much that was.
func chiefOf(takenBy map[lineprint.Print]*Change) (chief *Change, most int) {
	sizes := map[*Change]int{}
	for line, change := range takenBy {
		sizes[change] += int(line.Size)
	}
	for change, size := range sizes {
		if size > most || size == most && change.isBefore(chief) {
			chief, most = change, size
		}
	}
	return chief, most
}

func (c *Change) isBefore(other *Change) bool {
	if c.Time == other.Time && c.Edit != nil && other.Edit != nil {
		return c.Edit.UID < other.Edit.UID
	}
	return c.Time < other.Time
}

// forgiveMoves keeps the lines that were written into another file about when an edit took them out.
func (f *Finder) forgiveMoves(by *edits.Edit, takenBy map[lineprint.Print]*Change) error {
	const near = 40 // messages
	if f.around[by.Ref] == nil {
		list, err := edits.Around(f.tx, by.Ref, near)
		if err != nil {
			return err
		}
		f.around[by.Ref] = list
	}
	for _, e := range f.around[by.Ref] {
		if e.File == by.File {
			continue
		}
		for _, line := range e.Added() {
			delete(takenBy, line)
		}
	}
	return nil
}

func (w *Written) isRestoredBy(c *Change) bool {
	const littlePart = 5
	wasThere, own := setOf(w.replaced), 0
	for _, line := range c.Added {
		if !wasThere[line] {
			own += int(line.Size)
		}
	}
	return littlePart*own <= w.Size
}
