package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/redact"
	"lore/internal/transcript"
)

// A View says which part of a session to show.
type View struct {
	Session  string // an id or unique prefix, as are the next two
	Subagent string
	Around   string // a message; picks its thread too
	Context  int    // messages on each side of Around
	All      bool   // include the model's reasoning and injected text

	// Nested says that a subagent's thread is shown within its caller's. The replies that are
	// there already, as reports, are left out.
	Nested bool

	Window *Window // if set, it replaces Context
}

// A Window is the messages on each side of View.Around or, without that, of the one at Offset.
type Window struct{ Offset, Before, After int }

// A Conversation is one thread of a session, or a part of it.
type Conversation struct {
	Session   Summary    `json:"session"`
	Links     []Link     `json:"links"`
	Subagents []Subagent `json:"subagents"`
	Subagent  string     `json:"subagent_id,omitempty"` // whose messages these are
	Messages  []Message  `json:"messages"`
	Earlier   int        `json:"earlier_messages"` // left out by View.Around
	Later     int        `json:"later_messages"`
}

// A Link is a relation to another session that the transcript records.
type Link struct {
	Relation transcript.Relation `json:"relation"`
	Session  string              `json:"session_id"`
	Signal   string              `json:"signal"`
}

// A Subagent is a thread other than the main one.
type Subagent struct {
	ID          string `json:"subagent_id"`
	Type        string `json:"type"`
	Description string `json:"description"`
	Messages    int    `json:"messages"`
	Automatic   bool   `json:"automatic"` // started by the client for its own upkeep

	source int64
}

// An entry is a message's place in a thread.
type entry struct {
	row, source, seq     int64
	thread               string
	at                   scope.Instant
	typeName             string
	inherited            bool
	uid, callID, spawned string
	action               transcript.Action
}

// entries selects from a session's placements by a condition on p and its message m.
func entries(tx *store.Tx, condition string, args ...any) ([]entry, error) {
	const columns = "SELECT m.id, p.source_id, p.seq, p.thread, p.at, m.type, s.started_at, -s.messages, m.packed_uid, m.call_id, m.spawned, m.action, "
	return store.All(tx,
		columns+"FALSE FROM source s CROSS JOIN message p ON p.source_id = s.id CROSS JOIN whole_message m ON m.id = p.id WHERE p.seq >= 0 AND "+condition+
			" UNION ALL "+columns+"(SELECT session_id FROM source WHERE id = m.source_id) <> s.session_id"+
			" FROM source s CROSS JOIN message_copy p ON p.source_id = s.id CROSS JOIN whole_message m ON m.id = p.message_id WHERE p.seq >= 0 AND "+condition+
			" ORDER BY 7, 8, 2, 3",
		func(e *entry) []any {
			return []any{&e.row, &e.source, &e.seq, &e.thread, &e.at, &e.typeName, new(int64), new(int64), (*store.PackedUID)(&e.uid), &e.callID, &e.spawned, &e.action, &e.inherited}
		}, args...)
}

// IsAside reports whether messages of a type are left out of a conversation unless asked for.
func IsAside(t transcript.Type) bool { return t == transcript.Thinking || t == transcript.Injected }

// Show returns a conversation in the order that it was written, every branch included, but with a
// subagent's report under its call.
func Show(tx *store.Tx, view View) (*Conversation, error) {
	summary, err := Find(tx, view.Session)
	if err != nil {
		return nil, err
	}
	c := &Conversation{Session: summary, Messages: []Message{}}
	if err := c.loadRelations(tx); err != nil {
		return nil, err
	}
	focus, err := c.focus(tx, view)
	if err != nil {
		return nil, err
	}
	c.Subagent = focus.thread
	// A thread is in several files if one was copied, or deleted and begun again.
	list, err := entries(tx, "s.session_id = ?3 AND (s.id = ?1 OR s.is_subagent = (?2 <> '')) AND p.thread = ?2", focus.source, focus.thread, summary.Row)
	if err != nil {
		return nil, err
	}
	seen := map[int64]bool{}
	if view.Nested {
		seen, err = reportedReplies(tx, summary.Row, focus.thread)
		if err != nil {
			return nil, err
		}
	}
	list = slices.DeleteFunc(list, func(e entry) bool {
		repeated := seen[e.row]
		seen[e.row] = true
		return repeated || !view.All && e.row != focus.row && IsAside(transcript.TypeNamed(e.typeName))
	})
	list, err = addReportsOfCopies(tx, list)
	if err != nil {
		return nil, err
	}
	list, callOf := placeReports(list)
	window := cmp.Or(view.Window, &Window{Offset: -1, Before: view.Context, After: view.Context})
	centre := slices.IndexFunc(list, func(e entry) bool { return e.row == focus.row })
	if centre < 0 {
		centre = min(window.Offset, len(list))
	}
	if centre >= 0 {
		c.Earlier, c.Later = max(0, centre-window.Before), max(0, len(list)-1-centre-window.After)
		list = list[c.Earlier : len(list)-c.Later]
	}
	for _, e := range list {
		m, err := LoadMessage(tx, e.row)
		if err != nil {
			return nil, err
		}
		m.Timestamp, m.Subagent, m.Inherited, m.Selected = e.at, e.thread, e.inherited, e.row == focus.row
		if call, isKnown := callOf[e.row]; isKnown {
			m.Report.CallID, m.Report.CallMessageID = call.callID, call.uid
		}
		c.Messages = append(c.Messages, m)
	}
	return c, nil
}

func (c *Conversation) loadRelations(tx *store.Tx) (err error) {
	c.Links, err = store.All(tx, "SELECT relation, other_session, signal FROM link WHERE source_id = ? ORDER BY seq",
		func(l *Link) []any { return []any{&l.Relation, &l.Session, &l.Signal} }, c.Session.MainSource)
	if err != nil {
		return err
	}
	c.Subagents, err = Subagents(tx, c.Session.Row)
	return err
}

// Subagents lists a session's threads other than the main one, in order of starting.
func Subagents(tx *store.Tx, session int64) ([]Subagent, error) {
	// A thread can be named in its parent's file too; its own is the one with messages.
	threads, err := store.All(tx, `
		SELECT t.key, t.agent_type, coalesce(nullif(t.description, ''),
				(SELECT substr(text, 1, 200) FROM whole_message WHERE source_id = s.id AND thread = t.key AND type = 'task' ORDER BY seq LIMIT 1), ''),
			(SELECT count(DISTINCT message_id) FROM placement WHERE thread = t.key AND source_id IN (
				SELECT source_id FROM source same CROSS JOIN thread ON source_id = same.id
				WHERE session_id = s.session_id AND key = t.key AND (same.id = s.id OR s.is_subagent AND same.is_subagent))),
			s.is_automatic, s.id
		FROM source s JOIN thread t ON t.source_id = s.id WHERE s.session_id = ?
		ORDER BY s.started_at, t.key, 4 DESC`,
		func(s *Subagent) []any {
			return []any{&s.ID, &s.Type, &s.Description, &s.Messages, &s.Automatic, &s.source}
		}, session)
	list := []Subagent{}
	for _, t := range threads {
		if t.Messages > 0 && !slices.ContainsFunc(list, func(s Subagent) bool { return s.ID == t.ID }) {
			t.Description, _, _ = strings.Cut(redact.Text(t.Description), "\n")
			list = append(list, t)
		}
	}
	return list, err
}

// focus returns the thread to show and, for View.Around, the message in it.
func (c *Conversation) focus(tx *store.Tx, view View) (entry, error) {
	switch {
	case view.Around != "":
		return c.findMessage(tx, view.Around)
	case view.Subagent == "":
		return entry{source: c.Session.MainSource}, nil
	}
	var matches []Subagent
	for _, s := range c.Subagents {
		if s.ID == view.Subagent {
			return entry{source: s.source, thread: s.ID}, nil
		}
		if strings.HasPrefix(s.ID, view.Subagent) {
			matches = append(matches, s)
		}
	}
	if len(matches) != 1 {
		return entry{}, fmt.Errorf("%q must start the id of one subagent, and starts %d; lore session show %s lists them", view.Subagent, len(matches), c.Session.ShortID)
	}
	return entry{source: matches[0].source, thread: matches[0].ID}, nil
}

// findMessage accepts the id of a tool's result as well as that of its call.
func (c *Conversation) findMessage(tx *store.Tx, prefix string) (entry, error) {
	for _, condition := range []string{"?2 IN (m.uid, m.result_uid)", "?2 IN (substr(m.uid, 1, length(?2)), substr(m.result_uid, 1, length(?2)))"} {
		found, err := entries(tx, "s.session_id = ?1 AND "+condition, c.Session.Row, prefix)
		if err != nil {
			return entry{}, err
		}
		if len(found) == 0 {
			continue
		}
		var rows []int64
		for _, e := range found {
			rows = append(rows, e.row)
		}
		ids, err := store.Value[int](tx, `SELECT count(DISTINCT iif(substr(uid, 1, length(?2)) = ?2, uid, result_uid))
			FROM whole_message WHERE id IN (SELECT value FROM json_each(?1))`, store.List(rows), prefix)
		if err == nil && ids > 1 {
			err = fmt.Errorf("%d messages have an id that starts with %q; give more of it", ids, prefix)
		}
		// A replayed copy in a subagent's file is not where the message was said.
		return slices.MinFunc(found, func(a, b entry) int { return cmp.Compare(len(a.thread), len(b.thread)) }), err
	}
	return entry{}, fmt.Errorf("session %s has no message whose id starts with %q", c.Session.ShortID, prefix)
}
