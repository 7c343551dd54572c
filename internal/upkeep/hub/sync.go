package hub

import (
	"context"
	"errors"
	"maps"
	"slices"

	"lore/internal/index/ingest"
	"lore/internal/text/redact"
	"lore/internal/upkeep/forget"
	"lore/internal/upkeep/hub/depot"
)

// A Report says what one sync did.
type Report struct {
	Sent      Traffic `json:"sent"`
	Withdrawn int     `json:"sessions_withdrawn"` // from the hub
	Received  Traffic `json:"received"`
	Removed   int     `json:"sessions_removed"` // from this machine, since they were withdrawn or are not followed
	Embedded  int     `json:"passages_embedded"`

	// Waiting counts the streams of which a part has yet to arrive whole.
	Waiting  int      `json:"waiting"`
	Problems []string `json:"problems"`
}

// Traffic is what went one way. A shelf's notes go together when any of them changes.
type Traffic struct {
	Sessions int   `json:"sessions"`
	Messages int   `json:"messages"`
	Notes    int   `json:"notes"`
	Bytes    int64 `json:"bytes"`
}

func (t *Traffic) count(c *contents, bytes int) {
	t.Bytes += int64(bytes)
	if c.Notes != nil {
		t.Notes += len(c.Notes.Notes)
	}
	if c.Session != nil {
		t.Messages += c.Session.messageCount()
	}
}

func (t *Traffic) add(more Traffic) {
	*t = Traffic{t.Sessions + more.Sessions, t.Messages + more.Messages, t.Notes + more.Notes, t.Bytes + more.Bytes}
}

// A syncer is one sync.
type syncer struct {
	*Member
	settings *Settings
	depot    depot.Depot
	sharing  *redact.Sharing
	marks    map[shelfKey]int64
	report   Report

	hasReached bool // the hub has answered
}

func (s *syncer) progress(done, total int) {
	if s.Progress != nil {
		s.Progress(int64(done), int64(total))
	}
}

// Sync pulls and pushes all that is new. If it fails, what it did by then stands, and the next goes on.
func (m *Member) Sync(ctx context.Context) (report Report, err error) {
	err = m.withSettings(ctx, func(s *Settings) error {
		report, err = m.sync(ctx, s)
		return err
	})
	return report, err
}

func (m *Member) sync(ctx context.Context, settings *Settings) (Report, error) {
	s := &syncer{Member: m, settings: settings, sharing: redact.NewSharing(m.Config.Home), report: Report{Problems: []string{}}}
	err := s.run(ctx)
	if ctx.Err() != nil && !s.hasReached {
		err = errors.New("the hub did not answer in time")
	}
	if ctx.Err() == nil || !s.hasReached { // one that was only cut short is still due
		err = errors.Join(err, recordSync(m.Config, s.report, err))
	}
	return s.report, errors.Join(err, forget.Finish(context.WithoutCancel(ctx), m.Store))
}

func (s *syncer) run(ctx context.Context) (err error) {
	if err := s.startLedger(ctx, s.settings.MachineID); err != nil {
		return err
	}
	if err := s.dropUnfollowed(ctx); err != nil {
		return err
	}
	return s.visit(ctx, s.settings, func(hub depot.Depot) error {
		s.depot = hub
		shelves, err := soundShelves(ctx, hub)
		if err != nil {
			return err
		}
		s.hasReached = true
		// Pulling comes first, since the user's other machines may have held something back.
		if err := s.pull(ctx, shelves); err != nil {
			return err
		}
		if err := s.push(ctx, shelves); err != nil {
			return err
		}
		return s.embed(ctx)
	})
}

func soundShelves(ctx context.Context, hub depot.Depot) ([]depot.Shelf, error) {
	shelves, err := hub.Shelves(ctx)
	return slices.DeleteFunc(shelves, func(s depot.Shelf) bool { return !s.IsSound() }), err
}

// dropUnfollowed loads the marks, and removes what was pulled of the projects that are no longer followed.
func (s *syncer) dropUnfollowed(ctx context.Context) (err error) {
	if s.marks, err = readValue(s.Store, loadMarks); err != nil {
		return err
	}
	isUnfollowed := func(shelf shelfKey) bool {
		return shelf.machine != s.settings.MachineID && !s.settings.follows(shelf.project)
	}
	if !slices.ContainsFunc(slices.Collect(maps.Keys(s.marks)), isUnfollowed) {
		return nil
	}
	return s.Receive(ctx, func(im *ingest.Import) error {
		projects, err := survey(im.Tx, s.Config)
		if err != nil {
			return err
		}
		if s.report.Removed, err = dropShelves(im, isUnfollowed); err != nil {
			return err
		}
		return copyOthersNotes(im, s.settings.Person, projects)
	})
}
