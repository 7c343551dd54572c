package atlas

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"lore/internal/system/project"
)

// joinClones makes projects of the clones, and chooses the main folder of each.
func (d *drawing) joinClones() {
	d.addFolderless()
	clones := d.clones()
	holders := map[string]*folder{} // a clone of each repository
	for _, c := range clones {
		if c.identity == "" {
			continue
		}
		repository := d.renames.groupOf(c.identity)
		holders[repository] = cmp.Or(holders[repository], c)
		d.projects.join(c, holders[repository])
	}
	d.joinHubFolders(clones)
	d.applyMerges(clones)
	for _, c := range clones {
		group := d.projects.groupOf(c)
		if main := d.mains[group]; main == nil || d.compareAsMain(c, main) < 0 {
			d.mains[group] = c
		}
	}
}

// addFolderless adds a stand-in for a repository that may have no folder to be named after: its sessions
// began in one that holds another now, or in a worktree alone.
func (d *drawing) addFolderless() {
	identities := set{}
	for _, start := range d.Starts {
		identities[d.identityAtStart(start)] = true
	}
	for _, c := range d.clones() {
		if c.isWorktree && IsRemote(c.identity) && !isNamedAfter(c, c.identity) {
			identities[c.identity] = true
		}
	}
	delete(identities, "")
	for identity := range identities {
		standIn := d.folderAt(identity)
		standIn.identity, standIn.isStandIn = identity, true
	}
}

func (d *drawing) applyMerges(clones []*folder) {
	type merge struct{ from, into *folder }
	var merges []merge
	for _, choice := range d.Choices {
		if choice.Action != Merge || choice.IsUndone {
			continue
		}
		from, into := d.cloneFor(choice.Side, clones), d.cloneFor(choice.Into, clones)
		if from == nil || into == nil {
			continue
		}
		merges = append(merges, merge{from, into})
		for _, c := range clones {
			if d.projects.groupOf(c) == d.projects.groupOf(into) {
				d.kept[c] = max(d.kept[c], choice.At.UnixMilli())
			}
		}
	}
	// Joined only now, so that each merge above saw the projects as the evidence has them.
	for _, c := range clones {
		d.unmerged[c] = d.projects.groupOf(c)
	}
	for _, m := range merges {
		d.projects.join(m.from, m.into)
	}
}

// cloneFor returns a clone of the project that a choice names, or nil if this history has none.
func (d *drawing) cloneFor(side Side, clones []*folder) *folder {
	for _, c := range clones {
		if side.Identity != "" && c.identity != "" && d.renames.groupOf(c.identity) == d.renames.groupOf(side.Identity) {
			return c
		}
	}
	f := d.folderNamed(side.Folder, clones)
	if f == nil {
		return nil
	}
	c := d.topOf(f).clone()
	if side.Identity == "" || c.identity == "" || c.former[side.Identity] || identityOf("", c.disk.RootCommit) == side.Identity {
		return c
	}
	return nil // the folder holds another repository now
}

// compareAsMain puts first the clone that a person would call the project's own.
func (d *drawing) compareAsMain(a, b *folder) int {
	isProper := func(c *folder) bool { return !c.isStandIn && !c.isWorktree }
	return cmp.Or(
		cmp.Compare(d.kept[b], d.kept[a]),
		trueFirst(!IsOnHub(a.path), !IsOnHub(b.path)),
		trueFirst(isProper(a), isProper(b)),
		trueFirst(!a.isWorktree || isNamedAfter(a, a.identity), !b.isWorktree || isNamedAfter(b, b.identity)),
		trueFirst(!a.isStandIn, !b.isStandIn),
		trueFirst(a.disk.IsHere, b.disk.IsHere),
		trueFirst(!isTemporary(a.key), !isTemporary(b.key)),
		trueFirst(a.isStart, b.isStart),
		trueFirst(isNamedAfter(a, a.identity), isNamedAfter(b, b.identity)),
		cmp.Compare(strings.Count(a.key, "/"), strings.Count(b.key, "/")),
		cmp.Compare(a.key, b.key),
	)
}

// mainOf returns the main folder of the project that a folder is in.
func (d *drawing) mainOf(f *folder) *folder { return d.mains[d.projects.groupOf(d.topOf(f).clone())] }

// checkoutOf is [drawing.topOf], but for a folder that was taken for a clone and lies in one of the same project.
func (d *drawing) checkoutOf(f *folder) *folder {
	top := d.topOf(f)
	for !top.isWorktree && top.gitTop == nil {
		outer := d.above(top)
		if outer == nil || d.mainOf(outer) != d.mainOf(top) || d.mainOf(top) == top {
			break
		}
		top = outer
	}
	return top
}

func (d *drawing) atlas() *Atlas {
	a := &Atlas{Homes: map[string]project.Home{}, Displaced: map[int64]string{}, drawing: d}
	isInUse := map[*folder]bool{}
	for _, dir := range d.Dirs {
		f := d.find(dir.Path)
		main := d.mainOf(f)
		a.Homes[dir.Path] = project.Home{Checkout: d.checkoutOf(f).path, Project: main.path}
		isInUse[main] = true
	}
	for _, start := range d.Starts {
		if identity := d.identityAtStart(start); identity != "" {
			main := d.mainOf(d.find(identity))
			a.Displaced[start.Source] = main.path
			isInUse[main] = true
		}
	}
	for _, f := range d.inOrder() {
		if !f.isStandIn && d.checkoutOf(f) == f && isInUse[d.mainOf(f)] {
			a.Folders = append(a.Folders, d.describe(f)...)
		}
	}
	slices.SortFunc(a.Folders, func(a, b Folder) int { return cmp.Compare(a.Path, b.Path) })
	a.Identities = d.identities(isInUse)
	return a
}

// describe returns a folder, and the links that lead to it.
func (d *drawing) describe(f *folder) []Folder {
	main := d.mainOf(f)
	described := Folder{Path: f.path, Project: main.path, Role: RoleFolder, Evidence: f.evidence, IsStart: f.isStart}
	switch {
	case f.isWorktree:
		described.Role = RoleWorktree
	case f.isCheckout || f.identity != "":
		described.Role = RoleClone
	}
	if f.origin == nil && d.unmerged[f] != d.unmerged[main] {
		described.Evidence = ByMerge
	}
	folders := []Folder{described}
	for link := range f.links {
		described.Path, described.IsLink = link, true
		folders = append(folders, described)
	}
	return folders
}

// identities lists those of the projects in use. A former remote is listed unless another project has it.
func (d *drawing) identities(isInUse map[*folder]bool) []Identity {
	clones := slices.DeleteFunc(d.clones(), func(c *folder) bool { return c.identity == "" || !isInUse[d.mainOf(c)] })
	// Of a repository that has moved, the remote that was seen last is the main one.
	slices.SortStableFunc(clones, func(a, b *folder) int {
		return cmp.Or(
			trueFirst(d.unmerged[a] == d.unmerged[d.mainOf(a)], d.unmerged[b] == d.unmerged[d.mainOf(b)]),
			trueFirst(a.disk.IsHere, b.disk.IsHere),
			cmp.Compare(b.seen.lastSeen[b.identity], a.seen.lastSeen[a.identity]),
		)
	})
	byName := map[string]Identity{}
	hasMain := map[*folder]bool{}
	for _, c := range clones {
		if _, isListed := byName[c.identity]; !isListed {
			main := d.mainOf(c)
			byName[c.identity] = Identity{c.identity, main.path, !hasMain[main]}
			hasMain[main] = true
		}
	}
	for _, c := range clones {
		for remote := range c.former {
			if _, isListed := byName[remote]; !isListed {
				byName[remote] = Identity{Identity: remote, Project: d.mainOf(c).path}
			}
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b Identity) int { return cmp.Compare(a.Identity, b.Identity) })
}
