// Package ingest brings the store up to date with the agents' records on disk.
//
// A query first looks at the files on the watch lists (check.go). A run surveys the folders (survey.go), turns the changed ones into jobs (plan.go),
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

	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/transcript"
)

// ScannedAt names the store's fact that says when a run last looked at everything and finished.
const ScannedAt = "scanned_at"

// An Indexer reads the records of its agents into a store.
type Indexer struct {
	Store  *store.Store
	Config *config.Config
	Agents []transcript.Agent

	// AskedAbout is a session's id, or the start of one. A [Check] looks at its files, however old they are.
	AskedAbout string

	// WorkDir is the folder that the user is in, if there is one. It counts as a known project.
	WorkDir string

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

	ix.lookForLodgersHere()
	found, err := ix.survey(nil)
	if err != nil {
		return report, err
	}
	found.changed, found.unchanged = found.all(), nil
	report, err = ix.run(ctx, found, runMode{full: true, adopts: true, rebuild: opts.Rebuild})
	if err != nil {
		return report, err
	}
	if err := ctx.Err(); err != nil {
		return report, err
	}
	if err := ix.readLodgers(ctx, &report); err != nil {
		return report, err
	}
	return report, ix.readPromptLogs()
}

// readLodgers follows a run, since that may have made more projects known.
func (ix *Indexer) readLodgers(ctx context.Context, total *Report) error {
	if isNews, err := ix.lookForLodgersInProjects(); !isNews || err != nil {
		return err
	}
	found, err := ix.survey(nil)
	if err != nil {
		return err
	}
	more, err := ix.run(ctx, found, runMode{})
	total.Files += more.Files
	total.Bytes += more.Bytes
	total.Messages += more.Messages
	total.Unreadable += more.Unreadable
	return err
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
