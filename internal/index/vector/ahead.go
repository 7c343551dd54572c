package vector

import (
	"slices"

	"golang.org/x/sync/errgroup"

	"lore/internal/index/fulltext"
	"lore/internal/store"
)

// An Ahead is a scan that began before its search did. Opening the model, embedding the query and reading
// every vector take about as long as all the rest of a search, and depend on none of it.
type Ahead struct {
	work    errgroup.Group
	scan    *Scan
	batches []int64 // that it read
}

// ScanAhead begins to scan the store as it is now. The store must stay open until [Ahead.End].
func (e *Engine) ScanAhead(s *store.Store, query string) *Ahead {
	a := &Ahead{}
	a.work.Go(func() error {
		return s.Read(func(tx *store.Tx) error { return a.run(e, tx, query) })
	})
	return a
}

func (a *Ahead) run(e *Engine, tx *store.Tx, query string) error {
	hasSet, err := HasSet(tx)
	if err != nil || !hasSet {
		return err
	}
	index, err := fulltext.NewReader(tx)
	if err != nil {
		return err
	}
	if a.scan, err = e.Scan(tx, index, query, nil); err != nil {
		return err
	}
	if err := a.scan.Wait(); err != nil {
		return err
	}
	a.batches, err = a.scan.set.batchIDs(tx)
	return err
}

// End waits for it to finish. It may be nil.
func (a *Ahead) End() {
	if a != nil {
		_ = a.work.Wait() // a search that wants it meets the same fault, and reports it
	}
}

// handTo gives its results to a later scan of the same query, unless the vectors have changed since.
func (a *Ahead) handTo(s *Scan, tx *store.Tx, lastDoc int64) (bool, error) {
	isDone := a.work.Wait() == nil && a.scan != nil
	if !isDone || a.scan.set.id != s.set.id || a.scan.set.createdAt != s.set.createdAt {
		return false, nil
	}
	batches, err := s.set.batchIDs(tx)
	if err != nil || !slices.Equal(batches, a.batches) {
		return false, err
	}
	newDocs := max(0, int(lastDoc)+1-len(a.scan.texts))
	s.nearest, s.texts = a.scan.nearest, a.scan.texts
	s.texts = append(s.texts, make([]uint32, newDocs)...)
	return true, nil
}
