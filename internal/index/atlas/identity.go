package atlas

import (
	"cmp"
	"maps"
	"path"
	"slices"
)

// remotes sorts what some clues say of one clone.
type remotes struct {
	own       set // origin, or what git used by default
	others    set
	requested set // where pull requests went, which for a fork is its upstream
	roots     set

	bySource sets[int64]      // the own ones that each source saw
	lastSeen map[string]int64 // when the last source to see each began
}

func remotesIn(clues []SourceClue) remotes {
	r := remotes{set{}, set{}, set{}, set{}, sets[int64]{}, map[string]int64{}}
	for _, clue := range clues {
		if clue.Kind == OtherRemote {
			r.others[clue.Value] = true
		}
	}
	for _, clue := range clues {
		switch {
		case clue.Kind == Origin, clue.Kind == DefaultRemote && !r.others[clue.Value]:
			r.own[clue.Value] = true
			r.bySource.add(clue.Source, clue.Value)
			r.lastSeen[clue.Value] = max(r.lastSeen[clue.Value], clue.At)
		case clue.Kind == PullRequest, clue.Kind == LinkedRequest:
			r.requested[clue.Value] = true
		case clue.Kind == RootCommit:
			r.roots[identityOf("", clue.Value)] = true
		}
	}
	return r
}

// best returns the identities for which there is the best evidence.
func (r remotes) best() set {
	switch {
	case len(r.own) > 0:
		return r.own
	case len(r.requested) > 0:
		return r.requested
	}
	return r.roots
}

func (r remotes) latest() string {
	return slices.MaxFunc(r.own.sorted(), func(a, b string) int { return cmp.Compare(r.lastSeen[a], r.lastSeen[b]) })
}

// clones returns the folders that are neither a worktree of another nor inside one.
func (d *drawing) clones() []*folder {
	return slices.DeleteFunc(d.inOrder(), func(f *folder) bool { return f.origin != nil || d.topOf(f) != f })
}

func (d *drawing) identifyClones() {
	clones := d.clones()
	for _, c := range clones {
		c.seen = remotesIn(c.clues)
		c.identify()
	}
	histories := findHistories(clones)
	for _, c := range clones {
		if !c.isSplit {
			d.followRenames(c, histories)
		}
	}
	d.joinByCommits(clones, histories)
}

// identify takes the disk's word, else that of the transcripts if they agree.
func (c *folder) identify() {
	best := c.seen.best()
	switch {
	case c.isSplit:
		c.evidence = BySplit
	case c.disk.identity() != "":
		c.identity, c.evidence = c.disk.identity(), ByGit
	case len(best) > 1:
		c.evidence = Conflicting
	case len(best) == 1 && len(c.seen.own) == 0 && len(c.seen.requested) > 0:
		c.identity, c.evidence = best.only(), ByPullRequest
	case len(best) == 1:
		c.identity, c.evidence = best.only(), ByTranscript
	}
}

// followRenames tells a clone whose remote was changed from a folder that held several clones in turn.
func (d *drawing) followRenames(c *folder, h histories) {
	current := c.identity
	if current == "" && len(c.seen.own) > 1 {
		current = c.seen.latest()
	}
	former := set{}
	for _, remote := range c.disk.FormerRemotes {
		former[remote] = true
	}
	isOneClone := true
	for remote := range c.seen.own {
		switch {
		case remote == current || c.disk.others()[remote]:
		case former[remote] || c.wasSeenInThisClone(remote) || h.connect(c, remote, current):
			former[remote] = true
		default:
			isOneClone = false
		}
	}
	if c.identity == "" {
		if current == "" || !isOneClone {
			return
		}
		c.identity, c.evidence = current, ByTranscript
	}
	c.former = former
	for remote := range former {
		// One that keeps its name has moved. With another name, it may be a template that others began from too.
		if IsRemote(current) && path.Base(remote) == path.Base(current) {
			d.renames.join(remote, current)
		}
	}
}

func (c *folder) wasSeenInThisClone(remote string) bool {
	return c.disk.MadeAt != 0 && c.seen.lastSeen[remote] > c.disk.MadeAt
}

// identityAtStart returns the repository that a source began in, if that is not its folder's.
func (d *drawing) identityAtStart(start Start) string {
	f := d.find(start.Dir)
	if f == nil {
		return ""
	}
	top := d.topOf(f)
	c := top.clone()
	if c.isSplit {
		return ""
	}
	replaced := slices.Concat(top.replaced, c.replaced)
	slices.SortFunc(replaced, func(a, b Clone) int { return cmp.Compare(a.HeldUntil, b.HeldUntil) })
	seen := c.seen.bySource[start.Source]
	if len(seen) == 0 {
		if i := slices.IndexFunc(replaced, func(old Clone) bool { return start.At <= old.HeldUntil }); i >= 0 {
			return replaced[i].identity()
		}
	}
	ofClone := c.disk.others()
	maps.Copy(ofClone, c.former)
	ofClone[c.identity] = true
	if seen.meets(ofClone) {
		return ""
	}
	return seen.only()
}
