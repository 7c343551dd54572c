package recap

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/system/project"
	"lore/internal/text/shell"
	"lore/internal/transcript"
)

// A Caveat is what must be said beside a commit, a pull request or a result, lest it mislead.
type Caveat struct {
	Repository string `json:"repository,omitempty"` // its folder, if that is not the project's
	IsUndone   bool   `json:"undone,omitempty"`     // since, by a revert or by edits
}

// Suffix returns the caveat in words that follow others, or "".
func (c Caveat) Suffix() (words string) {
	if c.Repository != "" {
		words += " · in " + project.Name(c.Repository)
	}
	if c.IsUndone {
		words += " · later undone"
	}
	return words
}

// A PullRequest is one that a session opened, or was linked to.
type PullRequest struct {
	Number int    `json:"number"`
	URL    string `json:"url"`
	Title  string `json:"title,omitempty"` // if the session gave it one
	Caveat
	Evidence
}

// squashedSubject is the one that a forge gives to the pull request's commits as one.
func (p PullRequest) squashedSubject() string { return p.Title + " (#" + strconv.Itoa(p.Number) + ")" }

// delivers reports whether a step made a commit or opened a pull request.
func (t *timeline) delivers(step *activity.Step) bool {
	return t.commits(step) || step.Type == transcript.Tool && slices.ContainsFunc(step.Made, activity.Made.IsPullRequest)
}

// addMade lists the commits, pull requests and files of the steps that count.
func (w *Work) addMade() {
	w.Commits, w.PullRequests, w.isTakenBack = []Commit{}, []PullRequest{}, map[change]bool{}
	w.subjects = map[string]string{}
	for _, s := range w.stints {
		maps.Copy(w.isTakenBack, s.takenBack())
		for step := range s.steps() {
			if !step.Counts {
				continue
			}
			if w.keeps(s, step) {
				s.uncommitted = append(s.uncommitted, step)
			}
			w.followGit(s, step)
			w.readLog(s, step)
			w.addPullRequests(s, step)
		}
	}
	w.Files = []string{}
	for _, s := range w.stints {
		w.Files = s.appendFiles(w.Files, w.isTakenBack)
	}
}

// appendFiles adds the project's files that the steps which count changed, each once.
func (s *stint) appendFiles(paths []string, except map[change]bool) []string {
	for step := range s.steps() {
		for i := 0; step.Counts && step.Changes() && i < len(step.Files); i++ {
			file := s.log.File(step, step.Files[i])
			if file.InProject && !except[change{step, step.Files[i]}] && !slices.Contains(paths, file.Relative) {
				paths = append(paths, file.Relative)
			}
		}
	}
	return paths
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
			found.Repository = s.elsewhere(step, "create")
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
			return !slices.Contains(args, "--auto") && !slices.Contains(args, "--help") && t.elsewhere(step, "merge") == ""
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
