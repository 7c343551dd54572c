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

func (f *Finder) commandOf(step *activity.Step) *command {
	if f.commands[step.Input] == nil {
		text, err := step.Ref().Command(f.tx)
		f.Err = cmp.Or(f.Err, err)
		f.commands[step.Input] = readCommand(text)
	}
	return f.commands[step.Input]
}

// An openError is one that no run has yet got past.
type openError struct {
	*Fix
	by      activity.Step // its last run
	command *command
	waiting []shell.Shape // the checks of that run which have not passed since

	// Since its last run.
	calls, commands int
	hasEdits        bool
	hasChanges      bool // by a command
}

func (e *openError) grade() failure.Grade { return failure.GradeIn(e.signature) }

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
		if !isCommand && (!step.Changes() || len(threads) == 0) {
			continue
		}
		k := key{step.Source, step.Thread, f.repositories[step.Place]}
		if threads[k] == nil && step.Verdict.Failed() {
			threads[k] = &thread{Finder: f, session: s.Row}
		}
		if t := threads[k]; t != nil {
			t.follow(step)
		}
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
	if len(t.open) == 0 && !step.Verdict.Failed() {
		return
	}
	if step.Purpose == shell.Looks && !t.mattersAsALook(step) {
		return
	}
	for _, e := range t.open {
		e.calls++
		e.hasEdits = e.hasEdits || step.Changes()
	}
	if step.Changes() {
		return
	}
	c := t.commandOf(step)
	for _, e := range t.open {
		e.commands++
		// A script may edit a file and then check it. One that merely runs again changes nothing.
		e.hasChanges = e.hasChanges || c.changesThings && step.Input != e.by.Input && (step.Purpose == shell.Checks || !c.resembles(e.command) && step.Run != e.by.Run)
	}
	switch {
	case c.leavesTheTree:
	case step.Verdict.Failed():
		t.fail(step, c)
	case step.Verdict.Passed():
		t.open = slices.DeleteFunc(t.open, func(e *openError) bool { return t.pass(e, step, c) })
	}
}

// mattersAsALook passes over a search that found nothing, and nearly all that only looks. It takes one
// that met an error, such as a missing file, and its next run.
func (t *thread) mattersAsALook(step *activity.Step) bool {
	if step.Verdict.Failed() {
		return failure.GradeIn(step.Error) == failure.Message
	}
	return slices.ContainsFunc(t.open, func(e *openError) bool { return e.by.Input == step.Input })
}

func (t *thread) fail(step *activity.Step, c *command) {
	var repeated *openError
	t.open = slices.DeleteFunc(t.open, func(e *openError) bool {
		isUnchanged := !e.hasEdits && !e.hasChanges
		switch isRerun := e.isRunAgainBy(step, c); {
		case e.signature == step.Error && (isRerun || e.grade().IsTelling()):
			repeated = e
		// With nothing changed, it is the same failure, seen through another pipe or with other flags.
		case isUnchanged && step.Purpose == shell.Checks && e.by.Purpose == shell.Checks && e.grade().IsVaguerThan(failure.GradeIn(step.Error)):
			return true
		case isUnchanged && isRerun:
			repeated = cmp.Or(repeated, e)
		case isRerun && e.gone == 0:
			e.gone = step.Seq
			e.CuredBy = e.remedy()
		}
		e.failedSeqs[step.Seq] = e.failedSeqs[step.Seq] || step.Run == e.by.Run
		return false
	})
	if repeated == nil {
		repeated = &openError{Fix: &Fix{
			Subagent: step.Thread, FailedAt: scope.Instant(step.Time), Seen: 1, SeenSessions: 1,
			session: t.session, signature: step.Error, failed: step.Ref(), failedSeqs: map[int64]bool{},
		}}
		t.open = append(t.open, repeated)
	}
	repeated.Failures++
	repeated.failedSeqs[step.Seq], repeated.lastSeen, repeated.gone = true, step.Seq, 0
	*repeated = openError{Fix: repeated.Fix, by: *step, command: c, waiting: c.suspects(failure.GradeIn(repeated.signature))}
}

// isRunAgainBy reports whether a step does at least what the error's last run did.
func (e *openError) isRunAgainBy(step *activity.Step, c *command) bool {
	if step.Input == e.by.Input || step.Run == e.by.Run && !c.isAdHoc && c.sharesFolderWith(e.command) {
		return true
	}
	return len(e.waiting) > 0 && len(c.leaves(e.waiting)) == 0 && c.sharesFolderWith(e.command)
}

// pass reports whether a step that passed gets past an error, and then notes the fix.
func (t *thread) pass(e *openError, step *activity.Step, c *command) bool {
	const soonAfter = 3 // commands
	isRerun := e.isRunAgainBy(step, c)
	isPutDifferently := e.commands <= soonAfter && !e.hasEdits && !e.grade().IsOfTheCode() && c.resembles(e.command)
	if !isRerun && !isPutDifferently {
		if c.sharesFolderWith(e.command) {
			e.waiting = c.leaves(e.waiting)
		}
		return false
	}
	if e.gone == 0 {
		e.gone, e.CuredBy = step.Seq, e.remedy()
		if !isRerun || e.CuredBy == ByRetry && (c.differsFrom(e.command) || step.Run != e.by.Run && !e.grade().IsOfTheCode()) {
			e.CuredBy = ByChangedCommand
		}
	}
	e.PassedAt, e.passed = scope.Instant(step.Time), step.Ref()
	if step.Counts {
		t.found = append(t.found, e.Fix)
	}
	return true
}

func (e *openError) remedy() Remedy {
	switch {
	case e.hasEdits:
		return ByEdit
	case e.hasChanges:
		return ByCommand
	}
	return ByRetry
}
