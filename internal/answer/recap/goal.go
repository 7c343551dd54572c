package recap

import (
	"cmp"
	"slices"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/index/request"
	"lore/internal/index/scope"
	"lore/internal/index/title"
	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// A goal is what some work may be said to be for.
type goal struct {
	text string
	from Evidence
	most rank // that it may be given, where other words have a better claim; 0 for any

	isHandedIn bool // its stint opened a pull request, and so speaks for the whole branch
}

// A rank is how well a goal tells a reader what the work was.
type rank int

const (
	empty    rank = iota + 1 // "go ahead"
	upkeep                   // "fix the merge conflicts"
	leaning                  // on something that it does not say: "fix the tests", "ok, and the other one"
	partial                  // a commit's subject, or a remark on the way
	vague                    // "have a look at this and tell me why the export breaks"
	rambling                 // it had to be cut
	whole

	// likeBranch is added where a goal has the words of its branch's name.
	likeBranch = whole - vague + 1
)

// longestGoal is in bytes.
const longestGoal = 140

// addGoal gives a branch the goal with which it began, even before the period. Work on a shared branch
// has the goal of what was asked within the period, and so has talk, for which any branch may be checked out.
func (h *history) addGoal(w *Work) error {
	var found goal
	switch isTalk := !slices.ContainsFunc(w.stints, (*stint).worked); {
	case isShared(w.Branch), isTalk && len(w.stints) == 1:
		found = w.stints[0].goalInScope()
	case isTalk:
		found = bestGoal(w.Branch, w.stints)
	default:
		first, err := h.firstStints(place{w.ProjectPath, w.Branch}, int64(w.StartedAt))
		if err != nil {
			return err
		}
		found = bestGoal(w.Branch, together(first, w.stints))
	}
	w.Goal, w.GoalFrom = found.text, found.from
	return nil
}

// together returns a branch's first stints and some later ones, each once.
func together(first, later []*stint) []*stint {
	others := slices.DeleteFunc(slices.Clone(later), func(s *stint) bool { return slices.Contains(first, s) })
	return slices.Concat(first, others)
}

// firstStints returns the first few on a branch, of those that began by some time. A name that was
// out of use for long is taken to be that of a new branch.
func (h *history) firstStints(at place, by int64) ([]*stint, error) {
	const firstFew, longUnused = 2, 30 * 24 * 60 * 60 * 1000
	visits := slices.DeleteFunc(slices.Clone(h.visits[at]), func(v visit) bool { return v.startedAt > by })
	first := max(0, len(visits)-1)
	for first > 0 && visits[first].startedAt-visits[first-1].endedAt < longUnused {
		first--
	}
	return h.stintsOn(at.branch, visits[first:min(len(visits), first+firstFew)])
}

// bestGoal returns the first goal of some stints that has the words of the branch's name, or else the first
// stint's. That must be the goal of a fair part of the work, or the name itself stands.
func bestGoal(branch string, stints []*stint) goal {
	name := subjectOf(branch)
	first, owner := firstGoal(name, stints)
	if name == "" || first.echoes(name) || !owner.worked() {
		return first
	}
	if first.rank(name) > empty && !first.yieldsTo(name, owner) && owner.covers(first, stints) {
		return first
	}
	if !intent.NamesNothing(name) {
		return goal{text: name, from: first.from}
	}
	largest := slices.MaxFunc(stints, func(a, b *stint) int { return cmp.Compare(a.size(), b.size()) })
	return largest.goal(name)
}

// yieldsTo reports whether a branch's name says better what it is for than a goal that lacks its words. One commit's
// subject does not speak for several, and a request that had to be cut loses to a name that is a phrase.
func (g goal) yieldsTo(branchName string, owner *stint) bool {
	if g.isHandedIn || intent.NamesNothing(branchName) {
		return false
	}
	isQuoted := func(step *activity.Step) bool { return g.quotes(title.OfCommit(owner.log, step)) }
	if owner.has(isQuoted) {
		return owner.has(func(step *activity.Step) bool { return owner.commitsHere(step) && !isQuoted(step) })
	}
	return !intent.IsVague(branchName) && g.rank(branchName) < whole
}

// firstGoal returns the goal with which the first few stints began, and whose it is.
func firstGoal(branchName string, stints []*stint) (first goal, owner *stint) {
	const firstFew = 4
	hasWork := slices.ContainsFunc(stints, (*stint).worked)
	read := 0
	for _, s := range stints {
		if read == firstFew || first.rank(branchName) == whole+likeBranch && first.echoes(branchName) {
			break
		}
		offered := s.goal(branchName)
		if hasWork && !s.worked() && !offered.echoes(branchName) { // any branch may be checked out for talk
			continue
		}
		read++
		if owner == nil || offered.replaces(first, branchName, hasWork) {
			first, owner = offered, s
		}
	}
	return first, owner
}

// replaces reports whether a later stint's goal is taken over an earlier one's. Where there was work, better
// wording is not enough: a later session is more often an errand, however well it is put.
func (g goal) replaces(earlier goal, branchName string, hasWork bool) bool {
	if g.echoes(branchName) != earlier.echoes(branchName) {
		return g.echoes(branchName)
	}
	mayReplace := !hasWork || g.isHandedIn || earlier.rank(branchName) == empty
	return mayReplace && g.rank(branchName) > earlier.rank(branchName)
}

// goal returns the first of a stint's goals that is as good as any.
func (s *stint) goal(branchName string) (best goal) {
	var bestRank rank
	for _, candidate := range s.goals() {
		if slices.ContainsFunc(s.thrownAway, candidate.quotes) {
			continue
		}
		if r := candidate.rank(branchName); r > bestRank && (candidate.text != "" || bestRank == 0) {
			best, bestRank = candidate, r
		}
	}
	best.isHandedIn = s.goalOfPullRequest(0).text != ""
	return best
}

// echoes reports whether a goal has the words of a branch's name, and not just to say where an errand is.
func (g goal) echoes(branchName string) bool {
	lead, _, _ := strings.Cut(g.text, " (") // a title may add the names of files
	return intent.Echo(lead, branchName) > 0 && g.rank(branchName) > upkeep
}

func (g goal) rank(branchName string) rank {
	const terse = 5 // words; a title may name little, and still all that there is
	r := whole
	switch substance := intent.SubstanceOf(g.text); {
	case substance == intent.Empty:
		return empty
	case intent.IsUpkeep(g.text):
		return upkeep
	case substance == intent.Routine, intent.FollowsOn(g.text):
		r = leaning
	case intent.IsVague(g.text) && len(strings.Fields(g.text)) > terse:
		r = vague
	case strings.HasSuffix(g.text, "…"):
		r = rambling
	}
	if intent.Echo(g.text, branchName) > 0 {
		r += likeBranch
	}
	return min(r, cmp.Or(g.most, r))
}

// goals returns a stint's name, what was asked in it, and what it handed in. The request that opens a
// session has the best claim. One from its middle is often a remark that the work grew from.
func (s *stint) goals() []goal {
	steps := s.copyOfSteps()
	asked := s.goalAskedIn(steps)
	named := goal{text: s.name(steps), from: asked.from}
	if cut, isCut := strings.CutSuffix(named.text, "…"); !isCut || !strings.Contains(asked.text, cut) {
		asked.most = partial
	}
	switch opening := s.opening(); {
	case intent.AsksForReview(opening.text), intent.AnswersReview(opening.text):
		return s.goalsOfReview(opening, named)
	case s.spans[0].from > 0:
		return []goal{s.goalHandedIn(0, whole), named, asked}
	case isShared(s.branch):
		return []goal{named, asked, s.goalHandedIn(partial, partial)}
	case s.wandered():
		return []goal{s.goalHandedIn(0, partial), named, asked}
	}
	return []goal{named, s.goalHandedIn(whole, partial), asked}
}

// goalsOfReview leaves out the stint's commits. They mend details, and are not what the branch is for.
func (s *stint) goalsOfReview(opening, named goal) []goal {
	isFromCommit := s.has(func(step *activity.Step) bool { return named.quotes(title.OfCommit(s.log, step)) })
	if isFromCommit {
		return []goal{s.goalOfPullRequest(whole), opening}
	}
	return []goal{named, s.goalOfPullRequest(whole), opening}
}

// quotes reports whether a goal is a commit's subject, which may have been cut or added to.
func (g goal) quotes(subject string) bool {
	lead, _, _ := strings.Cut(g.text, "…")
	return subject != "" && lead != "" && (strings.HasPrefix(subject, lead) || strings.HasPrefix(lead, subject))
}

// wandered reports whether much was asked before the stint's branch was made. A title is then of the first of it.
func (s *stint) wandered() bool {
	const many = 6
	elsewhere := 0
	for _, at := range s.requestsIn(s.spans[0].from, s.spans[0].to) {
		if named(s.sites[s.log.Steps[at].Place].branch) == s.branch {
			break
		}
		elsewhere++
	}
	return elsewhere >= many
}

// name returns the session's title if that is about the stint, and else what its own steps would be called.
func (s *stint) name(steps []activity.Step) string {
	name := s.Title
	if len(s.stints) > 1 && (s.spans[0].from > 0 || !s.isTitleGiven) {
		name = cmp.Or(title.OfPart(s.log, steps), name)
	}
	return intent.Point(title.Lead(name), longestGoal)
}

// goalAskedIn returns the request that some steps are about. It has no text if that came before them.
func (s *stint) goalAskedIn(steps []activity.Step) goal {
	found := goal{from: Evidence{SessionID: s.ID, ShortID: s.ShortID, Timestamp: s.StartedAt}}
	if len(steps) == 0 {
		return found
	}
	found.from.Timestamp = scope.Instant(steps[0].Time)
	if asked := request.Trace(steps).Goal(s.log); asked != nil {
		start := &s.log.Steps[asked.Start.Seq]
		return goal{text: intent.Point(intent.Gist(s.log.Text(start).Text), longestGoal), from: s.evidence(start)}
	}
	if earlier := s.trail.Behind(&steps[0]); earlier != nil {
		found.from = s.evidence(&s.log.Steps[earlier.Start.Seq])
	}
	return found
}

// goalHandedIn returns the title of the stint's first pull request, or else the subject of its first
// commit, with the most that each may rank.
func (s *stint) goalHandedIn(ofRequest, ofCommit rank) goal {
	found := s.goalOfPullRequest(ofRequest)
	if found.text != "" {
		return found
	}
	for step := range s.steps() {
		if s.commitsHere(step) && found.rank("") <= leaning {
			found = goal{text: title.OfCommit(s.log, step), from: s.evidence(step), most: ofCommit}
		}
	}
	return found
}

// goalOfPullRequest returns the title of the first that the stint opened in its project.
func (s *stint) goalOfPullRequest(most rank) goal {
	for step := range s.steps() {
		if step.Type != transcript.Tool || !slices.ContainsFunc(step.Made, activity.Made.IsPullRequest) {
			continue
		}
		if given := titleGiven(s.log.Text(step).Text); given != "" && s.elsewhere(step, "create") == "" {
			return goal{text: given, from: s.evidence(step), most: most}
		}
	}
	return goal{}
}

// goalInScope returns the goal of the part of a stint that counts or, if that only carries on, of the whole.
func (s *stint) goalInScope() goal {
	counted := slices.DeleteFunc(s.copyOfSteps(), func(step activity.Step) bool { return !step.Counts })
	if len(counted) > 0 && len(s.requestsIn(s.spans[0].from, int(counted[0].Seq))) > 0 {
		found := s.goalAskedIn(counted)
		found.text = intent.Point(title.Lead(title.OfPart(s.log, counted)), longestGoal)
		if found.rank("") > leaning {
			return found
		}
	}
	return bestGoal(s.branch, []*stint{s})
}

// gistOf returns a task in few words. Those of a "yes" are what it accepted.
func (t *timeline) gistOf(r *request.Request) string {
	reason := r.InLog(t.log)
	if reason.Kind == request.Plan {
		return reason.Asked.Text
	}
	asked := intent.Gist(reason.Asked.Text)
	if intent.SubstanceOf(asked) == intent.Specific {
		return asked
	}
	return cmp.Or(intent.ClosingQuestion(reason.Accepted.Text), reason.Accepted.Text, asked)
}
