// Package recap owns the account of what was done in a period, and of what was left open.
//
// A session is first cut into stints, one for each branch that it worked on (stint.go). The stints of a
// branch make one piece of [Work], but on a branch that all work shares, such as main, each session is
// its own (group.go). A goal (goal.go) and a result (result.go) are picked from what was said and
// committed, and never paraphrased. Each must account for a fair part of the work (errand.go, task.go).
// They leave out what was amended or reset (commits.go) or taken back (takenback.go), and say what was
// later undone (undone.go) or is of another repository (elsewhere.go). What a stint left open (open.go)
// is claimed only if no later session finished it (settle.go), and git does not show it as merged or
// committed (repository.go).
//
// [OfBranch] tells the same of one branch, from a few sessions and without git, for a hook.
package recap

import (
	"cmp"
	"slices"
	"time"

	"lore/internal/answer/cost"
	"lore/internal/answer/landed"
	"lore/internal/answer/report"
	"lore/internal/answer/top"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
)

// A Recap is the work of a scope: by project, and the last active first.
type Recap struct {
	Scope   scope.Description `json:"scope"`
	Work    []*Work           `json:"work"`
	LeftOut int               `json:"left_out"`

	// Total includes the work that was left out.
	Total     cost.Figures    `json:"total"`
	Unpriced  []cost.Unpriced `json:"unpriced,omitempty"`
	HasOthers bool            `json:"-"` // some of the work is other people's

	// SinceLastWorkingDay says that no period was asked for, and that this one was chosen.
	SinceLastWorkingDay bool `json:"since_last_working_day,omitempty"`
}

// A Work is what was done on one branch or, if all work shares that, in one session.
type Work struct {
	Project     string   `json:"project"`
	ProjectPath string   `json:"project_path"`
	Branch      string   `json:"branch"` // "" if it is not known, or there was none
	Goal        string   `json:"goal"`
	Result      string   `json:"result"`   // the texts of Results
	Open        []string `json:"open"`     // OpenItems in words
	Sessions    []string `json:"sessions"` // the oldest first
	USD         *float64 `json:"cost_usd"` // null if unpriced
	Usage       cost.Sum `json:"usage"`

	Authors []scope.Author `json:"people"` // of those sessions

	GoalFrom     Evidence       `json:"goal_from"`
	Results      []Result       `json:"results"`
	OpenItems    []Item         `json:"open_items"`
	Commits      []Commit       `json:"commits"`
	PullRequests []PullRequest  `json:"pull_requests"`
	Files        []string       `json:"files_changed"`
	Outcome      report.Outcome `json:"outcome"`
	IsMerged     bool           `json:"merged,omitempty"` // as far as is known
	StartedAt    scope.Instant  `json:"started_at"`
	EndedAt      scope.Instant  `json:"ended_at"`

	stints      []*stint // the oldest first
	mergedAt    int64
	isTakenBack map[change]bool
	subjects    map[string]string // of the commits that git printed, by short hash
}

// Evidence is the message that shows something.
type Evidence struct {
	SessionID string        `json:"session_id"`
	ShortID   string        `json:"short_id"`
	MessageID string        `json:"message_id,omitempty"`
	Timestamp scope.Instant `json:"timestamp"`
}

// A Query is what a recap takes besides its scope.
type Query struct {
	Prices   *price.Table
	Survey   *landed.Survey // of the same scope
	Now      time.Time
	Limit    top.Limit
	OnlyOpen bool // leave out the work of which nothing is open
}

// Of returns the recap of a scope.
func Of(tx *store.Tx, in *scope.Scope, q Query) (*Recap, error) {
	h := newHistory(tx, in)
	h.now = q.Now.UnixMilli()
	r := &Recap{Scope: in.Describe()}
	sessions, err := h.loadScope()
	if err != nil {
		return nil, err
	}
	sessions, r.Unpriced, err = h.addCosts(sessions, q.Prices)
	if err != nil {
		return nil, err
	}
	if err := h.findSuccessors(); err != nil {
		return nil, err
	}
	all := h.group(sessions)
	if err := h.findVisits(branchesOf(all)); err != nil {
		return nil, err
	}
	repos := newRepositories(q.Survey, in, sessions)
	if q.OnlyOpen {
		if err := h.addOpen(all, repos, q.OnlyOpen); err != nil {
			return nil, err
		}
		all = slices.DeleteFunc(all, func(w *Work) bool { return len(w.Open) == 0 })
	}
	r.Total.Merge(cost.Sum{}) // no work costs nothing, and is not unpriced
	for _, w := range all {
		r.Total.Merge(w.Usage)
		r.HasOthers = r.HasOthers || slices.ContainsFunc(w.Authors, func(a scope.Author) bool { return a.IsOther })
	}
	shown := top.Of(all, q.Limit, lastActiveFirst)
	r.Work, r.LeftOut = byProject(shown.Items), shown.LeftOut
	if !q.OnlyOpen {
		if err := h.addOpen(r.Work, repos, q.OnlyOpen); err != nil {
			return nil, err
		}
	}
	if err := h.markUndone(r.Work); err != nil {
		return nil, err
	}
	for _, w := range r.Work {
		if err := h.addGoal(w); err != nil {
			return nil, err
		}
		w.addResults()
		w.Outcome = repos.outcomeOf(w)
	}
	return r, h.readError()
}

// addOpen finds what some work made, and what is still open. With onlyOpen, it spares itself the first where
// nothing can be open.
func (h *history) addOpen(all []*Work, repos *repositories, onlyOpen bool) error {
	for _, w := range all {
		items, err := h.stillOpen(w.stints)
		if err != nil {
			return err
		}
		if onlyOpen && len(items) == 0 && !slices.ContainsFunc(w.stints, repos.hasUncommitted) {
			continue
		}
		w.addMade()
		repos.addCommitsByHand(w)
		w.mergedAt = repos.mergedAt(w)
		w.IsMerged = w.mergedAt > 0 || slices.ContainsFunc(w.stints, (*stint).mergedItself)
		w.OpenItems = repos.correct(w, items)
		w.Open = []string{}
		for _, item := range w.OpenItems {
			w.Open = append(w.Open, item.String())
		}
	}
	return nil
}

func lastActiveFirst(a, b *Work) int {
	return cmp.Or(cmp.Compare(b.EndedAt, a.EndedAt), cmp.Compare(a.Sessions[0], b.Sessions[0]), cmp.Compare(a.Branch, b.Branch))
}

// byProject brings each project's work together, where its first piece stands.
func byProject(all []*Work) []*Work {
	first := map[string]int{}
	for i, w := range slices.Backward(all) {
		first[w.ProjectPath] = i
	}
	slices.SortStableFunc(all, func(a, b *Work) int { return cmp.Compare(first[a.ProjectPath], first[b.ProjectPath]) })
	return all
}
