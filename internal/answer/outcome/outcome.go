// Package outcome owns how something that was said turned out: whether the user took it up or turned it down,
// and what became of the code that came of it. It cites its evidence or says nothing, and it runs no git,
// so a hook may ask.
package outcome

import (
	"cmp"

	"lore/internal/answer/deadend"
	"lore/internal/answer/removal"
	"lore/internal/index/activity"
	"lore/internal/index/request"
	"lore/internal/index/scope"
	"lore/internal/store"
)

// A Kind is a way for something to turn out.
type Kind string

// The kinds.
const (
	Undone    Kind = "undone"    // as a dead end is
	Replaced  Kind = "replaced"  // most of its lines were later rewritten or removed
	Objected  Kind = "objected"  // by the user
	Absent    Kind = "absent"    // its lines are not in the working tree, for a reason that no transcript shows
	Stands    Kind = "stands"    // they are
	Committed Kind = "committed" // and its files are not at hand to say more
	Accepted  Kind = "accepted"  // the user agreed to a proposal
)

// An Outcome is the last that is known.
type Outcome struct {
	Kind      Kind          `json:"kind"`
	Timestamp scope.Instant `json:"timestamp,omitzero"`
	Said      string        `json:"said,omitempty"`  // by the user
	Error     string        `json:"error,omitempty"` // of the check that failed
	Commit    string        `json:"commit,omitempty"`
	File      string        `json:"file,omitempty"` // that it changed most; if it was undone, the only one that was

	// These name the evidence, where that is a message.
	SessionID string `json:"session_id,omitempty"`
	MessageID string `json:"message_id,omitempty"`
}

// IsOverturned reports whether what was said should not be taken as current. o may be nil.
func (o *Outcome) IsOverturned() bool {
	return o != nil && (o.Kind == Undone || o.Kind == Replaced || o.Kind == Objected)
}

// A Course is what led to a message, and what followed.
type Course struct {
	Request *request.Reason // or nil
	Outcome *Outcome        // or nil

	passage  *passage
	follower *Follower
}

// A Sequel is what was said after a message.
type Sequel struct {
	Conclusion request.Quote // the reply that ended its turn, unless it is that itself
	Response   request.Quote // the user's next words, if they are about it

	Drift Drift

	// IsUnplaced says that it is a plan or a step on the way, and that nothing shows what came of it.
	IsUnplaced bool
}

// Sequel reads on from the message, which takes the snapshot to be open still.
func (c Course) Sequel() (Sequel, error) {
	p := c.passage
	if p == nil {
		return Sequel{}, nil
	}
	s := Sequel{Conclusion: p.conclusion(), Response: p.response()}
	s.IsUnplaced = c.Outcome == nil && s.Response.Text == "" && p.isProvisional()
	var err error
	if c.Outcome == nil || c.Outcome.Kind == Committed || c.Outcome.Kind == Accepted {
		s.Drift, err = c.follower.driftOf(p)
	}
	return s, cmp.Or(err, p.log.Err)
}

// A Follower answers for one snapshot.
type Follower struct {
	tx       *store.Tx
	removals *removal.Finder
}

// NewFollower returns a Follower.
func NewFollower(tx *store.Tx) *Follower { return &Follower{tx, removal.NewFinder(tx)} }

// longestSaid is in bytes.
const longestSaid = 300

// Follow returns the course of a message, given by its row.
func (f *Follower) Follow(message int64) (Course, error) {
	at, _, err := store.First(f.tx, "SELECT source_id, seq FROM message WHERE id = ?", func(r *activity.Ref) []any { return []any{&r.Source, &r.Seq} }, message)
	if err != nil {
		return Course{}, err
	}
	log, err := activity.LoadLog(f.tx, at.Source, 0, at.Seq)
	step := log.At(at.Seq)
	if err != nil || step == nil {
		return Course{}, err
	}
	p := passageAt(log, step)
	course := Course{Request: p.trail.Behind(step).InLog(log), passage: p, follower: f}
	ofCode, err := f.ofCode(p)
	if err != nil {
		return course, err
	}
	switch objection := p.objection(); {
	case ofCode != nil && ofCode.Kind == Undone, objection == nil:
		course.Outcome = cmp.Or(ofCode, p.acceptance())
	default:
		course.Outcome = objection
	}
	if o := course.Outcome; o != nil && o.MessageID != "" && o.SessionID == "" {
		o.SessionID, err = f.sessionOf(at.Source)
	}
	return course, cmp.Or(err, log.Err)
}

func (f *Follower) sessionOf(source int64) (string, error) {
	return store.Value[string](f.tx, "SELECT key FROM source CROSS JOIN session ON session.id = session_id WHERE source.id = ?", source)
}

func ofDeadEnd(d *deadend.DeadEnd) *Outcome {
	o := &Outcome{Kind: Undone, Timestamp: d.Timestamp, Commit: d.Commit, SessionID: d.SessionID, MessageID: d.MessageID}
	switch d.Cause {
	case deadend.Objection:
		o.Said = activity.Start(d.Error, longestSaid)
	case deadend.Failure:
		o.Error = activity.Start(d.Error, longestSaid)
	case deadend.Revert:
	}
	return o
}
