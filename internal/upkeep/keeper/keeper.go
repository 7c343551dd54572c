// Package keeper owns keeping the index and the vectors current in a process that stays: it
// learns of changes (watch.go), refreshes once they settle, and archives and embeds beside that.
package keeper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"lore/internal/index/archive"
	"lore/internal/index/document"
	"lore/internal/index/ingest"
	"lore/internal/index/vector"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/upkeep/forget"
	"lore/internal/upkeep/hub"
	"lore/internal/upkeep/movein"
)

const (
	// A refresh waits for this much quiet, but no longer than the second.
	quiet, longestWait = 100 * time.Millisecond, 700 * time.Millisecond

	// A failure is tried again after the first, doubling to the second.
	firstRetry, lastRetry = time.Second, 30 * time.Second
)

// A Phase is what the keeper is doing. The words are LocalLore's.
type Phase string

// The phases.
const (
	Starting   Phase = "starting"
	Debouncing Phase = "debouncing"
	Indexing   Phase = "indexing"
	Idle       Phase = "idle"
	Failed     Phase = "error"
)

// A State says how refreshing goes.
type State struct {
	Phase                               Phase
	StartedAt, CompletedAt, SucceededAt time.Time // of the last refresh
	Took                                time.Duration
	Report                              ingest.Report
	Queued, Polling                     bool
	Error                               string         // of refreshing or else of embedding, until that next succeeds
	TomeProjects                        []string       // the known projects that have tomes
	Vault                               string         // the one that is followed
	Stored                              document.Roots // as they were last left
}

// A Keeper is safe for concurrent use.
type Keeper struct {
	// Dirs are folders whose tomes are followed, besides those that the store knows of.
	Dirs []string

	open    func() (*ingest.Indexer, error)
	vectors *vector.Engine
	log     func(level, message string)

	asked, embeddable chan struct{}
	archiveNow        atomic.Bool
	archivedAt        time.Time
	audience          audience

	mu                   sync.Mutex
	state                State
	indexErr, vectorsErr string
}

// New returns a Keeper that has yet to [Keeper.Run]. It calls open each time that it needs the
// store, so as to see the settings as they are then.
func New(open func() (*ingest.Indexer, error), vectors *vector.Engine, log func(level, message string)) *Keeper {
	return &Keeper{open: open, vectors: vectors, log: log, asked: make(chan struct{}, 1), embeddable: make(chan struct{}, 1), state: State{Phase: Starting}}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Refresh asks for a look at everything.
func (k *Keeper) Refresh() {
	k.archiveNow.Store(true)
	signal(k.asked)
}

// Embed says that something may lack its vector.
func (k *Keeper) Embed() { signal(k.embeddable) }

// AwaitFirst waits a moment for the first refresh to end.
func (k *Keeper) AwaitFirst(ctx context.Context) {
	for deadline := time.Now().Add(3 * time.Second); k.State().CompletedAt.IsZero() && ctx.Err() == nil && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
}

// State returns how things are now.
func (k *Keeper) State() State {
	k.mu.Lock()
	defer k.mu.Unlock()
	s := k.state
	s.Queued, s.Error = s.Queued || len(k.asked) > 0, cmp.Or(k.indexErr, k.vectorsErr)
	return s
}

func (k *Keeper) update(change func(*State)) {
	k.mu.Lock()
	defer k.mu.Unlock()
	change(&k.state)
}

// record keeps an outcome in one of the keeper's fields, and logs it if it is a new failure.
func (k *Keeper) record(field *string, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if err == nil {
		*field = ""
	} else if *field != err.Error() {
		*field = err.Error()
		k.log("error", *field)
	}
}

// Run works until ctx ends, and returns once nothing more will be written.
func (k *Keeper) Run(ctx context.Context) {
	var embedder sync.WaitGroup
	defer embedder.Wait()
	defer k.audience.dismiss()
	embedder.Go(func() { k.followUp(ctx) })
	w := newWatcher(k.log)
	defer w.stop()
	var retry time.Duration
	var touched []string
	pace := pace{lastNews: time.Now()}
	for {
		start := time.Now()
		report, watches, err := k.refresh(ctx, touched)
		if ctx.Err() != nil {
			return
		}
		k.record(&k.indexErr, err)
		if err != nil {
			k.update(func(s *State) { s.Phase = Failed })
			retry, touched = min(max(firstRetry, 2*retry), lastRetry), nil
			k.sleep(ctx, nil, retry)
			continue
		}
		retry = 0
		if report != (ingest.Report{}) {
			pace.lastNews = time.Now()
		} else if touched == nil {
			pace.noteLook(time.Since(start))
		}
		k.audience.tell()
		k.Embed()
		if w.follow(watches) { // what changed before its watch began was not reported
			touched = nil
			continue
		}
		k.update(func(s *State) { s.Phase, s.Polling, s.Queued = Idle, w.isPolling(), w.hasNews() })
		touched = nil
		if k.sleep(ctx, w.news, pace.rest(w.isPolling())) {
			touched = k.debounce(ctx, w)
		}
	}
}

// sleep reports whether news woke it.
func (k *Keeper) sleep(ctx context.Context, news <-chan struct{}, length time.Duration) bool {
	select {
	case <-news:
		return true
	case <-k.asked:
	case <-time.After(length):
	case <-ctx.Done():
	}
	return false
}

// debounce waits for a burst of changes to end, and returns their folders.
func (k *Keeper) debounce(ctx context.Context, w *watcher) []string {
	k.update(func(s *State) { s.Phase = Debouncing })
	for deadline := time.Now().Add(longestWait); time.Now().Before(deadline); {
		select {
		case <-w.news:
		case <-time.After(quiet):
			return w.take()
		case <-ctx.Done():
			return nil
		}
	}
	return w.take()
}

// recoverAsError makes a panic an error, so that one bad file does not end the service.
func recoverAsError(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("lore has a bug: %v", cause)
	}
}

func (k *Keeper) refresh(ctx context.Context, touched []string) (report ingest.Report, watches []ingest.Watch, err error) {
	start := time.Now()
	k.update(func(s *State) { s.Phase, s.StartedAt, s.Queued = Indexing, start, false })
	defer k.update(func(s *State) {
		s.CompletedAt, s.Took = time.Now(), time.Since(start)
		if err == nil {
			s.SucceededAt = s.CompletedAt
		}
		if report != (ingest.Report{}) { // a look that finds nothing would hide the one before
			s.Report = report
		}
	})
	defer recoverAsError(&err)
	ix, err := k.open()
	if err != nil {
		return report, nil, err
	}
	if report, err = ix.Refresh(ctx, touched); err != nil {
		return report, nil, err
	}
	if k.State().SucceededAt.IsZero() {
		// What the user asked to forget must go even if moving in fails.
		_, moveErr := movein.Run(ctx, ix, false)
		forgetErr := forget.Finish(ctx, ix.Store)
		if err := cmp.Or(moveErr, forgetErr); err != nil {
			return report, nil, err
		}
	}
	watches, watchesErr := ix.Watches()
	documents, err := k.followDocuments(ix, touched)
	return report, append(watches, documents...), cmp.Or(watchesErr, err)
}

func (k *Keeper) followUp(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-k.embeddable:
		}
		err := errors.Join(k.sync(ctx), k.archive(ctx), k.embed(ctx))
		if ctx.Err() != nil {
			return
		}
		k.record(&k.vectorsErr, err)
		if err != nil {
			select {
			case <-ctx.Done():
			case <-time.After(lastRetry):
				k.Embed()
			}
		}
	}
}

func (k *Keeper) sync(ctx context.Context) (err error) {
	defer recoverAsError(&err)
	ix, err := k.open()
	if err != nil {
		return err
	}
	member := &hub.Member{Indexer: ix, Vectors: k.vectors}
	member.SyncIfDue(ctx, func() bool { return len(k.embeddable) > 0 })
	return nil
}

// archive rests between runs unless it was asked, since many small appends compress badly.
func (k *Keeper) archive(ctx context.Context) (err error) {
	defer recoverAsError(&err)
	const rest = time.Minute
	ix, err := k.open()
	if err != nil || !k.archiveNow.Swap(false) && time.Since(k.archivedAt) < rest {
		return err
	}
	k.archivedAt = time.Now()
	_, err = (&archive.Writer{Store: ix.Store, Config: ix.Config, Agents: ix.Agents}).Run(ctx)
	return err
}

func (k *Keeper) embed(ctx context.Context) (err error) {
	defer recoverAsError(&err)
	ix, err := k.open()
	if err != nil || !ix.Config.IsOn(config.Embedding) {
		return err
	}
	hasWork := false
	err = ix.Store.Read(func(tx *store.Tx) error {
		hasSet, err := vector.HasSet(tx)
		if err != nil {
			return err
		}
		isBehind, err := k.vectors.IsBehind(tx)
		if err != nil {
			return err
		}
		hasWork = isBehind || !hasSet && k.vectors.HasModel()
		return nil
	})
	if err != nil || !hasWork {
		return err
	}
	// Starting over puts what is new ahead of a long backlog.
	const turn = 5 * time.Second
	start := time.Now()
	return k.vectors.FillQuietly(ctx, ix.Store, func() bool { return len(k.embeddable) > 0 && time.Since(start) > turn })
}
