package cost

import (
	"fmt"
	"time"

	"lore/internal/index/scope"
	"lore/internal/store"
)

// A rowKey is what the usage of one row has in common.
type rowKey struct {
	name  string // a block's is its agent, a branch's its project, and a machine's its person
	part  string // the branch, or the machine
	start int64  // of a block
}

// A keyer gives the row for usage at a time.
type keyer func(u *usage, at int64) rowKey

func keysFor(tx *store.Tx, in *scope.Scope, by Dimension) (keyer, error) {
	switch by {
	case Model:
		return func(u *usage, _ int64) rowKey { return rowKey{name: u.model} }, nil
	case Project, Session, Agent:
		names, err := namesByID(tx, map[Dimension]string{Project: "project", Session: "key || ' ' || agent", Agent: "agent"}[by], "session")
		return func(u *usage, _ int64) rowKey { return rowKey{name: names[u.session]} }, err
	case Branch:
		projects, err := namesByID(tx, "project", "session")
		if err != nil {
			return nil, err
		}
		branches, err := namesByID(tx, "branch", "place")
		return func(u *usage, _ int64) rowKey { return rowKey{name: projects[u.session], part: branches[u.place]} }, err
	case Person, Machine:
		return authorKeys(tx, by)
	case Block:
		return blockKeys(tx, in)
	default:
		keyOf := TimeKeys(by, in.Zone)
		return func(_ *usage, at int64) rowKey { return rowKey{name: keyOf(at)} }, nil
	}
}

func authorKeys(tx *store.Tx, by Dimension) (keyer, error) {
	const ofContributor = "(SELECT %s FROM contributor WHERE contributor.id = contributor_id)"
	persons, err := namesByID(tx, fmt.Sprintf(ofContributor, "person"), "session")
	if err != nil {
		return nil, err
	}
	var machines map[int64]string
	if by == Machine {
		machines, err = namesByID(tx, fmt.Sprintf(ofContributor, "machine"), "session")
	}
	return func(u *usage, _ int64) rowKey { return rowKey{name: persons[u.session], part: machines[u.session]} }, err
}

func blockKeys(tx *store.Tx, in *scope.Scope) (keyer, error) {
	agents, err := namesByID(tx, "agent", "session")
	if err != nil {
		return nil, err
	}
	blocks, err := findBlocks(tx, in.OfPerson(), in.From, busyHours{})
	return func(u *usage, at int64) rowKey {
		agent := agents[u.session]
		return rowKey{name: agent, start: blocks.at(agent, at)}
	}, err
}

func namesByID(tx *store.Tx, column, table string) (map[int64]string, error) {
	names := map[int64]string{}
	var id int64
	var name string
	return names, tx.Each("SELECT id, "+column+" FROM "+table, func(row store.Row) error {
		err := row.Scan(&id, &name)
		names[id] = name
		return err
	})
}

// TimeKeys returns the function that names the day, week or month of a time.
func TimeKeys(by Dimension, zone *time.Location) func(unixMilli int64) string {
	type day struct {
		key      string
		from, to int64
	}
	var last, other day // those last asked about, one of which is usually the next too
	return func(at int64) string {
		if at == 0 {
			return "undated"
		}
		if at < last.from || at >= last.to {
			last, other = other, last
		}
		if at < last.from || at >= last.to {
			t := time.UnixMilli(at).In(zone)
			span := scope.Days(t, 1)
			last = day{timeKey(by, t), span.From.UnixMilli(), span.To.UnixMilli()}
		}
		return last.key
	}
}

func timeKey(by Dimension, at time.Time) string {
	year, month, day := at.Date()
	date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	switch by {
	case Month:
		return date.Format("2006-01")
	case Week:
		date = date.AddDate(0, 0, -(int(date.Weekday())+6)%7)
	default:
	}
	return date.Format(time.DateOnly)
}
