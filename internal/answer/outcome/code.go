package outcome

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"

	"lore/internal/answer/deadend"
	"lore/internal/answer/removal"
	"lore/internal/index/activity"
	"lore/internal/index/edits"
	"lore/internal/index/request"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/system/textfile"
	"lore/internal/text/diff"
	"lore/internal/text/lineprint"
	"lore/internal/text/words"
)

// This file follows the code that came of a message.

// most is the share of its lines that must be there, or gone, to say so.
const most = 2.0 / 3

func (f *Follower) ofCode(p *passage) (*Outcome, error) {
	work := p.work()
	if len(work) == 0 {
		return nil, nil
	}
	if undone, err := f.undoneInSession(p, work); undone != nil || err != nil {
		return undone, err
	}
	made, err := edits.Between(f.tx, p.Source, work[0].Seq, work[len(work)-1].Seq)
	if err != nil {
		return nil, err
	}
	made = slices.DeleteFunc(made, func(e *edits.Edit) bool {
		step := p.log.At(e.Seq)
		return step == nil || step.Thread != p.Thread || !p.log.File(step, e.File).InProject
	})
	fate, err := f.removals.Of(made)
	if err != nil || fate.Size == 0 {
		return nil, err
	}
	commit := commitAfter(p.log, work[len(work)-1], fate.Files[0].Relative)
	share, isAtHand := shareOnDisk(fate)
	switch {
	case isAtHand && share >= most:
		return &Outcome{Kind: Stands, File: fate.Files[0].Relative, Commit: commit.Commit}, nil
	case fate.IsGone(most):
		return f.ofRemoval(p, fate)
	case isAtHand && share <= 1-most:
		return &Outcome{Kind: Absent, File: fate.Files[0].Relative, Commit: commit.Commit}, nil
	case commit.Commit != "":
		return commit, nil
	}
	return nil, nil
}

// undoneInSession looks for a dead end that has at least half of some edits, or one in a file that the passage names.
func (f *Follower) undoneInSession(p *passage, work turn) (*Outcome, error) {
	first, last := work[0].Seq, work[len(work)-1].Seq
	// Judging reads much text, so the record is asked first whether any may have been undone.
	mayBe, err := store.Value[bool](f.tx, "SELECT 1 FROM undoing WHERE source_id = ? AND edit_seq BETWEEN ? AND ?", p.Source, first, last)
	if err != nil || !mayBe {
		return nil, err
	}
	for _, d := range deadend.MadeBetween(p.log, first, last) {
		undone := slices.DeleteFunc(slices.Clone(work), func(step *activity.Step) bool { return !d.Undid(step.Seq) })
		o, file := ofDeadEnd(d), d.Changes[0].Path
		if 2*len(undone) >= len(work) {
			return o, nil
		}
		// What the passage's own turn took back was over before anything was concluded.
		isLater := int64(d.Timestamp) > p.turn[len(p.turn)-1].Time
		if len(undone) > 0 && isLater && strings.Contains(p.log.Text(p.Step).Text, path.Base(file)) {
			o.File = file
			return o, nil
		}
	}
	return nil, nil
}

// shareOnDisk returns how much of the lines their files have now. A file whose worktree is gone is looked
// for in the project's main folder.
func shareOnDisk(fate *removal.Fate) (share float64, isAtHand bool) {
	var size, there int
	for _, file := range fate.Files {
		source, err := readSource(file.Path)
		if err != nil && file.Project != "" {
			source, err = readSource(path.Join(file.Project, file.Relative))
		}
		if err != nil {
			continue
		}
		text := lineprint.NewText(source.Lines())
		size += file.Size
		for _, line := range file.Lines {
			if text.Has(line) || text.HasPart(line) {
				there += int(line.Size)
			}
		}
	}
	return float64(there) / float64(max(1, size)), 2*size > fate.Size
}

func readSource(file string) (textfile.Source, error) {
	if !project.IsLocal(file) {
		return textfile.Source{}, os.ErrNotExist
	}
	return textfile.ReadSource(file)
}

func (f *Follower) ofRemoval(p *passage, fate *removal.Fate) (*Outcome, error) {
	o := &Outcome{Kind: Replaced, Timestamp: scope.Instant(fate.By.Time), File: fate.Files[0].Relative}
	var by activity.Ref
	if revert := fate.By.Revert; revert != nil {
		o, by = &Outcome{Kind: Undone, Timestamp: o.Timestamp, Commit: revert.Hash[:words.ShortHash]}, revert.Call
	} else {
		by = fate.By.Edit.Ref
	}
	if by.Source == 0 {
		return o, nil
	}
	log, err := activity.LoadLog(f.tx, by.Source, by.Seq, by.Seq)
	step := log.At(by.Seq)
	if err != nil || step == nil {
		return o, err
	}
	isInItsTurn := by.Source == p.Source && by.Seq <= p.turn[len(p.turn)-1].Seq
	if o.Kind == Replaced && (isInItsTurn || isTouchUp(diff.Parse(log.Text(step).Diff()).Net())) {
		return nil, log.Err
	}
	o.MessageID = log.Text(step).ID
	if cause := deadend.CauseOf(log, step); cause != nil && (fate.IsRestored || o.Kind == Undone) {
		cause.Commit = o.Commit
		o = ofDeadEnd(cause)
	} else if reason := request.Trace(log.Steps).Behind(step).InLog(log); reason != nil && reason.Kind != request.Task {
		o.Said = activity.Start(reason.Question().Text, longestSaid)
	}
	o.SessionID, err = f.sessionOf(by.Source)
	return o, cmp.Or(err, log.Err)
}

// isTouchUp reports whether a change kept nearly all the words of the lines that it rewrote, as a rename does.
// One that changes a number or a truth value is no touch-up, and one of comments alone always is.
func isTouchUp(change diff.Hunk) bool {
	const nearlyAll = 0.75
	if !slices.ContainsFunc(change.Removed, func(line string) bool { return !diff.IsComment(strings.TrimSpace(line)) }) {
		return len(change.Removed) > 0
	}
	kept := termsOf(change.Added)
	was, lost := termsOf(change.Removed), 0
	for term := range was {
		if kept[term] {
			continue
		}
		if term == "true" || term == (words.Word{Text: "false"}).Term() || strings.Trim(term, "0123456789") == "" {
			return false
		}
		lost++
	}
	return float64(len(was)-lost) >= nearlyAll*float64(len(was))
}

func termsOf(lines []string) map[string]bool {
	terms := map[string]bool{}
	for word := range words.Split(strings.Join(lines, "\n")) {
		own := word.Terms(nil)
		if len(own) > 1 { // the parts of a name, without the whole
			own = own[1:]
		}
		for _, term := range own {
			terms[term] = true
		}
	}
	return terms
}
