package blame

import (
	"slices"

	"lore/internal/index/edits"
	"lore/internal/store"
	"lore/internal/system/git"
	"lore/internal/text/lineprint"
)

// This file judges whether an edit can have written a line at all.

// A claim says that an edit added a line like this one.
type claim struct {
	edit     *edits.Edit
	run      *lineprint.Run // that the line is in
	relation relation
	isPart   bool // the edit wrote only part of the line

	// isFirm says that the run is too much to be chance. A claim that is not needs its neighbours' support.
	isFirm bool
}

// A relation says how an edit's file stands to the target. The lower is the closer.
type relation int

const (
	sameFile   relation = iota
	movedFrom           // another, which no longer has the lines
	copiedFrom          // another, which still has them
)

// The weights from which a run is firm. In another file it must be more, since code repeats itself.
const (
	firmEverywhere = 8 // for all of an edit, found in several places
	firmInFile     = 14
	firmMoved      = 40
	firmCopied     = 400
)

// addClaims gives each line that an edit may have written its claim.
func (tr *tracer) addClaims(t *target, e *edits.Edit) error {
	file := tr.checkout.files[e.File]
	name := t.nameOf(file, tr.checkout)
	if name == "" {
		return tr.addClaimsFromOtherFile(t, e)
	}
	for _, piece := range e.Pieces {
		runs := t.text.Runs(piece, lineprint.Thorough)
		for _, run := range runs {
			// A change of a few characters is all that there is to go by, if that is all that the call made.
			isAllItMade := run.IsWhole && (len(runs) == 1 || run.Weight >= firmEverywhere)
			c := claim{edit: e, run: &run, isFirm: run.Weight >= firmInFile || isAllItMade}
			if (c.isFirm || file.Project == tr.checkout.project) && tr.checkout.owns(file, name) {
				t.addRun(c, piece)
			}
		}
	}
	return nil
}

func (t *target) addRun(c claim, piece lineprint.Piece) {
	for _, pair := range c.run.Pairs {
		if !pair.IsAdded {
			continue
		}
		for position := pair.Text.Start; position < pair.Text.End; position++ {
			l := t.at(position)
			hasChangedSince := t.wasCommittedBetween(c.edit.Time, l.likelyBy-git.ClockSkew)
			if pair.IsPart && t.before != nil {
				hasChangedSince = t.before.HasPart(piece.Lines[pair.Piece.Start].Print)
			}
			// Whoever changed the line since an edit of a part of it wrote the rest.
			if c.edit.Time > l.certainlyBy || pair.IsPart && hasChangedSince {
				continue
			}
			// Nor can git then say whether a blind write added it, or only kept it.
			mayHaveKept := c.edit.IsBlind && hasChangedSince && t.commitTimes[0] < c.edit.Time
			own := c
			own.isPart, own.isFirm = pair.IsPart, c.isFirm && !mayHaveKept
			l.claims = append(l.claims, &own)
		}
	}
}

func (tr *tracer) addClaimsFromOtherFile(t *target, e *edits.Edit) error {
	const leastWeight = firmMoved / 2
	file := tr.checkout.files[e.File]
	for _, piece := range e.Pieces {
		var mostWeight float64
		for _, line := range piece.Lines {
			mostWeight += tr.weighAmongFiles(t, line.Print, int(line.Size))
		}
		if mostWeight < leastWeight {
			continue
		}
		for _, run := range t.text.Runs(piece, lineprint.Quick) {
			var weight float64
			for _, pair := range run.Pairs {
				weight += tr.weighAmongFiles(t, t.text.Prints[pair.Text.Start], pair.Size)
			}
			if weight < leastWeight {
				continue
			}
			isOurs, err := tr.isOfRepository(file, e)
			if err != nil || !isOurs {
				return err
			}
			c := claim{edit: e, run: &run, relation: copiedFrom, isFirm: weight >= firmCopied}
			if file.Project == "" || tr.hasLeft(t, &c) {
				c.relation, c.isFirm = movedFrom, weight >= firmMoved
			}
			t.addRun(c, piece)
		}
	}
	return nil
}

// isOfRepository takes a file outside every project for a draft of the one that its session worked in.
func (tr *tracer) isOfRepository(file *edits.File, e *edits.Edit) (bool, error) {
	if file.Project != "" || tr.checkout.project == "" {
		return tr.checkout.owns(file, file.Relative), nil
	}
	worksIn, err := store.Value[string](tr.tx, "SELECT project FROM session WHERE id = ?", e.Session)
	return worksIn == tr.checkout.project, err
}

// weighAmongFiles is a line's size, less if the target repeats it or it was written in several files.
// It is 0 if the target lacks the line.
func (tr *tracer) weighAmongFiles(t *target, line lineprint.Print, size int) float64 {
	const most = firmMoved / 2 // so one line alone is never enough
	repeats := t.text.Count(line)
	if repeats == 0 {
		return 0
	}
	// The file that it came from and the one that it went to count as one.
	files := max(1, len(tr.sightings[line].files)-1)
	return min(most, float64(size)/float64(files*files*repeats))
}

// hasLeft reports whether a run's lines are gone from the file that they were written in.
func (tr *tracer) hasLeft(t *target, c *claim) bool {
	file := tr.checkout.files[c.edit.File]
	isOnDisk := tr.checkout.top != ""
	var source *lineprint.Text
	if isOnDisk {
		source = tr.checkout.textOf(file.Relative)
	}
	var gone, all int
	for _, pair := range c.run.Pairs {
		first := t.text.Prints[pair.Text.Start]
		isGone := isOnDisk && (source == nil || source.Count(first) == 0) || slices.ContainsFunc(t.removals[first], func(by *edits.Edit) bool {
			return by.Time >= c.edit.Time && tr.checkout.files[by.File].Relative == file.Relative
		})
		all += pair.Size
		if isGone {
			gone += pair.Size
		}
	}
	return 2*gone > all
}
