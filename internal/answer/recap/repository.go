package recap

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"lore/internal/answer/graph"
	"lore/internal/answer/landed"
	"lore/internal/answer/report"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/system/git"
	"lore/internal/text/redact"
)

// repositories are what git can add to a recap, where a project's clone is on this machine.
type repositories struct {
	survey *landed.Survey
	in     *scope.Scope
	byHand map[string]bool   // hashes
	trunks map[string]*trunk // by project
}

// A trunk is the recent commits of a project's main branch, and where its other branches stand.
type trunk struct {
	commits []git.Commit
	tips    map[string]string // hashes, by branch
}

func newRepositories(survey *landed.Survey, in *scope.Scope, sessions []*timeline) *repositories {
	all := make([]*activity.Session, len(sessions))
	for i, t := range sessions {
		all[i] = &activity.Session{Row: t.Row, Project: t.ProjectPath, Steps: t.log.Steps}
	}
	return &repositories{survey: survey, in: in, byHand: report.CommitsByHand(survey, all), trunks: map[string]*trunk{}}
}

// addCommitsByHand gives each commit of the period to the stint that last changed something before it.
func (r *repositories) addCommitsByHand(w *Work) {
	for _, s := range w.stints {
		for _, c := range r.commitsOf(s) {
			if !r.byHand[c.Hash] || !r.in.HasTime(c.AuthoredAt) {
				continue
			}
			edit := s.lastChange(c.AuthoredAt + git.ClockSkew)
			if edit == nil || !s.owns(edit) {
				continue
			}
			s.committedAt = max(s.committedAt, c.AuthoredAt)
			if slices.ContainsFunc(w.Commits, func(listed Commit) bool { return listed.Hash == c.Hash }) {
				continue
			}
			commit := Commit{Hash: c.Hash, Subject: redact.Text(c.Subject), ByHand: true, Evidence: s.evidence(edit), weight: c.Lines, madeAt: c.AuthoredAt}
			commit.Timestamp = scope.Instant(c.AuthoredAt)
			w.Commits = append(w.Commits, commit)
		}
	}
	slices.SortStableFunc(w.Commits, firstMadeFirst)
}

// commitsOf returns those that hold lines of a stint's session.
func (r *repositories) commitsOf(s *stint) []*landed.Commit {
	if work := r.survey.BySession[s.Row]; work != nil {
		return work.Commits
	}
	return nil
}

// lastChange returns the session's last that counts, up to some time, or nil.
func (t *timeline) lastChange(by int64) *activity.Step {
	for i := range slices.Backward(t.log.Steps) {
		if step := &t.log.Steps[i]; step.Counts && step.Time <= by && t.changes(step) {
			return step
		}
	}
	return nil
}

// mergedAt returns the time of the commit by which the main branch has a piece of work, or 0.
func (r *repositories) mergedAt(w *Work) int64 {
	if isShared(w.Branch) || len(r.survey.Clones[w.ProjectPath]) == 0 {
		return 0
	}
	t := r.trunkOf(w.ProjectPath)
	tip, exists := t.tips[w.Branch]
	own := w.ownCommits()
	isLast := func(c git.Commit) bool {
		if exists { // a new branch stands on a commit of the main one too, but on an older one
			return c.Hash == tip
		}
		return len(own) > 0 && redact.Text(c.Subject) == own[len(own)-1].Subject
	}
	for _, c := range t.commits {
		mergesRequest := slices.ContainsFunc(w.PullRequests, func(p PullRequest) bool {
			return p.Repository == "" && graph.MergesPullRequest(c, strconv.Itoa(p.Number))
		})
		if c.CommittedAt >= int64(w.StartedAt) && (mergesRequest || mergesBranch(c.Subject, w.Branch) || isLast(c)) {
			return c.CommittedAt
		}
	}
	return 0
}

// mergesBranch knows how git and GitHub word a merge.
func mergesBranch(subject, branch string) bool {
	return strings.HasPrefix(subject, "Merge branch '"+branch+"'") ||
		strings.HasPrefix(subject, "Merge pull request #") && strings.HasSuffix(subject, "/"+branch)
}

// trunkOf asks git twice for each clone of a project. One that does not answer adds nothing.
func (r *repositories) trunkOf(project string) *trunk {
	const mostCommits = 5000
	if t := r.trunks[project]; t != nil {
		return t
	}
	t := &trunk{tips: map[string]string{}}
	r.trunks[project] = t
	since := time.UnixMilli(max(0, r.in.From)).UTC().Format(time.RFC3339)
	for _, clone := range r.survey.Clones[project] {
		repo := git.Repo{Dir: clone, OnlyReads: true}
		commits, _ := repo.Commits(fmt.Sprint("--max-count=", mostCommits), "--since="+since, "--ignore-missing",
			"refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master", "refs/heads/main", "refs/heads/master")
		t.commits = append(t.commits, commits...)
		for line := range strings.Lines(repo.Value("for-each-ref", "--format=%(objectname) %(refname:lstrip=2)", "refs/heads")) {
			hash, branch, _ := strings.Cut(strings.TrimSpace(line), " ")
			t.tips[branch] = hash
		}
	}
	return t
}

// correct drops the items that git shows to be merged or committed, and adds the changes that it shows are not.
func (r *repositories) correct(w *Work, items []Item) []Item {
	items = slices.DeleteFunc(items, func(item Item) bool {
		began, _ := item.stint.times(isCountedWork)
		isCommitted := slices.ContainsFunc(r.commitsOf(item.stint), func(c *landed.Commit) bool { return c.AuthoredAt > item.step.Time })
		return w.mergedAt > 0 && w.mergedAt >= began || isCommitted && slices.Contains([]Kind{Failing, Unanswered, Interrupted}, item.Kind)
	})
	var uncommitted Item
	lines := 0
	for _, s := range w.stints {
		work, edit := r.survey.BySession[s.Row], s.lastChange(r.in.To)
		if !r.hasUncommitted(s) || edit == nil || !s.owns(edit) {
			continue
		}
		// What a later commit left behind was left on purpose, or is ignored.
		if !slices.ContainsFunc(work.Commits, func(c *landed.Commit) bool { return c.AuthoredAt > edit.Time }) {
			lines += work.Uncommitted
			uncommitted = s.item(Uncommitted, countLines(lines)+" in the working tree", edit)
		}
	}
	if lines > 0 {
		items = append(items, uncommitted)
	}
	return items
}

// hasUncommitted reports whether some lines of a stint's session are only in the working tree.
func (r *repositories) hasUncommitted(s *stint) bool {
	work := r.survey.BySession[s.Row]
	return work != nil && work.Uncommitted > 0
}

func countLines(n int) string {
	if n == 1 {
		return "1 new line"
	}
	return strconv.Itoa(n) + " new lines"
}

// outcomeOf judges a piece of work as lore health does a session.
func (r *repositories) outcomeOf(w *Work) report.Outcome {
	var all activity.Session
	var fate *landed.Work
	for _, s := range w.stints {
		all.Steps = append(all.Steps, s.copyOfSteps()...)
		if work := r.survey.BySession[s.Row]; work != nil && s.has(s.changes) {
			fate = cmp.Or(fate, &landed.Work{})
			fate.Add(work.Lines)
		}
	}
	return report.OutcomeOf(all.Totals(new([]int64)), fate)
}
