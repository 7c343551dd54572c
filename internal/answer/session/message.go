package session

import (
	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/redact"
	"lore/internal/text/verdict"
	"lore/internal/transcript"
)

// A Message is a stored message.
type Message struct {
	ID        string          `json:"message_id"`
	Timestamp scope.Instant   `json:"timestamp"`
	Role      transcript.Role `json:"role"`
	Type      transcript.Type `json:"type"`
	Text      string          `json:"text"` // for a tool call, its input
	Tool      *ToolCall       `json:"tool_call,omitempty"`
	Report    *Report         `json:"report,omitempty"`
	Files     []string        `json:"files"`
	Subagent  string          `json:"subagent_id,omitempty"`
	Inherited bool            `json:"inherited,omitempty"` // copied from the session that this one forked
	Selected  bool            `json:"selected,omitempty"`

	// IsCut says that Text or the call's output is only the ends of a longer one. WhyCut is set once
	// the whole has been looked for in vain.
	IsCut  bool   `json:"cut,omitempty"`
	WhyCut string `json:"cut_reason,omitempty"`

	Row int64 `json:"-"`
}

// A ToolCall is the rest of a message whose type is tool.
type ToolCall struct {
	ID       string             `json:"id,omitempty"`
	Name     string             `json:"name"`
	Action   transcript.Action  `json:"action"`
	Outcome  transcript.Outcome `json:"outcome"`
	Verdict  verdict.Verdict    `json:"verdict"`
	Evidence string             `json:"verdict_evidence,omitempty"`
	Output   string             `json:"output"`
	ResultID string             `json:"result_message_id,omitempty"`
	Spawned  string             `json:"spawned_subagent_id,omitempty"`

	Options string `json:"-"` // see [transcript.Call]; they are not stored
}

// LoadMessage returns a message by its row id.
func LoadMessage(tx *store.Tx, row int64) (Message, error) {
	var typeName string
	var call ToolCall
	m, _, err := store.First(tx, "SELECT uid, at, thread, type, text, tool, action, outcome, output, result_uid, call_id, spawned, verdict FROM whole_message WHERE id = ?",
		func(m *Message) []any {
			return []any{&m.ID, &m.Timestamp, &m.Subagent, &typeName, &m.Text, &call.Name, &call.Action, &call.Outcome, &call.Output, &call.ResultID, &call.ID, &call.Spawned, &call.Verdict}
		}, row)
	if err != nil {
		return m, err
	}
	m.Type, m.Text, call.Output = transcript.TypeNamed(typeName), redact.Text(m.Text), redact.Text(call.Output)
	m.Role, m.Row = m.Type.Role(), row
	m.IsCut = ingest.IsCut(m.Type, m.Text) || ingest.IsCut(m.Type, call.Output)
	if m.Type == transcript.Tool {
		call.Verdict = call.Verdict.Or(call.Outcome)
		call.Evidence = call.Verdict.Evidence()
		m.Tool = &call
	}
	if m.Type == transcript.Report {
		m.Report = &Report{Subagent: call.Spawned, CallID: call.ID}
	}
	m.Files, err = store.Column[string](tx, "SELECT path FROM file_touch JOIN file ON file.id = file_id WHERE message_id = ? ORDER BY path", row)
	return m, err
}
