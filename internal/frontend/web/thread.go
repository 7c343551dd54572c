package web

import (
	"fmt"
	"slices"
	"strconv"

	"lore/internal/answer/session"
	"lore/internal/frontend/present"
	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// A shownThread is a window of a thread.
type shownThread struct {
	Messages       []*shownMessage
	Earlier, Later *gap // nil at the thread's ends
}

// A gap stands for the messages on one side of a window.
type gap struct {
	Count int
	URL   string // of the next window on that side; "" in a file
	Day   string // on which the window begins, if that is not the session's first
}

// A nested subagent has its thread with it in a file, and on a page fetches it when it is opened.
type nested struct {
	session.Subagent
	URL, PartURL string
	Thread       *shownThread
}

const longDay = "Monday 2 January 2006"

func (s *sessionView) showWindow(t *session.Thread, w window) (shown *shownThread, err error) {
	shown = &shownThread{}
	if shown.Messages, err = s.showEntries(t, w.of(t)); err != nil {
		return nil, err
	}
	if err := s.addSubagents(t, shown.Messages); err != nil {
		return nil, err
	}
	gapOf := func(count int, next window) *gap {
		if s.IsFile {
			return &gap{Count: count}
		}
		return &gap{Count: count, URL: s.url(t.Subagent, "from", strconv.Itoa(next.from), "to", strconv.Itoa(next.to), "nested", s.Params.Get("nested"))}
	}
	if w.from > 0 {
		shown.Earlier = gapOf(w.from, window{max(0, w.from-usualWindow), w.from})
		if len(shown.Messages) > 0 {
			first := shown.Messages[0]
			if first.NewDay == "" && first.Timestamp != 0 && s.Day(first.Timestamp) != s.Day(t.Session.StartedAt) {
				shown.Earlier.Day = first.Timestamp.In(s.Zone).Format(longDay)
			}
		}
	}
	if w.to < t.Len() {
		shown.Later = gapOf(t.Len()-w.to, window{w.to, w.to + usualWindow})
	}
	return shown, nil
}

// showEntries takes some entries that follow each other in a thread.
func (s *sessionView) showEntries(t *session.Thread, entries []session.Entry) ([]*shownMessage, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	messages, err := t.Load(s.tx, entries)
	if err != nil {
		return nil, err
	}
	if err := s.complete(s.withBodies(messages)); err != nil {
		return nil, err
	}
	day := s.dayBefore(t, entries[0])
	shown := make([]*shownMessage, len(entries))
	for i, e := range entries {
		m := &shownMessage{Message: &messages[i], Key: e.Key(), Position: e.Position, Speaker: present.SpeakerOf(&messages[i], t.Session), Time: "link"}
		m.IsAside = session.IsAside(m.Type)
		if m.Role == transcript.User && intent.CueOf(m.Type, m.Text) == intent.FromClient {
			m.Speaker = t.Session.Agent + "'s client, for " + m.Speaker
		}
		if m.Timestamp != 0 {
			m.Time = s.Clock(m.Timestamp)
		}
		if m.Timestamp != 0 && !m.IsAside && s.Day(m.Timestamp) != day {
			day, m.NewDay = s.Day(m.Timestamp), m.Timestamp.In(s.Zone).Format(longDay)
		}
		m.URL, m.When = s.messageURL(m.Key), s.When(m.Timestamp)
		if s.IsFile {
			m.Anchor = m.Key
		}
		s.show(m, t.Session)
		m.Version = fmt.Sprint(e.Row, m.Outcome)
		shown[i] = m
	}
	return shown, nil
}

// withBodies returns those of some messages whose bodies are to be sent even if they are folded.
func (s *sessionView) withBodies(messages []session.Message) []session.Message {
	if s.isUnfolded {
		return messages
	}
	if chosen := slices.IndexFunc(messages, func(m session.Message) bool { return m.Selected }); chosen >= 0 {
		return messages[chosen : chosen+1]
	}
	return nil
}

// complete adds to messages what only their transcripts have.
func (s *sessionView) complete(messages []session.Message) error {
	if err := s.snapshot.Uncut(messages); err != nil {
		return err
	}
	return s.snapshot.AddOptions(messages)
}

// dayBefore returns the day that a reader is on when they come to an entry.
func (s *sessionView) dayBefore(t *session.Thread, entry session.Entry) string {
	at := t.Session.StartedAt
	for _, e := range t.Entries {
		if e.Row == entry.Row {
			break
		}
		if e.At != 0 && !session.IsAside(e.Type) {
			at = e.At
		}
	}
	return s.Day(at)
}

func (s *sessionView) messageURL(key string) string {
	if s.IsFile {
		return "#" + key
	}
	return s.url("", "around", key) + "#here"
}

// addSubagents puts each under the first call that started it, whichever window that is in.
func (s *sessionView) addSubagents(t *session.Thread, messages []*shownMessage) (err error) {
	for _, m := range messages {
		if m.Tool == nil || m.Tool.Spawned == "" || m.Tool.Spawned == t.Subagent {
			continue
		}
		first := slices.IndexFunc(t.Entries, func(e session.Entry) bool { return e.Type == transcript.Tool && e.Spawned == m.Tool.Spawned })
		stored := slices.IndexFunc(t.Subagents, func(sub session.Subagent) bool { return sub.ID == m.Tool.Spawned })
		if stored < 0 || first < 0 || t.Entries[first].Row != m.Row {
			continue
		}
		if m.Nested, err = s.nest(t, t.Subagents[stored]); err != nil {
			return err
		}
		m.Version += fmt.Sprint(" ", t.Subagents[stored].Messages)
	}
	return nil
}

// others returns the subagents that have no call to stand under. The client's own upkeep is left
// out, unless it is all that there is.
func (s *sessionView) others(t *session.Thread) (others []*nested, err error) {
	if t.Subagent != "" {
		return nil, nil
	}
	uncalled, err := t.Uncalled(s.tx)
	if err != nil {
		return nil, err
	}
	for _, sub := range uncalled {
		if sub.Automatic && t.Session.Messages > 0 {
			continue
		}
		other, err := s.nest(t, sub)
		if err != nil {
			return nil, err
		}
		if other != nil {
			others = append(others, other)
		}
	}
	return others, nil
}

// nest returns nil for a subagent that is shown already.
func (s *sessionView) nest(parent *session.Thread, sub session.Subagent) (*nested, error) {
	if s.isNested[sub.ID] {
		return nil, nil
	}
	s.isNested[sub.ID] = true
	if !s.IsFile {
		return &nested{Subagent: sub, URL: s.url(sub.ID), PartURL: s.url(sub.ID, "nested", "1", "part", "thread")}, nil
	}
	t, err := parent.Other(s.tx, session.View{Subagent: sub.ID, All: s.view.All, Nested: true})
	if err != nil {
		return nil, err
	}
	shown, err := s.showWindow(t, window{0, t.Len()})
	return &nested{Subagent: sub, Thread: shown}, err
}
