package graph

import (
	"slices"
	"strings"

	"lore/internal/answer/blame"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/git"
	"lore/internal/system/project"
)

// This file finds a commit or a pull request in the repositories on this machine.

// A Here is where a question is asked.
type Here struct {
	Dir      string // or "" for a server, which is in no project
	UserHome string
}

// findWork returns false if no repository at hand has what is wanted. opened are the messages that
// are known to have made it.
func findWork(tx *store.Tx, in *scope.Scope, w Wanted, here Here, opened []*Made) (blame.Work, bool, error) {
	dirs, err := repositoriesFor(tx, in, w, here)
	if err != nil {
		return blame.Work{}, false, err
	}
	for _, dir := range dirs {
		repo := git.Repo{Dir: dir, OnlyReads: true}
		if w.hash != "" {
			if work, ok := commitIn(repo, w.hash); ok {
				return work, true, nil
			}
			continue
		}
		branches, err := branchesOf(tx, dir, opened)
		if err != nil {
			return blame.Work{}, false, err
		}
		if work, ok := pullRequestIn(repo, w.number, branches); ok {
			return work, true, nil
		}
	}
	return blame.Work{}, false, nil
}

// repositoriesFor lists where to look, the likeliest first. A short hash or a bare number means
// something else in every repository, so it is looked for only in the one that was named or is here.
func repositoriesFor(tx *store.Tx, in *scope.Scope, w Wanted, here Here) ([]string, error) {
	const mostRepositories = 40
	var dirs []string
	if home, ok := project.FromGit(project.Clean(here.Dir), here.UserHome); ok && in.Filter.Project == "" {
		dirs = append(dirs, home.Checkout)
	}
	dirs = append(dirs, in.Aliases.Clones...)
	if in.Filter.Project == "" && (len(w.hash) >= shortHash || w.url != "") {
		others, err := store.Column[string](tx, `SELECT path FROM clone CROSS JOIN project_folder USING (path) WHERE is_here AND held_until = 0
			ORDER BY (SELECT max(ended_at) FROM session WHERE session.project = project_folder.project) DESC LIMIT ?`, mostRepositories)
		if err != nil {
			return nil, err
		}
		dirs = append(dirs, others...)
	}
	return slices.DeleteFunc(dirs, func(dir string) bool {
		home, _ := project.FromGit(dir, here.UserHome)
		clone, isHere := project.ReadClone(home.Project)
		return !isHere || home.Checkout != dir || w.url != "" && !isOf(w.url, clone)
	}), nil
}

func isOf(requestURL string, clone project.Clone) bool {
	return slices.ContainsFunc(append(clone.OtherRemotes, clone.Remote), func(remote string) bool {
		return remote != "" && strings.Contains(strings.ToLower(requestURL), "//"+strings.ToLower(remote)+"/")
	})
}

func commitIn(repo git.Repo, revision string) (blame.Work, bool) {
	commits, err := repo.Commits("--first-parent", "--max-count=2", revision+"^{commit}")
	if err != nil || len(commits) == 0 {
		return blame.Work{}, false
	}
	work := blame.Work{Dir: repo.Dir, Tip: commits[0]}
	if len(commits) > 1 {
		work.Base = commits[1]
	}
	return work, true
}

// MergesPullRequest reports whether a commit's subject says that it merged or squashed a pull request.
func MergesPullRequest(c git.Commit, number string) bool {
	return strings.HasPrefix(c.Subject, "Merge pull request #"+number+" ") || strings.HasSuffix(c.Subject, " (#"+number+")")
}

// pullRequestIn looks for the commit that merged it, as the forges word those; then for its fetched
// head; then for the branches that it was opened from.
func pullRequestIn(repo git.Repo, number string, branches []string) (blame.Work, bool) {
	everywhere := []string{"--branches", "--remotes", "HEAD", "--extended-regexp"}
	named, _ := repo.Commits(append(everywhere, "--grep=#"+number+`[ )]`)...) // a repository may have no commit yet
	named = slices.DeleteFunc(named, func(c git.Commit) bool { return !MergesPullRequest(c, number) })
	if len(named) == 0 {
		named, _ = repo.Commits(append(everywhere, "--grep=^See merge request .*!"+number+"$")...)
	}
	if len(named) > 0 {
		return commitIn(repo, named[len(named)-1].Hash)
	}
	heads := []string{"refs/pull/" + number + "/head", "refs/remotes/origin/pr/" + number, "refs/merge-requests/" + number + "/head"}
	for _, branch := range branches {
		heads = append(heads, "refs/heads/"+branch, "refs/remotes/origin/"+branch)
	}
	for _, head := range heads {
		if work, ok := branchIn(repo, head); ok {
			return work, true
		}
	}
	return blame.Work{}, false
}

// branchIn returns what a branch has that the main one lacks.
func branchIn(repo git.Repo, head string) (blame.Work, bool) {
	work, ok := commitIn(repo, head)
	if !ok {
		return work, false
	}
	for _, trunk := range []string{"refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master"} {
		if fork := repo.Value("merge-base", trunk, work.Tip.Hash); fork != "" {
			base, ok := commitIn(repo, fork)
			work.Base = base.Tip
			return work, ok && fork != work.Tip.Hash
		}
	}
	return work, false
}

// branchesOf returns the branches on which some messages of a clone's project were written.
func branchesOf(tx *store.Tx, dir string, messages []*Made) (branches []string, err error) {
	owner, err := scope.ProjectOf(tx, dir)
	if err != nil {
		return nil, err
	}
	for _, m := range messages {
		branch, err := store.Value[string](tx, `SELECT place.branch FROM placement CROSS JOIN place ON place.id = place_id
			WHERE source_id = ? AND seq = ? AND ? = (SELECT project FROM session WHERE id = ?)`, m.ref.Source, m.ref.Seq, owner, m.Session.Row)
		if err != nil {
			return nil, err
		}
		if branch != "" && !slices.Contains(branches, branch) {
			branches = append(branches, branch)
		}
	}
	return branches, nil
}
