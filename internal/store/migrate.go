package store

import (
	"embed"
	"fmt"
	"io/fs"
)

// Migrations are numbered from 1 and applied in order; PRAGMA user_version is the
// number of the last one applied. A released migration is never edited.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

func migrations() []string {
	names, _ := fs.Glob(migrationFiles, "migrations/*.sql") // the pattern is well formed
	return names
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

func (s *Store) migrate() error {
	var version int
	err := s.Read(func(tx *Tx) (err error) {
		version, err = tx.schemaVersion()
		return err
	})
	if err != nil || version == SchemaVersion() {
		return err
	}
	return s.Write(func(tx *Tx) error {
		version, err := tx.schemaVersion() // again, now that no other process can change it
		if err != nil {
			return err
		}
		for i, name := range migrations()[version:] {
			script, err := migrationFiles.ReadFile(name)
			if err != nil {
				return err
			}
			if err := tx.script(fmt.Sprintf("%s;\nPRAGMA user_version = %d", script, version+i+1)); err != nil {
				return fmt.Errorf("applying %s: %w", name, err)
			}
		}
		return nil
	})
}

// Check runs SQLite's integrity check, and returns the schema's version.
func (s *Store) Check() (version int, err error) {
	err = s.Read(func(tx *Tx) error {
		verdict, err := Value[string](tx, "PRAGMA integrity_check(1)")
		if err == nil && verdict != "ok" {
			err = fmt.Errorf("%s %w", s.Path, ErrDamaged)
		}
		if err == nil {
			version, err = tx.schemaVersion()
		}
		return err
	})
	return version, err
}
