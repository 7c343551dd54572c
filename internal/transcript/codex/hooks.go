package codex

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"lore/internal/system/config"
	"lore/internal/system/textfile"
	"lore/internal/transcript"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/hooking"
	"lore/internal/transcript/jsonl"
)

type hookPayload struct {
	hooking.Common
	CallID   string `json:"tool_use_id"`
	Subagent string `json:"agent_id"`
}

// Hear implements [hooking.Adapter].
func (*Agent) Hear(data []byte) (hooking.Event, error) {
	p, err := hooking.Decode[hookPayload](data)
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
	case p.Name == "UserPromptSubmit" && p.Subagent == "":
		e.Kind = hooking.Prompted
	case p.Name == "PreToolUse":
		e.Kind, e.Call = hooking.Editing, p.call()
	case p.Name == "PostToolUse" && p.Tool == "Bash":
		e.Kind, e.Call = hooking.CallEnded, p.endedCommand()
	}
	return e, err
}

func (p *hookPayload) call() transcript.Message {
	m, command := emit.Call(p.CallID, p.Tool), commandLine(lenient[arguments](p.Input).Command)
	switch p.Tool {
	case "apply_patch":
		describeChanges(&m, calls.Patch(command))
	case "Bash":
		describeCommand(&m, command, "")
	}
	return m
}

// endedCommand takes the exit code from the transcript, since the payload has none.
func (p *hookPayload) endedCommand() transcript.Message {
	m, res := p.call(), parseResult(texts{lenient[string](p.Response)})
	res.applyTo(&m.Call)
	if res.exit != nil || m.Call.Outcome != transcript.Succeeded {
		return m
	}
	m.Call.Outcome = transcript.Ended
	if code := recentExitCode(p.Transcript, p.CallID); code != nil {
		emit.Exited(&m.Call, strconv.Itoa(*code), m.Call.Output)
	}
	return m
}

// recentExitCode looks for the end of a command at the end of a transcript. It is nil if that is not there yet.
func recentExitCode(path, callID string) *int {
	file, info, err := jsonl.OpenRegular(path)
	if err != nil || callID == "" {
		return nil
	}
	defer file.Close()
	for _, length := range [...]int64{32 << 10, 2 << 20} { // the line has all of the output
		end, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-length), length)) // what was read will do
		for _, line := range slices.Backward(bytes.Split(end, []byte("\n"))) {
			if !bytes.Contains(line, []byte(callID)) {
				continue
			}
			event := lenient[struct{ Payload payload }](line).Payload
			if event.Item != nil && event.Item.ID == callID {
				return event.Item.ExitCode
			} else if event.CallID == callID { // its end in an earlier release, or else its start
				return event.ExitCode
			}
		}
	}
	return nil
}

// Answer implements [hooking.Adapter].
func (*Agent) Answer(e hooking.Event, r hooking.Reply) []byte { return hooking.CommonAnswer(e, r) }

// Registration implements [hooking.Registrant].
func (*Agent) Registration(cfg *config.Config, command hooking.Command) hooking.Registration {
	dir := cfg.Place("CODEX_HOME", "~/.codex")
	settings, hooks := filepath.Join(dir, "config.toml"), filepath.Join(dir, "hooks.json")
	h := hooking.Handler{Command: command.Line(), Timeout: 3} // in seconds, and the most that SessionEnd may have
	return hooking.Registration{
		Title: "Codex", Dir: dir, Programs: []string{"codex"}, Signs: []string{settings},
		Servers:   hooking.Servers{Files: []string{settings}, Form: hooking.TOMLTable},
		SkillDirs: []string{filepath.Join(dir, "skills"), cfg.Place("", "~/.agents/skills")},
		ToolNames: "They are in the namespace `mcp__lore`. If they are not listed, find them with `tool_search`.",
		Entries: hooking.Entries{File: hooks, Placeholder: `{"hooks": []}`, List: []hooking.Entry{
			h.For("SessionStart", ""), h.For("UserPromptSubmit", ""), h.For("PreToolUse", "apply_patch"),
			h.For("PostToolUse", "Bash"), h.For("Stop", ""), h.For("SessionEnd", ""),
		}},
		ToApprove: "Codex runs a new or changed hook only once you approve it: type /hooks in Codex.",
		Obstacles: func(places map[string]int) []hooking.Obstacle { return obstacles(settings, hooks, places) },
	}
}

// obstacles sees only that a hook in that place was approved, and not whether it has changed since.
func obstacles(settingsFile, hooksFile string, places map[string]int) (found []hooking.Obstacle) {
	var settings struct {
		Features struct{ Hooks *bool }
		Hooks    struct {
			State map[string]struct {
				Hash    string `toml:"trusted_hash"`
				Enabled *bool
			}
		}
	}
	text, _ := textfile.Read(settingsFile) // the check of its MCP server reports a file that cannot be read
	_, _ = toml.Decode(text, &settings)
	if isOn := settings.Features.Hooks; isOn != nil && !*isOn {
		found = append(found, hooking.Obstacle{Detail: "all hooks are switched off", Remedy: "take hooks = false out of [features] in " + settingsFile})
	}
	isApproved := map[string]bool{}
	for key, state := range settings.Hooks.State {
		isApproved[plainKey(key)] = state.Hash != "" && (state.Enabled == nil || *state.Enabled)
	}
	if resolved, err := filepath.EvalSymlinks(filepath.Dir(hooksFile)); err == nil {
		resolvedFile := filepath.Join(resolved, filepath.Base(hooksFile))
		for event, place := range places {
			key := fmt.Sprintf(":%s:%d:0", event, place)
			if !isApproved[plainKey(hooksFile+key)] && !isApproved[plainKey(resolvedFile+key)] {
				return append(found, hooking.Obstacle{Detail: "not all of lore's hooks are approved, so those do not run", Remedy: "type /hooks in Codex"})
			}
		}
	}
	return found
}

// plainKey makes SessionStart and session_start alike.
func plainKey(key string) string { return strings.ToLower(strings.ReplaceAll(key, "_", "")) }
