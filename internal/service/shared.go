package service

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"time"

	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/upkeep/keeper"
)

// shared is the mode of the calls that lore serve and lore web answer. They use one store, which
// a keeper keeps current, and come from any project, so the process's folder means nothing to them.
type shared struct {
	keeper *keeper.Keeper

	mu          sync.Mutex
	store       *store.Store
	isAbandoned bool
}

// Share makes this call and all later ones share a store, and returns the keeper that does their
// catching up. The caller must run it. The call must have been located.
func (c *Call) Share(log func(level, message string)) *keeper.Keeper {
	s := c.service
	s.shared = &shared{store: c.store}
	c.mode = s.shared
	s.Vectors().Resident = true
	s.shared.keeper = keeper.New(s.openForKeeper, s.Vectors(), log)
	if s.Demo {
		s.shared.keeper.Dirs = []string{s.demoDir}
	}
	return s.shared.keeper
}

// openForKeeper loads the settings anew, so that each refresh follows them.
func (s *Service) openForKeeper() (*ingest.Indexer, error) {
	c := s.Begin(Listener{})
	if err := c.open(); err != nil {
		return nil, err
	}
	return &ingest.Indexer{Store: c.store, Config: c.config, Agents: c.agents}, nil
}

// AbandonStore keeps [Service.Close] from closing a shared store whose file was deleted or
// replaced. Closing it would remove the write-ahead log of the database that has its name now.
func (s *Service) AbandonStore() {
	s.shared.mu.Lock()
	defer s.shared.mu.Unlock()
	s.shared.isAbandoned = true
}

// openStore opens the store once that can be done, and keeps it.
func (m *shared) openStore(dir string) (_ *store.Store, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.store == nil {
		m.store, err = store.Open(dir)
	}
	return m.store, err
}

func (*shared) releaseStore(*store.Store) error { return nil }

func (m *shared) close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.store == nil || m.isAbandoned {
		return nil
	}
	return m.store.Close()
}

func (m *shared) catchUp(ctx context.Context, c *Call, _ func()) (fresh ingest.Freshness, err error) {
	if err := c.open(); err != nil {
		return fresh, err
	}
	const noticeable = time.Second
	state := m.keeper.State()
	switch {
	case state.Phase == keeper.Failed:
		c.stale = true
		c.warnf(cannotIndex, state.Error)
	case state.SucceededAt.IsZero(), state.Phase == keeper.Indexing && time.Since(state.StartedAt) > noticeable:
		c.stale = true
		c.Warn(stillIndexing)
	default:
		isCurrent, err := m.keeper.AwaitDocuments(ctx, c.store)
		if err != nil {
			return fresh, err
		}
		if !isCurrent {
			c.Warn("the vault and tomes are being read again, so some may be missing")
		}
		state = m.keeper.State()
	}
	c.tomeProjects, c.followedVault = state.TomeProjects, state.Vault
	return fresh, nil
}

// scanAhead has nothing to gain, since the model and the vectors stay in memory.
func (*shared) scanAhead(context.Context, *Call, string) error { return nil }

// prepareSearch has nothing to do, since the keeper follows the vault and tomes too.
func (*shared) prepareSearch(context.Context, *Call, searchNeeds) {}

func (m *shared) embedSoon(*Call) { m.keeper.Embed() }

func (*shared) workDir(c *Call) (string, error) { return c.config.StateDir, nil }

func (*shared) repository(*Call) string { return "" }

func (*shared) filePath(_ *Call, name string) string {
	if !filepath.IsAbs(name) {
		return ""
	}
	return name
}

func (*shared) place(_ *Call, filter scope.Filter) (scope.Filter, error) {
	if filter.Project == "." || filter.Project == ".." {
		return filter, errors.New("this server is shared by all projects, so give the project's name or full path")
	}
	filter.ProjectPath = filter.Project
	filter.OnlyStored = true
	return filter, nil
}
