package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lore/internal/store"
	"lore/internal/text/redact"
	"lore/internal/transcript"
)

// A View says which part of a session to show.
type View struct {
	Session  string // an id or unique prefix, as are the next two
	Subagent string
	Around   string // a message's id or key; picks its thread too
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

// IsAside reports whether messages of a type are left out of a conversation unless asked for.
func IsAside(t transcript.Type) bool { return t == transcript.Thinking || t == transcript.Injected }

// Show returns a conversation, or the part of it that the view asks for.
func Show(tx *store.Tx, view View) (*Conversation, error) {
	t, err := OpenThread(tx, view)
	if err != nil {
		return nil, err
	}
	c, list := t.Conversation, t.Entries
	window := cmp.Or(view.Window, &Window{Offset: -1, Before: view.Context, After: view.Context})
	centre := slices.IndexFunc(list, t.IsChosen)
	if centre < 0 {
		centre = min(window.Offset, len(list))
	}
	if centre >= 0 {
		c.Earlier, c.Later = max(0, centre-window.Before), max(0, len(list)-1-centre-window.After)
		list = list[c.Earlier : len(list)-c.Later]
	}
	c.Messages, err = t.Load(tx, list)
	return c, err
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
func (c *Conversation) focus(tx *store.Tx, view View) (Entry, error) {
	switch {
	case view.Around != "":
		return c.findMessage(tx, view.Around)
	case view.Subagent == "":
		return Entry{Source: c.Session.MainSource}, nil
	}
	var matches []Subagent
	for _, s := range c.Subagents {
		if s.ID == view.Subagent {
			return Entry{Source: s.source, Thread: s.ID}, nil
		}
		if strings.HasPrefix(s.ID, view.Subagent) {
			matches = append(matches, s)
		}
	}
	if len(matches) != 1 {
		return Entry{}, fmt.Errorf("%q must start the id of one subagent, and starts %d; lore session show %s lists them", view.Subagent, len(matches), c.Session.ShortID)
	}
	return Entry{Source: matches[0].source, Thread: matches[0].ID}, nil
}
