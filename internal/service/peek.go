package service

import (
	"errors"
	"os"
	"time"

	"lore/internal/answer/cost"
	"lore/internal/index/ingest"
	"lore/internal/index/tombstone"
	"lore/internal/index/vector"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/price"
	"lore/internal/system/worker"
	"lore/internal/transcript/claude"
)

// A Peek is the service for a hook or the status line, which an agent waits for. It never creates,
// migrates or locks the store, and never catches up: it reads the last commit and leaves indexing to
// the worker. Nor does it close the store, since the process is about to end.
type Peek struct{ Config *config.Config }

// A Reader runs a function on a snapshot of the store.
type Reader interface {
	Read(func(*store.Tx) error) error
}

// Reader returns the store that the call has opened.
func (c *Call) Reader() Reader { return c.store }

// Reader returns the store, or nil if there is none that can be read at once. A store that may
// still hold what the user has had forgotten is not read.
func (p Peek) Reader() (Reader, error) {
	s, err := p.open()
	if s == nil {
		return nil, err
	}
	mayHoldForgotten, err := ingest.MayHoldForgotten(s)
	if err != nil || mayHoldForgotten {
		return nil, ignoreMissing(err)
	}
	return s, nil
}

// open returns nil, and no error, if there is no store yet, or it is still an earlier release's.
func (p Peek) open() (*store.Store, error) {
	s, err := store.Peek(p.Config.StateDir)
	if err != nil {
		return nil, ignoreMissing(err)
	}
	isMigrated, err := p.awaitMigration(s)
	if err != nil || !isMigrated {
		return nil, err
	}
	return s, nil
}

// awaitMigration has the worker migrate a store after an upgrade, since a hook may be killed at any
// moment. That is usually quick, so it is worth a short wait, once, to keep the first briefing.
func (p Peek) awaitMigration(s *store.Store) (bool, error) {
	const longest, step = 300 * time.Millisecond, 5 * time.Millisecond
	isMigrated, err := s.IsMigrated()
	if err != nil || isMigrated || !p.Config.IsOn(config.AutoBackfill) {
		return isMigrated, err
	}
	if err := p.IndexSoon(time.Minute); err != nil {
		return false, err
	}
	for err == nil && !isMigrated && worker.WasCalled(p.Config.StateDir, longest) {
		time.Sleep(step)
		isMigrated, err = s.IsMigrated()
	}
	return isMigrated, err
}

func ignoreMissing(err error) error {
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return err
}

// Read runs fn on a snapshot, unless there is no [Peek.Reader].
func (p Peek) Read(fn func(*store.Tx) error) error {
	reader, err := p.Reader()
	if reader == nil {
		return err
	}
	return reader.Read(fn)
}

// Vectors returns the engine for search by meaning. It loads no model until it is used.
func (p Peek) Vectors() *vector.Engine { return vector.New(p.Config) }

// IsForgotten reports whether the user has had lore forget a session.
func (p Peek) IsForgotten(session string) (isForgotten bool, err error) {
	if !exists(tombstone.FileIn(p.Config.StateDir)) {
		return false, nil
	}
	err = p.Read(func(tx *store.Tx) error {
		isForgotten, err = tombstone.IsStored(tx, session)
		return err
	})
	return isForgotten, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IndexSoon starts the worker, unless one started less than rest ago.
func (p Peek) IndexSoon(rest time.Duration) error { return worker.Call(p.Config.StateDir, rest) }

// IndexLater has the worker look in a moment, for what an agent has yet to write.
func (p Peek) IndexLater() error { return worker.CallLater(p.Config.StateDir) }

// NoteResumed has queries look at a session's transcript, however old it is.
func (p Peek) NoteResumed(session string) error {
	return ignoreMissing(ingest.NoteResumed(p.Config.StateDir, session))
}

// A LiveSession is a session of Claude Code's that is going on.
type LiveSession struct {
	ID, Transcript, Dir string

	BlockResetsAt int64 // in Unix milliseconds, if the client says
	NeedsOwnCost  bool  // the client gave none
}

// Spending is what the status line shows of history.
type Spending struct {
	Session       cost.Sum // only if it was needed
	Today         cost.Sum
	Block         *cost.ActiveBlock
	ContextTokens int64 // the size of the session's last prompt
	Stale         bool  // Today and Block lack some of the session
}

// Spending adds to the last commit what the session's own transcript has gained since. It returns
// nil if there is no store.
func (p Peek) Spending(live LiveSession, now time.Time) (*Spending, error) {
	s, err := p.open()
	if s == nil {
		return nil, err
	}
	prices, err := price.NewTable(p.Config.Prices)
	if err != nil {
		return nil, err
	}
	agent := claude.New(p.Config.ClaudeDir, p.Config.ClaudeProjects)
	if p.Config.IgnoresDir(live.Dir) {
		live.Transcript = ""
	}
	return readValue(s, func(tx *store.Tx) (*Spending, error) {
		tail, err := ingest.ReadTail(tx, agent, live.ID, live.Transcript)
		if err != nil {
			return nil, err
		}
		spending := &Spending{ContextTokens: tail.Context, Stale: tail.TooLong}
		glance := cost.Glance{Prices: prices, Agent: agent.Name(), Now: now, Unstored: tail.Unstored, ResetsAt: live.BlockResetsAt}
		if live.NeedsOwnCost {
			spending.Session, err = glance.Session(tx, tail.Session)
			if err != nil {
				return nil, err
			}
		}
		spending.Today, spending.Block, err = glance.Recent(tx)
		return spending, err
	})
}
