package pi

import (
	_ "embed"
	"encoding/json"
	"path/filepath"

	"lore/internal/system/config"
	"lore/internal/transcript/hooking"
)

// pi runs no commands for its events. It loads extension.ts, which sends them on as payloads.
//
//go:embed extension.ts
var extension string

type payload struct {
	Type, Cwd, SessionID, SessionFile string
	Resumed                           bool
	Prompt                            string
	Input                             json.RawMessage
	message                           // a call's result
}

// Hear implements [hooking.Adapter].
func (*Agent) Hear(data []byte) (hooking.Event, error) {
	p, err := hooking.Decode[payload](data)
	e := hooking.Event{Name: p.Type, Session: p.SessionID, Transcript: p.SessionFile, Dir: p.Cwd, Prompt: p.Prompt}
	if p.Resumed {
		e.Start = hooking.Resumed
	}
	if p.ToolName != "" {
		e.Call = describeCall(block{Name: p.ToolName, Arguments: p.Input})
	}
	switch p.Type {
	case "session_start":
		e.Kind = hooking.SessionStarted
	case "session_shutdown":
		e.Kind = hooking.SessionEnded
	case "agent_end":
		e.Kind = hooking.TurnEnded
	case "before_agent_start":
		e.Kind = hooking.Prompted
	case "tool_call":
		e.Kind = hooking.Editing
	case "tool_result":
		e.Kind = hooking.CallEnded
		applyResult(&e.Call.Call, &p.message)
	}
	return e, err
}

// Answer implements [hooking.Adapter].
func (*Agent) Answer(_ hooking.Event, r hooking.Reply) []byte { return hooking.ScriptAnswer(r) }

// Registration implements [hooking.Registrant].
func (a *Agent) Registration(cfg *config.Config, command hooking.Command) hooking.Registration {
	return hooking.Registration{
		Title: "pi", Dir: a.home, Programs: []string{"pi"}, Signs: []string{a.home},
		// Without that option, pi does not tell the model of the tools.
		Servers:   hooking.Servers{Files: []string{filepath.Join(a.home, "mcp.json")}, Key: "mcpServers", Options: `{"exposure": "direct"}`},
		SkillDirs: []string{filepath.Join(a.home, "skills"), cfg.Place("", "~/.agents/skills")},
		ToolNames: "Their names start with `mcp__lore__`, so `search` is `mcp__lore__search`.",
		OwnFile:   hooking.OwnFile{Path: filepath.Join(a.home, "extensions", "lore.ts"), Content: command.Script(extension)},
	}
}
