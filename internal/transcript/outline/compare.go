package outline

import "slices"

// A Relation is what a later copy of a transcript did to an earlier one.
type Relation int

// The relations.
const (
	// Contains says that the later copy has all of the earlier, as it was.
	Contains Relation = iota

	// Rewrites says that the transcript was edited: records have other text, or some were taken
	// out from between others. No accident does that, so the later copy is the one to believe.
	Rewrites

	// Lacks says that the later copy misses the start or the end of the earlier, or all of it: the
	// file was cut short, replaced by a backup, begun again or damaged. Both copies are history.
	Lacks
)

// A Comparison is what [Compare] found.
type Comparison struct {
	Relation Relation

	// Changed has the Seqs of the earlier copy's messages that the later has with other text.
	Changed []int64

	// IsDamaged says that records of the later copy were written over where they lay, as a crash does.
	IsDamaged bool

	// Shared counts the earlier copy's messages that the later surely has, changed or not.
	Shared int

	// Lost counts the messages that make the relation [Lacks], but for those that the later copy
	// would have withdrawn if it were the same file, grown.
	Lost int
}

// A fate is what became of one record of the earlier copy.
type fate int

const (
	missing    fate = iota
	kept            // as it was, or completed
	changed         // its text or its result was edited
	unanswered      // a call whose result the later copy does not have
)

type match struct {
	record
	fate fate

	// isAnchor says that the later copy surely has this very record, and not only a like one.
	isAnchor bool

	hasMoved bool // its offset differs there
}

// Compare says how a later copy of a transcript stands to an earlier one.
func Compare(earlier, later *Outline) Comparison {
	matches := matchRecords(earlier, later)
	firstAnchor, lastAnchor := len(matches), -1
	for i, m := range matches {
		if m.isAnchor {
			firstAnchor, lastAnchor = min(firstAnchor, i), i
		}
	}

	var c Comparison
	var hasKept, hasGap, lacksAnEnd bool
	for i, m := range matches {
		if m.isAnchor {
			c.Shared++
		}
		switch {
		case m.fate == kept:
			hasKept = true
		case m.fate == changed:
			c.Changed = append(c.Changed, m.seq)
		case m.fate == missing && firstAnchor < i && i < lastAnchor:
			hasGap = true
			// Taking a line out moves what follows, and editing one leaves a line in its place.
			c.IsDamaged = c.IsDamaged || !later.offsets[m.offset] && !m.isProvisional && !matches[lastAnchor].hasMoved
		default:
			lacksAnEnd = true
			if !m.isProvisional {
				c.Lost++
			}
		}
	}

	isEdited := len(c.Changed) > 0
	switch {
	case c.IsDamaged:
		c.Relation, c.Changed = Lacks, nil
		c.Lost++
	case isEdited && !hasKept: // nothing is as it was, so no backup can explain what is missing
		c.Relation, c.Lost = Rewrites, 0
	case lacksAnEnd && (c.Lost > 0 || !isEdited):
		c.Relation = Lacks
	case isEdited || hasGap:
		c.Relation = Rewrites
	case !later.hasUsageOf(earlier) || !later.hasTitlesOf(earlier):
		c.Relation = Lacks
	}
	return c
}

// matchRecords finds each record of the earlier copy in the later, using none of the later's twice.
func matchRecords(earlier, later *Outline) []match {
	unused := map[uint64][]record{}
	isFinal := map[uint64]bool{} // by likeness
	for _, r := range later.inOrder() {
		unused[r.id] = append(unused[r.id], r)
		isFinal[r.likeness] = isFinal[r.likeness] || !r.isProvisional
	}
	var matches []match
	for _, r := range earlier.inOrder() {
		candidates := unused[r.id]
		if len(candidates) == 0 && r.isProvisional && isFinal[r.likeness] {
			matches = append(matches, match{record: r, fate: kept})
			continue
		}
		if len(candidates) == 0 {
			matches = append(matches, match{record: r, fate: missing})
			continue
		}
		best := slices.IndexFunc(candidates, func(c record) bool { return fateOf(r, c) == kept })
		if best < 0 {
			best = max(0, slices.IndexFunc(candidates, func(c record) bool { return c.kind == r.kind }))
		}
		twin := candidates[best]
		candidates[best] = candidates[0]
		unused[r.id] = candidates[1:]
		fate := fateOf(r, twin)
		matches = append(matches, match{record: r, fate: fate, isAnchor: fate != missing && r.place == twin.place, hasMoved: r.offset != twin.offset})
	}
	return matches
}

// fateOf compares two records that have one id.
func fateOf(earlier, later record) fate {
	switch {
	case earlier.kind != later.kind:
		return changed
	case earlier.isPending && !later.isPending: // a result can add to the call's text
		return kept
	case later.isPending && !earlier.isPending:
		return unanswered
	case earlier.text != later.text:
		return changed
	case earlier.result == later.result:
		return kept
	case earlier.resultID != later.resultID: // the call was answered anew, after a backup came back
		return unanswered
	case earlier.resultID == 0: // edited or answered anew; what follows it tells which
		return missing
	}
	return changed
}

func (o *Outline) hasUsageOf(other *Outline) bool {
	for key, tokens := range other.usage {
		if tokens.Exceeds(o.usage[key]) {
			return false
		}
	}
	return true
}

func (o *Outline) hasTitlesOf(other *Outline) bool {
	for seq, isTitled := range other.titles {
		if isTitled && !o.titles[seq] {
			return false
		}
	}
	return true
}
