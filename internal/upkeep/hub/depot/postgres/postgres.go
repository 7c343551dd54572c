// Package postgres is the hub that is a PostgreSQL database. Its members are roles, and the policies in
// migrations/ are what keeps each to its own rows. Nothing here is trusted to.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/jackc/pgx/v5"

	"lore/internal/upkeep/hub/depot"
)

type hub struct {
	conn *pgx.Conn
	me   depot.Machine
}

// Open connects to a hub.
func Open(ctx context.Context, address string, me depot.Machine) (depot.Searcher, error) {
	conn, err := open(ctx, address)
	if err != nil {
		return nil, err
	}
	return &hub{conn, me}, nil
}

func open(ctx context.Context, address string) (*pgx.Conn, error) {
	conn, err := connect(ctx, address)
	if err != nil {
		return nil, err
	}
	if err := checkVersion(ctx, conn); err != nil {
		return nil, errors.Join(err, conn.Close(ctx))
	}
	return conn, nil
}

func (h *hub) Close() error { return h.conn.Close(context.Background()) }

func (h *hub) Join(ctx context.Context) error {
	return pgx.BeginFunc(ctx, h.conn, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, "UPDATE lore.member SET person = $1 WHERE role = session_user AND person IS NULL", h.me.Person)
		if hasCode(err, notUnique) {
			return fmt.Errorf("another member is called %s; choose another name with --as", h.me.Person)
		} else if err != nil {
			return err
		}
		var person string
		err = tx.QueryRow(ctx, "SELECT person FROM lore.member WHERE role = session_user").Scan(&person)
		switch role := h.conn.Config().User; {
		case errors.Is(err, pgx.ErrNoRows):
			return fmt.Errorf("the role %s is not a member of that hub; its owner adds one with lore hub grant", role)
		case err != nil:
			return err
		case person != h.me.Person:
			return fmt.Errorf("the hub knows the role %s as %q, so join with --as %[2]q", role, person)
		}
		_, err = tx.Exec(ctx, "INSERT INTO lore.machine (id, name) VALUES ($1, $2) ON CONFLICT DO NOTHING", h.me.ID, h.me.Name)
		return err
	})
}

const (
	shelfColumns = "machine.id, machine.name, person, project, shelf.name, mark"
	fromShelves  = " FROM lore.shelf JOIN lore.machine ON machine.id = shelf.machine JOIN lore.member USING (role) "

	// shelfID is SQL for the shelf of the machine $1 and the project $2.
	shelfID = "(SELECT id FROM lore.shelf WHERE machine = $1 AND project = $2)"
)

func shelfFields(s *depot.Shelf) []any {
	return []any{&s.Machine.ID, &s.Machine.Name, &s.Machine.Person, &s.Project.Key, &s.Project.Name, &s.Mark}
}

func (h *hub) Shelves(ctx context.Context) ([]depot.Shelf, error) {
	var isKnown bool
	if err := h.conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM lore.machine WHERE id = $1 AND role = session_user)", h.me.ID).Scan(&isKnown); err != nil {
		return nil, err
	}
	if !isKnown {
		return nil, errors.New("the hub does not know this machine, as after it was made anew; join it again")
	}
	// No policy holds for the owner, so this asks for what they would allow.
	rows, _ := h.conn.Query(ctx, "SELECT "+shelfColumns+fromShelves+"WHERE person IS NOT NULL AND shelf.id IN (SELECT lore.readable_shelves()) ORDER BY shelf.id")
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (s depot.Shelf, err error) {
		err = row.Scan(shelfFields(&s)...)
		return s, err
	})
}

func (h *hub) List(ctx context.Context, shelf depot.Shelf) ([]depot.Entry, error) {
	rows, _ := h.conn.Query(ctx, "SELECT stream, number, after FROM lore.parcel WHERE shelf = "+shelfID, shelf.Machine.ID, shelf.Project.Key)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[depot.Entry])
}

func (h *hub) Get(ctx context.Context, shelf depot.Shelf, entry depot.Entry) (data []byte, err error) {
	err = h.conn.QueryRow(ctx, "SELECT data FROM lore.parcel WHERE shelf = "+shelfID+" AND stream = $3 AND number = $4",
		shelf.Machine.ID, shelf.Project.Key, entry.Stream, entry.Number).Scan(&data)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	}
	return data, err
}

func (h *hub) Put(ctx context.Context, project depot.Project, parcels []depot.Parcel) error {
	return pgx.BeginFunc(ctx, h.conn, func(tx pgx.Tx) error {
		// The mark is random, so that a hub which was put back from a backup never repeats one.
		var shelf int32
		err := tx.QueryRow(ctx, "UPDATE lore.shelf SET mark = $3 WHERE id = "+shelfID+" RETURNING id", h.me.ID, project.Key, rand.Int64()).Scan(&shelf)
		if errors.Is(err, pgx.ErrNoRows) {
			err = tx.QueryRow(ctx, "INSERT INTO lore.shelf (machine, project, name, mark) VALUES ($1, $2, $3, $4) RETURNING id",
				h.me.ID, project.Key, project.Name, rand.Int64()).Scan(&shelf)
		}
		if err != nil {
			return err
		}
		var batch pgx.Batch
		for _, p := range parcels {
			if p.After <= depot.Beginning {
				batch.Queue("DELETE FROM lore.parcel WHERE shelf = $1 AND stream = $2 AND number < $3", shelf, p.Stream, p.Number)
			}
			batch.Queue("INSERT INTO lore.parcel VALUES ($1, $2, $3, $4, coalesce($5::bytea, ''))", shelf, p.Stream, p.Number, p.After, p.Data)
			for _, passage := range p.Passages {
				queuePassage(&batch, shelf, p.Entry, passage)
			}
		}
		batch.Queue("UPDATE lore.shelf SET passages = (SELECT count(*) FROM lore.passage WHERE shelf = $1) WHERE id = $1", shelf)
		return tx.SendBatch(ctx, &batch).Close()
	})
}
