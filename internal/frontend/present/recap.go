package present

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"lore/internal/answer/recap"
	"lore/internal/answer/report"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
)

// WorkFacts are what follows the branch of a piece of work.
func WorkFacts(w *recap.Work) (facts []string) {
	if slices.ContainsFunc(w.Authors, func(a scope.Author) bool { return a.IsElsewhere }) {
		for _, a := range w.Authors {
			facts = append(facts, cmp.Or(a.Byline(), "by you"))
		}
	}
	if w.IsMerged {
		facts = append(facts, "merged")
	}
	if w.Outcome == report.Burned {
		facts = append(facts, "changes not kept")
	}
	if len(w.Sessions) > 1 {
		facts = append(facts, terminal.Count(len(w.Sessions), "session"))
	}
	if len(w.Commits) > 1 {
		facts = append(facts, terminal.Count(len(w.Commits), "commit"))
	}
	if w.Usage.Responses > 0 { // some agents record no usage, which is not $0
		facts = append(facts, Dollars(w.Usage))
	}
	return facts
}

// PullRequestName is its number, or its address if it has none.
func PullRequestName(p recap.PullRequest) string {
	if p.Number == 0 {
		return p.URL
	}
	return "#" + strconv.Itoa(p.Number)
}

// Results returns those of some work that do more than repeat its goal.
func Results(w *recap.Work) []recap.Result {
	return slices.DeleteFunc(slices.Clone(w.Results), func(r recap.Result) bool {
		return r.Ref != "" && r.Suffix() == "" && strings.EqualFold(r.Text, w.Goal)
	})
}

// OtherCommits returns the commits of some work that are not among its [Results]. An only commit whose
// subject is shown already, as the goal or a pull request's title, is left with only its hash.
func OtherCommits(w *recap.Work) (others []recap.Commit) {
	results := Results(w)
	for _, c := range w.Commits {
		at := slices.IndexFunc(results, func(r recap.Result) bool { return r.Text == c.Subject })
		if at >= 0 && results[at].Source == recap.FromCommit {
			continue
		}
		if len(w.Commits) == 1 && c.Hash != "" && (at >= 0 || strings.EqualFold(c.Subject, w.Goal)) {
			c.Subject = ""
		}
		others = append(others, c)
	}
	return others
}

// TotalLabel says whose a recap's total is, if it is not the user's alone.
func TotalLabel(r *recap.Recap) string {
	if r.HasOthers && r.Scope.Person == "" {
		return "Everyone's total"
	}
	return "Total"
}
