package ingest

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"lore/internal/store"
)

// Refresh is for a process that keeps watch. It reads all that changed, and waits for the lock,
// but takes none if nothing did. Given the folders where something happened, it looks at those
// and at what a query would; given none, at everything.
func (ix *Indexer) Refresh(ctx context.Context, folders []string) (report Report, err error) {
	if len(folders) == 0 {
		if _, err := ix.lookForLodgersInProjects(); err != nil {
			return report, err
		}
	}
	check, err := ix.StartCheck()
	if err != nil {
		return report, err
	}
	check.wait()
	known := check.known
	if known.scannedAt == 0 || known.settings != ix.settingsHash() || known.standing.HasWork() {
		return ix.Index(ctx, Options{})
	}
	found, err := check.surveyWith(folders)
	if err != nil {
		return report, err
	}
	mode := runMode{adopts: ix.isArchiveAhead(known)}
	if len(found.changed) == 0 && check.hasLists && !mode.adopts && known.tombstones == tombstonesStamp(ix.Store) {
		return report, nil
	}
	lock, err := ix.waitForLock(ctx)
	if err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	ix.listAll(found.changed) // another process may have indexed newer files meanwhile
	return ix.run(ctx, found, mode)
}

func (c *Check) surveyWith(folders []string) (surveyResult, error) {
	if len(folders) == 0 {
		return c.ix.survey(nil)
	}
	for _, agent := range c.ix.Agents {
		for _, path := range folders {
			c.note(folderKey{agent.Name(), path}, itself)
		}
	}
	return c.survey()
}

// A Watch is a folder in which a change may be news.
type Watch struct {
	Path    string
	Matters func(name string) bool // of a file that is written to
}

// Watches lists the settings' folder, the agents' roots, which need not exist, and the folders found below them.
func (ix *Indexer) Watches() (watches []Watch, err error) {
	folders, err := ix.loadFolders()
	watches = []Watch{{ix.Config.StateDir, func(name string) bool {
		return name == filepath.Base(ix.Config.File()) || name == filepath.Base(ix.Config.IgnoreFile()) || name == filepath.Base(ix.Config.PricesFile())
	}}}
	for _, agent := range ix.Agents {
		matters := func(name string) bool { return agent.Wants(name, false, 1) || agent.Wants(name, false, maxDepth) }
		for _, root := range agent.Roots() {
			watches = append(watches, Watch{root.Path, matters})
		}
		for _, row := range folders {
			if row.agent == agent.Name() {
				watches = append(watches, Watch{row.path, matters})
			}
		}
	}
	return watches, err
}

// Backlog counts the sources that have changed since they were read, and gives the time of the
// least recent. It writes nothing.
func (ix *Indexer) Backlog() (sources int, oldest time.Time, err error) {
	found, err := ix.survey(nil)
	if err != nil {
		return 0, oldest, err
	}
	oldest = time.Now()
	err = ix.Store.Read(func(tx *store.Tx) error {
		for _, f := range found.changed {
			for _, source := range f.sources() {
				isRead, err := store.Value[bool](tx, "SELECT 1 FROM source WHERE agent = ? AND folder = ? AND name = ? AND stamp = ?",
					f.agent.Name(), f.path, filepath.Base(source.Path), int64(source.Stamp))
				if err != nil {
					return err
				}
				if isRead || len(ix.Config.Ignore.Matching(f.project)) > 0 {
					continue
				}
				sources++
				if f.changedAt < oldest.UnixNano() {
					oldest = time.Unix(0, f.changedAt)
				}
			}
		}
		return nil
	})
	return sources, oldest, err
}
