package recap

import (
	"cmp"
	"slices"
	"strings"

	"lore/internal/answer/digest"
	"lore/internal/index/activity"
	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// A Result is one thing that came of some work.
type Result struct {
	Text   string `json:"text"`
	Source Source `json:"source"`
	Ref    string `json:"ref,omitempty"` // a commit's hash, or a pull request's URL
	Caveat
	Evidence

	lines   int  // that it accounts for
	isMinor bool // it is given only for want of another
}

// A Source is where a result's words are from.
type Source string

// The sources.
const (
	FromPullRequest Source = "pull_request" // its title
	FromCommit      Source = "commit"       // its subject
	FromReply       Source = "reply"
	FromRequest     Source = "request" // that changes were made for, where the reply does not tell of them
	FromPlan        Source = "plan"    // its heading
	FromFiles       Source = "files"   // their names, where too little was said of the changes
)

// addResults picks the few that account for most of the work. A pull request's title stands for all of
// it, and talk is reported only where nothing was changed.
func (w *Work) addResults() {
	w.Results = []Result{}
	for _, find := range []func() []Result{w.resultsOfPullRequests, w.resultsOfCommits, w.resultsUncommitted, w.resultsTakenBack} {
		if found := find(); len(found) > 0 {
			w.Results = found
			break
		}
	}
	w.Results = append(w.Results, weightiest(w.resultsElsewhere())...)
	if len(w.Results) == 0 {
		w.Results = append(w.Results, w.resultsOfTalk()...)
	}
	texts := make([]string, len(w.Results))
	for i, r := range w.Results {
		texts[i] = r.Text
		if i+1 < len(texts) {
			texts[i] = strings.TrimSuffix(r.Text, ".")
		}
		texts[i] += r.Suffix()
	}
	w.Result = strings.Join(texts, "; ")
}

// weightiest returns the few results that account for most lines, in order of time.
func weightiest(results []Result) []Result {
	const most = 3
	if slices.ContainsFunc(results, func(r Result) bool { return !r.isMinor }) {
		results = slices.DeleteFunc(results, func(r Result) bool { return r.isMinor })
	}
	slices.SortStableFunc(results, func(a, b Result) int { return cmp.Compare(b.lines, a.lines) })
	results = results[:min(len(results), most)]
	slices.SortStableFunc(results, func(a, b Result) int { return cmp.Compare(a.Timestamp, b.Timestamp) })
	return results
}

func (p PullRequest) result() Result {
	return Result{Text: p.Title, Source: FromPullRequest, Ref: p.URL, Caveat: p.Caveat, Evidence: p.Evidence}
}

func (c Commit) result() Result {
	isMinor := c.IsUndone || intent.IsUpkeep(c.Subject) || intent.SubstanceOf(c.Subject) != intent.Specific
	return Result{Text: c.Subject, Source: FromCommit, Ref: c.Hash, Caveat: c.Caveat, Evidence: c.Evidence, lines: c.weight, isMinor: isMinor}
}

// resultsOfPullRequests leaves it to the commits if there are many, and the one title is the goal already.
func (w *Work) resultsOfPullRequests() (results []Result) {
	const many = 5
	for _, p := range w.PullRequests {
		if p.Title != "" && p.Repository == "" {
			results = append(results, p.result())
		}
	}
	if len(results) == 1 && results[0].Text == w.Goal && !results[0].IsUndone && len(w.ownCommits()) >= many {
		return nil
	}
	return weightiest(results)
}

// resultsElsewhere returns the pull requests of other repositories, and the commits of those that got none.
func (w *Work) resultsElsewhere() (results []Result) {
	hasRequest := map[string]bool{}
	for _, p := range w.PullRequests {
		if p.Title != "" && p.Repository != "" {
			results = append(results, p.result())
			hasRequest[p.Repository] = true
		}
	}
	for _, c := range w.Commits {
		if c.Repository != "" && !hasRequest[c.Repository] {
			results = append(results, c.result())
		}
	}
	return results
}

// resultsOfCommits returns the commits, if there are any, and what else weighs as much.
func (w *Work) resultsOfCommits() (results []Result) {
	const leastWeight = 40 // a commit's lines may be unseen, and its subject was written to be read alone
	heaviest := leastWeight
	for _, c := range w.ownCommits() {
		r := c.result()
		results = append(results, r)
		if !r.isMinor {
			heaviest = max(heaviest, r.lines)
		}
	}
	if len(results) == 0 {
		return nil
	}
	// A merge, say, would hide that there was other work.
	tells := slices.ContainsFunc(results, func(r Result) bool { return !r.isMinor })
	if !tells && slices.ContainsFunc(w.stints, (*stint).leftEdits) {
		return nil
	}
	return weightiest(append(results, w.resultsOfTasks(w.tasks(), heaviest)...))
}

// leftEdits reports whether some of a stint's edits are in no commit that is known.
func (s *stint) leftEdits() bool {
	return slices.ContainsFunc(s.uncommitted, func(edit *activity.Step) bool { return edit.Time >= s.committedAt })
}

// resultsUncommitted are for work of which no commit gives an account. The files' names lead unless
// most of it is told of, lest a detail pass for the whole.
func (w *Work) resultsUncommitted() []Result {
	tasks := w.tasks()
	told := weightiest(w.resultsOfTasks(tasks, 0))
	if repliesTellMost(told, tasks) {
		return told
	}
	return slices.Concat(w.resultsOfFiles(), told, w.resultsOfPlans())
}

// resultsOfPlans returns the last plan, if nothing was changed afterwards.
func (w *Work) resultsOfPlans() (results []Result) {
	for _, s := range w.stints {
		for step := range s.steps() {
			switch {
			case !step.Counts:
			case step.Type == transcript.Plan && step.Cue != intent.HandedPlan && step.Thread == "":
				results = []Result{{Text: planned(s.log.Text(step).Text), Source: FromPlan, Evidence: s.evidence(step)}}
			case s.changes(step):
				results = nil
			}
		}
	}
	return results
}

func planned(plan string) string {
	return "Planned: " + intent.Shorten(cmp.Or(intent.Heading(plan), intent.Goal(plan)), longestItem)
}

// resultsOfTalk returns the last answer to the request that the goal is from, which later sessions may have
// made again. Any other may be on another matter.
func (w *Work) resultsOfTalk() []Result {
	var asked string
	var results []Result
	isFound := false
	for _, s := range w.stints {
		for _, turn := range s.turns() {
			reply := closingReply(turn)
			if reply == nil || !reply.Counts {
				continue
			}
			request := s.log.Text(&turn[0]).Text
			isFirst := !isFound && s.ID == w.GoalFrom.SessionID && reply.Time >= int64(w.GoalFrom.Timestamp)
			isRepeat := isFound && s.ID != w.GoalFrom.SessionID && request == asked
			if !isFirst && !isRepeat {
				continue
			}
			asked, isFound = request, true
			if r, isTold := s.accountOf(turn, ""); isTold {
				results = []Result{r}
			}
		}
	}
	return results
}

// accountOf returns what the reply that ended a turn says was done or found, of what was asked.
func (s *stint) accountOf(turn []activity.Step, asked string) (Result, bool) {
	reply := closingReply(turn)
	if reply == nil || !reply.Counts {
		return Result{}, false
	}
	said := s.log.Text(reply).Text
	text := cmp.Or(intent.Account(said), intent.Confirmation(said, asked))
	return Result{Text: text, Source: FromReply, Evidence: s.evidence(reply)}, text != ""
}

// closingReply returns the reply that ended a turn, or nil if the turn was cut short or ended in a plan.
func closingReply(turn []activity.Step) *activity.Step {
	reply, call := digest.Ending(turn)
	if reply == nil || reply.Type != transcript.Reply || reply.Cue == intent.Unfinished || call != nil && call.Action != transcript.Todo {
		return nil
	}
	return reply
}
