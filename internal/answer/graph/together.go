package graph

import (
	"cmp"
	"slices"

	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
)

// Together is the files that were changed in the most sessions, and which of them in the same ones.
type Together struct {
	Files []Changed // by path, so that a folder's lie side by side
	Bonds []Bond    // the weakest first
}

// Changed is a file, and how many sessions changed it.
type Changed struct {
	*activity.File
	Sessions int
}

// A Bond joins two of [Together.Files], by their indexes.
type Bond struct{ A, B, Sessions int }

// FindTogether leaves out the sessions that are too large to count for pairs.
func FindTogether(tx *store.Tx, in *scope.Scope, limit top.Limit) (g Together, err error) {
	t, err := loadTouches(tx, in)
	if err != nil {
		return g, err
	}
	changers, edits := map[*activity.File]map[int64]bool{}, map[*activity.File]int{}
	for file, touched := range t.sessionsOf {
		sessions := map[int64]bool{}
		for _, by := range touched {
			if by.edits > 0 && !by.session.isLarge() {
				sessions[by.session.row], edits[file] = true, edits[file]+by.edits
			}
		}
		if len(sessions) > 0 {
			changers[file] = sessions
			g.Files = append(g.Files, Changed{file, len(sessions)})
		}
	}
	g.Files = top.Of(g.Files, limit, func(a, b Changed) int {
		return cmp.Or(b.Sessions-a.Sessions, edits[b.File]-edits[a.File], a.Compare(b.File))
	}).Items
	slices.SortFunc(g.Files, func(a, b Changed) int { return a.Compare(b.File) })
	for a := range g.Files {
		for b := range a {
			bond := Bond{A: b, B: a}
			for session := range changers[g.Files[a].File] {
				if changers[g.Files[b].File][session] {
					bond.Sessions++
				}
			}
			if bond.Sessions > 0 {
				g.Bonds = append(g.Bonds, bond)
			}
		}
	}
	slices.SortStableFunc(g.Bonds, func(a, b Bond) int { return a.Sessions - b.Sessions })
	return g, nil
}
