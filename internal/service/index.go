package service

import (
	"context"
	"errors"
	"fmt"

	"lore/internal/index/archive"
	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/system/logfile"
	"lore/internal/system/worker"
	"lore/internal/upkeep/daemon"
	"lore/internal/upkeep/forget"
	"lore/internal/upkeep/repair"
)

// Index reads everything new, however long that takes. Since a person asked for it, it also
// retries damaged databases of the graph plugin's, and follows the vault and tomes.
func (c *Call) Index(ctx context.Context, options ingest.Options) (ingest.Report, error) {
	report, err := c.indexTranscripts(ctx, options, true)
	if err != nil {
		return report, err
	}
	if report.LeftToNewer > 0 {
		c.warnf(cannotIndex, ingest.ErrBehind)
	}
	c.warnOfOutdatedDaemon()
	c.followDocuments(scope.Filter{})
	return report, c.store.Read(c.updateRecentReverts)
}

func (c *Call) indexTranscripts(ctx context.Context, options ingest.Options, retryDamaged bool) (ingest.Report, error) {
	if err := c.open(); err != nil {
		return ingest.Report{}, err
	}
	indexer, done := c.indexer()
	report, err := indexer.Index(ctx, options)
	done()
	if err != nil {
		return report, err
	}
	if err := forget.Finish(ctx, c.store); err != nil {
		return report, err
	}
	return report, c.moveIn(ctx, retryDamaged)
}

// Archive brings the archive up to date with what [Call.Index] read.
func (c *Call) Archive(ctx context.Context) (archive.Copied, error) {
	if !c.config.Archives() {
		return archive.Copied{}, fmt.Errorf(`the archive is off, by "archive" or "keep_deleted" in %s`, c.config.File())
	}
	bar := c.startBar("Archiving")
	defer bar.Clear()
	writer := &archive.Writer{Store: c.store, Config: c.config, Agents: c.agents, Progress: bar.Update}
	return writer.Run(ctx)
}

// Work is the background worker: it indexes, syncs, archives and embeds. Nobody reads its output, so it
// logs its error too.
func (c *Call) Work(ctx context.Context) error {
	if err := c.Locate(); err != nil {
		return err
	}
	stateDir := c.config.StateDir
	err := worker.Work(stateDir, func() error { return c.work(ctx) })
	if err != nil {
		logfile.Add(stateDir, "error", "worker", err.Error())
	}
	return err
}

func (c *Call) work(ctx context.Context) error {
	if _, err := c.indexTranscripts(ctx, ingest.Options{}, false); err != nil {
		return err
	}
	if err := c.store.Read(c.updateRecentReverts); err != nil {
		return err
	}
	// The next worker indexes what is new, and then goes on from there.
	mustYield := func() bool { return worker.IsAwaited(c.config.StateDir) }
	member, done := c.member("")
	defer done()
	member.SyncIfDue(ctx, mustYield)
	if c.leftToDaemon(ctx) {
		return nil
	}
	headStartErr := c.embedAhead(ctx, mustYield)
	writer := &archive.Writer{Store: c.store, Config: c.config, Agents: c.agents, MustYield: mustYield}
	_, archiveErr := writer.Run(ctx)
	if headStartErr != nil {
		return errors.Join(archiveErr, headStartErr)
	}
	// Embedding does not depend on the archive, so it goes ahead either way.
	return errors.Join(archiveErr, c.embedQuietly(ctx, mustYield))
}

// warnOfOutdatedDaemon speaks for the daemon, which goes on answering but can index nothing.
func (c *Call) warnOfOutdatedDaemon() {
	if record, _ := daemon.Find(c.config.StateDir); record.IsOutdated() {
		c.warnf("the daemon (process %d) still runs an older lore, and must be restarted: lore serve stop", record.PID)
	}
}

// leftToDaemon asks the daemon, if one runs, to archive and embed, so that only one model is loaded.
func (c *Call) leftToDaemon(ctx context.Context) bool {
	record, isRunning := daemon.Find(c.config.StateDir)
	if !isRunning || record.IsOutdated() {
		return false
	}
	client, err := daemon.Dial(ctx, c.config.StateDir, record.URL)
	return err == nil && client.Refresh(ctx) == nil
}

// Repair sets a damaged database aside, and recovers what it can. It returns nil if there is none.
func (c *Call) Repair(ctx context.Context) (*repair.Report, error) {
	if err := c.LocateState(); err != nil {
		return nil, err
	}
	dir := c.config.StateDir
	need, err := repair.Assess(dir)
	if err != nil || need == repair.Nothing {
		return nil, err
	}
	if need == repair.Replacing {
		if _, err := daemon.Stop(ctx, dir); err != nil {
			return nil, err
		}
		if err := repair.Replace(ctx, dir, c.now); err != nil {
			return nil, err
		}
	}
	if err := c.openAndMoveIn(ctx); err != nil {
		return nil, err
	}
	indexer, done := c.indexer()
	defer done()
	report, err := repair.Finish(ctx, indexer)
	if err != nil {
		return nil, fmt.Errorf("%w\nthe notes are recovered; lore doctor --repair goes on with the history", err)
	}
	return &report, nil
}
