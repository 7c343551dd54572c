package recap

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/index/title"
	"lore/internal/text/shell"
	"lore/internal/transcript"
)

// A Commit is one that a session made, or that holds its lines.
type Commit struct {
	Hash    string `json:"commit,omitempty"` // as git printed it, if it did
	Subject string `json:"subject"`
	ByHand  bool   `json:"by_hand,omitempty"` // no command of these sessions made it
	Evidence

	edits int // that led up to it
}

// A PullRequest is one that a session opened, or was linked to.
type PullRequest struct {
	Number int    `json:"number"`
	URL    string `json:"url"`
	Title  string `json:"title,omitempty"` // if the session gave it one
	Evidence
}

// commits reports whether a step committed to the project, and not to a repository made to try something.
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

// delivers reports whether a step made a commit or opened a pull request.
func (t *timeline) delivers(step *activity.Step) bool {
	return t.commits(step) || step.Type == transcript.Tool && slices.ContainsFunc(step.Made, activity.Made.IsPullRequest)
}

// committedOn returns the branch that a step's last commit printed, as in "[main 1a2b3c4] Subject", or "".
func (t *timeline) committedOn(step *activity.Step) (branch string) {
	if len(step.Made) == 0 || !t.commits(step) {
		return ""
	}
	for line := range strings.Lines(t.log.Text(step).Output) {
		made, _ := activity.ParseMade(line)
		if slices.Contains(step.Made, made) && !made.IsPullRequest() && !strings.Contains(line, "[detached HEAD ") {
			branch, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "["), " ")
		}
	}
	return branch
}

// addMade lists the commits, pull requests and files of the steps that count.
func (w *Work) addMade() {
	w.Commits, w.PullRequests, w.Files = []Commit{}, []PullRequest{}, []string{}
	for _, s := range w.stints {
		edits := 0
		for step := range s.steps() {
			if !step.Counts {
				continue
			}
			if s.changes(step) {
				edits++
			}
			if s.commits(step) {
				w.addCommits(s, step, edits)
				edits = 0
			}
			w.addPullRequests(s, step)
		}
		w.Files = s.appendFiles(w.Files)
	}
}

// appendFiles adds the project's files that the steps which count changed, each once.
func (s *stint) appendFiles(paths []string) []string {
	for step := range s.steps() {
		for i := 0; step.Counts && step.Changes() && i < len(step.Files); i++ {
			if file := s.log.File(step, step.Files[i]); file.InProject && !slices.Contains(paths, file.Relative) {
				paths = append(paths, file.Relative)
			}
		}
	}
	return paths
}

func (w *Work) addCommits(s *stint, step *activity.Step, edits int) {
	made := s.commitsOf(step)
	if len(made) > 0 {
		s.committedAt = step.Time
	}
	if n := len(w.Commits); n > 0 && len(made) > 0 && amends(s.log.Text(step).Text) {
		edits += w.Commits[n-1].edits
		made[0].Subject = cmp.Or(made[0].Subject, w.Commits[n-1].Subject)
		w.Commits = w.Commits[:n-1]
	}
	for _, c := range made {
		c.edits = edits
		// One that is made again, after a reset or a hook's refusal, is the same commit.
		w.Commits = slices.DeleteFunc(w.Commits, func(earlier Commit) bool {
			isSame := earlier.Subject == c.Subject
			if isSame {
				c.edits += earlier.edits
			}
			return isSame
		})
		w.Commits = append(w.Commits, c)
	}
}

func amends(command string) bool {
	if !strings.Contains(command, "--amend") {
		return false
	}
	for verb, args := range shell.Git(command) {
		if verb == "commit" {
			return slices.Contains(args, "--amend")
		}
	}
	return false
}

// commitsOf returns the commits that a step is known to have made.
func (t *timeline) commitsOf(step *activity.Step) (commits []Commit) {
	for line := range strings.Lines(t.log.Text(step).Output) {
		if made, subject := activity.ParseMade(line); subject != "" && slices.Contains(step.Made, made) {
			commits = append(commits, Commit{Hash: string(made), Subject: subject, Evidence: t.evidence(step)})
		}
	}
	if len(commits) > 0 || step.Verdict.Failed() {
		return commits
	}
	if subject := title.OfCommit(t.log, step); subject != "" {
		return []Commit{{Subject: subject, Evidence: t.evidence(step)}}
	}
	return nil
}

func (w *Work) addPullRequests(s *stint, step *activity.Step) {
	for _, made := range step.Made {
		if !made.IsPullRequest() {
			continue
		}
		found := PullRequest{URL: string(made), Evidence: s.evidence(step)}
		found.Number, _ = strconv.Atoi(path.Base(found.URL)) // a client's link may end in no number
		if step.Type == transcript.Tool {
			found.Title = titleGiven(s.log.Text(step).Text)
		}
		switch at := slices.IndexFunc(w.PullRequests, func(p PullRequest) bool { return p.URL == found.URL }); {
		case at < 0:
			w.PullRequests = append(w.PullRequests, found)
		case found.Title != "":
			w.PullRequests[at] = found
		}
	}
}

// titleGiven reads a pull request's title from the command that opened it, or from a tool's flattened input.
func titleGiven(input string) string {
	for program, args := range shell.Commands(input) {
		if program != "gh" && program != "glab" || !slices.Contains(args, "create") {
			continue
		}
		for i, arg := range args {
			given, isJoined := strings.CutPrefix(arg, "--title=")
			if !isJoined && (i == 0 || args[i-1] != "--title" && args[i-1] != "-t") {
				continue
			}
			if strings.HasPrefix(given, "$") { // nothing is expanded
				return ""
			}
			return given
		}
		return ""
	}
	_, rest, _ := strings.Cut("\n"+input, "\ntitle: ")
	given, _, _ := strings.Cut(rest, "\n")
	return given
}

// merges reports whether a step merged a pull request, which is taken to be its branch's.
// A merge that is only queued does not count.
func (t *timeline) merges(step *activity.Step) bool {
	if step.Action != transcript.Shell || step.Purpose != shell.Runs || !step.Verdict.Passed() {
		return false
	}
	command := t.log.Text(step).Text
	if !strings.Contains(command, "r merge") {
		return false
	}
	for program, args := range shell.Commands(command) {
		if (program == "gh" || program == "glab") && len(args) > 1 && args[1] == "merge" {
			return !slices.Contains(args, "--auto") && !slices.Contains(args, "--help")
		}
	}
	return false
}

// mergedItself reports whether a stint ended by merging its branch.
func (s *stint) mergedItself() bool {
	if isShared(s.branch) {
		return false
	}
	const mostRead = 12 // commands
	calls := 0
	for _, step := range slices.Backward(slices.Collect(s.steps())) {
		if step.Changes() || calls == mostRead {
			return false
		}
		if s.merges(step) {
			return true
		}
		if step.Action == transcript.Shell {
			calls++
		}
	}
	return false
}
