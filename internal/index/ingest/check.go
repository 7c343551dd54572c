package ingest

import (
	"os"
	"sync"
	"sync/atomic"

	"lore/internal/store"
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
	ix.lookForLodgersHere()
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

// noteOldStamp is [Check.note] for an entry that has changed since it was listed. Several goroutines may call it.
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
