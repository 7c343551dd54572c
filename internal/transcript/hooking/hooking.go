// Package hooking owns what lore's hooks know of any agent: an [Event] in, and a [Reply] out. An agent
// that has hooks implements [Adapter] in its own package, which alone knows its events and tools, and
// describes there how lore is registered with it (registration.go).
package hooking

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"lore/internal/transcript"
)

// An Adapter is an agent that runs hooks.
type Adapter interface {
	transcript.Agent

	// Hear reads a hook's payload, which is one JSON value.
	Hear(payload []byte) (Event, error)

	// Answer words a reply that is not empty.
	Answer(Event, Reply) []byte
}

// A Borrower is an [Adapter] whose agent also runs the hooks that were set up for Claude Code.
type Borrower interface {
	Adapter

	// Sent reports whether such a hook's payload is this agent's.
	Sent(payload []byte, getenv func(string) string) bool
}

// A Kind is what happened.
type Kind int

// The kinds of event.
const (
	Other          Kind = iota // lore has nothing to do
	SessionStarted             // or was resumed, or goes on after a compaction
	SessionEnded
	TurnEnded
	Prompted

	// Editing has a call that changes files. Where an agent takes no reply before an edit, it comes just after.
	Editing
	CallEnded

	Compacting
	Compacted // LastReply is the summary
	SubagentStarted
	SubagentEnded
)

// A Start is how a session comes to start.
type Start int

// The ways to start.
const (
	Anew Start = iota
	Resumed
	AfterCompaction
)

// An Event is what an agent tells a hook. Any field may be empty.
type Event struct {
	Kind Kind
	Name string // the agent's own, for its reply and the log

	Session, Transcript, Dir string

	Start  Start
	Prompt string
	Call   transcript.Message

	AgentType, LastReply string // of a subagent

	// ShowsNotices says that the agent would show the user a [Reply]'s Notice.
	ShowsNotices bool

	// WritesLate says that the transcript may not yet have all that came before the event.
	WritesLate bool
}

// AfterCall makes e the event of a call that has run, in an agent that takes no reply before one.
func (e *Event) AfterCall(call transcript.Message) {
	e.Kind, e.Call = CallEnded, call
	if len(call.Files) > 0 && call.Call.Action != transcript.Read && call.Call.Outcome == transcript.Succeeded {
		e.Kind = Editing
	}
}

// A Reply is what the model is told, and what the user is shown.
type Reply struct{ Context, Notice string }

// Decode reads a payload.
func Decode[T any](payload []byte) (fields T, err error) {
	if err := json.Unmarshal(payload, &fields); err != nil {
		return fields, fmt.Errorf("the payload is not a hook's JSON: %w", err)
	}
	return fields, nil
}

// Encode returns a struct of strings as a line of JSON.
func Encode[T any](reply T) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(reply) // strings always encode
	return line.Bytes()
}

// Common has the fields of Claude Code's payload that most agents have taken over.
type Common struct {
	Name       string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Dir        string `json:"cwd"`
	Source     string `json:"source"`
	Prompt     string `json:"prompt"`

	Tool     string          `json:"tool_name"`
	Input    json.RawMessage `json:"tool_input"` // each tool has its own form
	Response json.RawMessage `json:"tool_response"`
}

// Event returns all that those fields say, which leaves the kind and the call to the adapter.
func (c *Common) Event() (Event, error) {
	e := Event{Name: c.Name, Session: c.Session, Transcript: c.Transcript, Dir: c.Dir, Prompt: c.Prompt, ShowsNotices: true}
	switch c.Source {
	case "resume":
		e.Start = Resumed
	case "compact":
		e.Start = AfterCompaction
	}
	if c.Name == "" {
		return e, errors.New("the payload has no hook_event_name")
	}
	return e, nil
}

// CommonAnswer is [Adapter.Answer] for the agents that have taken over Claude Code's reply.
func CommonAnswer(e Event, r Reply) []byte {
	type output struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	}
	reply := struct {
		Output  *output `json:"hookSpecificOutput,omitempty"`
		Message string  `json:"systemMessage,omitempty"`
	}{Message: r.Notice}
	if r.Context != "" {
		reply.Output = &output{e.Name, r.Context}
	}
	return Encode(reply)
}
