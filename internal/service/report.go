package service

import (
	"cmp"
	"context"
	"time"

	"lore/internal/answer/landed"
	"lore/internal/answer/report"
	"lore/internal/answer/top"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/price"
	"lore/internal/transcript"
	"lore/internal/upkeep/status"
)

// A Report is a question about history, whose answer is a T. Each is made by one function of this
// package, which takes the report's own options; the filter and the limit are common to all.
//
// A test in internal/frontend fails unless every front end either uses each such function, or says
// why it does not.
type Report[T any] struct {
	build func(*Snapshot, top.Limit) (T, error)

	subject      string       // the path, id or words that it is about, as they were given
	session      string       // the id of the one session that it is about
	invalid      error        // why its options make no sense
	recentDays   int          // how far it looks back unless it is given a period; 0 for all time
	isPersonal   bool         // it is of the user's own history unless the filter says whose, as all about cost is
	needsHistory bool         // without any history, its value says nothing
	search       *searchNeeds // nil unless it is a search
}

// An Answer is a report's value, with what it takes to show it.
type Answer[T any] struct {
	Value T
	Context

	// IsVoid says that there is no history at all, and the value is not worth showing to a person.
	IsVoid bool
}

// A Context is the circumstances of an answer.
type Context struct {
	Now    time.Time
	Demo   bool
	Config *config.Config
	Agents []transcript.Agent
	Labels Labels

	// These are set only in an [Answer].
	Subject   string       // the path, id or words that were asked about
	Scope     *scope.Scope // its Notes are the filters that match nothing, for the front end to warn of
	NoHistory bool
}

// Context returns the circumstances as far as the call has found them out.
func (c *Call) Context() Context {
	return Context{Now: c.now, Demo: c.service.Demo, Config: c.config, Agents: c.agents, Labels: c.labels}
}

// RecentDays is how far the report looks back unless it is given a period, or 0 for all time.
func (r Report[T]) RecentDays() int { return r.recentDays }

// Ask catches up and answers. A limit of [top.Usual] leaves each list its usual length.
func (r Report[T]) Ask(ctx context.Context, c *Call, filter Filter, limit top.Limit) (Answer[T], error) {
	var answer Answer[T]
	if r.invalid != nil {
		return answer, UsageError{r.invalid}
	}
	c.askedAbout = cmp.Or(r.session, filter.Session)
	needs := r.search
	if needs != nil {
		needs = new(*needs)
		needs.filter = filter.Filter
	}
	build := c.within(filter, func(s *Snapshot) error {
		if r.isPersonal { // here too, so that the answer has the scope that it is of
			if err := s.KeepToOwn(); err != nil {
				return err
			}
		}
		value, err := r.From(s, limit)
		if err != nil {
			c.warnOfUnmatched(s.In) // a mistyped filter may be the cause
			return err
		}
		noHistory, err := status.IsEmpty(s.Tx)
		if err != nil {
			return err
		}
		answer = Answer[T]{Value: value, Context: c.Context(), IsVoid: noHistory && r.needsHistory}
		answer.Subject, answer.Scope, answer.NoHistory = r.subject, s.In, noHistory
		return nil
	})
	err := c.runReading(ctx, reading{needs: needs, fn: build, mayRepeat: true})
	return answer, err
}

// From answers from a snapshot that [Call.Read] gave.
func (r Report[T]) From(s *Snapshot, limit top.Limit) (T, error) {
	var none T
	if r.invalid != nil {
		return none, UsageError{r.invalid}
	}
	if r.isPersonal {
		s = new(*s)
		if err := s.KeepToOwn(); err != nil {
			return none, err
		}
	}
	if r.recentDays == 0 || s.filter.isPeriodGiven || s.filter.Session != "" {
		return r.build(s, limit)
	}
	in, err := report.Recent(s.Tx, s.In, r.recentDays, s.call.now)
	if err != nil {
		return none, err
	}
	recent := *s
	recent.In = in
	return r.build(&recent, limit)
}

// scoped adapts a query of the usual form.
func scoped[T any](query func(*store.Tx, *scope.Scope, top.Limit) (T, error)) func(*Snapshot, top.Limit) (T, error) {
	return func(s *Snapshot, limit top.Limit) (T, error) { return query(s.Tx, s.In, limit) }
}

// priced adapts a query that needs the prices too.
func priced[T any](query func(*store.Tx, *scope.Scope, *price.Table, top.Limit) (T, error)) func(*Snapshot, top.Limit) (T, error) {
	return func(s *Snapshot, limit top.Limit) (T, error) {
		prices, err := s.Prices()
		if err != nil {
			var none T
			return none, err
		}
		return query(s.Tx, s.In, prices, limit)
	}
}

// surveyed adapts a query that needs to know what landed, too.
func surveyed[T any](query func(*store.Tx, *scope.Scope, *price.Table, *landed.Survey, top.Limit) (T, error)) func(*Snapshot, top.Limit) (T, error) {
	return func(s *Snapshot, limit top.Limit) (none T, err error) {
		prices, err := s.Prices()
		if err != nil {
			return none, err
		}
		survey, err := landed.Of(s.Tx, s.In, s.call.placesToSurvey())
		if err != nil {
			return none, err
		}
		return query(s.Tx, s.In, prices, survey, limit)
	}
}

// HasHistory reports whether the store, which must be open, holds any message.
func (c *Call) HasHistory() (bool, error) {
	isEmpty, err := readValue(c.store, status.IsEmpty)
	return !isEmpty, err
}

// readValue returns what a query finds in the store as it is, without catching up.
func readValue[T any](s *store.Store, query func(*store.Tx) (T, error)) (value T, err error) {
	err = s.Read(func(tx *store.Tx) error {
		value, err = query(tx)
		return err
	})
	return value, err
}

// find is [readValue] after catching up.
func find[T any](ctx context.Context, c *Call, query func(*store.Tx) (T, error)) (value T, err error) {
	err = c.read(ctx, nil, func(tx *store.Tx) error {
		value, err = query(tx)
		return err
	})
	return value, err
}
