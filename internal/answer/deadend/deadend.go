// Package deadend owns the dead ends that nobody wrote down: an edit was made, a test or build
// then failed or the user objected, and the edit was undone; or its commit was reverted.
//
// The record of activity pairs edits with what may have undone them. Here each pair is judged by
// the messages around it (judge.go), and whatever is in doubt is no dead end. What a later session
// undid is found by its lines (later.go).
package deadend

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/dismissal"
	"lore/internal/index/request"
	"lore/internal/index/scope"
	"lore/internal/store"
)

// A Cause is why edits were undone.
type Cause string

// The causes.
const (
	Failure   Cause = "failure" // of a test, a build or a linter
	Objection Cause = "objection"
	Revert    Cause = "revert" // by git, for no reason that a transcript shows
)

// A DeadEnd is the edits that were undone for one cause.
type DeadEnd struct {
	ID        string `json:"id"` // follows from its messages, so it outlasts indexing again
	SessionID string `json:"session_id"`
	ShortID   string `json:"short_id"`
	scope.Author
	Agent       string `json:"agent"`
	Project     string `json:"project"`
	ProjectPath string `json:"project_path"`

	Goal      string          `json:"goal"` // the request behind the first change
	Request   *request.Reason `json:"request,omitempty"`
	Changes   []Change        `json:"changes"`
	Cause     Cause           `json:"cause"`
	Command   string          `json:"command,omitempty"` // that failed
	Error     string          `json:"error"`             // the failure's headline, the user's words, or the revert's subject
	Commit    string          `json:"commit,omitempty"`  // that git revert made
	MessageID string          `json:"message_id"`        // of the cause
	Timestamp scope.Instant   `json:"timestamp"`
	Dismissed bool            `json:"dismissed"`

	session, place int64
	isByHand       bool     // no session undid it, so it is shown in the one that made it
	ids            []string // its own first, then those that it may have been dismissed by: of its other changes, and of format 1
}

// ByEdit says that a change was undone by another.
const ByEdit = "edit"

// A Change is an edit that was undone.
type Change struct {
	Path      string `json:"path"`                 // within the project, or in full if it is in none
	Diff      string `json:"diff"`                 // of the whole call, if that changed several files
	SessionID string `json:"session_id,omitempty"` // of the edit, where it outlived its session
	MessageID string `json:"message_id"`
	UndoneBy  string `json:"undone_by"` // [ByEdit], or the git command
	UndoneID  string `json:"undone_message_id"`

	made     activity.Ref
	madeOn   int64 // its time
	undoneAt int64 // a seq
}

// Undid reports whether one of its changes is the edit at a seq of its session.
func (d *DeadEnd) Undid(seq int64) bool {
	return slices.ContainsFunc(d.Changes, func(c Change) bool { return c.made.Seq == seq })
}

// A Listing is the newest dead ends of a scope.
type Listing struct {
	Scope     scope.Description `json:"scope"`
	DeadEnds  []*DeadEnd        `json:"dead_ends"`
	LeftOut   int               `json:"left_out"`
	Dismissed int               `json:"dismissed_left_out"`
}

// List returns the dead ends of a scope, newest first.
func List(tx *store.Tx, in *scope.Scope, withDismissed bool, limit top.Limit) (*Listing, error) {
	all, err := inScope(tx, in)
	if err != nil {
		return nil, err
	}
	found := len(all)
	all = slices.DeleteFunc(all, func(d *DeadEnd) bool { return d.Dismissed && !withDismissed })
	list := top.First(all, limit)
	return &Listing{in.Describe(), list.Items, list.LeftOut, found - len(all)}, nameSessions(tx, list.Items...)
}

// Newest returns what [List] does without the dismissed ones. It cannot say how many more there are, since
// it goes back through history only until it has enough. count must be positive.
func Newest(tx *store.Tx, in *scope.Scope, count int) ([]*DeadEnd, error) {
	undoneLater, err := laterInScope(tx, in)
	if err != nil {
		return nil, err
	}
	sources, err := sourcesIn(tx, in)
	if err != nil {
		return nil, err
	}
	const atATime = 16
	waiting := slices.SortedFunc(slices.Values(sources), func(a, b source) int { return cmp.Compare(b.endedAt, a.endedAt) })
	judged := map[source][]*DeadEnd{}
	for {
		some := waiting[:min(len(waiting), atATime)]
		waiting = waiting[len(some):]
		lists, err := store.Map(tx, some, 1, allOf)
		if err != nil {
			return nil, err
		}
		for i, s := range some {
			judged[s] = lists[i]
		}
		found := slices.Clone(undoneLater)
		for _, s := range sources {
			found = append(found, judged[s]...)
		}
		found = slices.DeleteFunc(within(in, found), func(d *DeadEnd) bool { return d.Dismissed })
		found = found[:min(len(found), count)]
		if len(waiting) == 0 || len(found) == count && int64(found[count-1].Timestamp) > waiting[0].endedAt {
			return found, nameSessions(tx, found...)
		}
	}
}

func allOf(tx *store.Tx, s source) ([]*DeadEnd, error) { return ofSource(tx, s.row, 0, math.MaxInt64) }

type source struct{ row, endedAt int64 }

// sourcesIn returns those in which an edit may have been undone, the first begun first.
func sourcesIn(tx *store.Tx, in *scope.Scope) ([]source, error) {
	return store.All(tx, `SELECT id, ended_at FROM source WHERE id IN (SELECT source_id FROM undoing) AND `+
		in.SessionsIn("session_id")+" AND "+in.Overlaps("started_at", "ended_at")+" ORDER BY started_at, name",
		func(s *source) []any { return []any{&s.row, &s.endedAt} })
}

func inScope(tx *store.Tx, in *scope.Scope) ([]*DeadEnd, error) {
	sources, err := sourcesIn(tx, in)
	if err != nil {
		return nil, err
	}
	// Those that a later session undid take about as long as the rest together, so they are begun first.
	const batch = 1
	var ofLaterSessions source
	lists, err := store.Map(tx, append([]source{ofLaterSessions}, sources...), batch, func(tx *store.Tx, s source) ([]*DeadEnd, error) {
		if s == ofLaterSessions {
			return laterInScope(tx, in)
		}
		return allOf(tx, s)
	})
	if err != nil {
		return nil, err
	}
	return within(in, slices.Concat(lists...)), nil
}

// within returns those of a scope's period and branch, each once, and the newest first.
func within(in *scope.Scope, found []*DeadEnd) (all []*DeadEnd) {
	seen := map[string]bool{} // two forks may each undo the edits
	for _, d := range found {
		if !seen[d.ID] && in.HasTime(int64(d.Timestamp)) && in.HasPlace(d.place) {
			all = append(all, d)
			seen[d.ID] = true
		}
	}
	slices.SortFunc(all, newestFirst)
	return all
}

func nameSessions(tx *store.Tx, list ...*DeadEnd) error {
	rows := make([]int64, len(list))
	for i, d := range list {
		rows[i] = d.session
	}
	sessions, err := session.ByRow(tx, rows)
	for _, d := range list {
		s := sessions[d.session]
		d.SessionID, d.ShortID, d.Agent, d.Project, d.ProjectPath = s.ID, s.ShortID, s.Agent, s.Project, s.ProjectPath
		d.Author = s.Author
	}
	return err
}

// Find returns the dead end with that id or unique prefix.
func Find(tx *store.Tx, prefix string) (*DeadEnd, error) {
	everywhere, err := scope.Filter{}.Resolve(tx)
	if err != nil {
		return nil, err
	}
	all, err := inScope(tx, everywhere)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(d *DeadEnd) bool { return !d.hasID(prefix) })
	switch {
	case len(all) == 0:
		return nil, fmt.Errorf("no dead end's id starts with %q; lore dead-ends shows them", prefix)
	case len(all) > 1:
		return nil, fmt.Errorf("%d dead ends have an id that starts with %q; give more of it", len(all), prefix)
	}
	return all[0], nameSessions(tx, all[0])
}

// hasID takes a former id only whole, so that it makes no prefix ambiguous.
func (d *DeadEnd) hasID(prefix string) bool {
	return strings.HasPrefix(d.ID, prefix) || slices.Contains(d.ids, prefix)
}

// loadDismissal also has a dead end keep the id by which the user dismissed it.
func (d *DeadEnd) loadDismissal(tx *store.Tx) error {
	for _, id := range d.ids {
		isDismissed, err := dismissal.Has(tx, id)
		if err != nil {
			return err
		}
		if isDismissed {
			d.ID, d.Dismissed = id, true
		}
	}
	return nil
}

// SetDismissed silences a dead end, or lets it be heard again.
func (d *DeadEnd) SetDismissed(tx *store.Tx, isDismissed bool) error {
	d.ID, d.Dismissed = d.ids[0], isDismissed
	for _, id := range d.ids {
		if err := dismissal.Remove(tx, id); err != nil {
			return err
		}
	}
	if !isDismissed {
		return nil
	}
	return dismissal.Add(tx, d.ID)
}
