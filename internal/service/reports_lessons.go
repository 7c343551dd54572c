package service

import (
	"context"
	"errors"
	"time"

	"lore/internal/answer/deadend"
	"lore/internal/answer/fixes"
	"lore/internal/answer/how"
	"lore/internal/answer/removal"
	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/index/scope"
	"lore/internal/store"
)

// The usual lengths of these lists.
const (
	UsualFixes    top.Limit = 5
	UsualCommands top.Limit = 10
	UsualDeadEnds top.Limit = 10
)

// Fixes are the commands that failed with an error like this one and later passed. Without an
// error they are the newest.
func Fixes(errorText string) Report[*fixes.Listing] {
	return Report[*fixes.Listing]{subject: errorText, needsHistory: true, build: func(s *Snapshot, limit top.Limit) (*fixes.Listing, error) {
		found, err := fixes.Find(s.Tx, s.In, errorText, limit.Or(UsualFixes))
		if errors.Is(err, fixes.ErrNoWords) {
			return nil, UsageError{err}
		}
		return found, err
	}}
}

// Commands are the distinct commands that have all the words, with how often each worked.
func Commands(words string) Report[*how.Commands] {
	return Report[*how.Commands]{invalid: how.Check(words), needsHistory: true, build: func(s *Snapshot, limit top.Limit) (*how.Commands, error) {
		return how.Find(s.Tx, s.In, words, limit.Or(UsualCommands))
	}}
}

// DeadEnds are the edits that were undone after a failure or an objection, or reverted.
func DeadEnds(withDismissed bool) Report[*deadend.Listing] {
	return Report[*deadend.Listing]{needsHistory: true, build: func(s *Snapshot, limit top.Limit) (*deadend.Listing, error) {
		if err := s.call.updateReverts(s.Tx, s.In); err != nil {
			return nil, err
		}
		return deadend.List(s.Tx, s.In, withDismissed, limit.Or(UsualDeadEnds))
	}}
}

// NewestDeadEnds are the first few of [DeadEnds]. They are quicker to find, as the rest are not counted.
func (s *Snapshot) NewestDeadEnds(count int) ([]*deadend.DeadEnd, error) {
	if err := s.call.updateReverts(s.Tx, s.In); err != nil {
		return nil, err
	}
	return deadend.Newest(s.Tx, s.In, count)
}

// updateReverts looks for those that were made by hand, in the projects of a scope.
func (c *Call) updateReverts(tx *store.Tx, in *scope.Scope) error {
	projects, err := deadend.ProjectsIn(tx, in)
	if err != nil {
		return err
	}
	return removal.UpdateReverts(tx, projects, c.placesToSurvey().Clone)
}

// updateRecentReverts follows indexing, so that hooks know of them.
func (c *Call) updateRecentReverts(tx *store.Tx) error {
	const recent = 30 * 24 * time.Hour
	projects, err := session.LatelyActiveProjects(tx, recent, c.now)
	if err != nil {
		return err
	}
	return removal.UpdateReverts(tx, projects, "")
}

// FindDeadEnd returns the dead end with an id, or a unique prefix of one.
func (c *Call) FindDeadEnd(ctx context.Context, prefix string) (*deadend.DeadEnd, error) {
	return find(ctx, c, func(tx *store.Tx) (*deadend.DeadEnd, error) { return deadend.Find(tx, prefix) })
}

// DismissDeadEnd silences a dead end, or lets it be heard again.
func (c *Call) DismissDeadEnd(ctx context.Context, prefix string, isDismissed bool) (*deadend.DeadEnd, error) {
	d, err := c.FindDeadEnd(ctx, prefix)
	if err != nil {
		return nil, err
	}
	err = c.store.Write(func(tx *store.Tx) error { return d.SetDismissed(tx, isDismissed) })
	return d, err
}
