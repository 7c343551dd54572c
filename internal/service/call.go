package service

import (
	"context"
	"time"

	"lore/internal/index/ingest"
	"lore/internal/index/vector"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/agents"
	"lore/internal/upkeep/movein"
)

// A Call is one command, tool call or page. It is for one goroutine.
type Call struct {
	service  *Service
	listener Listener
	mode     mode
	now      time.Time

	config *config.Config
	agents []transcript.Agent
	store  *store.Store  // nil until it is opened
	ahead  *vector.Ahead // for the search that is being asked, if any

	askedAbout string // the session that is being asked about, if it is one

	// What the last catching up and reading found.
	stale         bool
	labels        Labels
	tomeProjects  []string // the projects whose tomes a search covers
	followedVault string   // by the keeper, if there is one
}

// Now is when the call began.
func (c *Call) Now() time.Time { return c.now }

// Config says where things are after [Call.Locate], and has the settings too once the call has
// loaded them or opened the store.
func (c *Call) Config() *config.Config { return c.config }

// Agents are the readers of transcripts, once the store is open.
func (c *Call) Agents() []transcript.Agent { return c.agents }

// IsStale reports whether what the call has read may lack the newest history.
func (c *Call) IsStale() bool { return c.stale }

// WorkDir is where tomes and worktrees are looked for.
func (c *Call) WorkDir() (string, error) { return c.mode.workDir(c) }

// Locate finds out where things are, for a call that needs no store.
func (c *Call) Locate() error {
	err := c.service.locate(c.now)
	if c.config == nil {
		c.config = c.service.places
	}
	return err
}

// LocateState is [Call.Locate] for a call that needs lore's folder to be usable.
func (c *Call) LocateState() error {
	if err := c.Locate(); err != nil {
		return err
	}
	return c.config.CheckPlaces()
}

// LoadSettings reads the settings as they are now, and opens no store.
func (c *Call) LoadSettings() error {
	if err := c.Locate(); err != nil {
		return err
	}
	cfg, err := config.Load(c.service.Getenv)
	if err != nil {
		return err
	}
	c.config = cfg
	return nil
}

func (c *Call) open() error {
	if err := c.LoadSettings(); err != nil {
		return err
	}
	settingsChanged, err := movein.Prepare(c.config, c.Warn)
	if err != nil {
		return err
	}
	if settingsChanged {
		if err := c.LoadSettings(); err != nil {
			return err
		}
	}
	for _, warning := range c.config.Warnings {
		c.Warn(warning)
	}
	c.agents = agents.All(c.config)
	c.store, err = c.mode.openStore(c.config.StateDir)
	return err
}

// openAndMoveIn opens the store, with whatever the graph plugin left moved into it.
func (c *Call) openAndMoveIn(ctx context.Context) error {
	if c.store != nil {
		return nil
	}
	if err := c.open(); err != nil {
		return err
	}
	return c.moveIn(ctx, false)
}

func (c *Call) moveIn(ctx context.Context, retryDamaged bool) error {
	indexer, done := c.indexer()
	moves, err := movein.Run(ctx, indexer, retryDamaged)
	done()
	for _, move := range moves {
		if move.Damage != nil {
			c.Warn(move.Damage.Error())
		} else if c.listener.MovedIn != nil {
			c.listener.MovedIn(move.Path, move.Imported)
		}
	}
	return err
}

// indexer returns an Indexer that reports to the listener, and the function that removes its bar.
func (c *Call) indexer() (_ *ingest.Indexer, done func()) {
	bar := c.startBar("Indexing")
	workDir, _ := c.WorkDir() // a folder that was deleted has no records
	return &ingest.Indexer{
		Store: c.store, Config: c.config, Agents: c.agents, WorkDir: workDir, AskedAbout: c.askedAbout, Progress: bar.Update,
		Waiting: func() { c.Warn("waiting for another lore to finish indexing") },
	}, bar.Clear
}

// End closes what the call opened.
func (c *Call) End() error {
	if c.store == nil {
		return nil
	}
	return c.mode.releaseStore(c.store)
}
