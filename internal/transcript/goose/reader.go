package goose

import (
	"cmp"
	"encoding/json"
	"errors"
	"sort"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/blocks"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/loose"
	"lore/internal/transcript/snapshot"
)

const (
	timeMark        = "-"
	millisPerSecond = 1000
)

// key is Goose's id and the time of day at which the session began. The id alone is a date and a
// count, which another machine has too, and which Goose uses again once a session is deleted.
func (s *session) key() string {
	const from, to = len("2006-01-02 "), len("2006-01-02 15:04:05")
	if len(s.Created) < to {
		return s.ID
	}
	return s.ID + timeMark + strings.ReplaceAll(s.Created[from:to], ":", "")
}

type reader struct {
	*snapshot.Draft
	session   session
	replies   []transcript.Position
	hasLedger bool
}

func (r *reader) readRow(next *row) error {
	switch {
	case next.Session != nil:
		r.begin(next.Session)
	case next.Message != nil:
		r.readMessage(next.Message)
	case next.Usage != nil:
		r.readUsage(next.Usage)
	}
	return r.Err()
}

func (r *reader) begin(s *session) {
	r.session, r.At.Dir = *s, s.Dir
	r.Batch.Session, r.Batch.Dir = s.key(), s.Dir
	if s.Name != "CLI Session" && s.Name != "New Chat" { // what it is called until it has a name
		r.Name = s.Name
	}
	if s.Parent != nil {
		r.AsSubagent(s.Parent.key(), transcript.Thread{Key: s.key(), Description: s.Name})
	}
}

type block struct {
	Type, ID, Text, Thinking, Msg string
	ToolCall                      struct {
		Value struct {
			Name      string
			Arguments json.RawMessage
		}
	}
	ToolResult toolResult
}

type toolResult struct {
	Status, Error string
	Value         json.RawMessage // a list of blocks, or in later releases an object that has one
}

// joined runs together the blocks of a text that was streamed, which may have one word each.
func joined(content []block) (whole []block) {
	for start := 0; start < len(content); {
		first, end := content[start], start+1
		if first.Type == "thinking" || first.Type == "text" {
			var text strings.Builder
			for end = start; end < len(content) && content[end].Type == first.Type; end++ {
				text.WriteString(cmp.Or(content[end].Text, content[end].Thinking))
			}
			first.Text = text.String()
		}
		whole, start = append(whole, first), end
	}
	return whole
}

func (r *reader) readMessage(m *message) {
	r.Begin(cmp.Or(m.ID, snapshot.UID(r.session.key(), r.At.Seq)), m.Seconds) // a copied session keeps both
	r.At.Time = cmp.Or(loose.Millis(m.Seconds*millisPerSecond), r.At.Time)
	if !json.Valid(m.Content) {
		r.Problem(errors.New("not whole JSON of at most 64 MiB"))
		return
	}
	if m.Role == "assistant" {
		r.replies = append(r.replies, r.At)
	}
	shown := loose.Decode[struct{ UserVisible *bool }](m.Metadata).UserVisible
	for _, b := range joined(loose.Decode[[]block](m.Content)) {
		switch b.Type {
		case "text":
			r.readText(m.Role, b.Text, shown == nil || *shown)
		case "thinking":
			r.Say(transcript.Thinking, b.Text)
		case "toolRequest", "frontendToolRequest":
			r.AddCall(describeCall(b.ID, b.ToolCall.Value.Name, b.ToolCall.Value.Arguments))
		case "toolResponse":
			r.readResult(b.ID, b.ToolResult)
		case "systemNotification":
			r.Say(transcript.Notice, b.Msg)
		case "image", "redactedThinking", "reasoning", "toolConfirmationRequest", "actionRequired", "conversationCompacted", "summarizationRequested", "contextLengthExceeded":
		default:
			r.Problem(jsonl.Unknown(b.Type))
		}
	}
}

func (r *reader) readText(role, text string, isShown bool) {
	switch {
	case !isShown: // such as what stands in for the conversation after a compaction
		r.Say(transcript.Injected, text)
	case role == "user":
		r.Ask(text)
	default:
		r.Say(transcript.Reply, text)
	}
}

func describeCall(id, name string, input []byte) transcript.Message {
	tool := strings.TrimPrefix(name, "developer__")
	if tool == "text_editor" { // one tool for all of these, in early releases
		tool = loose.Decode[struct{ Command string }](input).Command
	}
	action := transcript.Other
	switch tool {
	case "shell":
		action = transcript.Shell
	case "read", "view":
		action = transcript.Read
	case "write":
		action = transcript.Write
	case "edit", "str_replace", "insert":
		action = transcript.Edit
	case "tree":
		action = transcript.Find
	case "delegate":
		action = transcript.Delegate
	case "todo__todo_write":
		action = transcript.Todo
	}
	return calls.Describe(id, name, action, input)
}

var exitStatement = loose.Pattern(`\s*Command exited with code (-?\d+)\s*$`)

func (r *reader) readResult(id string, result toolResult) {
	m := r.Call(id)
	if m == nil {
		return
	}
	value := loose.Decode[struct {
		Content blocks.Content
		IsError bool
	}](result.Value)
	content := value.Content
	if content == nil {
		content = loose.Decode[blocks.Content](result.Value)
	}
	if len(content) == 2 && content[0].Text == content[1].Text { // once for the model, and once for the user
		content = content[:1]
	}
	call := &m.Call
	emit.Result(call, cmp.Or(result.Error, content.Text()), result.Status == "error" || value.IsError)
	switch {
	case strings.HasPrefix(call.Output, "The user has declined"):
		call.Outcome = transcript.Refused
	case call.Action != transcript.Shell, emit.ExitedAsSaid(call, exitStatement()):
	case call.Name == "developer__shell" && call.Outcome == transcript.Succeeded: // which was so whatever the exit code
		call.Outcome = transcript.Ended
	}
	r.NoteReport(m)
}

func (u *usage) tokens() transcript.Tokens {
	return transcript.Tokens{Input: max(0, u.Input), Output: max(0, u.Output), CacheRead: max(0, u.CacheRead), CacheWrite5m: max(0, u.CacheWrite)}.WithCacheApart()
}

// replyAt returns the position of the last reply that had begun by a time, or else of the first.
func (r *reader) replyAt(time int64) transcript.Position {
	if len(r.replies) == 0 {
		return transcript.Position{Thread: r.At.Thread, Dir: r.At.Dir, Time: r.At.Time}
	}
	later := sort.Search(len(r.replies), func(i int) bool { return r.replies[i].Time > time })
	return r.replies[max(0, later-1)]
}

func (r *reader) readUsage(u *usage) {
	r.hasLedger = true
	if u.Source == "carried_forward" { // all that was spent before there was a ledger
		r.chargeSum(u)
		return
	}
	at := r.replyAt(u.Seconds * millisPerSecond)
	r.Charge(transcript.Response{Position: at, Key: snapshot.UID(r.session.key(), u.ID), Model: cmp.Or(u.Model, r.session.Model), Tokens: u.tokens()}, u.Cost)
}

// chargeTotal is for a session from before there was a ledger.
func (r *reader) chargeTotal() {
	if !r.hasLedger {
		r.chargeSum(&r.session.Total)
	}
}

func (r *reader) chargeSum(u *usage) {
	r.Charge(transcript.Response{Position: r.replyAt(0), Key: r.session.key(), Model: r.session.Model, Tariff: transcript.Approximate, Tokens: u.tokens()}, u.Cost)
}
