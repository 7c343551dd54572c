package atlas

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lore/internal/system/project"
	"lore/internal/text/diff"
	"lore/internal/transcript"
)

// CluesVersion rises when the same message would give other clues.
const CluesVersion = 1

// A Clue is something that a transcript shows of a folder's repository.
type Clue struct {
	Kind  ClueKind
	Value string
	Dir   string
}

// A ClueKind says what a clue's value is.
type ClueKind string

// The kinds of clue.
const (
	Origin        ClueKind = "origin"
	DefaultRemote ClueKind = "default"      // which git used when none was named; usually origin
	OtherRemote   ClueKind = "other"        // such as a fork's upstream
	PullRequest   ClueKind = "pull-request" // the remote on which one was opened from the folder
	LinkedRequest ClueKind = "link"         // the remote of one that the client linked the session to
	Elsewhere     ClueKind = "elsewhere"    // a remote that gh was pointed at, so that a link to it shows nothing
	WorktreeOf    ClueKind = "worktree"     // a folder of the repository that this one is a worktree of
	Commit        ClueKind = "commit"       // a hash of a commit's short hash and subject
	FullCommit    ClueKind = "full-commit"  // a whole hash, from the client
	RootCommit    ClueKind = "root"
)

// CluesIn returns what a message shows. It takes the message as it is stored, redacted and cut.
// The agent is nil if this lore does not know it.
func CluesIn(agent transcript.Agent, m *transcript.Message) []Clue {
	switch {
	case m.Type == transcript.Notice:
		return cluesInLink(m)
	case m.Call.Action != transcript.Shell || m.Call.Output == "":
		return nil
	case !strings.Contains(m.Text, "git") && !strings.Contains(m.Text, "gh ") && !strings.Contains(m.Text, "glab "):
		return nil
	}
	out := readOutput(m.Call.Output)
	if out.isEmpty() {
		return nil
	}
	_, isDirExact := agent.(transcript.ExactShell)
	return cluesInCall(m, isDirExact, out)
}

func cluesInLink(m *transcript.Message) []Clue {
	url, isLink := strings.CutPrefix(m.Text, transcript.LinkedTo)
	if !isLink || m.Dir == "" {
		return nil
	}
	remote := remoteOfRequest(url)
	if remote == "" {
		return nil
	}
	return []Clue{{LinkedRequest, remote, project.Clean(m.Dir)}}
}

// remoteOfRequest returns the repository in the URL of a pull or merge request, or "".
func remoteOfRequest(url string) string {
	if !strings.HasPrefix(url, "https://") && !strings.HasPrefix(url, "http://") {
		return ""
	}
	for _, marker := range []string{"/-/merge_requests/", "/merge_requests/", "/pull/", "/pulls/", "/pull-requests/"} {
		repository, number, found := strings.Cut(url, marker)
		if found && number != "" && '0' <= number[0] && number[0] <= '9' {
			return project.NormalRemote(repository)
		}
	}
	return ""
}

// An output is the lines of a call's output that may be clues, if the right command printed them.
type output struct {
	pushedTo, fetchedFrom []string
	origins, others       []string // as git remote -v lists them
	urls, requests        []string // that stand alone on a line
	logged, committed     []string
	worktrees             []string // as git worktree list has them
	worktreeDirs          []string // paths in .git/worktrees
	madeWorktree          bool
	hasFailedCd           bool
	hasSubmodule          bool
}

func (o *output) isEmpty() bool {
	lists := [][]string{o.pushedTo, o.fetchedFrom, o.origins, o.others, o.urls, o.requests, o.logged, o.committed, o.worktrees, o.worktreeDirs}
	return !o.madeWorktree && !slices.ContainsFunc(lists, func(list []string) bool { return len(list) > 0 })
}

func readOutput(text string) *output {
	o := &output{}
	pieces := strings.Split(text, diff.CutMark)
	for i, piece := range pieces {
		lines := strings.Split(piece, "\n")
		// The line at a cut may be a part of one, and half a URL is another URL.
		if i < len(pieces)-1 {
			lines = lines[:len(lines)-1]
		}
		if i > 0 && len(lines) > 0 {
			lines = lines[1:]
		}
		for _, line := range lines {
			o.readLine(strings.TrimRight(line, "\r "))
		}
	}
	return o
}

func (o *output) readLine(line string) {
	first, rest, _ := strings.Cut(line, " ")
	switch {
	case strings.Contains(line, "cd:"):
		o.hasFailedCd = true
	case strings.HasPrefix(line, "Fetching submodule"):
		o.hasSubmodule = true
	case strings.Contains(line, worktreesInGit):
		o.worktreeDirs = append(o.worktreeDirs, line)
	case first == "To":
		addRemote(&o.pushedTo, project.NormalRemote(rest))
	case first == "From":
		addRemote(&o.fetchedFrom, project.NormalRemote(rest))
	case strings.HasPrefix(rest, "(fetch)"):
		o.readListedRemote(first)
	case strings.HasPrefix(line, "Preparing worktree"):
		o.madeWorktree = true
	case rest == "" && remoteOfRequest(line) != "":
		addRemote(&o.requests, remoteOfRequest(line))
	case rest == "" && (strings.Contains(line, "://") || strings.Contains(line, "@")):
		addRemote(&o.urls, project.NormalRemote(line))
	case strings.HasPrefix(line, "["):
		head, subject, _ := strings.Cut(line, "] ")
		addCommit(&o.committed, head[strings.LastIndexByte(head, ' ')+1:], subject)
	case isShortHash(first):
		addCommit(&o.logged, first, withoutRefs(rest))
	default:
		o.readListedWorktree(line)
	}
}

func addRemote(list *[]string, remote string) {
	if remote != "" && !slices.Contains(*list, remote) {
		*list = append(*list, remote)
	}
}

func (o *output) readListedRemote(nameAndURL string) {
	name, url, _ := strings.Cut(nameAndURL, "\t")
	if name == "origin" {
		addRemote(&o.origins, project.NormalRemote(url))
	} else {
		addRemote(&o.others, project.NormalRemote(url))
	}
}

// readListedWorktree reads "/w/shop  1a2b3c4 [main]" and "/w/shop.git  (bare)".
func (o *output) readListedWorktree(line string) {
	if !strings.HasPrefix(line, "/") && !strings.HasPrefix(line[min(1, len(line)):], ":/") {
		return
	}
	if folder, isBare := strings.CutSuffix(line, " (bare)"); isBare {
		folder = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(folder), "/.bare"), "/.git")
		o.worktrees = append(o.worktrees, folder)
		return
	}
	for _, state := range []string{" [", " (detached HEAD)"} {
		before, _, found := strings.Cut(line, state)
		if i := strings.LastIndexByte(before, ' '); found && i > 0 && isShortHash(before[i+1:]) {
			o.worktrees = append(o.worktrees, strings.TrimSpace(before[:i]))
			return
		}
	}
}

const shortestHash = 7

func isShortHash(word string) bool {
	return len(word) >= shortestHash && strings.Trim(word, "0123456789abcdef") == ""
}

// withoutRefs takes "(HEAD -> main) " from the start of a subject.
func withoutRefs(subject string) string {
	if _, rest, found := strings.Cut(subject, ") "); found && strings.HasPrefix(subject, "(") {
		return rest
	}
	return subject
}

// addCommit knows a commit by its subject too, since short hashes of different repositories collide.
func addCommit(list *[]string, hash, subject string) {
	const mostCommits = 8 // of one call; any two show that folders share a history
	if !isShortHash(hash) || subject == "" || len(*list) == mostCommits {
		return
	}
	*list = append(*list, strconv.FormatUint(xxhash.Sum64String(hash[:shortestHash]+subject), 36))
}
