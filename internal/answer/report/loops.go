package report

import (
	"cmp"
	"slices"

	"lore/internal/answer/fixes"
	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/failure"
	"lore/internal/text/shell"
	"lore/internal/transcript"
)

// How often something must happen to be a loop. One failure is work, and a second is a first try at it.
const (
	leastRepeats     = 3
	leastRecurrences = 2 // sessions
)

// Loops are where work was stuck.
type Loops struct {
	Scope   scope.Description  `json:"scope"`
	Repeats top.List[*Repeat]  `json:"repeated_calls"`
	Errors  top.List[*Error]   `json:"recurring_errors"`
	Churn   top.List[FileUses] `json:"churned_files"` // the edits that did not get past those failures
}

// A Repeat is one failure that came back again and again in a thread, with no pass in between.
type Repeat struct {
	SessionRef
	Tool      string        `json:"tool"`
	Input     string        `json:"input"` // of the last call
	Error     string        `json:"error"`
	Count     int           `json:"count"`    // of the calls that failed so
	Failed    int           `json:"failures"` // the same
	Edits     int           `json:"edits_between"`
	FirstSeen scope.Instant `json:"first_seen"`
	LastSeen  scope.Instant `json:"last_seen"`
	MessageID string        `json:"message_id"` // of the first

	action      transcript.Action
	first, last activity.Ref
}

// FindLoops returns the loops of a scope.
func FindLoops(tx *store.Tx, in *scope.Scope, limit top.Limit) (*Loops, error) {
	files, err := activity.LoadFiles(tx)
	if err != nil {
		return nil, err
	}
	var repeats []*Repeat
	failures, edits := errorCounts{}, fileCounts{}
	err = activity.EachWith(tx, in, newStuckJob, func(s *activity.Session, streaks []*streak) {
		isInVain := map[*activity.Step]bool{}
		for _, stuck := range streaks {
			repeats = append(repeats, stuck.describe(s.Row))
			for _, edit := range stuck.edits {
				isInVain[edit] = true
			}
		}
		for step := range s.Calls() {
			grade := failure.GradeIn(step.Error)
			if isTroubleWithWork(step) && step.Action == transcript.Shell && grade > failure.Plain && grade.IsTelling() {
				failures.addStep(s, step)
			}
		}
		if len(isInVain) == 0 {
			return
		}
		files.EachTouch(s, func(file *activity.File, step *activity.Step) {
			if isInVain[step] {
				entry(edits, file).Add(s.Row)
			}
		})
	})
	if err != nil {
		return nil, err
	}
	l := &Loops{Scope: in.Describe()}
	l.Churn = edits.list(limit.Or(5), func(u *activity.Uses) bool { return u.Count > 1 })
	l.Errors, err = failures.list(tx, func(e *Error) bool { return e.Sessions >= leastRecurrences }, limit.Or(10))
	if err != nil {
		return nil, err
	}
	l.Repeats = top.Of(repeats, limit.Or(15), func(a, b *Repeat) int {
		return cmp.Or(b.Count-a.Count, b.Edits-a.Edits, cmp.Compare(b.LastSeen, a.LastSeen), cmp.Compare(a.last.Seq, b.last.Seq), cmp.Compare(a.row, b.row))
	})
	for _, r := range l.Repeats.Items {
		if err := r.addTexts(tx); err != nil {
			return nil, err
		}
	}
	return l, nameSessions(tx, l.Repeats.Items)
}

func (r *Repeat) addTexts(tx *store.Tx) error {
	const longest = 500
	first, err := r.first.Text(tx)
	if err != nil {
		return err
	}
	last, err := r.last.Text(tx)
	if err != nil {
		return err
	}
	r.MessageID, r.Error = first.ID, failure.Headline(last.Output)
	r.Input = activity.Start(activity.Subject(r.action, last.Text), longest)
	return nil
}

// isTroubleWithWork leaves out a search that found nothing, and the like.
func isTroubleWithWork(step *activity.Step) bool {
	return step.Verdict.Failed() && (step.Action != transcript.Shell || step.Purpose != shell.Looks)
}

// A streak is the calls that failed in one way.
type streak struct {
	failures []*activity.Step
	edits    []*activity.Step // between the first failure and the last
	pending  []*activity.Step // edits since the last
	passes   []*activity.Step // of other checks, since the last
}

func newStuckJob(tx *store.Tx) (store.Job[*activity.Session, []*streak], error) {
	finder, err := fixes.NewFinder(tx)
	return func(s *activity.Session) ([]*streak, error) {
		stuck := stuckIn(s, finder)
		return stuck, finder.Err
	}, err
}

// stuckIn returns a session's streaks that are long enough to be loops.
func stuckIn(s *activity.Session, finder *fixes.Finder) (stuck []*streak) {
	var open []*streak
	end := func(isOver func(*streak) bool) {
		open = slices.DeleteFunc(open, func(k *streak) bool {
			over := isOver(k)
			if over && len(k.failures) >= leastRepeats {
				stuck = append(stuck, k)
			}
			return over
		})
	}
	for step := range s.Calls() {
		end(func(k *streak) bool { return k.isEndedBy(step, finder) })
		if isTroubleWithWork(step) {
			at := slices.IndexFunc(open, func(k *streak) bool { return k.isContinuedBy(step) })
			if at < 0 {
				at, open = len(open), append(open, &streak{})
			}
			open[at].add(step)
		}
		for _, k := range open {
			if step.Changes() && step.Thread == k.failures[0].Thread {
				k.pending = append(k.pending, step)
			}
			if step.Purpose == shell.Checks && step.Verdict.Passed() {
				k.passes = append(k.passes, step)
			}
		}
	}
	end(func(*streak) bool { return true })
	return stuck
}

func isSameCall(a, b *activity.Step) bool {
	return a.Tool == b.Tool && (a.Input == b.Input || a.Purpose == shell.Checks && a.Run == b.Run)
}

// isEndedBy reports whether one of the streak's calls passes, or had passed in between, or the work has long moved on.
func (k *streak) isEndedBy(step *activity.Step, finder *fixes.Finder) bool {
	const mostEdits = 30
	last := k.failures[len(k.failures)-1]
	if step.Source != last.Source || len(k.pending) > mostEdits {
		return true
	}
	if step.Verdict.Failed() {
		return step.Error == last.Error && finder.PassBefore(step, k.passes) != nil
	}
	return step.Thread == last.Thread && step.Verdict.Passed() && slices.ContainsFunc(k.failures, func(f *activity.Step) bool { return finder.Reruns(step, f) })
}

// isContinuedBy takes a failure of any check with the same error. An error that tells little, or that
// is no check's, must be of the same call too.
func (k *streak) isContinuedBy(step *activity.Step) bool {
	last := k.failures[len(k.failures)-1]
	isTelling := step.Purpose == shell.Checks && failure.GradeIn(step.Error).IsTelling()
	return step.Thread == last.Thread && step.Error == last.Error && (isTelling || isSameCall(last, step))
}

// add passes over a second look at a failed check, with other flags or through another pipe.
func (k *streak) add(step *activity.Step) {
	if n := len(k.failures); n > 0 && step.Purpose == shell.Checks && len(k.pending) == 0 && step.Input != k.failures[n-1].Input {
		return
	}
	k.failures = append(k.failures, step)
	k.edits = append(k.edits, k.pending...)
	k.pending, k.passes = nil, nil
}

func (k *streak) describe(session int64) *Repeat {
	first, last := k.failures[0], k.failures[len(k.failures)-1]
	return &Repeat{
		SessionRef: SessionRef{row: session}, Tool: last.Tool, Count: len(k.failures), Failed: len(k.failures), Edits: len(k.edits),
		FirstSeen: scope.Instant(first.Time), LastSeen: scope.Instant(last.Time), action: last.Action, first: first.Ref(), last: last.Ref(),
	}
}
