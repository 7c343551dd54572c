package landed

import (
	"cmp"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"lore/internal/index/edits"
	"lore/internal/system/git"
	"lore/internal/system/project"
	"lore/internal/system/textfile"
	"lore/internal/text/lineprint"
	"lore/internal/text/redact"
)

// This file follows each piece through a history and into the working tree.

// telling is the size from which a line is taken to be the same one in another file.
const telling = 20

type follower struct {
	*history
	rivals           map[written][]*edits.Edit
	adding, removing map[lineprint.Print][]int // indexes of changes, for the pieces' lines
	byPath           map[string][]int
	added            map[int]*lineprint.Text    // by change
	onDisk           map[string]*lineprint.Text // by full path
	folders          map[string]bool            // whether each exists
}

// follow adds the fate of some pieces to their sessions' work.
func follow(h *history, pieces []*piece, rivals map[written][]*edits.Edit, bySession map[int64]*Work) {
	f := &follower{
		history: h, rivals: rivals, adding: map[lineprint.Print][]int{}, removing: map[lineprint.Print][]int{}, byPath: map[string][]int{},
		added: map[int]*lineprint.Text{}, onDisk: map[string]*lineprint.Text{}, folders: map[string]bool{},
	}
	for _, p := range pieces {
		if p.IsOpenAtStart || p.IsOpenAtEnd {
			p.completeFrom(f.fileOf(p))
		}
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

// count leaves out each line of which git cannot say.
func (f *follower) count(p *piece, w *Work) {
	w.isElsewhere = w.isElsewhere || f.isElsewhere(p)
	isCommitted := slices.ContainsFunc(p.heldBy, func(c *change) bool { return c != nil })
	isHidden := slices.ContainsFunc(f.after(p, f.byPath[p.file.Relative]), func(i int) bool { return f.changes[i].isBinary })
	inTree := sync.OnceValue(func() []bool { return p.linesIn(f.fileOf(p)) })
	for n, held := range p.heldBy {
		isInTree := func() bool { return inTree() != nil && inTree()[n] }
		switch {
		case held != nil && f.hasRival(p, n):
		case held != nil:
			w.Added++
			w.Committed++
			w.commit(held.commit).Lines++
			if !f.wasRemoved(p.Lines[n].Print, held) || isInTree() {
				w.Standing++
			}
		case isHidden:
		case isInTree() && p.edit.IsBlind && isCommitted: // it was there before the file was written again
		case isInTree():
			w.Added++
			w.Uncommitted++
		case !p.mayBePart(n):
			w.Added++
		}
	}
}

// hasRival reports whether later sessions wrote a line again, as often as it was committed. The
// piece's own may have been thrown away first, or have been what they copied.
func (f *follower) hasRival(p *piece, n int) bool {
	line, held := p.Lines[n].Print, p.heldBy[n]
	later := 0
	for _, e := range f.rivals[written{p.file.Relative, line}] {
		if e.Session != p.edit.Session && p.edit.Time < e.Time && e.Time <= held.commit.CommittedAt {
			later++
		}
	}
	if later == 0 {
		return false
	}
	for _, added := range held.added {
		if added == line {
			later--
		}
	}
	return later >= 0
}

// isElsewhere reports whether a piece was written on another machine. A worktree may be gone, but it
// lay in or beside its clone, whose branches outlive it.
func (f *follower) isElsewhere(p *piece) bool {
	folder := p.file.Checkout()
	if f.exists(folder) {
		return false
	}
	_, isWorktree := project.ByLayout(folder)
	isBesideAClone := slices.ContainsFunc(f.clones, func(clone string) bool { return strings.HasPrefix(folder, path.Dir(clone)+"/") })
	return !isBesideAClone && (!isWorktree || !f.exists(path.Dir(folder)))
}

func (f *follower) exists(folder string) bool {
	if _, isKnown := f.folders[folder]; !isKnown {
		_, err := os.Stat(folder)
		f.folders[folder] = err == nil
	}
	return f.folders[folder]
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

// fileOf returns a piece's file as it is now: where it was written or, if that folder is gone, in the main clone.
func (f *follower) fileOf(p *piece) *lineprint.Text {
	file := p.file.Path
	if !f.exists(p.file.Checkout()) {
		file = path.Join(f.clones[0], p.file.Relative)
	}
	if f.onDisk[file] == nil {
		source, _ := textfile.ReadSource(file) // one that is gone has no lines
		f.onDisk[file] = lineprint.NewText(strings.Split(redact.Text(source.Text), "\n"))
	}
	return f.onDisk[file]
}
