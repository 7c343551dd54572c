// Package derive owns the record of which version of each judgement a store holds, and of the
// sources for which it must be made again.
//
// The derivation table has the highest version of each that any lore has brought. When a higher one
// comes, every source is listed in the outdated table, and the worker takes them off one at a time.
// Queries meanwhile answer from what is there.
//
// Two versions of lore may share a store. The lower makes nothing again. It still reads new history,
// and lists what it wrote as outdated, for the higher to go over.
//
// The derivations themselves are registered in internal/index/ingest/derivations.go.
package derive

import (
	"slices"

	"lore/internal/store"
)

// A Version names a derivation as one lore makes it.
type Version struct {
	Name   string
	Number int64

	// Agent, if set, says that it concerns only that agent's sources.
	Agent string
}

// A Standing says how one lore's derivations compare with a store's.
type Standing struct {
	Newer   []Version // than the store's, which is yet to be told of them
	Older   []Version // than the store's, so another lore makes these
	Pending []Version // the store's own, with work left
}

// IsBehind reports whether a newer lore has been at the store. Newer and Pending are then empty.
func (s Standing) IsBehind() bool { return len(s.Older) > 0 }

// HasWork reports whether this lore has anything to make again.
func (s Standing) HasWork() bool { return len(s.Newer)+len(s.Pending) > 0 }

// IsPending reports whether the derivation of that name has work left for this lore.
func (s Standing) IsPending(name string) bool {
	return slices.ContainsFunc(s.Pending, func(v Version) bool { return v.Name == name })
}

// Compare says how the versions stand to the store's.
func Compare(tx *store.Tx, versions []Version) (Standing, error) {
	type state struct {
		number    int64
		isPending bool
	}
	stored := map[string]state{}
	err := tx.Each("SELECT name, version, is_pending FROM derivation", func(row store.Row) error {
		var name string
		var s state
		err := row.Scan(&name, &s.number, &s.isPending)
		stored[name] = s
		return err
	})
	if err != nil {
		return Standing{}, err
	}
	var standing Standing
	for _, v := range versions {
		switch s := stored[v.Name]; {
		case v.Number > s.number:
			standing.Newer = append(standing.Newer, v)
		case v.Number < s.number:
			standing.Older = append(standing.Older, v)
		case s.isPending:
			standing.Pending = append(standing.Pending, v)
		}
	}
	if standing.IsBehind() {
		return Standing{Older: standing.Older}, nil
	}
	return standing, nil
}

// Begin makes a version the store's, and lists every source as outdated in it.
func Begin(tx *store.Tx, v Version) error {
	// Readers leave imports alone, since those have no transcript here.
	err := tx.Exec(`INSERT OR IGNORE INTO outdated (source_id, derivation)
		SELECT id, ?1 FROM source WHERE ?2 = '' OR agent = ?2 AND import_key = 0`, v.Name, v.Agent)
	if err != nil {
		return err
	}
	return tx.Exec(`INSERT OR REPLACE INTO derivation (name, version, is_pending)
		VALUES (?1, ?2, EXISTS (SELECT 1 FROM outdated WHERE derivation = ?1))`, v.Name, v.Number)
}

// MarkOutdated lists one source, which an older version has written to.
func MarkOutdated(tx *store.Tx, name string, source int64) error {
	if err := tx.Exec("INSERT OR IGNORE INTO outdated (source_id, derivation) VALUES (?, ?)", source, name); err != nil {
		return err
	}
	return tx.Exec("UPDATE derivation SET is_pending = TRUE WHERE name = ?", name)
}

// A Task is one derivation to make for one source.
type Task struct {
	Source int64
	Name   string
}

// Tasks lists what is outdated, the most recently active source first.
func Tasks(tx *store.Tx) ([]Task, error) {
	return store.All(tx, "SELECT source_id, derivation FROM outdated CROSS JOIN source ON source.id = source_id ORDER BY ended_at DESC, source_id",
		func(t *Task) []any { return []any{&t.Source, &t.Name} })
}

// MarkDone takes a task off the list.
func MarkDone(tx *store.Tx, t Task) error {
	return tx.Exec("DELETE FROM outdated WHERE source_id = ? AND derivation = ?", t.Source, t.Name)
}

// DropTasks takes a source off the list, when the source itself goes.
func DropTasks(tx *store.Tx, source int64) error {
	return tx.Exec("DELETE FROM outdated WHERE source_id = ?", source)
}

// End notes that a derivation has no work left.
func End(tx *store.Tx, name string) error {
	return tx.Exec("UPDATE derivation SET is_pending = FALSE WHERE name = ?", name)
}

// Stored returns the store's version of each derivation, by name.
func Stored(tx *store.Tx) (map[string]int64, error) {
	versions := map[string]int64{}
	err := tx.Each("SELECT name, version FROM derivation", func(row store.Row) error {
		var v Version
		err := row.Scan(&v.Name, &v.Number)
		versions[v.Name] = v.Number
		return err
	})
	return versions, err
}

// CountOutdated returns how many sources have something to be made again.
func CountOutdated(tx *store.Tx) (int, error) {
	return store.Value[int](tx, "SELECT count(DISTINCT source_id) FROM outdated")
}
