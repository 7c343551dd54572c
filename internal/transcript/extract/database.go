package extract

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"lore/internal/store"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

// Tables are all that may be read of an agent's database, which may hold credentials too.
type Tables []string

// IsPartOf reports whether a file is a database of that name, or the log that has its latest changes.
func IsPartOf(database, name string) bool { return strings.TrimSuffix(name, "-wal") == database }

// Sources lists a database's sessions. stamps gives each one's id, and a number that changes with it.
func (t Tables) Sources(file string, stamps func(*store.Tx) (map[string]uint64, error)) (sources []transcript.Source, err error) {
	err = store.ReadInPlace(file, t, func(tx *store.Tx) error {
		byID, err := stamps(tx)
		for _, id := range slices.Sorted(maps.Keys(byID)) {
			if IsPlainName(id) {
				sources = append(sources, transcript.Source{Path: Path(file, id), Stamp: byID[id]})
			}
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Base(file), err)
	}
	return sources, nil
}

// InDatabase returns the [Source] whose records a function selects from some tables.
func InDatabase[Record any](tables Tables, records func(tx *store.Tx, id string, visit func(*Record) error) error) Source[Record] {
	return func(file, id string, use func(Each[Record]) error) error {
		return store.ReadInPlace(file, tables, func(tx *store.Tx) error {
			return use(func(visit func(*Record) error) error { return records(tx, id, visit) })
		})
	}
}

// A Table is the names of a table's columns, which vary between releases of an agent. It is empty
// if there is no such table.
type Table []string

// TableNamed looks a table up.
func TableNamed(tx *store.Tx, name string) (Table, error) {
	exists, err := store.Value[bool](tx, "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?", name)
	if err != nil || !exists {
		return nil, err
	}
	return tx.ColumnNames("SELECT * FROM " + name)
}

// Columns is SQL for some columns, with NULL for any that the table lacks.
func (t Table) Columns(names ...string) string {
	selected := make([]string, len(names))
	for i, name := range names {
		selected[i] = "NULL"
		if slices.Contains(t, name) {
			selected[i] = name
		}
	}
	return strings.Join(selected, ", ")
}

// Bounded is SQL for a column, or NULL if that is longer than a line may be. SQLite knows the length
// without loading the value, which might not fit in its memory.
func Bounded(column string) string {
	return "CASE WHEN octet_length(" + column + ") <= " + strconv.Itoa(jsonl.MaxLine) + " THEN " + column + " END"
}
