package recap

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"lore/internal/index/activity"
	"lore/internal/text/shell"
	"lore/internal/text/words"
	"lore/internal/transcript"
)

// This file follows the commits of some work through amends and resets, so that only those which stand are listed.

// A Commit is one that a session made, or that holds its lines.
type Commit struct {
	Hash    string `json:"commit,omitempty"` // as git printed it, if it did
	Subject string `json:"subject"`
	ByHand  bool   `json:"by_hand,omitempty"` // no command of these sessions made it
	Caveat
	Evidence

	weight    int              // in lines
	edits     []*activity.Step // that led up to it
	madeAt    int64            // before any amend
	isRebased bool             // so that it may go by another hash
}

// commits reports whether a step committed, and not to a repository made to try something.
func (t *timeline) commits(step *activity.Step) bool {
	hasHash := slices.ContainsFunc(step.Made, func(m activity.Made) bool { return !m.IsPullRequest() })
	if step.Git&activity.Commits == 0 && !hasHash {
		return false
	}
	setUp, _, _ := strings.Cut(t.log.Text(step).Text, "git commit") // what follows is its message
	has := func(signs ...string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(setUp, sign) })
	}
	makesScratch := has("git init", "git clone") && has("/tmp", "mktemp", "TMPDIR", "/var/folders/")
	goesToScratch := has("cd /tmp", "-C /tmp") && !strings.HasPrefix(t.Dir, "/tmp")
	return !makesScratch && !goesToScratch
}

// committedIn returns the other repository to which a step committed, or "".
func (t *timeline) committedIn(step *activity.Step) string {
	return t.elsewhere(step, "commit", "revert", "cherry-pick")
}

// commitsHere reports whether a step committed to the session's own project.
func (t *timeline) commitsHere(step *activity.Step) bool {
	return t.commits(step) && t.committedIn(step) == ""
}

// committedOn returns the project's branch that a step's last commit printed, as in "[main 1a2b3c4] Subject", or "".
func (t *timeline) committedOn(step *activity.Step) (branch string) {
	if len(step.Made) == 0 || !t.commitsHere(step) {
		return ""
	}
	for line := range strings.Lines(t.log.Text(step).Output) {
		made, _ := activity.ParseMade(line)
		if slices.Contains(step.Made, made) && !made.IsPullRequest() && !strings.Contains(line, detached) {
			branch, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "["), " ")
		}
	}
	return branch
}

// detached is how git announces a commit that is on no branch, as in a rebase.
const detached = "[detached HEAD "

// commitsOf returns the commits that a step is known to have made.
func (w *Work) commitsOf(t *timeline, step *activity.Step) (commits []Commit) {
	add := func(hash, subject string) {
		caveat := Caveat{Repository: t.committedIn(step)}
		commits = append(commits, Commit{Hash: hash, Subject: subject, Caveat: caveat, Evidence: t.evidence(step), madeAt: step.Time})
	}
	for line := range strings.Lines(t.log.Text(step).Output) {
		if made, subject := activity.ParseMade(line); subject != "" && slices.Contains(step.Made, made) {
			add(string(made), subject)
		}
	}
	if len(commits) > 0 || step.Verdict.Failed() || step.Outcome != transcript.Succeeded {
		return commits
	}
	for _, subject := range w.subjectsMeant(t.log.Text(step).Text) {
		add("", subject)
	}
	return commits
}

// followGit takes in what a command did to the commits, in the order in which it did it.
func (w *Work) followGit(s *stint, step *activity.Step) {
	hasCommits := s.commits(step)
	mayRewrite := len(w.Commits) > 0 && step.Git&activity.Rewrites != 0 && step.Outcome == transcript.Succeeded
	if !hasCommits && !mayRewrite {
		return
	}
	if hasCommits && len(w.commitsOf(s.timeline, step)) == 0 { // whatever it reset, it made again unseen
		return
	}
	hasMoved := false
	for verb, args := range shell.Git(s.log.Text(step).Text) {
		switch {
		case verb == "commit" && hasCommits:
			w.addCommits(s, step, slices.Contains(args, "--amend"))
			hasCommits = false
		case verb == "branch", verb == "checkout", verb == "switch":
			hasMoved = true // so a reset may be of another branch, or leave the commits on one
		case verb == "reset" && !hasMoved:
			w.reset(s, s.elsewhere(step, "reset"), args)
		case verb == "rebase":
			for i := range w.Commits {
				w.Commits[i].isRebased = true
			}
		}
	}
	if hasCommits {
		w.addCommits(s, step, false)
	}
}

func (w *Work) addCommits(s *stint, step *activity.Step, amends bool) {
	made := w.commitsOf(s.timeline, step)
	var edits []*activity.Step
	if made[0].Repository == "" {
		edits, s.uncommitted = s.uncommitted, nil
		s.committedAt = step.Time
	}
	for i, c := range made {
		if words.IsHash(c.Hash) {
			w.subjects[c.Hash[:words.ShortHash]] = c.Subject
		}
		c.weight = s.linesOf(edits...)
		if len(made) == 1 { // else there is no telling which edit went into which
			c.edits = edits
		}
		// One that is made again, as after a hook's refusal, is the same commit.
		at := slices.IndexFunc(w.Commits, func(earlier Commit) bool { return earlier.Subject == c.Subject && earlier.Repository == c.Repository })
		if at < 0 && amends && i == 0 {
			at = w.amendedIn(c.Repository, s.log.Text(step).Output)
		}
		if at < 0 {
			w.Commits = append(w.Commits, c)
			continue
		}
		earlier := w.Commits[at]
		c.weight += earlier.weight
		c.edits = slices.Concat(earlier.edits, c.edits)
		c.madeAt = earlier.madeAt
		w.Commits[at] = c
	}
}

// amendedIn returns the index of the commit that an amend replaced, or -1. In a rebase that is not the
// last, but git prints when it was first made.
func (w *Work) amendedIn(repository, output string) int {
	const rounding = 1000 // git's dates are in seconds
	_, date, _ := strings.Cut(output, "\n Date: ")
	date, _, _ = strings.Cut(date, "\n")
	authoredAt, err := time.Parse("Mon Jan 2 15:04:05 2006 -0700", strings.TrimSpace(date))
	isDated := err == nil
	if !isDated && strings.Contains(output, detached) {
		return -1
	}
	for at, c := range slices.Backward(w.Commits) {
		if c.Repository == repository && (!isDated || c.madeAt <= authoredAt.UnixMilli()+rounding) {
			return at
		}
	}
	return -1
}

// reset drops the commits that git reset took off the branch. Unless it was hard, their edits wait for the next.
func (w *Work) reset(s *stint, repository string, args []string) {
	targets := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") || strings.Contains(arg, ">") })
	if len(targets) != 1 { // any others are paths, and then no commit is touched
		return
	}
	listed := slices.DeleteFunc(slices.Clone(w.Commits), func(c Commit) bool { return c.Repository != repository })
	kept := keptByReset(listed, targets[0], slices.Contains(args, "--soft"), w.Branch)
	var edits []*activity.Step
	for _, dropped := range listed[kept:] {
		edits = append(edits, dropped.edits...)
		w.Commits = slices.DeleteFunc(w.Commits, func(c Commit) bool { return c.Subject == dropped.Subject && c.Repository == repository })
	}
	if !slices.Contains(args, "--hard") {
		s.uncommitted = append(edits, s.uncommitted...)
		return
	}
	for _, dropped := range listed[kept:] {
		s.thrownAway = append(s.thrownAway, dropped.Subject)
	}
	for _, edit := range edits {
		for _, file := range edit.Files {
			w.isTakenBack[change{edit, file}] = true
		}
	}
}

// keptByReset returns how many of a branch's commits a reset to a target leaves. In doubt that is all.
func keptByReset(commits []Commit, target string, isSoft bool, branch string) int {
	if back, isRelative := strings.CutPrefix(target, "HEAD"); isRelative {
		count, err := strconv.Atoi(strings.TrimPrefix(back, "~"))
		if err != nil {
			count = strings.Count(back, "^") + strings.Count(back, "~")
		}
		return max(0, len(commits)-max(0, count))
	}
	for at, c := range commits {
		if words.IsHash(target) && strings.HasPrefix(c.Hash, target[:words.ShortHash]) {
			return at + 1
		}
	}
	// What is left is a squash: a soft reset to where the branch began.
	mayBeListed := slices.ContainsFunc(commits, func(c Commit) bool { return c.Hash == "" || c.isRebased })
	isTrunk := isShared(strings.TrimPrefix(target, "origin/")) && !isShared(branch)
	if isSoft && (isTrunk || words.IsHash(target) && !mayBeListed) {
		return 0
	}
	return len(commits)
}

// ownCommits returns those that are in the work's own project.
func (w *Work) ownCommits() []Commit {
	return slices.DeleteFunc(slices.Clone(w.Commits), func(c Commit) bool { return c.Repository != "" })
}

func firstMadeFirst(a, b Commit) int { return cmp.Compare(a.madeAt, b.madeAt) }
