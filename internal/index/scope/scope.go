// Package scope owns the filters that every history command shares, and what each of
// them means.
package scope

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"lore/internal/store"
)

// A Filter is a part of history, as the user named it. Empty fields cover everything.
type Filter struct {
	Project     string // a name, a path or a remote
	ProjectPath string // Project read as a path on this machine
	OnlyStored  bool   // ProjectPath is matched against the store, and never looked at on disk
	Agent       string
	Branch      string
	Session     string // an id, or a unique prefix
	Person      string // a name, [Me] or [Everyone]
	Machine     string
	Period      Period
	Zone        *time.Location

	// WithAnyCost counts a session wherever it has a cost, even if only its subagents worked there or are
	// stored. It is for where a total leads to a list, which must add up to it.
	WithAnyCost bool
}

// A Scope is a Filter resolved against the store.
type Scope struct {
	Filter   Filter
	Projects []string       // the paths that Filter.Project may mean
	Aliases  Aliases        // of those projects
	Sessions map[int64]bool // nil for all
	Places   map[int64]bool // nil for all
	From, To int64          // Unix milliseconds; To is excluded
	Zone     *time.Location

	QuietDays      int      // see [Description]
	Made           []string // the commits and pull requests that narrowed it
	WithoutWritten bool     // a filter asks what only a session can have done

	LeavesOutPeople bool // or machines, of which the store has some history

	// Notes say which filters match nothing at all, which is usually a typing mistake.
	Notes []string

	notedPaths map[string]bool // the spellings of their folders in notes

	// These are set if the filter names a person.
	ownName  string
	ofPerson []int64 // their contributors
}

func (f Filter) unresolved() *Scope {
	return (&Scope{Filter: f, Zone: cmp.Or(f.Zone, time.UTC)}).During(f.Period)
}

// Resolve looks the filter's names up.
func (f Filter) Resolve(tx *store.Tx) (*Scope, error) {
	s := f.unresolved()
	if f.Agent != "" {
		ids, err := store.Column[int64](tx, "SELECT id FROM session WHERE agent = ?", f.Agent)
		if err != nil {
			return nil, err
		}
		s.narrow(&s.Sessions, ids, "no history from the agent %q", f.Agent)
	}
	if f.Person != "" || f.Machine != "" {
		if err := s.resolvePeople(tx); err != nil {
			return nil, err
		}
	}
	if f.Project != "" {
		if err := s.resolveProject(tx); err != nil {
			return nil, err
		}
	}
	if f.Session != "" {
		ids, err := matchSession(tx, f.Session)
		if err != nil {
			return nil, err
		}
		s.narrow(&s.Sessions, ids, "no session id starts with %q", f.Session)
	}
	if f.Branch != "" {
		ids, err := store.Column[int64](tx, "SELECT id FROM place WHERE branch = ?", f.Branch)
		if err != nil {
			return nil, err
		}
		s.narrow(&s.Places, ids, "no history on a branch named %q", f.Branch)
	}
	return s, nil
}

// During returns the scope with another period.
func (s Scope) During(p Period) *Scope {
	s.From, s.To = math.MinInt64, math.MaxInt64
	if !p.To.IsZero() {
		s.From, s.To = 1, p.To.UnixMilli() // an unknown time is in no period
	}
	if !p.From.IsZero() {
		s.From = max(1, p.From.UnixMilli())
	}
	return &s
}

// Only returns the scope with just these of its sessions.
func (s Scope) Only(ids []int64) *Scope {
	s.Notes = nil
	s.narrow(&s.Sessions, ids, "%s", "")
	return &s
}

// KeepSessions narrows the scope to some sessions, with a note in case there are none.
func (s *Scope) KeepSessions(ids []int64, note, name string) { s.narrow(&s.Sessions, ids, note, name) }

func (s *Scope) narrow(set *map[int64]bool, ids []int64, note, name string) {
	if len(ids) == 0 {
		s.Notes = append(s.Notes, fmt.Sprintf(note, name))
	}
	kept := make(map[int64]bool, len(ids))
	for _, id := range ids {
		if *set == nil || (*set)[id] {
			kept[id] = true
		}
	}
	*set = kept
}

// matchSession returns the one session with that id or prefix, or none.
func matchSession(tx *store.Tx, prefix string) ([]int64, error) {
	type match struct {
		id  int64
		key string
	}
	const shown = 5
	matches, err := store.All(tx, "SELECT id, key FROM session WHERE key >= ?1 AND key < ?1 || char(0x10FFFF) ORDER BY key LIMIT ?2",
		func(m *match) []any { return []any{&m.id, &m.key} }, prefix, shown+1)
	switch {
	case err != nil || len(matches) == 0:
		return nil, err
	case len(matches) == 1 || matches[0].key == prefix:
		return []int64{matches[0].id}, nil
	}
	var keys []string
	for _, m := range matches {
		keys = append(keys, m.key)
	}
	if len(keys) > shown {
		keys[shown] = "…"
	}
	return nil, fmt.Errorf("the session id %q is ambiguous; give more of it: %s", prefix, strings.Join(keys, ", "))
}

// FindSession returns the row id of the session with that id or unique prefix.
func FindSession(tx *store.Tx, prefix string) (int64, error) {
	ids, err := matchSession(tx, prefix)
	if err != nil {
		return 0, err
	}
	if len(ids) == 0 {
		return 0, UnknownSessionError{prefix}
	}
	return ids[0], nil
}

// IsEverything reports whether no filter was given.
func (s *Scope) IsEverything() bool {
	return s.Filter.Project == "" && s.Sessions == nil && s.Places == nil && s.From == math.MinInt64 && s.To == math.MaxInt64
}

// HasSession reports whether the scope includes a session.
func (s *Scope) HasSession(id int64) bool { return s.Sessions == nil || s.Sessions[id] }

// HasPlace reports whether the scope includes a place's branch.
func (s *Scope) HasPlace(id int64) bool { return s.Places == nil || s.Places[id] }

// HasTime reports whether the scope includes a time.
func (s *Scope) HasTime(unixMilli int64) bool { return s.From <= unixMilli && unixMilli < s.To }

// SessionsIn is [Scope.HasSession] as an SQL condition on a column.
func (s *Scope) SessionsIn(column string) string { return sqlIn(column, s.Sessions) }

// PlacesIn is [Scope.HasPlace] as an SQL condition on a column.
func (s *Scope) PlacesIn(column string) string { return sqlIn(column, s.Places) }

// Overlaps is an SQL condition: the span between two columns meets the scope's period.
func (s *Scope) Overlaps(first, last string) string {
	return fmt.Sprintf("%s >= %d AND %s < %d", last, s.From, first, s.To)
}

// Covers is [Scope.HasTime] as an SQL condition on a column.
func (s *Scope) Covers(column string) string { return s.Overlaps(column, column) }

func sqlIn(column string, ids map[int64]bool) string {
	if ids == nil {
		return "TRUE"
	}
	return column + " IN (SELECT value FROM json_each('" + store.List(slices.Sorted(maps.Keys(ids))) + "'))"
}
