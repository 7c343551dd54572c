package outcome

import (
	"cmp"
	"os"
	"path"
	"slices"

	"lore/internal/answer/deadend"
	"lore/internal/answer/removal"
	"lore/internal/index/activity"
	"lore/internal/index/edits"
	"lore/internal/index/request"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/system/textfile"
	"lore/internal/text/lineprint"
)

// This file follows the code that came of a message.

// most is the share of its lines that must be there, or gone, to say so.
const most = 2.0 / 3

func (f *Follower) ofCode(p *passage) (*Outcome, error) {
	work := p.work()
	if len(work) == 0 {
		return nil, nil
	}
	d, err := f.undoneInSession(p.log, work)
	if err != nil {
		return nil, err
	}
	if d != nil {
		return ofDeadEnd(d), nil
	}
	made, err := edits.Between(f.tx, p.Source, work[0].Seq, work[len(work)-1].Seq)
	if err != nil {
		return nil, err
	}
	made = slices.DeleteFunc(made, func(e *edits.Edit) bool { return p.log.At(e.Seq) == nil || p.log.At(e.Seq).Thread != p.Thread })
	fate, err := f.removals.Of(made)
	if err != nil {
		return nil, err
	}
	commit := commitAfter(p.log, work[len(work)-1])
	share, isAtHand := shareOnDisk(fate)
	switch {
	case isAtHand && share >= most:
		return &Outcome{Kind: Stands, File: fate.Files[0].Relative, Commit: commit.Commit}, nil
	case fate.IsGone(most):
		return f.ofRemoval(fate)
	case isAtHand && share <= 1-most:
		return &Outcome{Kind: Absent, File: fate.Files[0].Relative, Commit: commit.Commit}, nil
	case commit.Commit != "" && !fate.IsGone(1-most):
		return commit, nil
	}
	return nil, nil
}

// undoneInSession returns the dead end that has at least half of some edits, or nil.
func (f *Follower) undoneInSession(log *activity.Log, work turn) (*deadend.DeadEnd, error) {
	// Judging reads much text, so the record is asked first whether enough may have been undone.
	suspects, err := store.Value[int](f.tx, "SELECT count(DISTINCT edit_seq) FROM undoing WHERE source_id = ? AND edit_seq BETWEEN ? AND ?",
		work[0].Source, work[0].Seq, work[len(work)-1].Seq)
	if err != nil || 2*suspects < len(work) {
		return nil, err
	}
	for _, d := range deadend.MadeBetween(log, work[0].Seq, work[len(work)-1].Seq) {
		undone := 0
		for _, step := range work {
			if d.Undid(step.Seq) {
				undone++
			}
		}
		if 2*undone >= len(work) {
			return d, nil
		}
	}
	return nil, nil
}

// commitAfter returns the next commit that the session made. It has no hash if there is none, or if
// changes were thrown away first.
func commitAfter(log *activity.Log, last *activity.Step) *Outcome {
	for i := range log.Steps {
		step := &log.Steps[i]
		if step.Seq <= last.Seq {
			continue
		}
		if at := slices.IndexFunc(step.Made, func(m activity.Made) bool { return !m.IsPullRequest() }); at >= 0 {
			return &Outcome{Kind: Committed, Timestamp: scope.Instant(step.Time), Commit: string(step.Made[at]), MessageID: log.Text(step).ID}
		}
		if step.Git&(activity.Commits|activity.Discards) != 0 {
			break
		}
	}
	return &Outcome{}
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

func (f *Follower) ofRemoval(fate *removal.Fate) (*Outcome, error) {
	o := &Outcome{Kind: Replaced, Timestamp: scope.Instant(fate.By.Time), File: fate.Files[0].Relative}
	var by activity.Ref
	if revert := fate.By.Revert; revert != nil {
		const shortHash = 7
		o.Kind, o.Commit, by = Undone, revert.Hash[:shortHash], revert.Call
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
