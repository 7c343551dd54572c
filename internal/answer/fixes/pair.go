package fixes

import (
	"cmp"
	"slices"

	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/failure"
	"lore/internal/text/shell"
	"lore/internal/text/verdict"
	"lore/internal/transcript"
)

// A Finder pairs errors with the runs that got past them. It keeps the first error in reading commands.
type Finder struct {
	Err error

	tx       *store.Tx
	commands map[uint32]*command // by input

	// repositories says which each place is in, where git has said so. The same words in another
	// repository are another command.
	repositories map[int64]string
}

// NewFinder returns a finder for a store.
func NewFinder(tx *store.Tx) (*Finder, error) {
	f := &Finder{tx: tx, commands: map[uint32]*command{}, repositories: map[int64]string{}}
	var place int64
	return f, tx.Each("SELECT id, project FROM place JOIN workdir ON path = dir WHERE from_git", func(row store.Row) error {
		err := row.Scan(&place)
		f.repositories[place] = string(row.Bytes(1))
		return err
	})
}

// NewJob is [Finder.In] for [activity.EachWith].
func NewJob(tx *store.Tx) (store.Job[*activity.Session, []*Fix], error) {
	f, err := NewFinder(tx)
	return func(s *activity.Session) ([]*Fix, error) {
		found := f.In(s)
		return found, f.Err
	}, err
}

func (f *Finder) commandOf(step *activity.Step) *command {
	if f.commands[step.Input] == nil {
		text, err := step.Ref().Command(f.tx)
		f.Err = cmp.Or(f.Err, err)
		f.commands[step.Input] = readCommand(text)
	}
	return f.commands[step.Input]
}

// Reruns reports whether a call does at least what an earlier one that failed did, so that its passing
// is the end of that failure.
func (f *Finder) Reruns(later, failed *activity.Step) bool {
	switch {
	case later.Tool != failed.Tool || later.Input == failed.Input:
		return later.Tool == failed.Tool
	case later.Action != transcript.Shell || later.Purpose != failed.Purpose || later.Purpose == shell.Looks:
		return false
	case later.Purpose == shell.Runs && later.Run != failed.Run:
		return false
	}
	now, then := f.commandOf(later), f.commandOf(failed)
	if !now.sharesFolderWith(then) || now.leavesTheTree {
		return false
	}
	return later.Run == failed.Run && !now.isAdHoc || now.isCheck && now.covers(then, failure.GradeIn(failed.Error))
}

// PassBefore returns the first of some runs that passed which a later failure repeats, or nil. An error
// that this failure has must have been gone then, whichever command had it before.
func (f *Finder) PassBefore(failed *activity.Step, passes []*activity.Step) *activity.Step {
	for _, pass := range passes {
		if pass.Purpose == shell.Checks && f.Reruns(pass, failed) {
			return pass
		}
	}
	return nil
}

// An openError is one that no run has yet got past.
type openError struct {
	*Fix
	runs []*activity.Step // that had it

	// Since the last of those.
	calls    int
	hasEdits bool
	commands []*activity.Step
	passes   []*activity.Step // those of them that passed
}

func (e *openError) grade() failure.Grade { return failure.GradeIn(e.signature) }

func (e *openError) last() *activity.Step { return e.runs[len(e.runs)-1] }

// A thread is followed from step to step.
type thread struct {
	*Finder
	session int64
	open    []*openError
	found   []*Fix
}

// In returns a session's fixes, without their texts. The pass must count; the failure may be history
// that a fork copied, or older than the scope.
func (f *Finder) In(s *activity.Session) (found []*Fix) {
	type key struct {
		source             int64
		thread, repository string
	}
	threads := map[key]*thread{}
	for i := range s.Steps {
		step := &s.Steps[i]
		isCommand := step.Action == transcript.Shell && step.Verdict != verdict.NotRun
		if !isCommand && !step.Changes() || len(threads) == 0 && !step.Verdict.Failed() {
			continue
		}
		k := key{step.Source, step.Thread, f.repositories[step.Place]}
		if threads[k] == nil {
			threads[k] = &thread{Finder: f, session: s.Row}
		}
		threads[k].follow(step)
	}
	for _, t := range threads {
		found = append(found, t.found...)
	}
	return found
}

func (t *thread) follow(step *activity.Step) {
	// A pass this long after an error has little to do with it.
	const mostCalls = 60
	t.open = slices.DeleteFunc(t.open, func(e *openError) bool { return e.calls > mostCalls })
	if len(t.open) == 0 && !step.Verdict.Failed() || step.Purpose == shell.Looks && !t.mattersAsALook(step) {
		return
	}
	for _, e := range t.open {
		e.calls++
		e.hasEdits = e.hasEdits || step.Changes()
	}
	if step.Changes() {
		return
	}
	for _, e := range t.open {
		e.commands = append(e.commands, step)
	}
	switch {
	case step.Verdict.Failed() && (step.Purpose != shell.Checks || !t.commandOf(step).leavesTheTree):
		t.fail(step)
	case step.Verdict.Passed():
		t.open = slices.DeleteFunc(t.open, func(e *openError) bool { return t.pass(e, step) })
	}
}

// hasChanges reports whether a command has changed something since an error's last run. A script may
// edit a file and then check it. One that only tries again changes nothing.
//
// Reading and parsing commands is most of the work here, so this is asked only where there was no edit.
func (t *thread) hasChanges(e *openError) bool {
	last := e.last()
	return slices.ContainsFunc(e.commands, func(step *activity.Step) bool {
		if step.Input == last.Input || step.Purpose == shell.Looks {
			return false
		}
		c := t.commandOf(step)
		isAnotherTry := !c.isCheck && (step.Run == last.Run || c.resembles(t.commandOf(last)))
		return !isAnotherTry && c.script.Changes()
	})
}

// mattersAsALook passes over a search that found nothing, and nearly all that only looks. It takes one
// that met an error, such as a missing file, and its next run.
func (t *thread) mattersAsALook(step *activity.Step) bool {
	if step.Verdict.Failed() {
		return failure.GradeIn(step.Error) == failure.Message
	}
	return slices.ContainsFunc(t.open, func(e *openError) bool { return e.last().Input == step.Input })
}

// isRerun reports whether a step runs again any of the commands that had an error.
func (t *thread) isRerun(step *activity.Step, e *openError) bool {
	const latest = 10
	return slices.ContainsFunc(e.runs[max(0, len(e.runs)-latest):], func(run *activity.Step) bool { return t.Reruns(step, run) })
}

func (t *thread) fail(step *activity.Step) {
	var repeated *openError
	t.open = slices.DeleteFunc(t.open, func(e *openError) bool {
		if e.signature == step.Error && e.hasEdits {
			if pass := t.PassBefore(step, e.passes); pass != nil {
				t.note(e, pass, ByEdit)
				return true
			}
		}
		isRerun := t.isRerun(step, e)
		isUnchanged := func() bool { return !e.hasEdits && !t.hasChanges(e) }
		switch {
		case e.signature == step.Error && (isRerun || e.grade().IsTelling()):
			repeated = e
		// With nothing changed, it is the same failure, seen through another pipe or with other flags.
		case step.Purpose == shell.Checks && e.last().Purpose == shell.Checks && e.grade().IsVaguerThan(failure.GradeIn(step.Error)) && isUnchanged():
			return true
		case isRerun && isUnchanged():
			repeated = cmp.Or(repeated, e)
		case isRerun:
			e.reruns = append(e.reruns, step.Seq)
		}
		return false
	})
	if repeated == nil {
		repeated = &openError{Fix: &Fix{
			Subagent: step.Thread, FailedAt: scope.Instant(step.Time), Seen: 1, SeenSessions: 1,
			session: t.session, signature: step.Error, failed: step.Ref(),
		}}
		t.open = append(t.open, repeated)
	}
	repeated.Failures++
	repeated.lastSeen, repeated.reruns = step.Seq, append(repeated.reruns, step.Seq)
	*repeated = openError{Fix: repeated.Fix, runs: append(repeated.runs, step)}
}

// pass reports whether a step that passed gets past an error, and then notes the fix.
func (t *thread) pass(e *openError, step *activity.Step) bool {
	isRerun := t.isRerun(step, e)
	switch {
	case !isRerun && !t.isPutDifferently(step, e):
		e.passes = append(e.passes, step)
		return false
	case !isRerun:
		t.note(e, step, ByChangedCommand)
	case e.hasEdits:
		t.note(e, step, ByEdit)
	case t.hasChanges(e):
		t.note(e, step, ByCommand)
	case step.Input != e.last().Input && t.commandOf(step).differsFrom(t.commandOf(e.last()), e.grade()):
		t.note(e, step, ByChangedCommand)
	case step.Input != e.last().Input && step.Purpose == shell.Checks && t.commandOf(e.last()).script.Changes():
		// The script that failed broke the code itself, to see a test fail.
	case e.grade().IsTelling() || step.Input == e.last().Input:
		t.note(e, step, ByRetry)
	}
	return true
}

// isPutDifferently reports whether a step is another try, soon after, at a command that was put wrongly.
func (t *thread) isPutDifferently(step *activity.Step, e *openError) bool {
	const soonAfter = 3 // commands
	if len(e.commands) > soonAfter || e.hasEdits || e.grade().IsOfTheCode() || step.Purpose != e.last().Purpose {
		return false
	}
	failed := t.commandOf(e.last())
	return !failed.isAdHoc && t.commandOf(step).resembles(failed)
}

func (t *thread) note(e *openError, pass *activity.Step, remedy Remedy) {
	e.CuredBy, e.PassedAt, e.passed = remedy, scope.Instant(pass.Time), pass.Ref()
	e.reruns = slices.DeleteFunc(e.reruns, func(seq int64) bool { return seq > pass.Seq })
	if pass.Counts {
		t.found = append(t.found, e.Fix)
	}
}
