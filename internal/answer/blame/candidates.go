package blame

import (
	"maps"
	"path"
	"slices"

	"lore/internal/index/edits"
	"lore/internal/text/lineprint"
)

// This file picks, from every edit in the store, those worth comparing with a target.

// leastShared is how many bytes of whole lines another file's edit must share with a target.
const leastShared = 30

// manyFiles is where counting stops: a line that was written in so many files tells nothing.
const manyFiles = 8

// A sighting is what is known of a line that some targets have.
type sighting struct {
	targets []*target
	files   []string // the names of the files that calls wrote it in
	lastRow int64
}

// A sieve finds the targets' lines among all that were ever written.
type sieve struct {
	sightings map[lineprint.Print]*sighting
	mayHave   [1 << 14]uint64 // a bit for each of their sums, which spares most lines the map
}

func (s *sieve) bit(p lineprint.Print) (word *uint64, mask uint64) {
	mixed := p.Sum ^ p.Sum>>20
	return &s.mayHave[mixed>>6%uint32(len(s.mayHave))], 1 << (mixed % 64)
}

func (s *sieve) want(p lineprint.Print, t *target) {
	word, mask := s.bit(p)
	*word |= mask
	if s.sightings[p] == nil {
		s.sightings[p] = &sighting{}
	}
	if seen := s.sightings[p]; !slices.Contains(seen.targets, t) {
		seen.targets = append(seen.targets, t)
	}
}

// findCandidates gives each target the edits of its own file, and those of other files that share
// lines with it. They are in order of time.
func (tr *tracer) findCandidates() error {
	s := &sieve{sightings: map[lineprint.Print]*sighting{}}
	for _, t := range tr.targets {
		for _, p := range t.text.Prints {
			s.want(p, t)
		}
	}
	targetsOf, rowsOf := map[int64][]*target{}, map[int64][]int64{} // by an edit's row, and by a file's
	shared := map[*target]int{}
	err := edits.Scan(tr.tx, func(row, file int64, edit *lineprint.Edit) {
		rowsOf[file] = append(rowsOf[file], row)
		clear(shared)
		s.countShared(row, tr.checkout.files[file], edit, shared)
		for t, size := range shared {
			if size >= leastShared {
				targetsOf[row] = append(targetsOf[row], t)
			}
		}
	})
	if err != nil {
		return err
	}
	tr.sightings = s.sightings
	for _, t := range tr.targets {
		t.askingGit.Wait()
		for file, rows := range rowsOf {
			if t.nameOf(tr.checkout.files[file], tr.checkout) == "" {
				continue
			}
			for _, row := range rows {
				if !slices.Contains(targetsOf[row], t) {
					targetsOf[row] = append(targetsOf[row], t)
				}
			}
		}
	}
	all, err := edits.ByRow(tr.tx, slices.Sorted(maps.Keys(targetsOf)))
	for _, e := range all {
		for _, t := range targetsOf[e.Row] {
			t.candidates = append(t.candidates, e)
		}
	}
	return err
}

// countShared adds up, by target, the sizes of the lines that an edit added or removed.
func (s *sieve) countShared(row int64, file *edits.File, edit *lineprint.Edit, shared map[*target]int) {
	count := func(p lineprint.Print) {
		if word, mask := s.bit(p); *word&mask == 0 {
			return
		}
		seen := s.sightings[p]
		if seen == nil || seen.lastRow == row || len(seen.files) == manyFiles {
			return
		}
		seen.lastRow = row
		if name := path.Base(file.Path); !slices.Contains(seen.files, name) {
			seen.files = append(seen.files, name)
		}
		for _, t := range seen.targets {
			if path.Ext(t.path) == path.Ext(file.Path) { // a plan may quote the code that it plans
				shared[t] += int(p.Size)
			}
		}
	}
	for _, piece := range edit.Pieces {
		for _, line := range piece.Lines {
			if line.IsAdded {
				count(line.Print)
			}
		}
	}
	for _, p := range edit.Removed {
		count(p)
	}
}
