package session

import (
	"cmp"
	"slices"

	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/verdict"
	"lore/internal/transcript"
)

// A Thread is the order of a conversation's messages, without their texts. They are in the order that
// they were written, every branch included, but with a subagent's report under its call.
type Thread struct {
	*Conversation // with no messages
	Entries       []Entry

	chosen int64           // the row of the message that was asked for
	callOf map[int64]Entry // by the row of a report
}

// An Entry is a message's place in a thread.
type Entry struct {
	Row, Source, Seq int64
	Thread           string
	At               scope.Instant
	Type             transcript.Type
	Spawned          string

	// Position counts the messages before it that are no asides, so it is the same whether or not those are shown.
	Position int

	uid, callID string
	inherited   bool
	action      transcript.Action
	outcome     transcript.Outcome
	verdict     verdict.Verdict
}

// entries selects from a session's placements by a condition on p and its message m, which is a row of a table or view.
// The sources are in the order that they began, and of two that began together the longer is first.
func entries(tx *store.Tx, table, condition string, args ...any) ([]Entry, error) {
	const columns = "SELECT m.id, p.source_id, p.seq, p.thread, p.at, m.type, s.started_at, s.messages, m.packed_uid, m.call_id, m.spawned, m.action, m.outcome, m.verdict, "
	type rank struct{ startedAt, messages int64 }
	var list []Entry
	var e Entry
	var typeName string
	var of rank
	ranks := map[int64]rank{}
	fields := []any{
		&e.Row, &e.Source, &e.Seq, &e.Thread, &e.At, &typeName, &of.startedAt, &of.messages,
		(*store.PackedUID)(&e.uid), &e.callID, &e.Spawned, &e.action, &e.outcome, &e.verdict, &e.inherited,
	}
	err := tx.Each(
		columns+"FALSE FROM source s CROSS JOIN message p ON p.source_id = s.id CROSS JOIN "+table+" m ON m.id = p.id WHERE p.seq >= 0 AND "+condition+
			" UNION ALL "+columns+"(SELECT session_id FROM source WHERE id = m.source_id) <> s.session_id"+
			" FROM source s CROSS JOIN message_copy p ON p.source_id = s.id CROSS JOIN "+table+" m ON m.id = p.message_id WHERE p.seq >= 0 AND "+condition,
		func(row store.Row) error {
			err := row.Scan(fields...)
			e.Type, ranks[e.Source] = transcript.TypeNamed(typeName), of
			list = append(list, e)
			return err
		}, args...)
	// They come nearly in order, which SQLite's sorter would not profit from.
	slices.SortFunc(list, func(a, b Entry) int {
		if a.Source == b.Source {
			return cmp.Compare(a.Seq, b.Seq)
		}
		ofA, ofB := ranks[a.Source], ranks[b.Source]
		return cmp.Or(cmp.Compare(ofA.startedAt, ofB.startedAt), cmp.Compare(ofB.messages, ofA.messages), cmp.Compare(a.Source, b.Source))
	})
	return list, err
}

// OpenThread returns the thread that a view is of. It ignores the view's window.
func OpenThread(tx *store.Tx, view View) (*Thread, error) {
	summary, err := Find(tx, view.Session)
	if err != nil {
		return nil, err
	}
	c := Conversation{Session: summary}
	if err := c.loadRelations(tx); err != nil {
		return nil, err
	}
	focus, err := c.focus(tx, view)
	if err != nil {
		return nil, err
	}
	return c.threadAt(tx, focus, view)
}

// Other returns another thread of the same session: a subagent's, or for "" the main one.
func (t *Thread) Other(tx *store.Tx, view View) (*Thread, error) {
	focus, err := t.focus(tx, view)
	if err != nil {
		return nil, err
	}
	return t.threadAt(tx, focus, view)
}

func (c Conversation) threadAt(tx *store.Tx, focus Entry, view View) (*Thread, error) {
	c.Subagent = focus.Thread
	// A thread is in several files if one was copied, or deleted and begun again.
	list, err := entries(tx, "message", "s.session_id = ?3 AND (s.id = ?1 OR s.is_subagent = (?2 <> '')) AND p.thread = ?2", focus.Source, focus.Thread, c.Session.Row)
	if err != nil {
		return nil, err
	}
	seen := map[int64]bool{}
	if view.Nested {
		seen, err = reportedReplies(tx, c.Session.Row, focus.Thread)
		if err != nil {
			return nil, err
		}
	}
	list = slices.DeleteFunc(list, func(e Entry) bool {
		repeated := seen[e.Row]
		seen[e.Row] = true
		return repeated || !view.All && e.Row != focus.Row && IsAside(e.Type)
	})
	list, err = addReportsOfCopies(tx, list)
	if err != nil {
		return nil, err
	}
	t := &Thread{Conversation: &c, chosen: focus.Row}
	t.Entries, t.callOf = placeReports(list)
	position := 0
	for i := range t.Entries {
		t.Entries[i].Position = position
		if !IsAside(t.Entries[i].Type) {
			position++
		}
	}
	return t, nil
}

// IsChosen reports whether an entry is the message that the thread was opened around.
func (t *Thread) IsChosen(e Entry) bool { return e.Row == t.chosen }

// Len counts the messages that are no asides.
func (t *Thread) Len() int {
	for _, e := range slices.Backward(t.Entries) {
		if !IsAside(e.Type) {
			return e.Position + 1
		}
	}
	return 0
}

// Load returns the messages of some of the thread's entries.
func (t *Thread) Load(tx *store.Tx, list []Entry) ([]Message, error) {
	messages := make([]Message, len(list))
	for i, e := range list {
		m, err := LoadMessage(tx, e.Row)
		if err != nil {
			return nil, err
		}
		m.Timestamp, m.Subagent, m.Inherited, m.Selected = e.At, e.Thread, e.inherited, t.IsChosen(e)
		if call, isKnown := t.callOf[e.Row]; isKnown {
			m.Report.CallID, m.Report.CallMessageID = call.callID, call.uid
		}
		messages[i] = m
	}
	return messages, nil
}

// Uncalled returns the subagents that no stored call started, and that therefore have no place in a thread.
func (t *Thread) Uncalled(tx *store.Tx) ([]Subagent, error) {
	if len(t.Subagents) == 0 {
		return nil, nil
	}
	calls, err := entries(tx, "message", "s.session_id = ?1 AND m.spawned <> '' AND m.spawned <> p.thread AND m.type = 'tool'", t.Session.Row)
	return slices.DeleteFunc(slices.Clone(t.Subagents), func(s Subagent) bool {
		return slices.ContainsFunc(calls, func(call Entry) bool { return call.Spawned == s.ID })
	}), err
}
