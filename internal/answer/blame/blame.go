// Package blame owns the judgement of which call wrote a line of code.
//
// It goes by content. The fingerprints of every edit are sifted for lines that the file has
// (candidates.go), and each edit that is left is laid beside the file. Where its lines stand in a row
// it has a claim on them, unless git shows that they were there before it (claims.go). The claims on
// a line are then weighed against each other, and short and common lines follow their neighbours
// (choose.go). A line that no claim fits is unknown: a person may have written it, or a script, or
// a session that lore never saw.
//
// A commit is traced in the same way, by the lines that it adds (commit.go).
package blame

import (
	"slices"

	"lore/internal/answer/deadend"
	"lore/internal/answer/revision"
	"lore/internal/answer/session"
	"lore/internal/index/request"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/redact"
)

// A Query names some lines of a file.
type Query struct {
	revision.Query
	Range    Range
	UserHome string
}

// A Blame is the history of some lines of a file.
type Blame struct {
	Path        string `json:"path"` // within its repository or project
	ProjectPath string `json:"project_path"`
	InGit       bool   `json:"in_git"` // so a line without a commit is not committed

	// RecordedAt is set if the file is not on disk, and this is the last version that a transcript holds.
	RecordedAt scope.Instant `json:"recorded_at,omitzero"`

	Total    int    `json:"total_lines"` // in the range
	Traced   int    `json:"traced_lines"`
	Sessions int    `json:"sessions"`
	Runs     []*Run `json:"lines"` // without those of sessions outside the filters

	// These are for a short range.
	IsDetailed bool               `json:"detailed"`
	DeadEnds   []*deadend.DeadEnd `json:"dead_ends,omitempty"` // at that spot

	Text     []string `json:"-"` // the whole file, redacted
	Warnings []string `json:"-"`
}

// A Run is lines in a row that one call wrote and one commit added. What is not known is null.
type Run struct {
	Start     int           `json:"start"` // from 1
	End       int           `json:"end"`   // included
	SessionID *string       `json:"session_id"`
	MessageID *string       `json:"message_id"` // of the call
	Prompt    *string       `json:"prompt"`     // the request behind it
	Commit    *string       `json:"commit"`
	Timestamp scope.Instant `json:"timestamp"` // of the call

	CommitSubject string `json:"commit_subject,omitempty"`
	IsFilteredOut bool   `json:"-"`
	*Author
	*Detail

	winner *claim
}

// Key names the call that wrote a run, which must be known.
func (r Run) Key() string { return session.Key(*r.MessageID, r.winner.edit.Seq) }

// An Author is more about the call that wrote a run.
type Author struct {
	ShortID     string          `json:"short_id"`
	Agent       string          `json:"agent"`
	Subagent    string          `json:"subagent_id,omitempty"`
	Title       string          `json:"title"`
	ProjectPath string          `json:"project_path"`
	WrittenIn   string          `json:"written_in,omitempty"` // the file that the call changed, if that had another name
	PromptID    string          `json:"prompt_message_id"`
	Reason      *request.Reason `json:"request,omitempty"` // the parts of the prompt
	Whose
}

// Whose is the person and the machine behind a call, under a name that does not hide [Run.Author].
type Whose = scope.Author

// A Detail is what is told only of a short range.
type Detail struct {
	Stated   request.Quote `json:"stated_reason,omitzero"` // what the agent said of the change
	Replaced []string      `json:"replaced,omitempty"`
	First    *Run          `json:"first_written,omitempty"` // if the call only moved the lines
}

// shortRange is the most lines that get a [Detail].
const shortRange = 20

// File returns the history of the lines that a query names.
func File(tx *store.Tx, q Query) (*Blame, error) {
	f, err := traceFile(tx, q)
	if err != nil {
		return nil, err
	}
	first, last := q.Range.within(len(f.Text))
	f.IsDetailed = q.Range != Range{} && last-first < shortRange
	f.selectLines(first, last, q.Scope)
	f.Runs = slices.DeleteFunc(f.Runs, func(run *Run) bool { return run.IsFilteredOut })
	return f.Blame, f.explain(tx, first, last)
}

// A Listing is a whole file with its history, and more about some of its lines.
type Listing struct {
	Whole  *Blame // the runs that the filters leave out are only marked
	Chosen *Blame // in detail; nil without a range
}

// List traces a file once for both parts of a [Listing]. A range of very many runs is cut short.
func List(tx *store.Tx, q Query) (*Listing, error) {
	filters := q.Scope
	everything, err := scope.Filter{}.Resolve(tx)
	if err != nil {
		return nil, err
	}
	q.Scope = everything // so a file that is not on disk is as it last stood
	f, err := traceFile(tx, q)
	if err != nil {
		return nil, err
	}
	f.selectLines(1, len(f.Text), filters)
	if err := f.explain(tx, 1, len(f.Text)); err != nil {
		return nil, err
	}
	l := &Listing{Whole: new(*f.Blame)}
	if q.Range == (Range{}) {
		return l, nil
	}
	first, last := q.Range.within(len(f.Text))
	if runs := runsOf(f.target.lines, first, last); len(runs) > shortRange {
		last = runs[shortRange-1].End
	}
	f.IsDetailed = true
	f.selectLines(first, last, everything)
	l.Chosen = f.Blame
	return l, f.explain(tx, first, last)
}

// traceFile opens the file that a query names, and finds the winner of each of its lines.
func traceFile(tx *store.Tx, q Query) (*file, error) {
	f, err := open(tx, q)
	if err != nil {
		return nil, err
	}
	defer f.target.askingGit.Wait()
	f.records = q.Query
	if q.Range.First > len(f.Text) {
		return nil, NoLineError{File: q.Name, Line: q.Range.First, Last: len(f.Text)}
	}
	return f, trace(tx, f.checkout, f.target)
}

// selectLines makes the file's blame that of the lines from first to last.
func (f *file) selectLines(first, last int, filters *scope.Scope) {
	f.Total = last - first + 1
	f.Runs = runsOf(f.target.lines, first, last)
	f.countTraced()
	f.markFilteredOut(filters)
}

// runsOf groups the lines from first to last, counted from 1.
func runsOf(lines []line, first, last int) []*Run {
	runs := []*Run{}
	for number := first; number <= last; number++ {
		l := &lines[number-1]
		if number > first && isSameOrigin(l, &lines[number-2]) {
			runs[len(runs)-1].End = number
			continue
		}
		run := &Run{Start: number, End: number, winner: l.winner}
		if l.commit != nil {
			run.Commit, run.CommitSubject = &l.commit.Hash, redact.Text(l.commit.Subject)
		}
		runs = append(runs, run)
	}
	return runs
}

func isSameOrigin(a, b *line) bool {
	if a.winner == nil || b.winner == nil {
		return a.commit == b.commit && a.winner == b.winner
	}
	return a.commit == b.commit && a.winner.edit == b.winner.edit
}

func (b *Blame) countTraced() {
	b.Traced = 0
	sessions := map[int64]bool{}
	for _, run := range b.Runs {
		if run.winner != nil {
			b.Traced += run.End - run.Start + 1
			sessions[run.winner.edit.Session] = true
		}
	}
	b.Sessions = len(sessions)
}

// markFilteredOut marks the runs that the filters do not ask for. They are applied last, or a line would go to
// the best of the wrong sessions. A project only says which file is meant.
func (b *Blame) markFilteredOut(in *scope.Scope) {
	f := in.Filter
	if f.Agent == "" && f.Branch == "" && f.Session == "" && !in.LeavesOutPeople && f.Period == (scope.Period{}) {
		return
	}
	for _, run := range b.Runs {
		if run.winner == nil {
			run.IsFilteredOut = true
			continue
		}
		e := run.winner.edit
		run.IsFilteredOut = !in.HasSession(e.Session) || !in.HasPlace(e.Place) || !in.HasTime(e.Time)
	}
}
