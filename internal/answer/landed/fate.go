package landed

import (
	"cmp"
	"maps"
	"os"
	"path"
	"slices"

	"lore/internal/system/git"
	"lore/internal/system/textfile"
	"lore/internal/text/lineprint"
	"lore/internal/text/redact"
)

// This file follows each piece through a history and into the working tree.

// telling is the size from which a line is taken to be the same one in another file.
const telling = 20

type follower struct {
	*history
	adding, removing map[lineprint.Print][]int // indexes of changes, for the pieces' lines
	byPath           map[string][]int
	added            map[int]*lineprint.Text    // by change
	onDisk           map[string]*lineprint.Text // by full path
}

// follow adds the fate of some pieces to their sessions' work.
func follow(h *history, pieces []*piece, bySession map[int64]*Work) {
	f := &follower{
		history: h, adding: map[lineprint.Print][]int{}, removing: map[lineprint.Print][]int{}, byPath: map[string][]int{},
		added: map[int]*lineprint.Text{}, onDisk: map[string]*lineprint.Text{},
	}
	f.index(pieces)
	for _, p := range pieces {
		f.findWhole(p)
		f.findRewrapped(p)
		if bySession[p.edit.Session] == nil {
			bySession[p.edit.Session] = &Work{}
		}
		f.count(p, bySession[p.edit.Session])
	}
	for _, w := range bySession {
		slices.SortFunc(w.Commits, func(a, b *Commit) int {
			return cmp.Or(cmp.Compare(a.AuthoredAt, b.AuthoredAt), cmp.Compare(a.Hash, b.Hash))
		})
	}
}

func (f *follower) index(pieces []*piece) {
	isWanted := map[lineprint.Print]bool{}
	for _, p := range pieces {
		for _, line := range p.Lines {
			isWanted[line.Print] = true
		}
	}
	note := func(index map[lineprint.Print][]int, lines []lineprint.Print, change int) {
		for _, line := range lines {
			if !isWanted[line] {
				continue
			}
			if noted := index[line]; len(noted) == 0 || noted[len(noted)-1] != change {
				index[line] = append(noted, change)
			}
		}
	}
	for i, c := range f.changes {
		note(f.adding, c.added, i)
		note(f.removing, c.removed, i)
		f.byPath[c.path] = append(f.byPath[c.path], i)
	}
}

// after returns those of some changes, which are in order, that were committed after a piece was written.
func (f *follower) after(p *piece, changes []int) []int {
	first, _ := slices.BinarySearchFunc(changes, p.edit.Time-git.ClockSkew, func(i int, at int64) int { return cmp.Compare(f.changes[i].commit.CommittedAt, at) })
	return changes[first:]
}

// findWhole gives each line the first change that adds it along with much of the piece.
func (f *follower) findWhole(p *piece) {
	const soon = 20 // a common line is added by change after change, and the piece's own is among the first
	sizes := map[int]int{}
	for _, line := range p.Lines {
		changes := f.after(p, f.adding[line.Print])
		for _, i := range changes[:min(len(changes), soon)] {
			sizes[i] += int(line.Size)
		}
	}
	for _, i := range slices.Sorted(maps.Keys(sizes)) {
		c := f.changes[i]
		wasMoved := 2*sizes[i] > p.size && sizes[i] >= 3*telling
		if !wasMoved && (c.path != p.file.Relative || !p.isMuch(sizes[i])) {
			continue
		}
		for n, line := range p.Lines {
			if _, isAdded := slices.BinarySearch(f.adding[line.Print], i); isAdded && p.heldBy[n] == nil {
				p.heldBy[n] = c
			}
		}
	}
}

// findRewrapped looks for the other lines in the file's next few changes, since a formatter may have run first.
func (f *follower) findRewrapped(p *piece) {
	const nextFew = 3
	changes := f.after(p, f.byPath[p.file.Relative])
	for _, i := range changes[:min(len(changes), nextFew)] {
		if !slices.Contains(p.heldBy, nil) {
			return
		}
		if f.added[i] == nil {
			f.added[i] = lineprint.TextOfPrints(f.changes[i].added)
		}
		for n, isAdded := range p.linesIn(f.added[i]) {
			if isAdded && p.heldBy[n] == nil {
				p.heldBy[n] = f.changes[i]
			}
		}
	}
}

func (f *follower) count(p *piece, w *Work) {
	folder := p.file.Checkout()
	if _, err := os.Stat(folder); err != nil {
		// A worktree lies in or beside its clone, whose branches outlive it.
		_, err := os.Stat(path.Dir(folder))
		w.isElsewhere = w.isElsewhere || err != nil && !slices.ContainsFunc(f.clones, func(clone string) bool { return isWithin(folder, clone) })
		folder = f.clones[0]
	}
	isCommitted := slices.ContainsFunc(p.heldBy, func(c *change) bool { return c != nil })
	var inTree []bool
	isInTree := func(n int) bool {
		if inTree == nil {
			inTree = append(p.linesIn(f.textAt(path.Join(folder, p.file.Relative))), make([]bool, len(p.Lines))...)
		}
		return inTree[n]
	}
	for n, held := range p.heldBy {
		switch {
		case held != nil:
			w.Added++
			w.Committed++
			w.commit(held.commit).Lines++
			if !f.wasRemoved(p.Lines[n].Print, held) || isInTree(n) {
				w.Standing++
			}
		case !isInTree(n):
			w.Added++
		case !p.edit.IsBlind || !isCommitted: // else it was there before the file was written again
			w.Added++
			w.Uncommitted++
		}
	}
}

func isWithin(folder, clone string) bool {
	return len(folder) > len(clone) && folder[:len(clone)+1] == clone+"/"
}

func (w *Work) commit(c *git.Commit) *Commit {
	at := slices.IndexFunc(w.Commits, func(known *Commit) bool { return known.Hash == c.Hash })
	if at < 0 {
		at, w.Commits = len(w.Commits), append(w.Commits, &Commit{Commit: *c})
	}
	return w.Commits[at]
}

// wasRemoved reports whether the last commit to add or remove a line removed it. One that does both has moved it.
func (f *follower) wasRemoved(line lineprint.Print, held *change) bool {
	last := func(changes []int) int {
		for _, i := range slices.Backward(changes) {
			if f.changes[i].path == held.path || line.Size >= telling {
				return i
			}
		}
		return -1
	}
	added, removed := last(f.adding[line]), last(f.removing[line])
	if added < 0 { // it was committed under other line breaks, so only the working tree can say
		return true
	}
	return removed > added && !slices.ContainsFunc(f.adding[line], func(i int) bool { return f.changes[i].commit == f.changes[removed].commit })
}

func (f *follower) textAt(file string) *lineprint.Text {
	if f.onDisk[file] == nil {
		source, _ := textfile.ReadSource(file) // one that is gone has no lines
		f.onDisk[file] = lineprint.TextOfPrints(lineprint.OfLines(redact.Text(source.Text)))
	}
	return f.onDisk[file]
}
