package postgres

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"lore/internal/upkeep/hub/depot"
)

// AllProjects is the key of a permit for every project, now and later.
const AllProjects = "*"

// A Member is a role, and the keys of the projects that it may read.
type Member struct {
	Role     string   `json:"role"`
	Person   string   `json:"person"` // "" until it has joined
	Projects []string `json:"projects"`
	IsActive bool     `json:"active"` // it has not been revoked altogether
}

// An Owner manages the members of a hub.
type Owner struct{ conn *pgx.Conn }

// OpenAsOwner connects as the role that made the hub, or one that has its rights.
func OpenAsOwner(ctx context.Context, address string) (*Owner, error) {
	conn, err := open(ctx, address)
	if err != nil {
		return nil, err
	}
	var owner string
	var isOwner bool
	err = conn.QueryRow(ctx, "SELECT nspowner::regrole::text, pg_has_role(nspowner, 'USAGE') FROM pg_namespace WHERE nspname = 'lore'").Scan(&owner, &isOwner)
	if err == nil && !isOwner {
		err = fmt.Errorf("only the hub's owner, %s, manages its members; give that role's URL with --at", owner)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close(ctx))
	}
	return &Owner{conn}, nil
}

// Close ends the connection.
func (o *Owner) Close() error { return o.conn.Close(context.Background()) }

// Projects returns those that are on the hub or in a permit.
func (o *Owner) Projects(ctx context.Context) ([]depot.Project, error) {
	rows, _ := o.conn.Query(ctx, `SELECT project, name FROM lore.shelf WHERE project <> ''
		UNION SELECT project, '' FROM lore.permit WHERE project <> $1`, AllProjects)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[depot.Project])
}

// Member returns a role as it stands.
func (o *Owner) Member(ctx context.Context, role string) (Member, error) {
	rows, _ := o.conn.Query(ctx, `SELECT role, coalesce(person, ''), array(SELECT project FROM lore.permit WHERE permit.role = member.role ORDER BY 1),
			coalesce(has_schema_privilege((SELECT oid FROM pg_roles WHERE rolname = role), 'lore', 'USAGE'), FALSE)
		FROM lore.member WHERE role = $1`, role)
	member, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[Member])
	if errors.Is(err, pgx.ErrNoRows) {
		return member, fmt.Errorf("the role %s has never been a member of that hub", role)
	}
	return member, err
}

// Grant makes a role a member, and lets it read some projects.
func (o *Owner) Grant(ctx context.Context, role string, projects []string) error {
	return pgx.BeginFunc(ctx, o.conn, func(tx pgx.Tx) error { return grant(ctx, tx, role, projects) })
}

func grant(ctx context.Context, tx pgx.Tx, role string, projects []string) error {
	// This also keeps "public", which is no role, from letting everyone in.
	added, err := tx.Exec(ctx, "INSERT INTO lore.member (role) SELECT rolname FROM pg_roles WHERE rolname = $1 ON CONFLICT (role) DO UPDATE SET role = excluded.role", role)
	if err != nil {
		return err
	}
	if added.RowsAffected() == 0 {
		return fmt.Errorf("the server has no role %s; make it first, as with createuser --pwprompt", role)
	}
	if _, err := tx.Exec(ctx, "GRANT USAGE ON SCHEMA lore TO "+pgx.Identifier{role}.Sanitize()); err != nil {
		return err
	}
	_, err = tx.Exec(ctx, "INSERT INTO lore.permit SELECT $1, unnest($2::text[]) ON CONFLICT DO NOTHING", role, projects)
	return err
}

// Revoke takes some permits from a member. With none named, it ends the membership. What the member
// has pushed stays.
func (o *Owner) Revoke(ctx context.Context, member Member, projects []string) error {
	if len(projects) == 0 && member.Role == o.conn.Config().User {
		return fmt.Errorf("%s manages the hub, and cannot be put out of it", member.Role)
	}
	return pgx.BeginFunc(ctx, o.conn, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, "DELETE FROM lore.permit WHERE role = $1 AND ($2 OR project = ANY ($3))", member.Role, len(projects) == 0, projects)
		if err != nil || len(projects) > 0 || !member.IsActive {
			return err
		}
		_, err = tx.Exec(ctx, "REVOKE USAGE ON SCHEMA lore FROM "+pgx.Identifier{member.Role}.Sanitize())
		return err
	})
}
