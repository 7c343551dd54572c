package recap

import (
	"time"

	"lore/internal/index/scope"
	"lore/internal/store"
)

// OpenDays is how far back unfinished work is looked for, unless a period is given.
const OpenDays = 30

// SinceLastWorkingDay narrows a scope to begin with the last day before today on which an agent
// worked in it. If there is none, it begins today.
func SinceLastWorkingDay(tx *store.Tx, in *scope.Scope, now time.Time) (*scope.Scope, error) {
	today := scope.Days(now.In(in.Zone), 1).From
	type source struct{ id, endedAt int64 }
	sources, err := store.All(tx, `SELECT id, ended_at FROM source WHERE started_at < ? AND NOT is_automatic AND `+in.SessionsIn("session_id")+
		" ORDER BY ended_at DESC", func(s *source) []any { return []any{&s.id, &s.endedAt} }, today.UnixMilli())
	if err != nil {
		return nil, err
	}
	var last int64
	for _, s := range sources {
		if s.endedAt <= last {
			break
		}
		// Closing a session that was left open overnight is no work.
		at, err := store.Value[int64](tx, `SELECT at FROM message WHERE source_id = ? AND at < ? AND type IN ('prompt', 'reply', 'tool')
			AND `+in.PlacesIn("place_id")+" ORDER BY seq DESC LIMIT 1", s.id, today.UnixMilli())
		if err != nil {
			return nil, err
		}
		last = max(last, at)
	}
	if last == 0 {
		return in.During(scope.Period{From: today}), nil
	}
	return in.During(scope.Period{From: scope.Days(time.UnixMilli(last).In(in.Zone), 1).From}), nil
}
