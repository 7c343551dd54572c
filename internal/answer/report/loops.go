package report

import (
	"cmp"
	"slices"

	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/transcript"
)

// How often something must happen to be a loop.
const (
	leastRepeats     = 3
	leastRecurrences = 2
	churnSessions    = 3
	churnEdits       = 10
)

// Loops are where work went in circles.
type Loops struct {
	Scope   scope.Description  `json:"scope"`
	Repeats top.List[*Repeat]  `json:"repeated_calls"`
	Errors  top.List[*Error]   `json:"recurring_errors"`
	Churn   top.List[FileUses] `json:"churned_files"`
}

// A Repeat is one call made again and again in a session. Edits of one file are one call.
type Repeat struct {
	SessionRef
	Tool     string        `json:"tool"`
	Input    string        `json:"input"`
	Count    int           `json:"count"`
	Failed   int           `json:"failures"`
	LastSeen scope.Instant `json:"last_seen"`

	action transcript.Action
	at     activity.Ref
}

// FindLoops returns the loops of a scope.
func FindLoops(tx *store.Tx, in *scope.Scope, limit top.Limit) (*Loops, error) {
	files, err := activity.LoadFiles(tx)
	if err != nil {
		return nil, err
	}
	var repeats repeatFinder
	failures, edits := errorCounts{}, fileCounts{}
	err = activity.Each(tx, in, func(s *activity.Session) {
		repeats.add(s)
		failures.add(s)
		files.EachTouch(s, func(file *activity.File, step *activity.Step) {
			if step.Changes() {
				entry(edits, file).Add(s.Row)
			}
		})
	})
	if err != nil {
		return nil, err
	}
	l := &Loops{Scope: in.Describe()}
	l.Churn = edits.list(limit.Or(5), func(u *activity.Uses) bool { return u.Sessions >= churnSessions && u.Count >= churnEdits })
	if l.Errors, err = failures.list(tx, leastRecurrences, limit.Or(10)); err != nil {
		return nil, err
	}
	l.Repeats = top.Of(repeats.found, limit.Or(15), func(a, b *Repeat) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(b.LastSeen, a.LastSeen), cmp.Compare(a.at.Seq, b.at.Seq), cmp.Compare(a.row, b.row))
	})
	for _, r := range l.Repeats.Items {
		text, err := r.at.Text(tx)
		if err != nil {
			return nil, err
		}
		const longest = 500
		r.Input = activity.Start(activity.Subject(r.action, text.Text), longest)
	}
	return l, nameSessions(tx, l.Repeats.Items)
}

type repeatFinder struct {
	found []*Repeat
	calls []*activity.Step
}

func (f *repeatFinder) add(s *activity.Session) {
	f.calls = slices.AppendSeq(f.calls[:0], s.Calls())
	same := func(a, b *activity.Step) int {
		if a.Input != b.Input {
			return cmp.Compare(a.Input, b.Input)
		}
		return cmp.Compare(a.Tool, b.Tool)
	}
	slices.SortFunc(f.calls, same)
	for rest := f.calls; len(rest) > 0; {
		n := 1
		for n < len(rest) && same(rest[0], rest[n]) == 0 {
			n++
		}
		if n >= leastRepeats {
			f.found = append(f.found, newRepeat(s.Row, rest[:n]))
		}
		rest = rest[n:]
	}
}

func newRepeat(session int64, calls []*activity.Step) *Repeat {
	last := slices.MaxFunc(calls, func(a, b *activity.Step) int { return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Seq, b.Seq)) })
	r := &Repeat{SessionRef: SessionRef{row: session}, Tool: last.Tool, Count: len(calls), LastSeen: scope.Instant(last.Time), action: last.Action, at: last.Ref()}
	for _, call := range calls {
		if call.Verdict.Failed() {
			r.Failed++
		}
	}
	return r
}
