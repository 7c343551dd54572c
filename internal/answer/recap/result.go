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

	edits   int  // that it accounts for
	isMinor bool // it is given only for want of another
}

// A Source is where a result's words are from.
type Source string

// The sources.
const (
	FromPullRequest Source = "pull_request" // its title
	FromCommit      Source = "commit"       // its subject
	FromReply       Source = "reply"
	FromPlan        Source = "plan"  // its heading
	FromFiles       Source = "files" // their names, where nothing was said of the changes
)

// addResults picks the few that account for most of the work. A pull request's title stands for all of
// it, and talk is reported only where nothing was changed.
func (w *Work) addResults() {
	w.Results = []Result{}
	for _, find := range []func() []Result{w.resultsOfPullRequests, w.resultsOfChanges, w.resultsUntold, w.resultsTakenBack} {
		if found := find(); len(found) > 0 {
			w.Results = weightiest(found)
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

// weightiest returns the few results that account for most edits, in order of time.
func weightiest(results []Result) []Result {
	const most = 3
	if slices.ContainsFunc(results, func(r Result) bool { return !r.isMinor }) {
		results = slices.DeleteFunc(results, func(r Result) bool { return r.isMinor })
	}
	slices.SortStableFunc(results, func(a, b Result) int { return cmp.Compare(b.edits, a.edits) })
	results = results[:min(len(results), most)]
	slices.SortStableFunc(results, func(a, b Result) int { return cmp.Compare(a.Timestamp, b.Timestamp) })
	return results
}

func (p PullRequest) result() Result {
	return Result{Text: p.Title, Source: FromPullRequest, Ref: p.URL, Caveat: p.Caveat, Evidence: p.Evidence}
}

func (c Commit) result() Result {
	isMinor := c.IsUndone || intent.IsUpkeep(c.Subject) || intent.SubstanceOf(c.Subject) != intent.Specific
	return Result{Text: c.Subject, Source: FromCommit, Ref: c.Hash, Caveat: c.Caveat, Evidence: c.Evidence, edits: c.weight, isMinor: isMinor}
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
	return results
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

// resultsOfChanges returns the commits, and an account of each stint's changes that none of them followed.
func (w *Work) resultsOfChanges() (results []Result) {
	const fewEdits = 3
	own := w.ownCommits()
	for _, c := range own {
		results = append(results, c.result())
	}
	for _, r := range w.accountsOfChanges() {
		if len(own) > 0 { // a subject was written to be read alone, and a reply was not
			r.isMinor = r.isMinor || r.edits < fewEdits
			r.edits /= 2
		}
		results = append(results, r)
	}
	// A merge, say, would hide that there was other work.
	tells := slices.ContainsFunc(results, func(r Result) bool { return !r.isMinor || r.Source == FromReply })
	if len(own) > 0 && !tells && slices.ContainsFunc(w.stints, (*stint).leftEdits) {
		return w.resultsOfFiles()
	}
	return results
}

// leftEdits reports whether some of a stint's edits are in no commit that is known.
func (s *stint) leftEdits() bool {
	return slices.ContainsFunc(s.uncommitted, func(edit *activity.Step) bool { return edit.Time >= s.committedAt })
}

// accountsOfChanges returns for each stint what the agent said of the turn that changed most since the last
// commit. One that changed far less than the work's busiest would pass a detail off as the whole.
func (w *Work) accountsOfChanges() (accounts []Result) {
	const nearly = 3
	busiest := 0
	for _, s := range w.stints {
		var best Result
		for _, turn := range s.turns() {
			edits := w.uncommittedIn(s, turn)
			busiest = max(busiest, edits)
			if edits <= best.edits {
				continue
			}
			if r, isTold := s.accountOf(turn); isTold {
				best = r
				best.edits, best.IsUndone = edits, s.isUndone
				best.isMinor = s.isUndone || intent.IsUpkeep(intent.Gist(s.log.Text(&turn[0]).Text))
			}
		}
		accounts = append(accounts, best)
	}
	return slices.DeleteFunc(accounts, func(r Result) bool { return r.edits == 0 || nearly*r.edits < busiest })
}

// uncommittedIn counts the edits of a turn that were kept, and that no commit followed. It is 0 if most were taken back.
func (w *Work) uncommittedIn(s *stint, turn []activity.Step) int {
	made, kept := 0, 0
	for i := range turn {
		step := &turn[i]
		if !step.Counts || step.Time < s.committedAt || !s.changes(step) {
			continue
		}
		made++
		if w.keeps(s, step) {
			kept++
		}
	}
	if 2*kept < made {
		return 0
	}
	return kept
}

// resultsUntold are for work of which no commit or reply gives an account.
func (w *Work) resultsUntold() []Result { return slices.Concat(w.resultsOfFiles(), w.resultsOfPlans()) }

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

// resultsOfTalk returns the answer to the request that the goal is from. Any other may be on another matter.
func (w *Work) resultsOfTalk() []Result {
	for _, s := range w.stints {
		for _, turn := range s.turns() {
			reply := closingReply(turn)
			if s.ID != w.GoalFrom.SessionID || reply == nil || !reply.Counts || reply.Time < int64(w.GoalFrom.Timestamp) {
				continue
			}
			if r, found := s.accountOf(turn); found {
				return []Result{r}
			}
			return nil
		}
	}
	return nil
}

// accountOf returns what the reply that ended a turn says was done or found.
func (s *stint) accountOf(turn []activity.Step) (Result, bool) {
	reply := closingReply(turn)
	if reply == nil || !reply.Counts {
		return Result{}, false
	}
	text := intent.Account(s.log.Text(reply).Text)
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
