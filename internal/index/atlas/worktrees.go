package atlas

import (
	"maps"
	"path"
	"slices"
	"strings"

	"lore/internal/system/project"
)

// sayWorktree notes that a folder is said to be a worktree of another. What .git said stands.
func (d *drawing) sayWorktree(f, origin *folder, evidence Evidence) {
	if f.gitTop == f || f == origin {
		return
	}
	f.isCheckout, f.isWorktree = true, true
	if origin != nil && f.origins[origin] != ByTranscript {
		f.origins[origin] = evidence
	}
}

func (d *drawing) findWorktrees() {
	for worktree, origin := range d.Worktrees {
		d.sayWorktree(d.folderAt(worktree), d.folderAt(origin), ByTranscript)
	}
	for _, f := range d.inOrder() {
		for _, clue := range f.clues {
			if clue.Kind == WorktreeOf {
				d.sayWorktree(f, d.folderAt(clue.Value), ByTranscript)
			}
		}
	}
	for _, f := range d.inOrder() {
		d.readLayout(f)
	}
}

func (d *drawing) readLayout(f *folder) {
	layout, ok := project.ByLayout(f.path)
	if !ok {
		return
	}
	// The worktree of a branch with a slash in its name may lie a level further down.
	if top := d.topOf(f); top.isCheckout && len(top.path) > len(layout.Checkout) {
		return
	}
	top := d.folderAt(d.withBranchFolder(f, layout.Checkout))
	if layout.Origin == "" {
		d.sayWorktree(top, nil, ByLayout)
		return
	}
	origin := d.folderAt(layout.Origin)
	if top.gitTop == top || d.holdsProjects(origin) {
		d.sayWorktree(top, nil, ByLayout)
		return
	}
	switch layout.Kind {
	case project.InRepository:
		origin.isCheckout = true
		d.sayWorktree(top, origin, ByTranscript)
	case project.InClientFolder:
		origin.isWorktree = true
		d.sayWorktree(top, origin, ByLayout)
	case project.ByHabit:
		d.sayWorktree(top, origin, ByLayout)
	}
	d.readLayout(origin)
}

// withBranchFolder goes a level further down from a folder that has the first part of a branch's name, such as "fix".
func (d *drawing) withBranchFolder(f *folder, checkout string) string {
	inside, isInside := strings.CutPrefix(f.path, checkout+"/")
	if top := d.find(checkout); !isInside || top != nil && top.isVisited {
		return checkout
	}
	for _, branch := range f.branches.sorted() {
		if strings.HasPrefix(branch, path.Base(checkout)+"/") {
			name, _, _ := strings.Cut(inside, "/")
			return checkout + "/" + name
		}
	}
	return checkout
}

// findWorktreesByBranch finds what "git worktree add ../BRANCH" made: a folder named after the branch
// that it is on, beside just one other that had that branch or has a commit in common with it.
func (d *drawing) findWorktreesByBranch() {
	neighbours := map[string][]*folder{}
	for _, f := range d.inOrder() {
		if _, branch := f.namesakeBranch(); f.isVisited && !f.isWorktree && branch == "" {
			parent := path.Dir(f.key)
			neighbours[parent] = append(neighbours[parent], f)
		}
	}
	for _, f := range d.inOrder() {
		parent, branch := f.namesakeBranch()
		if branch == "" || f.isWorktree || d.topOf(f) != f {
			continue
		}
		commits := commitsIn(f.clues)
		origins := slices.DeleteFunc(slices.Clone(neighbours[parent]), func(other *folder) bool {
			return !other.branches[branch] && !commits.meets(commitsIn(other.clues))
		})
		if len(origins) == 1 {
			d.sayWorktree(f, origins[0], ByBranch)
		}
	}
}

// namesakeBranch returns the branch that a folder is named after, and the key of the folder that it
// was made in. A single word, such as "docs", is too likely a name for both.
func (f *folder) namesakeBranch() (parent, branch string) {
	for _, branch := range f.branches.sorted() {
		if !strings.ContainsAny(branch, "/-_") {
			continue
		}
		for _, name := range []string{branch, strings.ReplaceAll(branch, "/", "-")} {
			if start := len(f.key) - len(name) - 1; start > 0 && strings.EqualFold(f.key[start:], "/"+name) {
				return f.key[:start], branch
			}
		}
	}
	return "", ""
}

// linkWorktrees gives each worktree its origin, unless the evidence disagrees.
func (d *drawing) linkWorktrees() {
	folders := d.inOrder()
	worktrees := map[*folder][]*folder{}
	for _, f := range folders {
		if origin, evidence := d.likeliestOrigin(f); origin != nil && !f.isSplit {
			f.evidence = evidence
			worktrees[origin] = append(worktrees[origin], f)
		}
	}
	for _, origin := range folders {
		for _, f := range worktrees[origin] {
			if f.evidence == ByGit || d.agrees(f, origin, worktrees[origin]) {
				f.origin = origin
			}
		}
	}
	for _, f := range folders {
		f.breakCycle(len(folders))
	}
	for _, f := range folders {
		if clone := f.clone(); clone != f {
			clone.clues = append(clone.clues, f.clues...)
		} else {
			f.evidence = ""
		}
	}
}

// likeliestOrigin returns nil for a path that has been a worktree of several repositories.
func (d *drawing) likeliestOrigin(f *folder) (*folder, Evidence) {
	for _, evidence := range []Evidence{ByGit, ByTranscript, ByLayout, ByBranch} {
		tops := map[*folder]bool{}
		for origin, said := range f.origins {
			if top := d.topOf(origin); said == evidence && top != f {
				tops[top] = true
			}
		}
		// One that was made from another worktree is also listed with the clone of both.
		candidates := slices.DeleteFunc(slices.Collect(maps.Keys(tops)), func(top *folder) bool {
			return slices.ContainsFunc(slices.Collect(maps.Keys(top.origins)), func(origin *folder) bool { return tops[origin] })
		})
		if len(candidates) == 1 {
			return candidates[0], evidence
		}
		if len(tops) > 0 {
			break
		}
	}
	return nil, ""
}

// agrees reports whether nothing speaks against a folder's being a worktree of origin.
func (d *drawing) agrees(f, origin *folder, worktrees []*folder) bool {
	own := f.remotes()
	if ofOrigin := origin.remotes(); len(ofOrigin) > 0 {
		return len(own) == 0 || own.meets(ofOrigin) || own.meets(remotesIn(origin.clues).others) || own.meets(origin.disk.others())
	}
	// With no remote of its own, origin may be a plain folder that holds several repositories.
	all := set{}
	for _, other := range worktrees {
		maps.Copy(all, other.remotes())
	}
	if len(all) > 1 {
		return false
	}
	return f.evidence != ByLayout || origin.isCheckout || !d.holdsClone(origin)
}

func (d *drawing) holdsClone(parent *folder) bool {
	for _, f := range d.folders {
		if f.isCheckout && !f.isWorktree && path.Dir(f.key) == parent.key {
			return true
		}
	}
	return false
}

// breakCycle ends a ring of worktrees that each name the next as their origin.
func (f *folder) breakCycle(longest int) {
	for next := f.origin; next != nil && longest > 0; next, longest = next.origin, longest-1 {
		if next == f {
			f.origin = nil
			return
		}
	}
}

// clone returns the folder that a checkout is a worktree of, or else the checkout.
func (f *folder) clone() *folder {
	for f.origin != nil {
		f = f.origin
	}
	return f
}
