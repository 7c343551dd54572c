package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/upkeep/forget"
	"lore/internal/upkeep/hub/depot"
	"lore/internal/upkeep/hub/depot/postgres"
)

// A Place is where a hub is.
type Place struct {
	Typed       string // which may have a password, for this once
	Shown       string // as it is stored
	HasPassword bool
}

// IsDatabase reports whether the place is one, and not a folder.
func (p Place) IsDatabase() bool { return postgres.IsAddress(p.Typed) }

// ParsePlace reads a folder or a URL. An error never quotes it, since it may have a password.
func ParsePlace(cfg *config.Config, typed string) (p Place, err error) {
	p.Typed = strings.TrimSpace(typed)
	switch {
	case p.IsDatabase():
		p.Shown, p.HasPassword, err = postgres.WithoutPassword(p.Typed)
		return p, err
	case p.Typed == "" || strings.Contains(p.Typed, "://") || strings.Contains(p.Typed, "host=") || strings.Contains(p.Typed, "dbname=") || strings.Contains(p.Typed, "password="):
		return p, errors.New("a hub is a folder, or a URL such as postgres://ana@db.example.com/lore")
	}
	p.Typed = cfg.AbsPath(p.Typed)
	p.Shown = p.Typed
	return p, nil
}

// Joining is how a machine wants to join.
type Joining struct {
	Place           Place
	Person, Machine string // by default as it is known so far
	FollowsNothing  bool
}

// Join makes the machine a member. It sends no history and fetches none. Joining the same hub again makes
// it known to one that was emptied. Joining another place under the same names says that the hub has moved.
func (m *Member) Join(ctx context.Context, j Joining) (status *Status, err error) {
	err = m.alone(ctx, func() error {
		s, err := m.settingsFor(j)
		if err != nil {
			return err
		}
		hasMoved := s.Place != j.Place.Shown
		s.Place = j.Place.Typed
		var shelves []depot.Shelf
		err = m.visit(ctx, s, func(hub depot.Depot) error {
			shelves, err = enter(ctx, hub, hasMoved)
			return err
		})
		if err != nil {
			return err
		}
		for _, shelf := range shelves {
			if other := shelf.Machine.Person; other != s.Person && strings.EqualFold(other, s.Person) {
				return fmt.Errorf("the hub has %q already; join under just that name if it is yours, and otherwise choose another", other)
			}
		}
		s.Place = j.Place.Shown
		if err := m.rename(m.Config.Person(), s.Person); err != nil {
			return err
		}
		if err := s.save(m.Config); err != nil {
			return err
		}
		status, err = m.describe(s, shelves)
		return err
	})
	return status, err
}

// settingsFor returns those that the machine has, or had at that place under those names, or else new ones.
func (m *Member) settingsFor(j Joining) (*Settings, error) {
	s, err := loadEvenIfLeft(m.Config)
	if err != nil {
		return nil, err
	}
	s = cmp.Or(s, &Settings{HasLeft: true})
	isSame := cmp.Or(j.Person, s.Person) == s.Person && cmp.Or(j.Machine, s.Machine) == s.Machine
	if !s.HasLeft && !isSame {
		return nil, fmt.Errorf("this machine is in a hub as %s on %s; run lore hub leave before joining under another name", s.Person, s.Machine)
	}
	if !s.HasLeft {
		return s, nil
	}
	if !isSame || s.Place != j.Place.Shown {
		s = &Settings{
			Version: settingsVersion, Place: j.Place.Shown, MachineID: fmt.Sprintf("%016x", rand.Uint64()), Held: s.Held,
			Person: cmp.Or(j.Person, m.Config.Person()), Machine: cmp.Or(j.Machine, m.Config.Machine()),
		}
	}
	s.HasLeft, s.Follow = false, Selection{All: !j.FollowsNothing}
	return s, checkNames(s.Person, s.Machine)
}

// enter lets a member go to another place only if that knows it, or all that it shares would go to strangers.
func enter(ctx context.Context, hub depot.Depot, hasMoved bool) ([]depot.Shelf, error) {
	if !hasMoved {
		if err := hub.Join(ctx); err != nil {
			return nil, err
		}
	}
	shelves, err := soundShelves(ctx, hub)
	if err != nil && hasMoved {
		err = errors.New("this machine is in another hub, and can be in only one; run lore hub leave first")
	}
	return shelves, err
}

func checkNames(person, machine string) error {
	const rule = "a name has up to %d letters, digits, spaces and . - _ @ ', and is not me, you, user or all"
	if !depot.IsName(person) {
		return fmt.Errorf("%q cannot be your name on a hub: "+rule+"; give one with --as", person, depot.MaxName)
	}
	if !depot.IsName(machine) {
		return fmt.Errorf("%q cannot be this machine's name on a hub: "+rule+"; give one with --machine", machine, depot.MaxName)
	}
	return nil
}

// rename keeps the history that was imported from the user's other machines theirs, under their new name.
func (m *Member) rename(from, to string) error {
	return m.Store.Write(func(tx *store.Tx) error {
		return tx.Exec("UPDATE contributor SET person = ? WHERE person = ?", to, from)
	})
}

// Leave removes all that was pulled. First it withdraws all that the machine has sent,
// unless that is to stay, in which case it does not go to the hub at all.
func (m *Member) Leave(ctx context.Context, keepsShared bool) (report Report, err error) {
	err = m.withSettings(ctx, func(s *Settings) error {
		if !keepsShared {
			leaving := &syncer{Member: m, settings: s}
			if err := leaving.withdrawAll(ctx); err != nil {
				return fmt.Errorf("%w\nnothing has been left; --keep-shared leaves without the hub, and what was sent then stays there", err)
			}
			report, s.Share = leaving.report, Selection{}
		}
		if report.Removed, err = readValue(m.Store, countPulled); err != nil {
			return err
		}
		if err := m.startLedger(ctx, ""); err != nil {
			return err
		}
		if err := forget.Finish(ctx, m.Store); err != nil {
			return err
		}
		s.HasLeft = true
		if err := errors.Join(os.RemoveAll(statusPath(m.Config)), s.save(m.Config)); err != nil {
			return err
		}
		return m.rename(s.Person, m.Config.PersonOutsideHub())
	})
	return report, err
}

func (s *syncer) withdrawAll(ctx context.Context) (err error) {
	if err := s.startLedger(ctx, s.settings.MachineID); err != nil {
		return err
	}
	return s.visit(ctx, s.settings, func(hub depot.Depot) error {
		s.depot = hub
		shelves, err := soundShelves(ctx, hub)
		if err != nil {
			return err
		}
		p := &pusher{syncer: s, pending: map[string]*load{}}
		if err := p.reconcile(ctx, shelves); err != nil {
			return err
		}
		for key, line := range p.ledger {
			if line.isOnHub() {
				p.withdraw(p.projectOf(key.project, shelves), key, stampOf(0))
			}
		}
		return p.flush(ctx)
	})
}
