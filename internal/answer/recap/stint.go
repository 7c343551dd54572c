package recap

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"lore/internal/answer/cost"
	"lore/internal/index/activity"
	"lore/internal/index/title"
	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// This file decides which branch each step was for. That is not always the one checked out at the
// time: people begin on main, and make the branch when there is something to commit.

// A stint is all that one session did for one branch.
type stint struct {
	*timeline
	branch string
	spans  []span // of the session's
	usage  cost.Sum

	committedAt int64            // when a commit in the scope last took its changes, by anyone's hand
	uncommitted []*activity.Step // the edits that it kept, and that no command of its own committed
	isUndone    bool             // those edits were, later
	thrownAway  []string         // the subjects of commits that it reset away with their changes

	isGuest bool // it is for another branch than the scope's, and some of it was done on that one
}

// A span is a run of a session's steps, from one index up to another, that are for one branch.
type span struct {
	branch   string
	from, to int
}

// isShared reports whether a branch takes work of every kind, so that it has no one goal.
func isShared(branch string) bool {
	return slices.Contains([]string{"", "main", "master", "trunk", "develop", "development", "dev", "staging"}, branch)
}

// named returns "" for a detached head.
func named(branch string) string {
	if branch == "HEAD" {
		return ""
	}
	return branch
}

// divide cuts the session into stints.
func (t *timeline) divide() {
	runs := t.checkedOut()
	for i, next := range runs {
		comesBack := i > 0 && i+1 < len(runs) && runs[i+1].branch == runs[i-1].branch
		if i > 0 && t.isPassing(next, comesBack) {
			next.branch = t.spans[len(t.spans)-1].branch
		}
		t.addSpan(next)
	}
	for _, sp := range t.spans {
		at := slices.IndexFunc(t.stints, func(s *stint) bool { return s.branch == sp.branch })
		if at < 0 {
			at = len(t.stints)
			t.stints = append(t.stints, &stint{timeline: t, branch: sp.branch})
		}
		t.stints[at].spans = append(t.stints[at].spans, sp)
	}
}

// checkedOut returns the runs of steps on each branch. A step with none, as in a rebase, stays with its
// neighbours. What a commit prints outranks the client, which may record the branch late or only once.
func (t *timeline) checkedOut() []span {
	spans := []span{{}}
	recorded := ""
	for i := range t.log.Steps {
		step, last := &t.log.Steps[i], &spans[len(spans)-1]
		branch := last.branch
		if step.Thread == "" {
			now := named(t.sites[step.Place].branch)
			isBack := !isShared(now) && len(t.requestsIn(i, i+1)) > 0 // from a commit in another worktree
			if now != "" && now != recorded || isBack {
				branch, recorded = now, now
			}
			branch = cmp.Or(t.committedOn(step), branch)
		}
		if last.branch == "" || branch == last.branch {
			last.branch, last.to = branch, i+1
		} else {
			spans = append(spans, span{branch, i, i + 1})
		}
	}
	return spans
}

// isPassing reports whether nothing was done in a span, and nothing asked. If the session comes back to
// the branch that it left, it is enough that nothing new was asked.
func (t *timeline) isPassing(sp span, comesBack bool) bool {
	isAsked := slices.ContainsFunc(t.requestsIn(sp.from, sp.to), func(at int) bool { return !comesBack || t.isNewSubject(&t.log.Steps[at]) })
	return !isAsked && !t.any(sp.from, sp.to, t.produces)
}

// produces reports whether a step is more than talk.
func (t *timeline) produces(step *activity.Step) bool {
	return t.changes(step) || t.delivers(step) || step.Type == transcript.Plan
}

// worked reports whether a stint did more than talk.
func (s *stint) worked() bool { return s.has(s.produces) }

// addSpan appends a span, which takes from the one before whatever led up to it.
func (t *timeline) addSpan(next span) {
	if n := len(t.spans); n > 0 && t.spans[n-1].branch != next.branch {
		last := &t.spans[n-1]
		last.to = t.leadIn(*last, next)
		next.from = last.to
		if !t.any(last.from, last.to, isWork) {
			next.from = last.from
			t.spans = t.spans[:n-1]
		}
	}
	if n := len(t.spans); n > 0 && t.spans[n-1].branch == next.branch {
		t.spans[n-1].to = next.to
		return
	}
	t.spans = append(t.spans, next)
}

// leadIn returns where the work for the next span began, which may be within the last. What came
// before a commit stays with that commit.
func (t *timeline) leadIn(last, next span) int {
	undelivered := last.from
	for i := last.from; i < last.to; i++ {
		if t.delivers(&t.log.Steps[i]) {
			undelivered = i + 1
		}
	}
	requests := t.requestsIn(undelivered, last.to)
	opening := t.openingRequest(next)
	if len(requests) == 0 {
		return t.branchedFrom(last, next, opening)
	}
	first, current := requests[0], requests[len(requests)-1]
	isOnlyTalk := undelivered == last.from && !t.any(last.from, last.to, t.changes)
	switch {
	case isOnlyTalk && opening != nil && t.followsUp(opening):
		return first // one conversation, while the branch was changed in another window
	case opening != nil && t.isNewSubject(opening):
		return last.to
	case isShared(last.branch):
		return t.branchedFrom(span{last.branch, last.from, first}, next, &t.log.Steps[first])
	case isOnlyTalk && opening == nil && t.any(next.from, next.to, t.delivers):
		return first // the branch was only left checked out from earlier work
	case t.any(first, current, t.changes) && !t.any(current, last.to, t.changes) && t.deliversAtOnce(next):
		return first
	case opening == nil:
		return current
	}
	return last.to
}

// branchedFrom returns the end of the last span or, if the next is for its last commits, where their work began.
// People commit on main and only then make the branch: it is named like the commits, and nothing new is asked.
func (t *timeline) branchedFrom(last, next span, opening *activity.Step) int {
	if !isShared(last.branch) || isShared(next.branch) || opening != nil && t.isNewSubject(opening) {
		return last.to
	}
	from, isNamedAfter := last.to, false
	for i := last.to - 1; i >= last.from; i-- {
		switch step := &t.log.Steps[i]; {
		case t.commits(step) && intent.Echo(title.OfCommit(t.log, step), subjectOf(next.branch)) > 0:
			isNamedAfter = true
		case t.commits(step):
			return from
		case t.changes(step) && isNamedAfter:
			if requests := t.requestsIn(last.from, i); len(requests) > 0 {
				from = requests[len(requests)-1]
			}
		}
	}
	return from
}

// subjectOf returns the words of a branch's name, of which a shared one has none.
func subjectOf(branch string) string {
	if isShared(branch) {
		return ""
	}
	return strings.NewReplacer("-", " ", "_", " ").Replace(path.Base(branch))
}

// followsUp reports whether a request responds to the reply before it, and turns to nothing else.
func (t *timeline) followsUp(request *activity.Step) bool {
	asked := intent.Gist(t.log.Text(request).Text)
	return intent.FollowsOn(asked) && !intent.TurnsAway(asked)
}

// isNewSubject reports whether a request names something other than what the session began with.
func (t *timeline) isNewSubject(request *activity.Step) bool {
	asked := intent.Gist(t.log.Text(request).Text)
	return intent.SubstanceOf(asked) == intent.Specific && intent.Echo(asked, t.Title) < 2
}

// openingRequest returns the request that a span begins with, or nil if the agent was already at work.
func (t *timeline) openingRequest(sp span) *activity.Step {
	requests := t.requestsIn(sp.from, sp.to)
	if len(requests) == 0 || t.any(sp.from, requests[0], isTheAgents) {
		return nil
	}
	return &t.log.Steps[requests[0]]
}

// deliversAtOnce reports whether a span commits before it changes anything, and so commits earlier changes.
func (t *timeline) deliversAtOnce(sp span) bool {
	for i := sp.from; i < sp.to && !t.changes(&t.log.Steps[i]); i++ {
		if t.delivers(&t.log.Steps[i]) {
			return true
		}
	}
	return false
}

// requestsIn returns the indexes of the requests that begin among some steps.
func (t *timeline) requestsIn(from, to int) []int {
	first, _ := slices.BinarySearch(t.requests, from)
	end, _ := slices.BinarySearch(t.requests, to)
	return t.requests[first:end]
}

func (t *timeline) any(from, to int, is func(*activity.Step) bool) bool {
	for i := from; i < to; i++ {
		if is(&t.log.Steps[i]) {
			return true
		}
	}
	return false
}

// changes reports whether a step changed a file of the project. Plans and scratch files lie elsewhere.
func (t *timeline) changes(step *activity.Step) bool {
	return step.Changes() && slices.ContainsFunc(step.Files, func(file int64) bool { return t.log.File(step, file).InProject })
}

func isTheAgents(step *activity.Step) bool {
	return step.Type == transcript.Reply || step.Type == transcript.Plan || step.Type == transcript.Tool && step.Tool != transcript.UserShell
}

// steps yields those of the stint, whether or not they count.
func (s *stint) steps() iter.Seq[*activity.Step] {
	return func(yield func(*activity.Step) bool) {
		for _, sp := range s.spans {
			for i := sp.from; i < sp.to; i++ {
				if !yield(&s.log.Steps[i]) {
					return
				}
			}
		}
	}
}

// copyOfSteps returns those of the stint in one slice.
func (s *stint) copyOfSteps() (steps []activity.Step) {
	for _, sp := range s.spans {
		steps = append(steps, s.log.Steps[sp.from:sp.to]...)
	}
	return steps
}

func (s *stint) owns(step *activity.Step) bool {
	return slices.ContainsFunc(s.spans, func(sp span) bool { return sp.from <= int(step.Seq) && int(step.Seq) < sp.to })
}

// has reports whether some step of the stint is of a kind.
func (s *stint) has(is func(*activity.Step) bool) bool {
	return slices.ContainsFunc(s.spans, func(sp span) bool { return s.any(sp.from, sp.to, is) })
}

// turns returns the steps from each request to the next. The first may lack its request.
func (s *stint) turns() (turns [][]activity.Step) {
	for _, sp := range s.spans {
		from := sp.from
		for _, next := range slices.Concat(s.requestsIn(sp.from, sp.to), []int{sp.to}) {
			if next > from {
				turns = append(turns, s.log.Steps[from:next])
			}
			from = next
		}
	}
	return turns
}

// endsSession reports whether the session did nothing for another branch afterwards.
func (s *stint) endsSession() bool { return s.spans[len(s.spans)-1].to == len(s.log.Steps) }

// times returns those of the first and the last of the steps that have one and are of a kind.
func (s *stint) times(is func(*activity.Step) bool) (first, last int64) {
	for step := range s.steps() {
		if step.Time > 0 && is(step) {
			first = min(cmp.Or(first, step.Time), step.Time)
			last = max(last, step.Time)
		}
	}
	return first, last
}

// isWork leaves out what a client does by itself, as when a session is closed.
func isWork(step *activity.Step) bool {
	return isTheAgents(step) || step.Type == transcript.Prompt && step.Cue != intent.FromClient
}

func isCountedWork(step *activity.Step) bool { return step.Counts && isWork(step) }
