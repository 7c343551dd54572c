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

// A Bond joins two of [Together.Files], by their indexes.
type Bond struct{ A, B, Sessions int }

// FindTogether counts every session for its files, but makes no bonds of those that are too large for pairs.
func FindTogether(tx *store.Tx, in *scope.Scope, limit top.Limit) (g Together, err error) {
	t, err := loadTouches(tx, in)
	if err != nil {
		return g, err
	}
	g.Files = top.Of(t.changed(), limit, func(a, b Changed) int {
		return cmp.Or(b.Sessions-a.Sessions, b.Changes-a.Changes, a.Compare(b.File))
	}).Items
	slices.SortFunc(g.Files, func(a, b Changed) int { return a.Compare(b.File) })
	changers := make([]map[int64]bool, len(g.Files))
	for i, file := range g.Files {
		changers[i] = t.smallChangersOf(file.File)
	}
	for b := range g.Files {
		for a := range b {
			bond := Bond{A: a, B: b}
			for session := range changers[b] {
				if changers[a][session] {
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

// smallChangersOf returns the sessions that changed a file and count for pairs.
func (t *touches) smallChangersOf(file *activity.File) map[int64]bool {
	sessions := map[int64]bool{}
	for _, by := range t.sessionsOf[file] {
		if by.edits > 0 && !by.session.isLarge() {
			sessions[by.session.row] = true
		}
	}
	return sessions
}
