package atlas

import (
	"maps"
	"slices"
)

// Two folders that show the same commit hold the same history. That is followed from one session to the
// next, and not through a folder, which may have held another repository at another time.

// A sighting is what one source saw in one clone.
type sighting struct {
	clone  *folder
	source int64
}

type histories struct {
	of         map[*folder][]sighting // each stands for all that are connected to it by commits
	identities sets[sighting]         // those that were seen with each history
	holders    map[string][]*folder   // the clones that showed each commit
}

func isCommit(clue SourceClue) bool {
	return clue.Kind == Commit || clue.Kind == FullCommit || clue.Kind == RootCommit
}

func commitsIn(clues []SourceClue) set {
	commits := set{}
	for _, clue := range clues {
		if isCommit(clue) {
			commits[clue.Value] = true
		}
	}
	return commits
}

func findHistories(clones []*folder) histories {
	h := histories{map[*folder][]sighting{}, sets[sighting]{}, map[string][]*folder{}}
	connected := partition[sighting]{}
	firstSeen := map[string]sighting{}
	all := map[sighting]bool{}
	for _, c := range clones {
		for _, clue := range c.clues {
			if !isCommit(clue) || c.isSplit {
				continue
			}
			s := sighting{c, clue.Source}
			all[s] = true
			if first, wasSeen := firstSeen[clue.Value]; wasSeen {
				connected.join(s, first)
			} else {
				firstSeen[clue.Value] = s
			}
			if !slices.Contains(h.holders[clue.Value], c) {
				h.holders[clue.Value] = append(h.holders[clue.Value], c)
			}
		}
	}
	for s := range all {
		history := connected.groupOf(s)
		h.of[s.clone] = append(h.of[s.clone], history)
		for identity := range s.identities() {
			h.identities.add(history, identity)
		}
	}
	return h
}

// identities returns the remotes that the source saw there, else the clone's if it never had another.
func (s sighting) identities() set {
	c := s.clone
	if seen := c.seen.bySource[s.source]; len(seen) > 0 {
		return seen
	}
	hadOther := len(c.replaced) > 0 || len(c.seen.own) > 0 && c.seen.own.only() != c.identity
	if c.identity == "" || hadOther {
		return nil
	}
	return set{c.identity: true}
}

// connect reports whether a clone showed a history that was seen with both identities.
func (h histories) connect(c *folder, a, b string) bool {
	return slices.ContainsFunc(h.of[c], func(history sighting) bool { return h.identities[history][a] && h.identities[history][b] })
}

// sharesEnough guards against one line that only looks like a commit.
func (h histories) sharesEnough(c *folder) bool {
	shared := set{}
	for _, clue := range c.clues {
		if isCommit(clue) && len(h.holders[clue.Value]) > 1 {
			shared[clue.Value] = true
			if clue.Kind != Commit {
				return true
			}
		}
	}
	return len(shared) > 1
}

// neighbours returns the clones that showed one of the same commits, with the clone itself.
func (h histories) neighbours(c *folder) map[*folder]bool {
	found := map[*folder]bool{}
	for commit := range commitsIn(c.clues) {
		for _, holder := range h.holders[commit] {
			found[holder] = true
		}
	}
	return found
}

// joinByCommits places the clones of which no remote is known. A history that was seen with several
// identities, as those of a fork and its upstream, places none.
func (d *drawing) joinByCommits(clones []*folder, h histories) {
	unnamed := map[*folder]bool{}
	for _, c := range clones {
		isOpen := c.evidence == "" || c.evidence == ByTranscript && !IsRemote(c.identity)
		if !isOpen || !h.sharesEnough(c) {
			continue
		}
		identities := d.identitiesSeenWith(c, h)
		switch {
		case len(identities) == 1:
			c.identity, c.evidence = identities[0], ByCommits
		case len(identities) == 0 && c.identity == "":
			unnamed[c] = true
		}
	}
	// A folder that held two repositories has commits of both, which have none of each other's.
	for c := range unnamed {
		group := h.neighbours(c)
		isClosed := !slices.ContainsFunc(slices.Collect(maps.Keys(group)), func(other *folder) bool {
			return !unnamed[other] || !maps.Equal(h.neighbours(other), group)
		})
		for other := range group {
			if isClosed {
				d.projects.join(c, other)
				c.evidence = ByCommits
			}
		}
	}
}

// identitiesSeenWith returns one identity for each other repository that a clone's histories were seen with.
func (d *drawing) identitiesSeenWith(c *folder, h histories) []string {
	seen := set{}
	for _, history := range h.of[c] {
		maps.Copy(seen, h.identities[history])
	}
	delete(seen, c.identity)
	var distinct []string
	for _, identity := range seen.sorted() {
		isRenamed := func(other string) bool { return d.renames.groupOf(other) == d.renames.groupOf(identity) }
		if !slices.ContainsFunc(distinct, isRenamed) {
			distinct = append(distinct, identity)
		}
	}
	return distinct
}
