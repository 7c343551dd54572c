package service

import (
	"cmp"
	"context"
	"errors"
	"time"

	"lore/internal/answer/search"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/upkeep/hub"
	"lore/internal/upkeep/hub/depot/postgres"
)

// member returns this machine as its hub's member, and the function that removes its bar. The store must be open.
func (c *Call) member(task string) (_ *hub.Member, done func()) {
	indexer, _ := c.indexer()
	bar := c.startBar(task)
	indexer.Progress = bar.Update
	return &hub.Member{Indexer: indexer, Vectors: c.service.Vectors()}, bar.Clear
}

var errDemoHub = errors.New("the demo has no hub")

// asMember runs fn once the store is open.
func (c *Call) asMember(ctx context.Context, fn func(*hub.Member) error) error {
	if c.service.Demo {
		return errDemoHub
	}
	if err := c.openAndMoveIn(ctx); err != nil {
		return err
	}
	m, done := c.member("Syncing")
	defer done()
	return fn(m)
}

// asIndexedMember first reads all that is new, so that nothing is left out of what is said or sent.
func (c *Call) asIndexedMember(ctx context.Context, fn func(*hub.Member) error) error {
	return c.asMember(ctx, func(m *hub.Member) error {
		if settings, err := hub.Load(c.config); err != nil || settings == nil {
			return cmp.Or(err, hub.ErrNotJoined)
		}
		indexer, done := c.indexer()
		_, err := indexer.Refresh(ctx, nil)
		done()
		if err != nil {
			return err
		}
		if err := c.store.Read(c.loadLabels); err != nil {
			return err
		}
		return fn(m)
	})
}

func (c *Call) placeOf(typed string) (hub.Place, error) {
	if err := c.LocateState(); err != nil {
		return hub.Place{}, err
	}
	place, err := hub.ParsePlace(c.config, typed)
	if err != nil {
		return place, UsageError{err}
	}
	if place.HasPassword {
		c.Warn("the password in that URL is used this once, and not stored; keep it in ~/.pgpass or PGPASSWORD")
	}
	return place, nil
}

// A MadeHub says what [Call.InitHub] did.
type MadeHub struct {
	Place string `json:"place"`
	postgres.Upgrade
}

// InitHub makes a database a hub, or upgrades one.
func (c *Call) InitHub(ctx context.Context, typed string) (MadeHub, error) {
	place, err := c.placeOf(typed)
	if err != nil {
		return MadeHub{}, err
	}
	if !place.IsDatabase() {
		return MadeHub{}, UsageError{errors.New("only a database needs init; a folder becomes a hub when it is first joined, with lore hub join")}
	}
	upgrade, err := postgres.Init(ctx, place.Typed)
	return MadeHub{place.Shown, upgrade}, err
}

// JoinHub makes this machine a member of the hub at a place, and returns what is there.
func (c *Call) JoinHub(ctx context.Context, typed string, j hub.Joining) (status *hub.Status, err error) {
	if j.Place, err = c.placeOf(typed); err != nil {
		return nil, err
	}
	err = c.asMember(ctx, func(m *hub.Member) error {
		status, err = m.Join(ctx, j)
		return err
	})
	return status, err
}

// LeaveHub ends that, if confirm returns no error for how things stand.
func (c *Call) LeaveHub(ctx context.Context, keepsShared bool, confirm func(*hub.Summary) error) (report hub.Report, err error) {
	err = c.asMember(ctx, func(m *hub.Member) error {
		summary, err := readValue(c.store, func(tx *store.Tx) (*hub.Summary, error) { return hub.Summarise(tx, c.config) })
		if err != nil || summary == nil {
			return cmp.Or(err, hub.ErrNotJoined)
		}
		if err := confirm(summary); err != nil {
			return err
		}
		report, err = m.Leave(ctx, keepsShared)
		return err
	})
	return report, err
}

// SyncHub exchanges all that is new.
func (c *Call) SyncHub(ctx context.Context) (report hub.Report, err error) {
	err = c.asIndexedMember(ctx, func(m *hub.Member) error {
		report, err = m.Sync(ctx)
		return err
	})
	return report, err
}

// SyncHubAfterChange carries a change that is already made to the hub, if the machine is in one. A hub that is
// away is only warned of. The result is nil unless there was a sync.
func (c *Call) SyncHubAfterChange(ctx context.Context) *hub.Report {
	var report hub.Report
	err := c.asIndexedMember(ctx, func(m *hub.Member) (err error) {
		m.Vectors = nil // embedding can take minutes, and is left to the next sync
		report, err = m.Sync(ctx)
		return err
	})
	if err == nil {
		return &report
	}
	if !errors.Is(err, hub.ErrNotJoined) && !errors.Is(err, errDemoHub) {
		c.warnf("the hub does not know of that yet: %v; the next sync tells it", err)
	}
	return nil
}

// HubStatus looks at the hub.
func (c *Call) HubStatus(ctx context.Context) (status *hub.Status, err error) {
	err = c.asIndexedMember(ctx, func(m *hub.Member) error {
		status, err = m.Status(ctx)
		return err
	})
	return status, err
}

// OfferToHub says what sharing a target would send.
func (c *Call) OfferToHub(ctx context.Context, t hub.Target) (offer *hub.Offer, err error) {
	err = c.asIndexedMember(ctx, func(m *hub.Member) error {
		t.Filter = c.withProjectPath(t.Filter)
		offer, err = m.Offer(t)
		return err
	})
	return offer, err
}

// SetShared shares a target, or takes it back.
func (c *Call) SetShared(ctx context.Context, t hub.Target, isShared bool) error {
	return c.asIndexedMember(ctx, func(m *hub.Member) error {
		t.Filter = c.withProjectPath(t.Filter)
		return m.SetShared(ctx, t, isShared)
	})
}

// SetFollowed has a project pulled, or not. With none named, that goes for all.
func (c *Call) SetFollowed(ctx context.Context, project string, isFollowed bool) error {
	return c.asIndexedMember(ctx, func(m *hub.Member) error {
		return m.SetFollowed(ctx, c.withProjectPath(scope.Filter{Project: project}), isFollowed)
	})
}

// SetPermit grants or revokes some projects, at the place that was typed or else at the machine's own hub.
func (c *Call) SetPermit(ctx context.Context, at string, p hub.Permit, projects []string, isGranted bool) (member postgres.Member, err error) {
	if at != "" {
		if p.At, err = c.placeOf(at); err != nil {
			return member, err
		}
	}
	if err := c.CatchUp(ctx); err != nil {
		return member, err
	}
	err = c.asMember(ctx, func(m *hub.Member) error {
		for _, project := range projects {
			p.Projects = append(p.Projects, c.withProjectPath(scope.Filter{Project: project}))
		}
		member, err = m.SetPermit(ctx, p, isGranted)
		return err
	})
	return member, err
}

// SearchHub ranks all that the user may read on the hub, whether or not it was pulled.
func (c *Call) SearchHub(ctx context.Context, req search.Request, filter Filter) (answer Answer[Found], err error) {
	if err := req.Check(); err != nil {
		return answer, UsageError{err}
	}
	err = c.asMember(ctx, func(m *hub.Member) error {
		if err := c.store.Read(c.loadLabels); err != nil {
			return err
		}
		answer.Value.Results, err = m.Search(ctx, req, c.withProjectPath(filter.Filter))
		return err
	})
	answer.Context = c.Context()
	answer.Scope = &scope.Scope{Filter: filter.Filter, Zone: cmp.Or(filter.Zone, time.UTC)}
	return answer, err
}

// IsInHub reports whether the machine has joined one. The call must have been located.
func (c *Call) IsInHub() bool {
	settings, _ := hub.Load(c.config) // lore hub reports settings that cannot be read
	return settings != nil
}
