package codex

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"lore/internal/transcript"
)

const uuidLength = 36

// identity is whose records these are.
type identity struct {
	ID        string `json:"id,omitempty"`
	Session   string `json:"session,omitempty"` // for a subagent, its parent
	Thread    string `json:"thread,omitempty"`
	Origin    string `json:"origin,omitempty"` // the earliest known session that this one descends from
	Automatic bool   `json:"automatic,omitempty"`

	// Scope is the same in a replay as in the original, and differs between unrelated sessions.
	// It is the turn's id, or where turns have none, a hash of Origin and each prompt since.
	Scope string `json:"scope,omitempty"`
	Turn  string `json:"turn,omitempty"`

	PastHeaders    bool   `json:"past_headers,omitempty"`
	Replaying      bool   `json:"replaying,omitempty"`
	InheritedUntil int64  `json:"inherited_until,omitempty"`
	TasksFrom      string `json:"tasks_from,omitempty"` // the id of the earliest ancestor that is a subagent
}

// digest has the form of a UUID, which is shown and looked up by its beginning.
func digest(parts ...any) string {
	hash := sha256.New()
	fmt.Fprintln(hash, parts...)
	sum := hash.Sum(nil)
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

func (id *identity) uid(kind, content any) string { return digest(id.Scope, kind, content) }

// isTimeOrdered reports whether an id is a version 7 UUID. Those sort by when they were made.
func isTimeOrdered(id string) bool { return len(id) == uuidLength && id[14] == '7' }

func madeSince(id, other string) bool {
	const timeDigits = 13
	return isTimeOrdered(id) && isTimeOrdered(other) && id[:timeDigits] >= other[:timeDigits]
}

// follow keeps track of the session, the turn and the end of a replay. The pause is the
// milliseconds since the last record.
func (p *parser) follow(rec record, pause int64) {
	if rec.Type == "session_meta" {
		p.readHeader(rec.Payload)
		return
	}
	if p.ID == "" {
		p.readHeader(&payload{})
	}
	if !p.PastHeaders {
		p.Scope, p.PastHeaders = p.Origin, true
	}
	startsTurn := rec.Type == "turn_context" || rec.Payload.Type == "task_started" || rec.Payload.Type == "turn_started"
	if turn := rec.Payload.TurnID; startsTurn && len(turn) == uuidLength && turn != p.Turn {
		p.Turn, p.Scope, p.LastPrompt, p.HasRecords = turn, turn, "", false
	}
	// A replay is written in one go, so a pause marks its end where no turn's id does.
	const longestReplayPause = 1000
	if madeSince(p.Turn, p.ID) || !isTimeOrdered(p.Turn) && pause > longestReplayPause {
		p.Replaying = false
	}
	if p.Replaying {
		p.InheritedUntil = p.line.Offset + int64(len(p.line.Data))
	}
}

// readHeader takes the first header as the file's own. Those right after it are its ancestors'.
func (p *parser) readHeader(h *payload) {
	switch {
	case p.ID == "":
		p.readOwnHeader(h)
	case h.ID == p.ID:
		p.Branch = cmp.Or(h.Git.Branch, p.Branch)
	case !p.PastHeaders:
		if !p.Replaying {
			p.linkTo(h.ID, "session_meta")
		}
		p.Origin, p.Replaying = cmp.Or(h.ForkedFrom, h.ID), true
		if h.Source.Subagent != nil {
			p.TasksFrom = h.ID
		}
	}
}

func (p *parser) readOwnHeader(h *payload) {
	p.ID, p.Version, p.Branch = cmp.Or(h.ID, idInName(filepath.Base(p.path))), h.Version, h.Git.Branch
	p.Session, p.Origin, p.Replaying = p.ID, cmp.Or(h.ForkedFrom, p.ID), h.ForkedFrom != ""
	p.enterDir(h.Dir)
	if h.Git.URL != "" || h.Git.Commit != "" {
		p.batch.Repositories = append(p.batch.Repositories, transcript.Repository{Dir: h.Dir, URL: h.Git.URL, HeadCommit: h.Git.Commit})
	}
	if h.Source.Subagent != nil {
		p.readSubagent(h)
	}
	p.linkTo(h.ForkedFrom, "forked_from_id")
}

func (p *parser) readSubagent(h *payload) {
	details := lenient[struct {
		Other string `json:"other"`
	}](h.Source.Subagent)
	kind := cmp.Or(lenient[string](h.Source.Subagent), details.Other)
	p.Automatic = kind == "compact" || kind == "memory_consolidation" || kind == "guardian"
	if session := p.agent.sessionAbove(h, p.path); session != "" {
		from := spawnOf(h)
		p.Session, p.Thread = session, p.ID
		p.batch.Threads = append(p.batch.Threads,
			transcript.Thread{Key: p.ID, AgentType: cmp.Or(from.Role, kind), Description: from.Nickname})
	}
}

func (p *parser) linkTo(origin, signal string) {
	if origin != "" && p.Thread == "" {
		p.batch.Links = append(p.batch.Links, transcript.Link{Relation: transcript.ForkOf, Session: origin, Signal: signal, Seq: p.line.Offset})
	}
}

// promptType tells what a person typed from what an agent gave a subagent.
func (id *identity) promptType() transcript.Type {
	if id.Thread != "" && !id.Replaying || madeSince(id.Turn, id.TasksFrom) {
		return transcript.Task
	}
	return transcript.Prompt
}
