package service

import (
	"context"
	"errors"
	"time"

	"lore/internal/answer/graph"
	"lore/internal/answer/landed"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
	"lore/internal/system/project"
	"lore/internal/system/worker"
)

// A Filter is the part of history that a call asks about. The zero value is all of it, in UTC.
type Filter struct {
	scope.Filter

	// Made keeps only the sessions that made these commits or pull requests.
	Made []graph.Wanted

	isPeriodGiven bool // even as "all", which leaves Period empty
}

// SetPeriod reads the bounds as the user gave them, in the filter's zone. Either may be empty.
func (f *Filter) SetPeriod(since, until string, now time.Time) error {
	if f.Zone != nil {
		now = now.In(f.Zone)
	}
	period, err := scope.ParsePeriod(since, until, now)
	if err != nil {
		return UsageError{err}
	}
	f.Period = period
	f.isPeriodGiven = since != "" || until != ""
	return nil
}

// MatchedBySubject qualifies a commit that was not found by its hash.
const MatchedBySubject = "no session printed that hash, as after a rebase; this goes by the commit's subject and date"

// A Snapshot is the store at one moment, and the scope that a filter has in it.
type Snapshot struct {
	Tx *store.Tx
	In *scope.Scope

	call   *Call
	filter Filter
}

// Prices returns the rates in force.
func (s *Snapshot) Prices() (*price.Table, error) { return price.NewTable(s.call.config.Prices) }

// KeepToOwn narrows the snapshot to the user's own history, unless its filter says whose it wants.
func (s *Snapshot) KeepToOwn() (err error) {
	s.In, err = s.In.OwnUnlessAsked(s.Tx)
	return err
}

// SideBySide runs the parts of a page on several cores, each with a snapshot of its own that shows the
// same as s. The longest should be first. Parts may share nothing that they change, which includes a
// [price.Table] and the call's listener, and one may be run twice.
func (s *Snapshot) SideBySide(parts ...func(*Snapshot) error) error {
	queries := make([]func(*store.Tx) error, len(parts))
	for i, part := range parts {
		queries[i] = func(tx *store.Tx) error {
			own := *s
			own.Tx = tx
			return part(&own)
		}
	}
	return store.SideBySide(s.Tx, queries...)
}

// Read catches up, then runs fn on a snapshot. It is for a page, which puts many answers together;
// [Report.Ask] gives one. The filters that match nothing are warned of, unless fn clears s.In.Notes.
func (c *Call) Read(ctx context.Context, filter Filter, fn func(s *Snapshot) error) error {
	return c.readIn(ctx, filter, nil, func(s *Snapshot) error {
		err := fn(s)
		c.warnOfUnmatched(s.In)
		return err
	})
}

// CatchUp brings the store up to date with the transcripts, as every question does first.
func (c *Call) CatchUp(ctx context.Context) error {
	return c.read(ctx, nil, func(*store.Tx) error { return nil })
}

// CatchUpWithDocuments is [Call.CatchUp] that follows the vault and the tomes here too.
func (c *Call) CatchUpWithDocuments(ctx context.Context) error {
	return c.read(ctx, &searchNeeds{documents: true}, func(*store.Tx) error { return nil })
}

func (c *Call) readIn(ctx context.Context, filter Filter, needs *searchNeeds, fn func(*Snapshot) error) error {
	c.askedAbout = filter.Session
	return c.read(ctx, needs, c.within(filter, fn))
}

// within gives fn the scope of a filter.
func (c *Call) within(filter Filter, fn func(*Snapshot) error) func(*store.Tx) error {
	return func(tx *store.Tx) error {
		in, err := c.resolve(tx, filter.Filter)
		if err != nil {
			return err
		}
		for _, wanted := range filter.Made {
			makers, err := graph.NarrowTo(tx, in, wanted, c.here())
			if err != nil {
				return err
			}
			c.qualifyMakers(wanted, makers)
		}
		return fn(&Snapshot{Tx: tx, In: in, call: c, filter: filter})
	}
}

func (c *Call) here() graph.Here {
	return graph.Here{Dir: c.mode.repository(c), UserHome: c.config.Home}
}

func (c *Call) placesToSurvey() landed.Places {
	home, _ := project.FromGit(project.Clean(c.mode.repository(c)), c.config.Home)
	return landed.Places{State: c.config.StateDir, Clone: home.Project}
}

// qualifyMakers says how a filter's sessions were found, where none of them printed what was asked for.
func (c *Call) qualifyMakers(wanted graph.Wanted, makers *graph.Makers) {
	if makers.BySubject {
		c.Warn(MatchedBySubject)
	}
	for _, m := range makers.Made {
		if m.ByLines {
			c.warnf("session %s wrote %d of the %d lines in %s", m.Session.ShortID, *m.MatchingLines, *makers.Lines, wanted)
		}
	}
}

func (c *Call) resolve(tx *store.Tx, filter scope.Filter) (*scope.Scope, error) {
	filter, err := c.mode.place(c, filter)
	if err != nil {
		return nil, err
	}
	return filter.Resolve(tx)
}

// resolveKnown is for where a name that matches nothing can only be a mistake.
func (c *Call) resolveKnown(tx *store.Tx, filter scope.Filter) (*scope.Scope, error) {
	in, err := c.resolve(tx, filter)
	if err != nil {
		return nil, err
	}
	if len(in.Notes) > 0 {
		return nil, errors.New(in.Notes[0])
	}
	return in, nil
}

func (c *Call) warnOfUnmatched(in *scope.Scope) {
	for _, unmatched := range in.Notes {
		c.Warn(unmatched)
	}
}

// StartWorker has the rest of the indexing, archiving and embedding done in the background.
func (c *Call) StartWorker() {
	if err := worker.Call(c.config.StateDir, 0); err != nil {
		c.warnf("cannot start indexing in the background: %v; run lore index", err)
	}
}
