package gemini

import (
	"encoding/json"
	"path/filepath"

	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/hooking"
	"lore/internal/transcript/loose"
)

// Hear implements [hooking.Adapter].
func (*Agent) Hear(data []byte) (hooking.Event, error) {
	p, err := hooking.Decode[hooking.Common](data)
	if err != nil {
		return hooking.Event{}, err
	}
	e, err := p.Event()
	switch p.Name {
	case "SessionStart":
		e.Kind = hooking.SessionStarted
	case "SessionEnd":
		e.Kind = hooking.SessionEnded
	case "AfterAgent":
		e.Kind = hooking.TurnEnded
	case "BeforeAgent":
		e.Kind, e.Prompt = hooking.Prompted, withoutHookContext(p.Prompt)
	case "AfterTool":
		e.AfterCall(endedCall(&p))
	}
	return e, err
}

func endedCall(p *hooking.Common) transcript.Message {
	response := loose.Decode[struct {
		LLMContent    parts
		ReturnDisplay json.RawMessage
		Error         *struct{}
	}](p.Response)
	t := &toolCall{Name: p.Tool, Args: p.Input, Status: "success", Result: response.LLMContent, ResultDisplay: response.ReturnDisplay}
	if response.Error != nil {
		t.Status = "error"
	}
	args := loose.Decode[arguments](t.Args)
	m := describeCall(t, &args)
	applyResult(&m.Call, t)
	return m
}

// Answer implements [hooking.Adapter].
func (*Agent) Answer(e hooking.Event, r hooking.Reply) []byte { return hooking.CommonAnswer(e, r) }

// Registration implements [hooking.Registrant]. The hooks go in the settings. An extension's would also
// run in a folder that the user has not trusted.
func (a *Agent) Registration(_ *config.Config, command hooking.Command) hooking.Registration {
	dir := filepath.Join(a.home, ".gemini")
	settings := filepath.Join(dir, "settings.json")
	h := hooking.Handler{Command: command.Line(), Timeout: 5000} // in milliseconds
	return hooking.Registration{
		Title: "Gemini CLI", Dir: dir, Programs: []string{"gemini"}, Signs: []string{settings},
		Servers:   hooking.Servers{Files: []string{settings}, Key: "mcpServers"},
		SkillDirs: []string{filepath.Join(dir, "skills"), filepath.Join(a.home, ".agents", "skills")},
		ToolNames: "Their names start with `mcp_lore_`, so `search` is `mcp_lore_search`.",
		Entries: hooking.Entries{File: settings, List: []hooking.Entry{
			h.For("SessionStart", ""), h.For("BeforeAgent", ""), h.For("AfterTool", "^(run_shell_command|write_file|replace)$"),
			h.For("AfterAgent", ""), h.For("SessionEnd", ""),
		}},
		ToApprove: "Gemini CLI runs hooks and MCP servers only in folders that you trust: answer its question, or type /permissions.",
		Obstacles: func(map[string]int) []hooking.Obstacle {
			isOn := hooking.Settings[struct{ HooksConfig struct{ Enabled *bool } }](settings).HooksConfig.Enabled
			return hooking.SwitchedOff(isOn != nil && !*isOn, "hooksConfig.enabled", settings)
		},
	}
}
