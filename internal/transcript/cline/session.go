package cline

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/blocks"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/loose"
	"lore/internal/transcript/snapshot"
)

type manifest struct {
	Cwd, Model string
	StartedAt  loose.Time `json:"started_at"`
	Metadata   struct {
		Title                  string
		MigratedFromLegacyTask bool
		Fork                   struct {
			ForkedFromSessionID string
			ForkedAt            loose.Time
		}
	}
}

type document struct {
	Origin   struct{ Version string }
	Messages json.RawMessage
}

type message struct {
	ID, Role  string
	Content   blocks.Content
	Time      loose.Time `json:"ts"`
	ModelInfo struct{ ID string }

	// The input includes both counts of the cache.
	Metrics struct {
		InputTokens, OutputTokens, CacheReadTokens, CacheWriteTokens loose.Count
		Cost                                                         float64
	}
}

type session struct {
	*snapshot.Draft
	manifest
	hasOwn bool // a message that was not taken over from a task folder
}

func opener(path string) snapshot.Opener {
	return snapshot.Drafted(func(d *snapshot.Draft) error {
		data, err := snapshot.ReadFile(path)
		if err != nil || len(data) == 0 {
			return err
		}
		if !json.Valid(data) {
			return errors.New("is not whole JSON")
		}
		facts, _ := snapshot.ReadFile(manifestOf(filepath.Dir(path))) // without it there is no project
		s, doc := session{Draft: d, manifest: loose.Decode[manifest](facts)}, loose.Decode[document](data)
		d.Batch.ClientVersion = doc.Origin.Version
		s.begin(filepath.Base(filepath.Dir(path)), strings.TrimSuffix(filepath.Base(path), messagesSuffix))
		return snapshot.Items(d, doc.Messages, s.readMessage)
	})
}

func (s *session) begin(id, thread string) {
	s.Batch.Session, s.Batch.Dir = id, s.Cwd
	s.At.Dir, s.At.Time = s.Cwd, int64(s.StartedAt)
	s.Name = s.Metadata.Title
	if thread != id {
		s.AsSubagent(id, transcript.Thread{Key: thread})
	} else if origin := s.Metadata.Fork.ForkedFromSessionID; origin != "" {
		s.Batch.Links = []transcript.Link{{Relation: transcript.ForkOf, Session: origin, Signal: "forkedFromSessionId"}}
	}
}

func (s *session) readMessage(index int, m *message) {
	// The task's folder has these messages, and the total that Cline puts on the last of them.
	s.hasOwn = s.hasOwn || m.Time != 0 || !s.Metadata.MigratedFromLegacyTask
	if !s.hasOwn {
		return
	}
	s.Begin(cmp.Or(m.ID, snapshot.UID(s.Batch.Session, s.At.Thread, index)), m.Time)
	s.At.Time = cmp.Or(int64(m.Time), s.At.Time)
	switch m.Role {
	case "user":
		s.readUser(m)
	case "assistant":
		s.readReply(m)
	default:
		s.Problem(jsonl.Unknown(m.Role))
	}
	if s.isInherited() {
		s.Batch.InheritedUntil = s.At.Seq
	}
}

func (s *session) isInherited() bool { return s.At.Time < int64(s.Metadata.Fork.ForkedAt) }

var (
	typedInput = loose.Pattern(`(?s)<user_(?:input|command)[^>]*>(.*)</user_(?:input|command)>`)
	clientsOwn = loose.Pattern(`^\s*(<[a-z]+([_-][a-z]+)+[ >]|\[SYSTEM)`)
)

func (s *session) readUser(m *message) {
	for i := range m.Content {
		switch b := &m.Content[i]; b.Type {
		case "text":
			if typed := typedInput().FindStringSubmatch(b.Text); typed != nil {
				s.Ask(typed[1])
			} else if clientsOwn().MatchString(b.Text) {
				s.Say(transcript.Injected, b.Text)
			} else {
				s.Ask(b.Text)
			}
		case "file":
			s.Add(emit.Mention(b.Path))
		case "tool_result":
			s.readResult(b)
		}
	}
}

func (s *session) readReply(m *message) {
	u := m.Metrics
	tokens := transcript.Tokens{Input: int64(u.InputTokens), Output: int64(u.OutputTokens), CacheRead: int64(u.CacheReadTokens), CacheWrite5m: int64(u.CacheWriteTokens)}
	if s.isInherited() {
		u.Cost = 0 // it is in the origin's total
	}
	s.Charge(transcript.Response{Position: s.At, Key: s.UID, Model: cmp.Or(m.ModelInfo.ID, s.Model), Tokens: tokens.WithCacheApart()}, u.Cost)
	for i := range m.Content {
		switch b := &m.Content[i]; b.Type {
		case "text":
			s.Say(transcript.Reply, b.Text)
		case "thinking":
			s.Say(transcript.Thinking, b.Thinking)
		case "tool_use":
			s.readCall(b)
		}
	}
}
