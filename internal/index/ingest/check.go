package ingest

import (
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"lore/internal/store"
)

const (
	// catchUpTime is how long a query spends reading before it answers from what it has.
	catchUpTime = 750 * time.Millisecond

	// fullScanInterval is how long the files that no watch list has may go unlooked at while lore is in use.
	fullScanInterval = time.Minute
)

// A Check looks for new history by the watch lists, on another core, so that a query can go ahead meanwhile.
type Check struct {
	ix        *Indexer
	known     known
	isPartial bool
	hasLists  bool // of today's roots

	runs    []watchedRun // not yet looked at
	next    atomic.Int64
	looking sync.WaitGroup

	mu          sync.Mutex
	changed     touched
	hasOldStamp bool
}

// touched are the folders in which something changed, with the names of the files that did.
type touched map[folderKey][]string

// StartCheck looks at what is likeliest to have changed, and sets the rest going.
func (ix *Indexer) StartCheck() (*Check, error) {
	c := &Check{ix: ix, changed: touched{}}
	var lists []watchList
	err := ix.Store.Read(func(tx *store.Tx) (err error) {
		if c.known, err = ix.readKnown(tx); err != nil {
			return err
		}
		if lists, err = loadWatchLists(tx); err != nil {
			return err
		}
		return c.noteUnwatched(tx, lists)
	})
	if err != nil {
		return nil, err
	}
	c.hasLists = c.known.watchedRoots == ix.rootsHash()
	for _, list := range lists {
		c.runs = append(c.runs, runsIn(list.agent, list.data[min(list.likeliest, len(list.data)):])...)
	}
	if len(c.runs) > 0 {
		c.looking.Go(c.lookAtRest)
	}
	for _, list := range lists {
		for _, run := range runsIn(list.agent, list.data[:min(list.likeliest, len(list.data))]) {
			c.lookAt(run)
		}
	}
	return c, nil
}

// noteUnwatched finds the folders that must be listed whatever the lists say.
func (c *Check) noteUnwatched(tx *store.Tx, lists []watchList) error {
	unfinished, err := store.All(tx, "SELECT agent, path FROM folder WHERE digest = 0 OR error <> ''", func(k *folderKey) []any { return []any{&k.agent, &k.path} })
	if err != nil {
		return err
	}
	for _, key := range unfinished {
		c.changed[key] = nil
	}
	for _, list := range lists {
		if !list.isPartial {
			continue
		}
		c.isPartial = true
		if err := c.noteResumed(tx, list); err != nil {
			return err
		}
	}
	return nil
}

func (c *Check) lookAtRest() {
	for i := c.next.Add(1) - 1; i < int64(len(c.runs)); i = c.next.Add(1) - 1 {
		c.lookAt(c.runs[i])
	}
}

func (c *Check) lookAt(run watchedRun) {
	dir, err := openDir(run.folder.path)
	if err != nil {
		c.noteOldStamp(run.folder, itself)
		return
	}
	defer dir.Close()
	for entry := range run.all {
		if hasChanged(dir, entry) {
			c.noteOldStamp(run.folder, entry.name)
		}
	}
}

func hasChanged(dir *os.File, entry watched) bool {
	stat, err := statAt(dir, entry.name)
	if err != nil {
		return entry.stamp != unreadableStamp
	}
	return stat.hash() != entry.stamp
}

func (c *Check) note(folder folderKey, name string) {
	c.changed[folder] = append(c.changed[folder], name)
}

// noteOldStamp is [Check.note] for those who look at once.
func (c *Check) noteOldStamp(folder folderKey, name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.note(folder, name)
	c.hasOldStamp = true
}

// SeemsCurrent reports whether nothing is known so far that catching up would change.
func (c *Check) SeemsCurrent() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.changed) == 0 && c.hasLists && !c.known.isNew() && !c.known.standing.HasWork() && !c.ix.isBehindOwnFiles(c.known)
}

// wait helps to finish the looking.
func (c *Check) wait() {
	c.lookAtRest()
	c.looking.Wait()
}

// survey lists the folders in which something changed, or else all of them.
func (c *Check) survey() (surveyResult, error) {
	if !c.hasLists || c.known.settings != c.ix.settingsHash() {
		return c.ix.survey(nil)
	}
	if c.isPartial {
		if err := c.ix.Store.Read(c.noteSubagents); err != nil {
			return surveyResult{}, err
		}
	}
	return c.ix.survey(c.changed)
}

// noteSubagents adds the other folders of each session that changed, which its list may have had no room for.
func (c *Check) noteSubagents(tx *store.Tx) error {
	others := set[folderKey]{}
	for key, names := range c.changed {
		for _, name := range names {
			paths, err := store.Column[string](tx, `SELECT other.folder FROM source CROSS JOIN source other USING (session_id)
				WHERE source.agent = ? AND source.folder = ? AND source.name = ? AND session_id <> 0 AND NOT other.gone`, key.agent, key.path, name)
			if err != nil {
				return err
			}
			for _, path := range paths {
				others.add(folderKey{key.agent, path})
			}
		}
	}
	for key := range others {
		c.note(key, itself)
	}
	return nil
}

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
