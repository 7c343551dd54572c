package landed

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"lore/internal/system/git"
	"lore/internal/text/diff"
	"lore/internal/text/lineprint"
	"lore/internal/text/redact"
)

// mostCommits is how far back a repository is read.
const mostCommits = 10_000

// A history is the commits of a project's clones since some time.
type history struct {
	clones  []string
	changes []*change // the oldest first

	since        int64 // every later commit is among them
	isUnfinished bool
}

// A change is what one commit did to one file.
type change struct {
	commit         *git.Commit
	path           string
	added, removed []lineprint.Print
	isBinary       bool
}

func readHistory(ctx context.Context, clones []string, since int64, stateDir string) *history {
	h := &history{clones: clones}
	isRead := map[string]bool{}
	for _, clone := range clones {
		h.readClone(ctx, clone, since-git.ClockSkew, isRead, stateDir)
	}
	slices.SortStableFunc(h.changes, func(a, b *change) int { return cmp.Compare(a.commit.CommittedAt, b.commit.CommittedAt) })
	return h
}

func (h *history) readClone(ctx context.Context, clone string, since int64, isRead map[string]bool, stateDir string) {
	repo := git.Repo{Dir: clone, OnlyReads: true}
	// Not --all, which has stashes and the snapshots that tools keep under refs of their own.
	commits, err := repo.Commits("--no-merges", "--date-order", fmt.Sprint("--max-count=", mostCommits), "--since="+time.UnixMilli(since).UTC().Format(time.RFC3339),
		"--branches", "--remotes", "--tags", "--ignore-missing", "HEAD")
	if err != nil {
		h.since = math.MaxInt64
		return
	}
	if len(commits) == mostCommits {
		h.since = max(h.since, commits[len(commits)-1].CommittedAt)
	}
	commits = slices.DeleteFunc(commits, func(c git.Commit) bool { return isRead[c.Hash] })
	known := openCache(stateDir, clone)
	if err := known.fill(ctx, repo, commits); err != nil {
		h.isUnfinished = h.isUnfinished || ctx.Err() != nil
	}
	for i := range slices.Backward(commits) {
		commit := &commits[i]
		files, isKnown := known.commits[commit.Hash]
		if !isKnown {
			h.since = max(h.since, commit.CommittedAt+git.ClockSkew+1)
		}
		isRead[commit.Hash] = true
		for _, file := range files {
			h.changes = append(h.changes, &change{commit, file.Path, file.Added, file.Removed, file.IsBinary})
		}
	}
}

// PrintsOf returns what is kept of a commit's changes. They are redacted first, as edits are.
func PrintsOf(changes []git.Change) (files []ChangedFile) {
	for _, c := range changes {
		before, after := diff.Sides(slices.Concat(c.Hunks...))
		files = append(files, ChangedFile{Path: c.Path, IsBinary: c.IsBinary, Added: lineprint.OfLines(redact.Text(after)), Removed: lineprint.OfLines(redact.Text(before))})
	}
	return files
}
