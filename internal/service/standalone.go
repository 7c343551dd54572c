package service

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/worker"
	"lore/internal/upkeep/demo"
)

// standalone is the mode of a command, and of an MCP call over standard input: it opens the store
// and catches up for itself, in the user's working directory.
type standalone struct{}

func (standalone) openStore(dir string) (*store.Store, error) { return store.Open(dir) }

func (standalone) releaseStore(s *store.Store) error { return s.Close() }

func (standalone) catchUp(ctx context.Context, c *Call, meanwhile func()) (fresh ingest.Freshness, err error) {
	if err := c.openAndMoveIn(ctx); err != nil {
		return fresh, err
	}
	c.warnOfOutdatedDaemon()
	indexer, done := c.indexer()
	check, err := indexer.StartCheck()
	if err == nil {
		if meanwhile != nil && check.SeemsCurrent() {
			meanwhile()
		}
		fresh, err = check.CatchUp(ctx)
	}
	done()
	c.stale = fresh.Stale
	switch {
	case err != nil && !fresh.Stale, errors.Is(err, store.ErrNewer):
		return fresh, err
	case err != nil:
		c.warnf(cannotIndex, err)
	case fresh.Stale:
		c.Warn(stillIndexing)
	}
	return fresh, nil
}

func (standalone) scanAhead(ctx context.Context, c *Call, query string) error {
	if err := c.openAndMoveIn(ctx); err != nil {
		return err
	}
	if vectors := c.service.Vectors(); vectors.HasModel() {
		c.ahead = vectors.ScanAhead(c.store, query)
	}
	return nil
}

func (standalone) prepareSearch(ctx context.Context, c *Call, needs searchNeeds) {
	if needs.documents {
		c.tomeProjects = c.followDocuments(needs.filter)
	}
	if needs.vectors && c.service.Demo { // its store is new each time
		neverYield := func() bool { return false }
		if err := c.service.Vectors().FillQuietly(ctx, c.store, neverYield); err != nil {
			c.Warn(err.Error())
		}
	}
}

func (standalone) embedSoon(c *Call) {
	const rest = 10 * time.Second
	_ = worker.Call(c.config.StateDir, rest) // lore status shows what waits
}

func (standalone) workDir(c *Call) (string, error) {
	if !c.service.Demo {
		return os.Getwd()
	}
	if err := c.Locate(); err != nil {
		return "", err
	}
	return c.service.demoDir, nil
}

func (m standalone) repository(c *Call) string {
	dir, _ := m.workDir(c) // a folder that was deleted has no repository
	if c.service.Demo {
		return demo.Repository(dir)
	}
	return dir
}

func (standalone) filePath(c *Call, name string) string {
	if c.service.Demo && !filepath.IsAbs(name) {
		return filepath.Join(demo.Repository(c.service.demoDir), name)
	}
	return c.config.FilterPath(name)
}

func (standalone) place(c *Call, filter scope.Filter) (scope.Filter, error) {
	return c.withProjectPath(filter), nil
}

// withProjectPath gives a filter the path that its project would be on this machine.
func (c *Call) withProjectPath(filter scope.Filter) scope.Filter {
	if filter.Project != "" {
		filter.ProjectPath = c.config.FilterPath(filter.Project)
	}
	return filter
}

// followDocuments catches up with the vault, and with the tomes here and of the filter's project.
// It returns the projects of those tomes. If it fails, the rest is still worth answering from.
func (c *Call) followDocuments(filter scope.Filter) []string {
	dirs, findErr := c.tomeFolders(filter)
	indexer := &ingest.Indexer{Store: c.store, Config: c.config}
	projects, problems, followErr := indexer.FollowDocuments(dirs...)
	if err := errors.Join(findErr, followErr); err != nil {
		c.warnf("cannot index the vault and tomes, so they may be out of date here: %v", err)
	}
	const shown = 3
	for _, problem := range problems[:min(len(problems), shown)] {
		c.warnf("%s", problem)
	}
	if len(problems) > shown {
		c.warnf("and %d more; lore stats and lore list name them", len(problems)-shown)
	}
	return projects
}

// tomeFolders returns the folders that it found, even if it fails.
func (c *Call) tomeFolders(filter scope.Filter) ([]string, error) {
	var dirs []string
	if dir, err := c.WorkDir(); err == nil {
		dirs = append(dirs, dir)
	}
	if filter.Project == "" {
		return dirs, nil
	}
	err := c.store.Read(func(tx *store.Tx) error {
		in, err := c.withProjectPath(scope.Filter{Project: filter.Project}).Resolve(tx)
		if err != nil {
			return err
		}
		dirs = append(dirs, in.Aliases.Clones...)
		return nil
	})
	return dirs, err
}
