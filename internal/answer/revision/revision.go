// Package revision owns the versions of a file that agents' records hold, and getting one back.
//
// The store says which calls touched a file and where their records lie (steps.go). Its text is
// redacted and cut, so content is read from the transcript or the archive (records.go). A version
// is rebuilt from the nearest whole copy or write before it, by replaying the calls in between
// (replay.go, edit.go, hunks.go). Only those are read, so the time taken does not grow with the
// file's history. A doubt that arises on the way stays until the next whole copy.
//
// Content is exact, secrets included. Whoever shows it redacts it first.
package revision

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/transcript"
)

// A Query names a file, and where its records may be found.
type Query struct {
	Name     string // a path, or the end of one
	PathHere string // Name read as a path on this machine

	Scope    *scope.Scope // picks among files and versions; calls outside it are still replayed
	Agents   []transcript.Agent
	StateDir string // lore's folder, which holds the archive
}

// Kind says how a version stands to its call.
type Kind string

// The kinds of version.
const (
	Written Kind = "written"
	Edited  Kind = "edited"
	Found   Kind = "found" // what the call found there, if no earlier call left it
)

// A Version is a file as one call left or found it.
type Version struct {
	ID       string `json:"version_id"` // made from the call's ids, so it outlasts any indexing
	Kind     Kind   `json:"kind"`
	Partial  bool   `json:"partial"`
	Reason   string `json:"reason,omitempty"` // why it is partial
	Replayed bool   `json:"replayed"`         // it rests on an earlier call, so lacks any change that nothing recorded since
	Bytes    int    `json:"bytes"`
	Lines    int    `json:"lines"`

	Path      string        `json:"recorded_path"`
	Timestamp scope.Instant `json:"timestamp"`
	Agent     string        `json:"agent"`
	SessionID string        `json:"session_id"`
	ShortID   string        `json:"short_id"`
	Subagent  string        `json:"subagent_id,omitempty"`
	MessageID string        `json:"message_id"`
	Tool      string        `json:"tool"`
	scope.Author

	step         int
	session, seq int64
}

// Key names its call.
func (v *Version) Key() string { return session.Key(v.MessageID, v.seq) }

// A Listing is a file's versions, the newest first.
type Listing struct {
	Scope    scope.Description `json:"scope"`
	File     *activity.File    `json:"file"`
	Versions []*Version        `json:"versions"`
	LeftOut  int               `json:"left_out"` // earlier changes, each of which may have two versions
}

// List returns the newest versions of a file. It holds none of their content.
func List(tx *store.Tx, q Query, limit top.Limit) (*Listing, error) {
	h, err := load(tx, q)
	if err != nil {
		return nil, err
	}
	defer h.records.close()
	l, most := &Listing{Scope: q.Scope.Describe(), File: h.file, Versions: []*Version{}}, int(limit.Or(20))
	for _, i := range h.changesInScope() {
		if most > 0 && len(l.Versions) >= most {
			l.LeftOut++
		} else {
			l.Versions = append(l.Versions, h.versionsOf(i)...)
		}
	}
	if most > 0 && len(l.Versions) > most {
		l.Versions, l.LeftOut = l.Versions[:most], l.LeftOut+1
	}
	if h.records.err != nil {
		return nil, h.records.err
	}
	return l, nameSessions(tx, l.Versions...)
}

// A Content is a version with its text.
type Content struct {
	File *activity.File `json:"file"`
	*Version
	Text string `json:"-"`

	IsNamed    bool `json:"-"` // the query's PathHere is this file, in some worktree
	PassedOver int  `json:"-"` // newer versions, all partial
	IsPieces   bool `json:"-"` // Text is only some lines that calls wrote, and no state of the file

	endsUnknown bool
}

// Get returns the version with an id, or a unique prefix of one. For no id it is the newest that
// is whole or, if none is, the newest.
func Get(tx *store.Tx, q Query, id string) (*Content, error) {
	h, err := load(tx, q)
	if err != nil {
		return nil, err
	}
	defer h.records.close()
	return h.get(tx, id)
}

func (h *history) get(tx *store.Tx, id string) (c *Content, err error) {
	c = &Content{File: h.file, IsNamed: h.isNamed}
	if id == "" {
		c.Version, c.PassedOver, err = h.newest()
	} else {
		c.Version, err = h.withID(strings.ToLower(id))
	}
	if err != nil {
		return nil, cmp.Or(h.records.err, err)
	}
	found, left := h.rebuild(c.step)
	if c.Kind == Found {
		left = found
	}
	c.Text, c.IsPieces, c.endsUnknown = left.text, !left.isFile, left.endsUnknown
	if h.records.err != nil {
		return nil, h.records.err
	}
	return c, nameSessions(tx, c.Version)
}

// A NoVersionError says that the file has no one version such as was asked for.
type NoVersionError struct{ error }

func (h *history) newest() (newest *Version, passedOver int, err error) {
	for _, i := range h.changesInScope() {
		for _, v := range h.versionsOf(i) {
			if !v.Partial {
				return v, passedOver, nil
			}
			newest, passedOver = cmp.Or(newest, v), passedOver+1
		}
	}
	if len(h.changesInScope()) == 0 {
		return nil, 0, fmt.Errorf("%w %s within the filters", ErrNoFile, h.file.FullPath())
	}
	if newest == nil {
		return nil, 0, NoVersionError{fmt.Errorf("%s was deleted or moved, and no record has what it held", h.file.FullPath())}
	}
	return newest, 0, nil
}

func (h *history) withID(prefix string) (*Version, error) {
	var fitting []*Version
	for i := range h.steps {
		if s := &h.steps[i]; s.changes() && (strings.HasPrefix(s.versionID(false), prefix) || strings.HasPrefix(s.versionID(true), prefix)) {
			fitting = append(fitting, slices.DeleteFunc(h.versionsOf(i), func(v *Version) bool { return !strings.HasPrefix(v.ID, prefix) })...)
		}
	}
	switch len(fitting) {
	case 0:
		return nil, NoVersionError{fmt.Errorf("%s has no version %q; lore file versions lists them", h.file.FullPath(), prefix)}
	case 1:
		return fitting[0], nil
	}
	return nil, NoVersionError{fmt.Errorf("%d versions of %s start with %q; give more of the id", len(fitting), h.file.FullPath(), prefix)}
}

// versionsOf returns what a change left and what it found, where each is a version.
func (h *history) versionsOf(i int) (versions []*Version) {
	s := &h.steps[i]
	if s.found == nil {
		h.rebuild(i)
	}
	if s.left.exists {
		kind := Edited
		if h.overwrites(i) {
			kind = Written
		}
		versions = append(versions, s.version(i, kind, s.left))
	}
	if s.found.isCopy && !h.wasLeftBefore(i) {
		versions = append(versions, s.version(i, Found, s.found))
	}
	return versions
}

// wasLeftBefore reports whether a change found what the one before it is known to have left.
func (h *history) wasLeftBefore(i int) bool {
	last := h.changeBefore(i)
	if last < 0 {
		return false
	}
	if h.steps[last].left == nil {
		h.rebuild(last)
	}
	left, found := h.steps[last].left, h.steps[i].found
	return left.exists && left.sum == found.sum && (left.doubt == "" || found.doubt != "")
}

func (s *step) version(i int, kind Kind, o *outline) *Version {
	return &Version{
		ID: s.versionID(kind == Found), Kind: kind, Partial: o.doubt != "", Reason: o.doubt, Replayed: o.replayed, Bytes: o.bytes, Lines: o.lines,
		Path: s.path, Timestamp: scope.Instant(s.at), Subagent: s.thread, MessageID: s.uid, Tool: s.tool, step: i, session: s.session, seq: s.Seq,
	}
}

func nameSessions(tx *store.Tx, versions ...*Version) error {
	var rows []int64
	for _, v := range versions {
		rows = append(rows, v.session)
	}
	slices.Sort(rows)
	summaries, err := session.ByRow(tx, slices.Compact(rows))
	for _, v := range versions {
		s := summaries[v.session]
		v.Agent, v.SessionID, v.ShortID, v.Author = s.Agent, s.ID, s.ShortID, s.Author
	}
	return err
}
