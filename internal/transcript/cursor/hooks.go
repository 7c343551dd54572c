package cursor

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/editor"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/hooking"
	"lore/internal/transcript/loose"
)

type payload struct {
	hooking.Common
	Conversation string   `json:"conversation_id"`
	Folders      []string `json:"workspace_roots"`
	Version      string   `json:"cursor_version"`
	Output       string   `json:"tool_output"`
	Error        string   `json:"error_message"`
	Failure      string   `json:"failure_type"`
	IsInterrupt  bool     `json:"is_interrupt"`
}

// Hear implements [hooking.Adapter]. It also knows Claude Code's names for the events.
func (*Agent) Hear(data []byte) (hooking.Event, error) {
	p, err := hooking.Decode[payload](data)
	if err != nil {
		return hooking.Event{}, err
	}
	// A hook of the user's own runs in Cursor's folder, which is no project.
	p.Session, p.Dir = cmp.Or(p.Conversation, p.Session), cmp.Or(p.Dir, editor.WithoutSlashBeforeDrive(cmp.Or(p.Folders...)))
	e, err := p.Event()
	e.ShowsNotices = false
	switch strings.ToLower(p.Name) {
	case "sessionstart":
		e.Kind = hooking.SessionStarted
	case "sessionend":
		e.Kind = hooking.SessionEnded
	case "stop":
		e.Kind = hooking.TurnEnded
	case "beforesubmitprompt", "userpromptsubmit":
		e.Kind = hooking.Prompted
	case "posttooluse", "posttoolusefailure":
		e.AfterCall(p.endedCall())
	}
	return e, err
}

func (p *payload) endedCall() transcript.Message {
	action := map[string]transcript.Action{"Shell": transcript.Shell, "Write": transcript.Edit, "StrReplace": transcript.Edit}[p.Tool]
	m := calls.Describe("", p.Tool, cmp.Or(action, transcript.Other), p.Input)
	if len(m.Files) == 1 && len(m.Files[0].Changes) == 1 && m.Files[0].Changes[0].Before == "" {
		m.Files[0].Action = transcript.Write // the one name stands for both
	}
	result := loose.Decode[struct {
		ExitCode               *int
		Output, Stdout, Stderr string
	}]([]byte(p.Output))
	output := cmp.Or(emit.Join("\n", result.Output, result.Stdout, result.Stderr), p.Error, p.Output)
	emit.Result(&m.Call, output, p.Failure != "" || p.Error != "")
	switch {
	case p.IsInterrupt, p.Failure == "permission_denied":
		m.Call.Outcome = transcript.Refused
	case result.ExitCode != nil:
		emit.Exited(&m.Call, strconv.Itoa(*result.ExitCode), output)
	case action == transcript.Shell && m.Call.Outcome == transcript.Succeeded:
		m.Call.Outcome = transcript.Ended
	}
	return m
}

// Answer implements [hooking.Adapter].
func (*Agent) Answer(e hooking.Event, r hooking.Reply) []byte {
	return hooking.Encode(struct {
		GoesOn  bool   `json:"continue,omitempty"`
		Context string `json:"additional_context"`
	}{e.Kind == hooking.Prompted, r.Context})
}

// Sent implements [hooking.Borrower].
func (*Agent) Sent(data []byte, _ func(string) string) bool {
	return bytes.Contains(data, []byte(`"cursor_version"`)) && loose.Decode[payload](data).Version != ""
}

// Registration implements [hooking.Registrant]. There is no hook before an edit, since that would have
// to give or refuse permission.
func (*Agent) Registration(cfg *config.Config, command hooking.Command) hooking.Registration {
	entry := func(event, matcher string) hooking.Entry {
		return hooking.Entry{Event: event, Value: hooking.Encode(struct {
			Command string `json:"command"`
			Matcher string `json:"matcher,omitempty"`
			Timeout int    `json:"timeout"`
		}{command.Line(), matcher, 5})}
	}
	dir := cfg.Place("", "~/.cursor")
	return hooking.Registration{
		Title: "Cursor", Dir: dir, Programs: []string{"cursor", "cursor-agent"}, Signs: []string{dir},
		Servers:   hooking.Servers{Files: []string{filepath.Join(dir, "mcp.json")}, Key: "mcpServers"},
		SkillDirs: []string{filepath.Join(dir, "skills"), cfg.Place("", "~/.agents/skills")},
		ToolNames: "The server may be listed as `user-lore`.",
		Entries: hooking.Entries{File: filepath.Join(dir, "hooks.json"), Blank: "{\n  \"version\": 1\n}\n", List: []hooking.Entry{
			entry("sessionStart", ""), entry("beforeSubmitPrompt", ""), entry("postToolUse", "Shell|Write"),
			entry("postToolUseFailure", "Shell"), entry("stop", ""), entry("sessionEnd", ""),
		}},
		ToApprove: "Cursor asks before it first uses a new MCP server: allow lore when it does, or in its settings.",
	}
}
