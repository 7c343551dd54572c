package ingest

import (
	"context"
	"errors"
	"time"
)

const (
	// catchUpTime is how long a query spends reading before it answers from what it has.
	catchUpTime = 750 * time.Millisecond

	// fullScanInterval is how long the files that no watch list has may go unlooked at while lore is in use.
	fullScanInterval = time.Minute
)

// Freshness is the outcome of a catch-up.
type Freshness struct {
	// WasCurrent says that there was nothing to do, so what was read since the check began still stands.
	WasCurrent bool

	// Stale says that the store is known to be behind the files.
	Stale bool

	// NeedsWorker says that work was left, and nobody is doing it.
	NeedsWorker bool
}

// CatchUp is [Check.CatchUp] for one who has nothing to do meanwhile.
func (ix *Indexer) CatchUp(ctx context.Context) (Freshness, error) {
	check, err := ix.StartCheck()
	if err != nil {
		return Freshness{}, err
	}
	return check.CatchUp(ctx)
}

// CatchUp does a bounded amount of indexing, for a query to answer from. Only on a new store does it
// wait, and read to the end.
func (c *Check) CatchUp(ctx context.Context) (fresh Freshness, err error) {
	c.wait()
	ix, known := c.ix, c.known
	if known.isNew() {
		_, err := ix.Index(ctx, Options{})
		return fresh, err
	}
	fresh.NeedsWorker = c.isPartial && time.Since(time.UnixMilli(known.scannedAt)).Abs() > fullScanInterval
	fresh.WasCurrent = c.SeemsCurrent()
	if fresh.WasCurrent {
		return fresh, nil
	}
	found, err := c.survey()
	if err != nil {
		return fresh, err
	}
	isBehindFiles := len(found.changed) > 0 || ix.isBehindOwnFiles(known)
	if !isBehindFiles && !known.standing.HasWork() {
		if c.hasOldStamp || !c.hasLists {
			_, _ = c.read(ctx, found, false) // only the lists are behind, which merely costs the next query time
		}
		return fresh, nil
	}
	read, err := c.read(ctx, found, isBehindFiles)
	read.NeedsWorker = read.NeedsWorker || fresh.NeedsWorker && !read.Stale
	return read, err
}

// read indexes what a survey found, unless another process is indexing.
func (c *Check) read(ctx context.Context, found surveyResult, isBehindFiles bool) (fresh Freshness, err error) {
	ix, known := c.ix, c.known
	lock := ix.Store.IndexLock()
	if locked, err := lock.TryLock(); err != nil || !locked {
		return Freshness{Stale: isBehindFiles}, err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	ctx, cancel := context.WithTimeout(ctx, catchUpTime)
	defer cancel()
	if known.settings != ix.settingsHash() {
		found.changed, found.unchanged = found.all(), nil
	}
	// Another process may have indexed newer files since these were listed.
	ix.listAll(found.changed)
	report, err := ix.run(ctx, found, runMode{adopts: ix.isArchiveAhead(known)})
	if errors.Is(err, context.DeadlineExceeded) {
		return Freshness{Stale: true, NeedsWorker: true}, nil
	}
	if err == nil && report.LeftToNewer > 0 {
		err = ErrBehind
	}
	return Freshness{Stale: err != nil, NeedsWorker: report.mustScrub || known.standing.HasWork()}, err
}
