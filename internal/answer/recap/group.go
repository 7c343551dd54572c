package recap

import (
	"cmp"
	"maps"
	"slices"

	"lore/internal/answer/cost"
	"lore/internal/index/scope"
	"lore/internal/system/price"
)

// addCosts gives each response of the scope to the stint that was under way. It returns the sessions
// with any others that paid for something, as one does whose only call in the period was the client's own.
func (h *history) addCosts(sessions []*timeline, prices *price.Table) ([]*timeline, []cost.Unpriced, error) {
	type key struct {
		session int64
		span    int
	}
	sums, err := cost.Tally(h.tx, h.in, prices, func(session int64, _ string, at int64) key {
		if t := h.loaded[session]; t != nil {
			return key{session, t.spanAt(at)}
		}
		return key{session, 0}
	})
	if err != nil {
		return nil, nil, err
	}
	var otherRows []int64
	for k := range sums {
		if h.loaded[k.session] == nil {
			otherRows = append(otherRows, k.session)
		}
	}
	slices.Sort(otherRows)
	others, err := h.load(otherRows)
	if err != nil {
		return nil, nil, err
	}
	for k, sum := range sums {
		t := h.loaded[k.session]
		at := slices.IndexFunc(t.stints, func(s *stint) bool { return s.branch == t.spans[k.span].branch })
		t.stints[at].usage.Merge(*sum)
	}
	unpriced, err := cost.UnpricedOf(h.tx, h.in, prices, sums)
	return append(sessions, others...), unpriced, err
}

// spanAt returns the index of the span that was under way at a time.
func (t *timeline) spanAt(at int64) int {
	for i := len(t.spans) - 1; i > 0; i-- {
		if began := t.log.Steps[t.spans[i].from].Time; 0 < began && began <= at {
			return i
		}
	}
	return 0
}

// group returns the work that the stints in the scope make up, in no order.
func (h *history) group(sessions []*timeline) []*Work {
	type key struct {
		place
		session int64 // on a shared branch
	}
	stints := h.activeStints(sessions)
	last := map[*stint]*stint{}
	for _, s := range slices.Backward(stints) {
		last[s] = cmp.Or(last[h.successorOf(s)], s)
	}
	byKey := map[key]*Work{}
	for _, s := range stints {
		k := key{place: place{s.ProjectPath, cmp.Or(h.in.Filter.Branch, last[s].branch)}}
		if isShared(named(k.branch)) {
			k.session = last[s].Row
		}
		if byKey[k] == nil {
			byKey[k] = &Work{Project: s.Project, ProjectPath: s.ProjectPath, Branch: named(k.branch)}
		}
		work := byKey[k]
		work.add(s)
		if !slices.Contains(work.Authors, s.Author) {
			work.Authors = append(work.Authors, s.Author)
		}
	}
	return slices.Collect(maps.Values(byKey))
}

// activeStints returns those with work or cost in the scope, the oldest first.
func (h *history) activeStints(sessions []*timeline) (active []*stint) {
	began := map[*stint]int64{}
	for _, t := range sessions {
		for _, s := range t.stints {
			s.isGuest = h.in.Filter.Branch != "" && s.branch != named(h.in.Filter.Branch)
			for step := range s.steps() {
				step.Counts = step.Counts && (!s.isGuest || h.in.HasPlace(step.Place))
			}
			if s.usage.Responses > 0 || s.has(isCountedWork) {
				active = append(active, s)
				began[s], _ = s.times(isCountedWork)
			}
		}
	}
	slices.SortFunc(active, func(a, b *stint) int {
		return cmp.Or(cmp.Compare(began[a], began[b]), cmp.Compare(a.ID, b.ID), cmp.Compare(a.branch, b.branch))
	})
	return active
}

// successorOf returns the stint of another session in which one on a shared branch goes on, as when a
// plan is handed over. It is nil if there is none.
func (h *history) successorOf(s *stint) *stint {
	if !isShared(s.branch) || !s.endsSession() {
		return nil
	}
	for _, row := range h.successors[s.Row] {
		next := h.loaded[row]
		if next == nil || next.ProjectPath != s.ProjectPath {
			continue
		}
		if first := next.stints[0]; first.branch == s.branch || !s.has(s.delivers) {
			return first
		}
	}
	return nil
}

func (w *Work) add(s *stint) {
	w.stints = append(w.stints, s)
	if !slices.Contains(w.Sessions, s.ID) {
		w.Sessions = append(w.Sessions, s.ID)
	}
	w.Usage.Merge(s.usage)
	w.USD = w.Usage.Priced()
	first, last := s.times(isCountedWork)
	w.StartedAt = cmp.Or(w.StartedAt, scope.Instant(first))
	w.EndedAt = max(w.EndedAt, scope.Instant(last))
}

func branchesOf(all []*Work) (branches []string) {
	for _, w := range all {
		branches = append(branches, w.Branch)
		if w.Branch == "" {
			branches = append(branches, "HEAD")
		}
	}
	return branches
}
