package gemini

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"lore/internal/text/quoted"
	"lore/internal/transcript"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/loose"
)

type message struct {
	ID, Type, Model string
	Timestamp       loose.Time
	Content         parts
	DisplayContent  parts // what the user typed, if the client added to it
	Thoughts        []struct{ Subject, Description string }
	ToolCalls       []toolCall

	// Input includes Cached. Tool is more input, and Thoughts more output.
	Tokens struct{ Input, Output, Cached, Thoughts, Tool loose.Count }
}

type part struct {
	Text             string
	Thought          bool
	InlineData       *struct{ MimeType string }
	FunctionResponse struct{ Response json.RawMessage }
}

// parts are written as a string, a part, or a list of either.
type parts []part

func (p *parts) UnmarshalJSON(data []byte) error {
	items := []json.RawMessage{data}
	if data[0] == '[' {
		items = loose.Decode[[]json.RawMessage](data)
	}
	for _, item := range items {
		switch item[0] {
		case '"':
			*p = append(*p, part{Text: loose.Decode[string](item)})
		case '{':
			*p = append(*p, loose.Decode[part](item))
		}
	}
	return nil
}

func (p parts) text() string {
	var texts []string
	for _, one := range p {
		if !one.Thought {
			texts = append(texts, one.Text)
		}
	}
	return emit.Join("\n", texts...)
}

func (m *message) isContext() bool {
	return m.Type == "user" && strings.HasPrefix(m.Content.text(), "<session_context>")
}

func (m *message) isCompaction() bool {
	text := strings.TrimSpace(m.Content.text())
	return m.Type == "user" && strings.Contains(text, "</state_snapshot>") && startsWithAny(text, "<state_snapshot>", "<scratchpad>", "```")
}

func startsWithAny(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// readers are by type of message.
var readers = map[string]func(*chat, *emit.Record, *message){
	"user": (*chat).readUser, "gemini": (*chat).readResponse,
	"info": (*chat).readNotice, "warning": (*chat).readNotice, "error": (*chat).readNotice,
}

func (*chat) readNotice(r *emit.Record, m *message) { r.Say(transcript.Notice, m.Content.text()) }

// readUser passes over the results of calls, which the calls' own records have too.
func (c *chat) readUser(r *emit.Record, m *message) {
	if m.isCompaction() {
		r.Compacted(0, m.Content.text())
		return
	}
	if len(m.Content) > 0 { // without a terminal, the client puts a hook's briefing before the prompt
		m.Content[0].Text = cmp.Or(withoutHookContext(m.Content[0].Text), m.Content[0].Text)
	}
	added := slices.IndexFunc(m.Content, isAddedByClient)
	if added < 0 {
		added = len(m.Content)
	}
	typed, injected := m.Content[:added].text(), m.Content[added:].text()
	if shown := withoutHookContext(m.DisplayContent.text()); shown != "" {
		if strings.TrimSpace(typed) != strings.TrimSpace(shown) {
			injected = m.Content.text() // a custom command's expansion
		}
		typed = shown
	}
	isResult := slices.ContainsFunc(m.Content, func(p part) bool { return p.FunctionResponse.Response != nil })
	switch {
	case isResult:
		r.Say(transcript.Injected, typed)
	case c.IsSubagent, c.parent != "":
		r.Say(transcript.Task, typed)
	case isCommand(typed):
		r.Say(transcript.Command, typed)
	case typed == "" && slices.ContainsFunc(m.Content, func(p part) bool { return p.InlineData != nil }):
		r.Say(transcript.Prompt, "[attachment]")
	default:
		r.Say(transcript.Prompt, typed)
	}
	// Without lore's own text, nothing may be left of what hooks added.
	r.Say(transcript.Injected, strings.ReplaceAll(quoted.Strip(injected), "<hook_context></hook_context>", ""))
}

func isAddedByClient(p part) bool {
	return startsWithAny(strings.TrimSpace(p.Text), "<session_context>", "<system_note>", "<hook_context>", "<loaded_context>",
		"--- Content from referenced files ---", "System: Please continue.", "System: Potential loop detected",
		"Here is the user's editor context", "Here is a summary of changes in the user's editor context")
}

// isCommand tells "/review this" from a prompt that begins with a path.
func isCommand(text string) bool {
	word, _, _ := strings.Cut(text, " ")
	name, hasSlash := strings.CutPrefix(word, "/")
	return hasSlash && name != "" && !strings.ContainsAny(name, "/.*\n")
}

func (*chat) readResponse(r *emit.Record, m *message) {
	t := m.Tokens
	r.Spend(r.UID, m.Model, 0, transcript.Tokens{
		Input: int64(max(0, t.Input-t.Cached) + t.Tool), Output: int64(t.Output + t.Thoughts), CacheRead: int64(t.Cached),
	})
	thoughts := make([]string, len(m.Thoughts))
	for i, thought := range m.Thoughts {
		thoughts[i] = emit.Join("\n", thought.Subject, thought.Description)
	}
	r.Say(transcript.Thinking, emit.Join("\n\n", thoughts...))
	r.Say(transcript.Reply, m.Content.text())
	const mostCalls = seqsPerMessage/2 - 2 // each may bring an answer
	for i := range min(len(m.ToolCalls), mostCalls) {
		readCall(r, &m.ToolCalls[i])
	}
}
