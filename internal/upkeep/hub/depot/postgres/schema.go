package postgres

import (
	"context"
	"embed"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// The migrations are numbered by their order, and a released one is never edited. Each is recorded with
// the oldest version whose clients can still use the hub after it, so most upgrades need no flag day.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

type migration struct {
	file         string
	oldestClient int
}

var migrations = [...]migration{{"0001_hub.sql", 1}}

// The codes of the errors that tell what state a hub is in.
const (
	noSuchTable  = "42P01"
	notPermitted = "42501"
	notUnique    = "23505"
)

func hasCode(err error, code string) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.Code == code
}

const selectVersion = "SELECT coalesce(max(number), 0), coalesce(max(oldest_client), 0) FROM lore.migration"

// checkVersion reports why this lore cannot use the hub, if it cannot.
func checkVersion(ctx context.Context, conn *pgx.Conn) error {
	var version, oldestClient int
	err := conn.QueryRow(ctx, selectVersion).Scan(&version, &oldestClient)
	switch role := conn.Config().User; {
	case hasCode(err, noSuchTable):
		return errors.New("that database is not a hub yet; its owner makes it one with lore hub init")
	case hasCode(err, notPermitted):
		return fmt.Errorf("the role %s is not a member of that hub; its owner adds one with lore hub grant", role)
	case err != nil:
		return err
	case oldestClient > len(migrations):
		return errNewerHub(version)
	case version < len(migrations):
		return fmt.Errorf("the hub is of version %d, and this lore needs %d; its owner upgrades it with lore hub init", version, len(migrations))
	}
	return nil
}

func errNewerHub(version int) error {
	return fmt.Errorf("the hub is of version %d, and this lore knows only %d; upgrade lore on this machine", version, len(migrations))
}

// An Upgrade says which version a hub had, 0 if it is new, and which it has now.
type Upgrade struct {
	From int `json:"from_version"`
	To   int `json:"version"`
}

// Init makes a database a hub, or upgrades one. Its role becomes the owner, and a member who reads every project.
func Init(ctx context.Context, address string) (up Upgrade, err error) {
	conn, err := connect(ctx, address)
	if err != nil {
		return up, err
	}
	defer conn.Close(ctx)
	err = pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		if err := prepare(ctx, tx); err != nil {
			return err
		}
		var oldestClient int
		if err := tx.QueryRow(ctx, selectVersion).Scan(&up.From, &oldestClient); err != nil {
			return err
		}
		if oldestClient > len(migrations) {
			return errNewerHub(up.From)
		}
		for up.To = up.From; up.To < len(migrations); up.To++ {
			if err := migrate(ctx, tx, up.To+1); err != nil {
				return err
			}
		}
		if up.From > 0 {
			return nil
		}
		return grant(ctx, tx, conn.Config().User, []string{AllProjects})
	})
	return up, err
}

// prepare leaves only the catalog and pgvector in the search path, which the functions then keep.
func prepare(ctx context.Context, tx pgx.Tx) error {
	if _, err := tx.Exec(ctx, "SELECT pg_advisory_xact_lock(hashtext('lore hub init'))"); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, "CREATE EXTENSION IF NOT EXISTS vector"); err != nil {
		return fmt.Errorf("a hub needs pgvector 0.8 or later; install it, and have a superuser run CREATE EXTENSION vector in that database: %w", err)
	}
	_, err := tx.Exec(ctx, `CREATE SCHEMA IF NOT EXISTS lore;
		CREATE TABLE IF NOT EXISTS lore.migration (number integer PRIMARY KEY, oldest_client integer NOT NULL);
		SELECT set_config('search_path', 'pg_catalog, ' || extnamespace::regnamespace || ', pg_temp', TRUE) FROM pg_extension WHERE extname = 'vector';
		SELECT '[1]'::vector -- which loads it, and so makes its settings known`)
	return err
}

func migrate(ctx context.Context, tx pgx.Tx, number int) error {
	m := migrations[number-1]
	statements, err := migrationFiles.ReadFile("migrations/" + m.file)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, string(statements)); err != nil {
		return fmt.Errorf("migration %d: %w", number, err)
	}
	_, err = tx.Exec(ctx, "INSERT INTO lore.migration VALUES ($1, $2)", number, m.oldestClient)
	return err
}
