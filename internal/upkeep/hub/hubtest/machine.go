package hubtest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"lore/internal/index/ingest"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/transcript/agents"
	"lore/internal/upkeep/hub"
	"lore/internal/upkeep/hub/depot"
)

// A machine is a home with a store, in a hub.
type machine struct {
	*testing.T
	*hub.Member
	person, name, home string

	// dying, if set, makes the next sync end somewhere in its course.
	dying *rand.Rand
}

func newMachine(t *testing.T, person, name, place string) *machine {
	m := &machine{T: t, person: person, name: name, home: t.TempDir()}
	must(t, os.MkdirAll(filepath.Dir(m.transcript("")), 0o700))
	m.start()
	t.Cleanup(func() { must(t, m.Store.Close()) })
	_, err := m.Join(t.Context(), hub.Joining{Place: hub.Place{Typed: place, Shown: place}, Person: person, Machine: name})
	must(t, err)
	m.restart()
	return m
}

func (m *machine) start() {
	cfg, err := config.Load(func(name string) string { return map[string]string{"HOME": m.home}[name] })
	must(m.T, err)
	s, err := store.Open(cfg.StateDir)
	must(m.T, err)
	m.Member = &hub.Member{Indexer: &ingest.Indexer{Store: s, Config: cfg, Agents: agents.All(cfg)}, OpenDepot: m.openDepot}
}

func (m *machine) restart() {
	must(m.T, m.Store.Close())
	m.start()
}

func (m *machine) transcript(session string) string {
	return filepath.Join(m.home, ".claude", "projects", "-w", session+".jsonl")
}

func (m *machine) write(session, format string, args ...any) {
	file, err := os.OpenFile(m.transcript(session), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	must(m.T, err)
	_, err = fmt.Fprintf(file, format+"\n", args...)
	must(m.T, errors.Join(err, file.Close()))
}

func (m *machine) index() {
	_, err := m.Index(m.Context(), ingest.Options{})
	must(m.T, err)
}

func (m *machine) column(query string, args ...any) (values []string) {
	m.Helper()
	must(m.T, m.Store.Read(func(tx *store.Tx) (err error) {
		values, err = store.Column[string](tx, query, args...)
		return err
	}))
	return values
}

func (m *machine) openDepot(ctx context.Context, place string, me depot.Machine) (depot.Depot, error) {
	d, err := hub.OpenDepot(ctx, place, me)
	if err != nil || m.dying == nil {
		return d, err
	}
	return &dyingDepot{d, m.dying}, nil
}

// A dyingDepot ends a sync as a kill does: at any call, with some or all of a load put and no line of it in the ledger.
type dyingDepot struct {
	depot.Depot
	random *rand.Rand
}

// killed is what a dyingDepot panics with, so that the sync gets no chance to tidy up.
type killed struct{}

func (d *dyingDepot) Get(ctx context.Context, shelf depot.Shelf, entry depot.Entry) ([]byte, error) {
	if d.random.IntN(4) == 0 {
		panic(killed{})
	}
	return d.Depot.Get(ctx, shelf, entry)
}

func (d *dyingDepot) Put(ctx context.Context, project depot.Project, parcels []depot.Parcel) error {
	if err := d.Depot.Put(ctx, project, parcels[:d.random.IntN(len(parcels)+1)]); err != nil {
		return err
	}
	panic(killed{})
}

// syncAndDie starts the machine again after a sync that may have been killed.
func (m *machine) syncAndDie(random *rand.Rand) (err error) {
	defer func() {
		if cause := recover(); cause != nil && cause != (killed{}) {
			panic(cause)
		}
		m.dying = nil
		m.restart()
	}()
	m.dying = random
	_, err = m.Sync(m.Context())
	return err
}
