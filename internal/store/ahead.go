package store

import (
	"runtime"
	"slices"
	"sync"
)

// commitsFact counts the commits that changed something, so that two readers can tell that they see the same.
const commitsFact = "commits"

const (
	// mostHelpers is how many more connections one transaction may use. Each takes 3 ms to open.
	mostHelpers = 3

	// leastItems is how many there must be for that to pay.
	leastItems = 4
)

// A Job turns one item into its result. It is for one goroutine.
type Job[In, Out any] func(In) (Out, error)

// Ahead is a loop over items, in which the first part of each turn is done ahead on other cores. newJob is called
// for each of those, with a transaction of its own that sees what tx does. The results are given to use
// in order, on the caller's goroutine.
//
// If tx writes, or there is no such other view to be had, all of it is done in tx.
func Ahead[In, Out any](tx *Tx, items []In, newJob func(*Tx) (Job[In, Out], error), use func(Out) error) error {
	const lead = 6 // which bounds the memory of results that wait
	return ahead(tx, items, helpersFor(len(items)), lead, newJob, use)
}

func helpersFor(items int) int {
	if items < leastItems {
		return 0
	}
	return mostHelpers
}

func ahead[In, Out any](tx *Tx, items []In, helpers, lead int, newJob func(*Tx) (Job[In, Out], error), use func(Out) error) error {
	helpers = min(helpers, runtime.GOMAXPROCS(0))
	if tx.readOf != nil && helpers > 1 {
		done, err := withHelpers(tx, helpers, lead, items, newJob, use)
		if err != nil || done == len(items) {
			return err
		}
		items = items[done:]
	}
	job, err := newJob(tx)
	if err != nil {
		return err
	}
	for _, item := range items {
		result, err := job(item)
		if err != nil {
			return err
		}
		if err := use(result); err != nil {
			return err
		}
	}
	return nil
}

// A turn is an item, and where its result goes. That is closed with none if the helper cannot give one.
type turn[In, Out any] struct {
	item   In
	result chan Out
}

// withHelpers returns how many items were done. At any trouble of a helper's it stops with no error, since
// the caller will then either meet it too or get by.
func withHelpers[In, Out any](tx *Tx, helpers, lead int, items []In, newJob func(*Tx) (Job[In, Out], error), use func(Out) error) (done int, err error) {
	commits, err := tx.Fact(commitsFact)
	if err != nil {
		return 0, err
	}
	turns := make(chan turn[In, Out], lead)
	var running sync.WaitGroup
	defer running.Wait()
	defer close(turns)
	for range helpers {
		running.Go(func() { help(tx.readOf, commits, newJob, turns) })
	}
	var waiting []chan Out
	for ; done < len(items); done++ {
		for len(waiting) < lead && done+len(waiting) < len(items) {
			next := turn[In, Out]{items[done+len(waiting)], make(chan Out, 1)}
			turns <- next
			waiting = append(waiting, next.result)
		}
		result, isThere := <-waiting[0]
		if !isThere {
			return done, nil
		}
		waiting = waiting[1:]
		if err := use(result); err != nil {
			return done, err
		}
	}
	return done, nil
}

func help[In, Out any](s *Store, commits int64, newJob func(*Tx) (Job[In, Out], error), turns chan turn[In, Out]) {
	var current turn[In, Out]
	defer func() {
		_ = recover() // here it would end the process, even a hook's or the daemon's
		if current.result != nil {
			close(current.result)
		}
		for refused := range turns {
			close(refused.result)
		}
	}()
	_ = s.Read(func(tx *Tx) error {
		tx.readOf = nil // a helper has none of its own
		if seen, err := tx.Fact(commitsFact); err != nil || seen != commits {
			return err
		}
		job, err := newJob(tx)
		if err != nil {
			return err
		}
		for current = range turns {
			result, err := job(current.item)
			if err != nil {
				return err
			}
			current.result <- result
		}
		return nil
	})
}

// Map returns the result of fn for each item, in order. It works on several cores, as [Ahead] does, a batch at a time.
func Map[In, Out any](tx *Tx, items []In, batch int, fn func(*Tx, In) (Out, error)) ([]Out, error) {
	newJob := func(tx *Tx) (Job[[]In, []Out], error) {
		return func(some []In) (results []Out, err error) {
			results = make([]Out, len(some))
			for i, item := range some {
				if results[i], err = fn(tx, item); err != nil {
					return nil, err
				}
			}
			return results, nil
		}, nil
	}
	all := make([]Out, 0, len(items))
	batches := slices.Collect(slices.Chunk(items, batch))
	err := ahead(tx, batches, helpersFor(len(batches)), len(batches), newJob, func(results []Out) error {
		all = append(all, results...)
		return nil
	})
	return all, err
}

// SideBySide runs some unrelated queries on several cores, each with a transaction that sees what tx does.
// They begin in order, so the longest should be first. It returns the first error in that order.
//
// As in [Ahead], what a helper cannot do is done in tx. So a query may be run twice, and must then give the same.
func SideBySide(tx *Tx, queries ...func(*Tx) error) error {
	newJob := func(own *Tx) (Job[func(*Tx) error, error], error) {
		if own != tx {
			own.readOf = tx.readOf // so that the last query to end can have all the cores
		}
		return func(query func(*Tx) error) (error, error) { return query(own), nil }, nil
	}
	return ahead(tx, queries, min(len(queries), mostHelpers), len(queries), newJob, func(err error) error { return err })
}
