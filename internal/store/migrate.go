package store

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
)

// Migrations are numbered from 1 and applied in order; PRAGMA user_version is the
// number of the last one applied. Files that begin with the same number are the parts
// of one migration, and run in the order of their names. A released migration is never edited.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

// migrations returns the files of each migration.
func migrations() [][]string {
	var all [][]string
	for number := 1; ; number++ {
		parts, _ := fs.Glob(migrationFiles, fmt.Sprintf("migrations/%04d_*.sql", number)) // the pattern is well formed
		if len(parts) == 0 {
			return all
		}
		all = append(all, parts)
	}
}

// SchemaVersion is the version that this lore writes.
func SchemaVersion() int { return len(migrations()) }

func checkVersion(path string, version int) error {
	if version > SchemaVersion() {
		return fmt.Errorf("%s (schema %d; this lore knows %d) %w", path, version, SchemaVersion(), ErrNewer)
	}
	return nil
}

func (tx *Tx) schemaVersion() (int, error) {
	version, err := Value[int](tx, "PRAGMA user_version")
	if err != nil {
		return 0, err
	}
	return version, checkVersion(tx.path, version)
}

// IsMigrated reports whether the store has this lore's schema. Only one from [Peek] may not.
func (s *Store) IsMigrated() (bool, error) {
	var version int
	err := s.Read(func(tx *Tx) (err error) {
		version, err = tx.schemaVersion()
		return err
	})
	return version == SchemaVersion(), err
}

func (s *Store) migrate() error {
	isMigrated, err := s.IsMigrated()
	if err != nil || isMigrated {
		return err
	}
	return s.Write(func(tx *Tx) error {
		version, err := tx.schemaVersion() // again, now that no other process can change it
		if err != nil {
			return err
		}
		if version == SchemaVersion() {
			return nil
		}
		for _, name := range slices.Concat(migrations()[version:]...) {
			script, err := migrationFiles.ReadFile(name)
			if err != nil {
				return err
			}
			if err := tx.script(string(script)); err != nil {
				return fmt.Errorf("applying %s: %w", name, err)
			}
		}
		return tx.script(fmt.Sprintf("PRAGMA user_version = %d", SchemaVersion()))
	})
}

// Check runs SQLite's integrity check, and returns the schema's version.
func (s *Store) Check() (version int, err error) {
	err = s.Read(func(tx *Tx) error {
		verdict, err := Value[string](tx, "PRAGMA integrity_check(1)")
		if err != nil {
			return err
		}
		if verdict != "ok" {
			return fmt.Errorf("%s %w", s.Path, ErrDamaged)
		}
		version, err = tx.schemaVersion()
		return err
	})
	return version, err
}
