package blame

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"lore/internal/index/edits"
	"lore/internal/store"
	"lore/internal/system/git"
	"lore/internal/system/project"
	"lore/internal/system/samepath"
	"lore/internal/text/diff"
	"lore/internal/text/lineprint"
	"lore/internal/text/redact"
)

// A Work is what a repository gained from one commit to another: a commit, or a pull request.
type Work struct {
	Dir  string     // in the repository
	Base git.Commit // zero if Tip is the first commit
	Tip  git.Commit
}

// A Share is the lines of some work that one session wrote.
type Share struct {
	Edit  *edits.Edit // the one that wrote most of them
	Lines int

	telling int // of those, the ones with more than brackets
	byEdit  map[*edits.Edit]int
}

// Authors returns the sessions that wrote some work, the greatest share first, and how many lines it
// adds. If it adds none, both are of the lines that it removes.
func Authors(tx *store.Tx, w Work, userHome string) (shares []*Share, lines int, err error) {
	c, err := checkoutAround(tx, project.Clean(new(samepath.Comparer).Resolve(w.Dir)), userHome)
	if err != nil {
		return nil, 0, err
	}
	changes, err := c.repo().Diff(w.Base.Hash, w.Tip.Hash)
	if err != nil {
		return nil, 0, err
	}
	p := &patch{Work: w, removedAnywhere: map[lineprint.Print]bool{}, shares: map[int64]*Share{}}
	for _, change := range changes {
		p.add(change)
	}
	targets := make([]*target, len(p.files))
	for i, f := range p.files {
		targets[i] = f.target
	}
	if err := trace(tx, c, targets...); err != nil {
		return nil, 0, err
	}
	for _, f := range p.files {
		p.countAdded(f)
	}
	if p.telling == 0 {
		p.lines = 0
		for _, f := range p.files {
			p.countRemoved(f, c)
		}
	}
	return p.largeShares(), p.lines, nil
}

// A patch is some work whose lines are being counted.
type patch struct {
	Work
	files           []changedFile
	removedAnywhere map[lineprint.Print]bool

	lines, telling int
	shares         map[int64]*Share // by session
}

// A changedFile is the whole of a file as the work left it. Only the lines that it added have a commit.
type changedFile struct {
	*target
	removed []lineprint.Line
}

func (p *patch) add(change git.Change) {
	signed := slices.Concat(change.Hunks...)
	before, after := diff.Sides(signed)
	oldLines, newLines := strings.Split(redact.KeepingLines(before), "\n"), strings.Split(redact.KeepingLines(after), "\n")
	f := changedFile{target: &target{path: change.Path, formerPaths: []string{change.OldPath}, commitTimes: []int64{p.Base.AuthoredAt}}}
	var old int
	for _, text := range signed {
		switch text[0] {
		case '+':
			f.lines = append(f.lines, committedLine(&p.Tip))
		case '-':
			if removed := lineprint.Of(oldLines[old]); !removed.IsEmpty() {
				f.removed, p.removedAnywhere[removed] = append(f.removed, lineprint.Line{Print: removed}), true
			}
			old++
		default:
			f.lines = append(f.lines, line{certainlyBy: -1}) // so that no edit can claim it
			old++
		}
	}
	f.text = lineprint.NewText(newLines[:len(f.lines)])
	f.before = lineprint.NewText(oldLines)
	p.files = append(p.files, f)
}

func (p *patch) countAdded(f changedFile) {
	wasThere := map[int]bool{} // by position: the line was only moved, or wrapped again
	for _, run := range f.text.Runs(lineprint.Piece{Lines: f.removed}, lineprint.Thorough) {
		for _, pair := range run.Pairs {
			for position := pair.Text.Start; position < pair.Text.End; position++ {
				wasThere[position] = true
			}
		}
	}
	isTelling := map[*line]bool{}
	for position, added := range f.text.Prints {
		l := f.at(position)
		isTelling[l] = true
		if l.winner == nil || !wasThere[position] && !p.removedAnywhere[added] {
			continue
		}
		// Whoever moved it gets the credit, and not whoever wrote it long before.
		e := l.winner.edit
		tookItOut := slices.ContainsFunc(f.removals[added], func(by *edits.Edit) bool { return by.Session == e.Session })
		if e.Time < p.Base.CommittedAt && !tookItOut {
			l.winner = nil
		}
	}
	f.fillLayout()
	for i := range f.lines {
		if l := &f.lines[i]; l.commit != nil {
			var by *edits.Edit
			if l.winner != nil {
				by = l.winner.edit
			}
			p.count(by, isTelling[l])
		}
	}
}

// countRemoved credits each removed line to the last edit that removed it, among those most of whose
// removals are in the work.
func (p *patch) countRemoved(f changedFile, c *checkout) {
	isRemoved := map[lineprint.Print]bool{}
	for _, l := range f.removed {
		isRemoved[l.Print] = true
	}
	by := map[lineprint.Print]*edits.Edit{}
	for _, e := range f.candidates {
		held := slices.DeleteFunc(slices.Clone(e.Removed), func(removed lineprint.Print) bool { return !isRemoved[removed] })
		if 2*len(held) <= len(e.Removed) || e.Time > committedLine(&p.Tip).certainlyBy {
			continue
		}
		if name := f.nameOf(c.files[e.File], c); name != "" && c.owns(c.files[e.File], name) {
			for _, removed := range held {
				by[removed] = e
			}
		}
	}
	for _, l := range f.removed {
		p.count(by[l.Print], true)
	}
}

// count adds a line, whose edit may be nil.
func (p *patch) count(e *edits.Edit, isTelling bool) {
	p.lines++
	if isTelling {
		p.telling++
	}
	if e == nil {
		return
	}
	if p.shares[e.Session] == nil {
		p.shares[e.Session] = &Share{Edit: e, byEdit: map[*edits.Edit]int{}}
	}
	s := p.shares[e.Session]
	s.Lines++
	s.byEdit[e]++
	if isTelling {
		s.telling++
	}
	if s.byEdit[e] > s.byEdit[s.Edit] {
		s.Edit = e
	}
}

// largeShares leaves out a line or two in a large patch, which may be chance.
func (p *patch) largeShares() []*Share {
	const enoughLines, enoughPart = 4, 10
	shares := slices.DeleteFunc(slices.Collect(maps.Values(p.shares)), func(s *Share) bool {
		return s.telling < enoughLines && enoughPart*s.telling < p.telling
	})
	slices.SortFunc(shares, func(a, b *Share) int { return cmp.Or(b.Lines-a.Lines, cmp.Compare(a.Edit.Time, b.Edit.Time)) })
	return shares
}
