package report

import (
	"cmp"
	"maps"
	"slices"

	"lore/internal/answer/cost"
	"lore/internal/answer/session"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
)

// A Person is somebody's part of a scope.
type Person struct {
	scope.Author // on one of their machines
	Sessions     int
	LastActive   scope.Instant
	Cost         cost.Sum
	Machines     map[string]int // how many of the sessions each has, as for Projects
	Projects     map[string]int
}

// People returns those who have a session in a scope: the user, and then the last active first.
func People(tx *store.Tx, in *scope.Scope, prices *price.Table) ([]*Person, error) {
	authors, err := scope.Authors(tx)
	if err != nil {
		return nil, err
	}
	people, bySession := map[string]*Person{}, map[int64]*Person{}
	err = tx.Each("SELECT id, contributor_id, project, ended_at FROM session s WHERE "+session.ActiveIn(in), func(row store.Row) error {
		var id, contributor int64
		var project string
		var ended scope.Instant
		err := row.Scan(&id, &contributor, &project, &ended)
		author := authors[contributor]
		if people[author.Person] == nil {
			people[author.Person] = &Person{Author: author, Machines: map[string]int{}, Projects: map[string]int{}}
		}
		p := people[author.Person]
		p.Sessions, p.LastActive = p.Sessions+1, max(p.LastActive, ended)
		p.Machines[author.Machine]++
		p.Projects[project]++
		bySession[id] = p
		return err
	})
	if err != nil {
		return nil, err
	}
	costs, err := cost.Tally(tx, in, prices, func(session int64, _ string, _ int64) *Person { return bySession[session] })
	for p, sum := range costs {
		if p != nil {
			p.Cost = *sum
		}
	}
	return slices.SortedFunc(maps.Values(people), func(a, b *Person) int {
		switch {
		case !a.IsOther:
			return -1
		case !b.IsOther:
			return 1
		}
		return cmp.Or(cmp.Compare(b.LastActive, a.LastActive), cmp.Compare(a.Person, b.Person))
	}), err
}
