// Package ingest brings the store up to date with the agents' records on disk.
//
// A run surveys the folders (survey.go), turns the changed ones into jobs (plan.go),
// and reads those on every core, redacting and cutting as it goes (prepare.go). One
// writer applies the batches (writer.go). Before each commit it updates everything
// that is derived from them: who owns copied history (ownership.go), projects
// (projects.go) and sessions (sessions.go). Each commit is therefore a consistent
// store, and a run that is killed or out of time leaves work for the next, not damage.
//
// identity.go says when two messages are the same. derivations.go lists what is derived, and
// remake.go makes that again after an upgrade.
//
// History only grows. A file that was replaced leaves what it held (generations.go), and what only
// the archive has is read from there (adopt.go). What is ignored or forgotten is kept out, by
// whichever route it comes (withhold.go, tombstones.go).
package ingest

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/transcript"
)

const (
	// catchUpTime is how long a query spends reading before it answers from what it has.
	catchUpTime = 750 * time.Millisecond

	// catchUpSources is how many of the most recently active sources a query looks
	// at. Of the rest it notices only those whose folder gained or lost a file.
	catchUpSources = 10_000

	// fullScanInterval is how long the rest may go unlooked at while lore is in use.
	fullScanInterval = time.Minute

	// ScannedAt names the store's fact that says when a run last looked at everything
	// and finished.
	ScannedAt = "scanned_at"
)

// An Indexer reads the records of its agents into a store.
type Indexer struct {
	Store  *store.Store
	Config *config.Config
	Agents []transcript.Agent

	// Progress, if set, is told how many bytes of how many have been read.
	Progress func(done, total int64)

	// Waiting, if set, is called before waiting for another process that is indexing.
	Waiting func()
}

func stateDirOf(s *store.Store) string { return filepath.Dir(s.Path) }

// A Report says what one run did.
type Report struct {
	Files          int   `json:"files_read"`
	Bytes          int64 `json:"bytes_read"`
	Messages       int   `json:"messages_added"`
	Gone           int   `json:"files_gone"`
	Unreadable     int   `json:"unreadable_files"`
	SkippedLines   int   `json:"skipped_lines"`
	UnknownRecords int   `json:"unknown_records"`
	Replaced       int   `json:"files_replaced"`     // by one that lacks some of what they held
	Adopted        int   `json:"files_from_archive"` // that the store lacked

	// Remade counts the sources whose derivations were made again from their stored rows.
	Remade int `json:"files_remade"`

	// LeftToNewer counts the sources that have grown, and that only a newer lore can read on.
	LeftToNewer int `json:"files_left_to_newer_lore,omitzero"`

	// mustScrub says that forgotten history was found, and dropped.
	mustScrub bool
}

// Options vary a full run.
type Options struct {
	Rebuild bool // read every source again, and rebuild the full-text index
}

// Index looks at every source and reads all that is new.
func (ix *Indexer) Index(ctx context.Context, opts Options) (report Report, err error) {
	lock, err := ix.waitForLock(ctx)
	if err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	known, err := ix.loadKnown()
	if err != nil {
		return report, err
	}
	found := ix.survey(known, 0)
	report, err = ix.run(ctx, append(found.changed, found.unchanged...), runMode{full: true, adopts: true, rebuild: opts.Rebuild})
	if err != nil {
		return report, err
	}
	if err := ctx.Err(); err != nil {
		return report, err
	}
	return report, ix.readPromptLogs()
}

func (ix *Indexer) waitForLock(ctx context.Context) (store.IndexLock, error) {
	lock := ix.Store.IndexLock()
	locked, err := lock.TryLock()
	if err != nil {
		return lock, fmt.Errorf("taking the index lock: %w", err)
	}
	if locked {
		return lock, nil
	}
	if ix.Waiting != nil {
		ix.Waiting()
	}
	if err := lock.Wait(ctx); err != nil {
		return lock, fmt.Errorf("taking the index lock: %w", err)
	}
	return lock, nil
}

// Freshness is the outcome of a catch-up.
type Freshness struct {
	// Stale says that the store is known to be behind the files.
	Stale bool

	// NeedsWorker says that work was left, and nobody is doing it.
	NeedsWorker bool
}

// CatchUp does a bounded amount of indexing, for a query to answer from. Only on a
// new store does it wait, and read to the end.
func (ix *Indexer) CatchUp(ctx context.Context) (fresh Freshness, err error) {
	known, err := ix.loadKnown()
	if err != nil {
		return fresh, err
	}
	if known.scannedAt == 0 || !known.hasSources {
		_, err := ix.Index(ctx, Options{})
		return fresh, err
	}
	found := ix.survey(known, catchUpSources)
	fresh.NeedsWorker = found.partial && time.Since(time.UnixMilli(known.scannedAt)).Abs() > fullScanInterval
	mode := runMode{adopts: ix.isArchiveAhead(known)}
	hasNewSettings := known.settings != ix.settingsHash()
	if hasNewSettings {
		found.changed = append(found.changed, found.unchanged...)
	}
	isBehindFiles := hasNewSettings || len(found.changed) > 0 || mode.adopts || known.tombstones != tombstonesStamp(ix.Store)
	isBehindFiles = isBehindFiles || known.projects != choicesStamp(ix.Store)
	if !isBehindFiles && !known.standing.HasWork() {
		return fresh, nil
	}

	lock := ix.Store.IndexLock()
	if locked, err := lock.TryLock(); err != nil || !locked {
		return Freshness{Stale: isBehindFiles}, err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	ctx, cancel := context.WithTimeout(ctx, catchUpTime)
	defer cancel()
	// Another process may have indexed newer files since these were listed.
	ix.listAll(found.changed)
	report, err := ix.run(ctx, found.changed, mode)
	if errors.Is(err, context.DeadlineExceeded) {
		return Freshness{Stale: true, NeedsWorker: true}, nil
	}
	fresh.NeedsWorker = fresh.NeedsWorker || report.mustScrub || known.standing.HasWork()
	if err == nil && report.LeftToNewer > 0 {
		err = ErrBehind
	}
	fresh.Stale = err != nil
	return fresh, err
}
