package claude

import (
	"cmp"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/hooking"
	"lore/internal/transcript/loose"
)

// The plugin registers these events, in plugin/hooks/hooks.json.

type payload struct {
	hooking.Common
	Error       string  `json:"error"`
	IsInterrupt bool    `json:"is_interrupt"`
	AgentType   *string `json:"agent_type"` // empty for a compaction; older clients leave it out
	LastReply   string  `json:"last_assistant_message"`
}

// Hear implements [hooking.Adapter].
func (*Agent) Hear(data []byte) (hooking.Event, error) {
	p, err := hooking.Decode[payload](data)
	if err != nil {
		return hooking.Event{}, err
	}
	e, err := p.Event()
	e.AgentType, e.LastReply = *cmp.Or(p.AgentType, new("unknown")), p.LastReply
	switch p.Name {
	case "SessionStart":
		e.Kind = hooking.SessionStarted
	case "SessionEnd":
		e.Kind = hooking.SessionEnded
	case "UserPromptSubmit":
		e.Kind = hooking.Prompted
	case "PreToolUse":
		e.Kind, e.Call = hooking.Editing, p.call()
	case "PostToolUseFailure":
		e.Kind, e.Call = hooking.CallEnded, p.failedCall()
	case "PostToolUse":
		e.Kind, e.Call = hooking.CallEnded, p.endedCall()
	case "PreCompact":
		e.Kind = hooking.Compacting
	case "SubagentStart":
		e.Kind = hooking.SubagentStarted
	case "SubagentStop":
		e.Kind = hooking.SubagentEnded
		if e.AgentType == "" { // the client compacts in a subagent of its own, and drops the analysis before the summary
			e.Kind, e.LastReply = hooking.Compacted, afterSummaryTag(p.LastReply)
		}
	}
	return e, err
}

func afterSummaryTag(reply string) string {
	if _, inside, isTagged := strings.Cut(reply, "<summary>"); isTagged {
		return inside
	}
	return reply
}

func (p *payload) call() transcript.Message {
	m := transcript.Message{Type: transcript.Tool}
	describeCall(&m, &block{name: text(p.Tool), input: p.Input})
	return m
}

func (p *payload) failedCall() transcript.Message {
	m := p.call()
	emit.Result(&m.Call, p.Error, true)
	if p.IsInterrupt || IsRefusal(p.Error) {
		m.Call.Outcome = transcript.Refused
	}
	return m
}

// endedCall is one that exited with 0, which a pipe does after any failure.
func (p *payload) endedCall() transcript.Message {
	m := p.call()
	response := loose.Decode[struct {
		Stdout, Stderr string
		Interrupted    bool
	}](p.Response)
	emit.Result(&m.Call, response.Stdout+"\n"+response.Stderr, false)
	if response.Interrupted {
		m.Call.Outcome = transcript.Refused
	}
	return m
}

// Answer implements [hooking.Adapter].
func (*Agent) Answer(e hooking.Event, r hooking.Reply) []byte { return hooking.CommonAnswer(e, r) }
