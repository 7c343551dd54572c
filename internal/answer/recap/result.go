package recap

import (
	"cmp"
	"fmt"
	"path"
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
	for _, find := range []func() []Result{w.resultsOfPullRequests, w.resultsOfChanges, w.resultsUntold, w.resultsOfTalk} {
		if found := find(); len(found) > 0 {
			w.Results = weightiest(found)
			break
		}
	}
	texts := make([]string, len(w.Results))
	for i, r := range w.Results {
		texts[i] = r.Text
		if i+1 < len(texts) {
			texts[i] = strings.TrimSuffix(r.Text, ".")
		}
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

func (w *Work) resultsOfPullRequests() (results []Result) {
	for _, p := range w.PullRequests {
		if p.Title != "" {
			results = append(results, Result{Text: p.Title, Source: FromPullRequest, Ref: p.URL, Evidence: p.Evidence})
		}
	}
	return results
}

// resultsOfChanges returns the commits, and an account of each stint's changes that none of them followed.
func (w *Work) resultsOfChanges() (results []Result) {
	const fewEdits = 3
	for _, c := range w.Commits {
		isMinor := intent.IsUpkeep(c.Subject) || intent.SubstanceOf(c.Subject) != intent.Specific
		results = append(results, Result{Text: c.Subject, Source: FromCommit, Ref: c.Hash, Evidence: c.Evidence, edits: c.edits, isMinor: isMinor})
	}
	for _, s := range w.stints {
		if r, found := s.accountOfChanges(); found {
			if len(w.Commits) > 0 { // a subject was written to be read alone, and a reply was not
				r.isMinor = r.isMinor || r.edits < fewEdits
				r.edits /= 2
			}
			results = append(results, r)
		}
	}
	return results
}

// accountOfChanges returns what the agent said of the turn that changed most since the last commit. If
// it said nothing telling there, another will do that changed nearly as much.
func (s *stint) accountOfChanges() (best Result, found bool) {
	const nearly = 3
	busiest := 0
	for _, turn := range s.turns() {
		edits := 0
		for i := range turn {
			if step := &turn[i]; step.Counts && step.Time >= s.committedAt && s.changes(step) {
				edits++
			}
		}
		busiest = max(busiest, edits)
		if edits <= best.edits {
			continue
		}
		if r, isTold := s.accountOf(turn); isTold {
			best = r
			best.edits, best.isMinor = edits, intent.IsUpkeep(intent.Gist(s.log.Text(&turn[0]).Text))
		}
	}
	return best, best.edits > 0 && nearly*best.edits >= busiest
}

// resultsUntold are for work of which no commit or reply gives an account.
func (w *Work) resultsUntold() []Result { return slices.Concat(w.resultsOfFiles(), w.resultsOfPlans()) }

// resultsOfPlans returns the last plan of each stint that changed nothing afterwards.
func (w *Work) resultsOfPlans() (results []Result) {
	for _, s := range w.stints {
		var plan *activity.Step
		for step := range s.steps() {
			if step.Counts && step.Type == transcript.Plan && step.Cue != intent.HandedPlan && step.Thread == "" {
				plan = step
			} else if step.Counts && s.changes(step) {
				plan = nil
			}
		}
		if plan != nil {
			results = append(results, Result{Text: planned(s.log.Text(plan).Text), Source: FromPlan, Evidence: s.evidence(plan)})
		}
	}
	return results
}

func planned(plan string) string {
	return "Planned: " + intent.Shorten(cmp.Or(intent.Heading(plan), intent.Goal(plan)), longestItem)
}

// resultsOfTalk returns for each stint the answer to its first request that got one.
func (w *Work) resultsOfTalk() (results []Result) {
	for _, s := range w.stints {
		for _, turn := range s.turns() {
			if r, found := s.accountOf(turn); found {
				results = append(results, r)
				break
			}
		}
	}
	return results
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

func (w *Work) resultsOfFiles() []Result {
	const most = 3
	if len(w.Files) == 0 {
		return nil
	}
	r := Result{Source: FromFiles}
	for _, s := range w.stints {
		for step := range s.steps() {
			if step.Counts && s.changes(step) && r.SessionID == "" {
				r.Evidence = s.evidence(step)
			}
		}
	}
	var names []string
	for _, file := range w.Files[:min(len(w.Files), most)] {
		names = append(names, path.Base(file))
	}
	r.Text = "Changed " + strings.Join(names, ", ")
	if more := len(w.Files) - most; more > 0 {
		r.Text += fmt.Sprintf(" and %d more", more)
	}
	return []Result{r}
}
