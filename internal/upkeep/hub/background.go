package hub

import (
	"context"
	"path/filepath"
	"time"

	"lore/internal/index/scope"
	"lore/internal/system/config"
	"lore/internal/system/textfile"
)

// Rest is the least time between two syncs that nobody asked for.
const Rest = 3 * time.Minute

// A Standing is how the last sync went.
type Standing struct {
	TriedAt  scope.Instant `json:"tried_at"`
	SyncedAt scope.Instant `json:"synced_at"` // when one last succeeded
	Error    string        `json:"error,omitempty"`
	Waiting  int           `json:"waiting"`
	Problems []string      `json:"problems,omitempty"`
}

func statusPath(cfg *config.Config) string { return filepath.Join(cfg.StateDir, StatusFile) }

// lastSync takes a file that cannot be read for none. The next sync writes it again.
func lastSync(cfg *config.Config) (s Standing) {
	text, err := textfile.Read(statusPath(cfg))
	if err != nil || textfile.DecodeJSON(text, &s) != nil {
		return Standing{}
	}
	return s
}

func recordSync(cfg *config.Config, report Report, failure error) error {
	now := scope.Instant(time.Now().UnixMilli())
	s := Standing{TriedAt: now, SyncedAt: now, Waiting: report.Waiting, Problems: report.Problems}
	if failure != nil {
		s.SyncedAt, s.Error = lastSync(cfg).SyncedAt, failure.Error()
	}
	return writeJSON(statusPath(cfg), &s)
}

// isDue also holds if the clock was put back.
func (s Standing) isDue() bool { return time.Since(time.UnixMilli(int64(s.TriedAt))).Abs() >= Rest }

// SyncIfDue is a sync that nobody asked for. It reports a failure only by the [Standing], since a hub that
// is down is no fault of the machine's. A long one stops when mustYield says so, and is then still due.
func (m *Member) SyncIfDue(ctx context.Context, mustYield func() bool) {
	if settings, _ := Load(m.Config); settings == nil || !lastSync(m.Config).isDue() {
		return
	}
	const turn, longest = 10 * time.Second, 30 * time.Minute
	ctx, stop := context.WithTimeout(ctx, longest)
	defer stop()
	go func() {
		for rest := turn; sleep(ctx, rest); rest = time.Second {
			if mustYield() {
				stop()
			}
		}
	}()
	_ = m.withSettings(ctx, func(s *Settings) (err error) { // as said above
		if lastSync(m.Config).isDue() { // another may have synced while this waited
			_, err = m.sync(ctx, s)
		}
		return err
	})
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}
