package copilot

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/hooking"
	"lore/internal/transcript/loose"
)

// A payload has one of two forms. A hook that is registered under Claude Code's name for its event gets
// that name and Claude Code's fields. Under Copilot's own, it gets these others and no name.
type payload struct {
	hooking.Common
	CommonResult struct {
		Text string `json:"text_result_for_llm"`
	} `json:"tool_result"`

	SessionID, ToolName string
	ToolArgs            json.RawMessage
	ToolResult          *struct{ ResultType, TextResultForLlm string }
	Error               json.RawMessage
	StopReason, Reason  string
}

// eventName tells the event by its fields, if it is not named.
func (p *payload) eventName() string {
	switch {
	case p.Name != "":
		return p.Name
	case p.ToolName != "" && p.Error != nil:
		return "PostToolUseFailure"
	case p.ToolResult != nil:
		return "PostToolUse"
	case p.ToolName != "":
		return "PreToolUse"
	case p.Source != "":
		return "SessionStart"
	case p.StopReason != "":
		return "Stop"
	case p.Reason != "":
		return "SessionEnd"
	case p.Prompt != "":
		return "UserPromptSubmit"
	}
	return "Unknown"
}

// Hear implements [hooking.Adapter].
func (*Agent) Hear(data []byte) (hooking.Event, error) {
	p, err := hooking.Decode[payload](data)
	if err != nil {
		return hooking.Event{}, err
	}
	p.Name, p.Session = p.eventName(), cmp.Or(p.Session, p.SessionID)
	e, err := p.Event()
	e.ShowsNotices, e.WritesLate = false, true
	switch p.Name {
	case "SessionStart":
		e.Kind = hooking.SessionStarted
	case "SessionEnd":
		e.Kind = hooking.SessionEnded
	case "Stop":
		e.Kind = hooking.TurnEnded
	case "UserPromptSubmit":
		e.Kind = hooking.Prompted
	case "PreToolUse":
		e.Kind, e.Call = hooking.Editing, describeCall(p.call())
	case "PostToolUse", "PostToolUseFailure":
		e.AfterCall(p.endedCall())
	}
	return e, err
}

func (p *payload) call() *data {
	if p.ToolName != "" {
		return &data{ToolName: p.ToolName, Arguments: calls.Unquoted(p.ToolArgs)}
	}
	// Only the name is Claude Code's.
	return &data{ToolName: strings.Replace(strings.ToLower(p.Tool), "write", "create", 1), Arguments: calls.Unquoted(p.Input)}
}

func (p *payload) endedCall() transcript.Message {
	d := p.call()
	d.Success, d.Result.Content = p.Name == "PostToolUse", cmp.Or(p.CommonResult.Text, loose.Decode[string](p.Error))
	if result := p.ToolResult; result != nil {
		d.Success, d.Result.Content, d.Error.Code = result.ResultType == "success", result.TextResultForLlm, result.ResultType
	}
	m := describeCall(d)
	applyResult(&m.Call, d)
	return m
}

// Answer implements [hooking.Adapter].
func (*Agent) Answer(_ hooking.Event, r hooking.Reply) []byte {
	return hooking.Encode(struct {
		Context string `json:"additionalContext"`
	}{r.Context})
}

// Sent implements [hooking.Borrower]. The variable alone would also be set for a Claude Code that
// Copilot had started.
func (*Agent) Sent(data []byte, getenv func(string) string) bool {
	return getenv("COPILOT_CLI") != "" && loose.Decode[struct{ Timestamp json.RawMessage }](data).Timestamp != nil
}

// Registration implements [hooking.Registrant]. Edits are looked at afterwards, since a hook before
// one would refuse every edit once lore was deleted.
func (*Agent) Registration(cfg *config.Config, command hooking.Command) hooking.Registration {
	type handler struct {
		Type    string            `json:"type"`
		Matcher string            `json:"matcher,omitempty"`
		Program string            `json:"exec"`
		Args    []string          `json:"args"`
		Env     map[string]string `json:"env,omitempty"`
		Timeout int               `json:"timeoutSec"`
	}
	h := handler{Type: "command", Program: command.Program, Args: command.Args, Env: command.Env, Timeout: 5}
	hooks := map[string][]handler{"sessionStart": {h}, "userPromptSubmitted": {h}, "agentStop": {h}, "sessionEnd": {h}}
	h.Matcher = "bash|powershell|edit|create|apply_patch|str_replace_editor"
	hooks["postToolUse"] = []handler{h}
	content, _ := json.MarshalIndent(struct { // strings always encode
		Version int                  `json:"version"`
		Hooks   map[string][]handler `json:"hooks"`
	}{1, hooks}, "", "  ")

	dir := cfg.Place("COPILOT_HOME", "~/.copilot")
	return hooking.Registration{
		Title: "Copilot CLI", Dir: dir, Programs: []string{"copilot"}, Signs: []string{dir},
		Servers:   hooking.Servers{Files: []string{filepath.Join(dir, "mcp-config.json")}, Key: "mcpServers", Options: `{"type": "local", "tools": ["*"]}`},
		SkillDirs: []string{filepath.Join(dir, "skills"), cfg.Place("", "~/.agents/skills")},
		ToolNames: "Their names start with `lore-`, so `search` is `lore-search`.",
		OwnFile:   hooking.OwnFile{Path: filepath.Join(dir, "hooks", "lore.json"), Content: append(content, '\n')},
		Obstacles: func(map[string]int) []hooking.Obstacle {
			files := []string{filepath.Join(dir, "settings.json"), filepath.Join(dir, "config.json")}
			i := slices.IndexFunc(files, func(file string) bool { return hooking.Settings[struct{ DisableAllHooks bool }](file).DisableAllHooks })
			return hooking.SwitchedOff(i >= 0, "disableAllHooks", files[max(0, i)])
		},
	}
}
