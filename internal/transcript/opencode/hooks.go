package opencode

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/hooking"
)

// OpenCode runs no commands for its events. It loads plugin.ts, which sends them on as payloads.
//
//go:embed plugin.ts
var plugin string

type payload struct {
	Event, SessionID, Directory string
	Resumed                     bool
	Prompt, Tool, Output        string
	Args                        json.RawMessage
	Metadata                    facts
}

// Hear implements [hooking.Adapter].
func (*Agent) Hear(data []byte) (hooking.Event, error) {
	p, err := hooking.Decode[payload](data)
	e := hooking.Event{Name: p.Event, Session: p.SessionID, Dir: p.Directory, Prompt: p.Prompt}
	if p.Resumed {
		e.Start = hooking.Resumed
	}
	switch p.Event {
	case "session.start":
		e.Kind = hooking.SessionStarted
	case "session.end":
		e.Kind = hooking.SessionEnded
	case "session.idle":
		e.Kind = hooking.TurnEnded
	case "chat.message":
		e.Kind = hooking.Prompted
	case "tool.execute.before":
		e.Kind, e.Call = hooking.Editing, p.call("running")
	case "tool.execute.after":
		e.Kind, e.Call = hooking.CallEnded, p.call("completed")
	}
	return e, err
}

func (p *payload) call(status string) transcript.Message {
	call := part{Tool: p.Tool}
	call.State.Status, call.State.Input, call.State.Output, call.State.Metadata = status, p.Args, prose(p.Output), p.Metadata
	m, _ := toolCall(&call)
	return m
}

// Answer implements [hooking.Adapter].
func (*Agent) Answer(_ hooking.Event, r hooking.Reply) []byte { return hooking.ScriptAnswer(r) }

// Registration implements [hooking.Registrant].
func (*Agent) Registration(cfg *config.Config, command hooking.Command) hooking.Registration {
	global := filepath.Join(cfg.XDGConfig, "opencode")
	dir := cmp.Or(cfg.Place("OPENCODE_CONFIG_DIR", ""), global)
	files := slices.Concat(
		existing(dir, "opencode.jsonc"),
		[]string{filepath.Join(dir, "opencode.json"), cfg.Place("OPENCODE_CONFIG", "")},
		existing(global, "opencode.jsonc", "opencode.json", "config.json"))
	return hooking.Registration{
		Title: "OpenCode", Dir: dir, Programs: []string{"opencode"}, Signs: files,
		Servers: hooking.Servers{
			Files: files, Form: hooking.CommandList, Key: "mcp", Options: `{"type": "local"}`,
			Blank: "{\n  \"$schema\": \"https://opencode.ai/config.json\"\n}\n", // which OpenCode would add
		},
		SkillDirs: []string{filepath.Join(dir, "skills"), filepath.Join(global, "skills"), cfg.Place("", "~/.agents/skills"), cfg.Place("", "~/.claude/skills")},
		ToolNames: "Their names start with `lore_`, so `search` is `lore_search`. In Code Mode it is `tools.lore.search`.",
		OwnFile:   hooking.OwnFile{Path: filepath.Join(dir, "plugins", "lore.ts"), Content: command.Script(plugin)},
	}
}

func existing(dir string, names ...string) (paths []string) {
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}
