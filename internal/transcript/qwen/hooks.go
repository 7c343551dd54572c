package qwen

import (
	"cmp"
	"encoding/json"
	"path/filepath"

	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/hooking"
	"lore/internal/transcript/loose"
)

type payload struct {
	hooking.Common
	Typed       string `json:"submitted_prompt"`
	Error       string `json:"error"`
	IsInterrupt bool   `json:"is_interrupt"`
}

// Hear implements [hooking.Adapter].
func (*Agent) Hear(data []byte) (hooking.Event, error) {
	p, err := hooking.Decode[payload](data)
	if err != nil {
		return hooking.Event{}, err
	}
	e, err := p.Event()
	switch {
	case p.Name == "SessionStart":
		e.Kind = hooking.SessionStarted
	case p.Name == "SessionEnd":
		e.Kind = hooking.SessionEnded
	case p.Name == "Stop":
		e.Kind = hooking.TurnEnded
	case p.Name == "UserPromptSubmit" && p.Typed != "": // it also comes with each tool's result
		e.Kind, e.Prompt = hooking.Prompted, p.Typed
	case p.Name == "PostToolUse", p.Name == "PostToolUseFailure" && !p.IsInterrupt:
		e.AfterCall(p.endedCall())
	}
	return e, err
}

func (p *payload) endedCall() transcript.Message {
	response := loose.Decode[struct {
		LLMContent    string
		ReturnDisplay json.RawMessage
	}](p.Response)
	m, result := describeCall("", p.Tool, p.Input), callResult{ResultDisplay: response.ReturnDisplay}
	if p.Name == "PostToolUseFailure" {
		result.Status = "error"
	}
	applyResult(&m, cmp.Or(p.Error, response.LLMContent), result)
	return m
}

// Answer implements [hooking.Adapter].
func (*Agent) Answer(e hooking.Event, r hooking.Reply) []byte { return hooking.CommonAnswer(e, r) }

// Registration implements [hooking.Registrant].
func (*Agent) Registration(cfg *config.Config, command hooking.Command) hooking.Registration {
	dir := cfg.Place("QWEN_HOME", "~/.qwen")
	settings := filepath.Join(dir, "settings.json")
	h := hooking.Handler{Command: command.Line(), Timeout: 5000} // every release takes so large a number for milliseconds
	if command.NeedsPowerShell() {
		h.Shell = "powershell"
	}
	return hooking.Registration{
		Title: "Qwen Code", Dir: dir, Programs: []string{"qwen"}, Signs: []string{settings},
		Servers:   hooking.Servers{Files: []string{settings}, Key: "mcpServers"},
		SkillDirs: []string{filepath.Join(dir, "skills")},
		ToolNames: "Their names start with `mcp__lore__`. If they are not listed, find them with `tool_search`.",
		Entries: hooking.Entries{File: settings, List: []hooking.Entry{
			h.For("SessionStart", ""), h.For("UserPromptSubmit", ""), h.For("PostToolUse", "^(run_shell_command|write_file|edit)$"),
			h.For("PostToolUseFailure", ""), h.For("Stop", ""), h.For("SessionEnd", ""),
		}},
		Obstacles: func(map[string]int) []hooking.Obstacle {
			return hooking.SwitchedOff(hooking.Settings[struct{ DisableAllHooks bool }](settings).DisableAllHooks, "disableAllHooks", settings)
		},
	}
}
