package cursor

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/loose"
	"lore/internal/transcript/snapshot"
)

type input struct {
	Command, Path, Contents, Content string
	Pattern, Query, Patch, Plan      string
	Description, Prompt              string
	Server, ToolName                 string
	OldString                        string `json:"old_string"`
	NewString                        string `json:"new_string"`
	ReplaceAll                       bool   `json:"replace_all"`
	GlobPattern                      string `json:"glob_pattern"`
	TargetDirectory                  string `json:"target_directory"`
	Todos                            []struct{ Content, Status string }
}

func toolCall(b *block) (m transcript.Message, plan string) {
	raw := b.Input
	if raw == nil {
		raw = b.Args
	}
	var in input
	if snapshot.Decode(raw, &in) != nil {
		_ = json.Unmarshal(raw, &in.Patch) // a patch is a bare string
	}
	m = transcript.Message{Type: transcript.Tool, Call: transcript.Call{
		ID: b.ToolCallID, Name: cmp.Or(b.Name, b.ToolName), Action: transcript.Other, Outcome: transcript.Pending,
	}}
	if m.Call.Name == "CreatePlan" && in.Plan != "" {
		return m, in.Plan
	}
	describe(&m, &in)
	if m.Text == "" && raw != nil {
		m.Text = calls.Flatten(raw)
	}
	return m, ""
}

func describe(m *transcript.Message, in *input) {
	call := &m.Call
	touch := func(action transcript.Action, changes ...transcript.Change) {
		call.Action, m.Text = action, in.Path
		if in.Path != "" {
			m.Files = []transcript.FileTouch{{Path: in.Path, Action: action, Changes: changes}}
		}
	}
	switch call.Name {
	case "Shell":
		call.Action, m.Text = transcript.Shell, in.Command
	case "Read", "ReadFile":
		touch(transcript.Read)
	case "Write":
		touch(transcript.Write, transcript.Change{After: cmp.Or(in.Contents, in.Content)})
	case "StrReplace":
		touch(transcript.Edit, transcript.Replacement(in.OldString, in.NewString, in.ReplaceAll))
	case "Delete":
		touch(transcript.Edit)
		if m.Files != nil {
			m.Files[0].Removes = true
		}
	case "ApplyPatch":
		m.Files = calls.Patch(in.Patch)
		call.Action, m.Text = transcript.Edit, calls.Paths(m.Files)
	case "Grep", "rg", "Glob", "LS", "SemanticSearch":
		what, where := cmp.Or(in.Pattern, in.GlobPattern, in.Query), cmp.Or(in.Path, in.TargetDirectory)
		call.Action, m.Text = transcript.Find, cmp.Or(what, where)
		if what != "" && where != "" {
			m.Text += " in " + where
		}
	case "Task", "Subagent":
		call.Action, m.Text = transcript.Delegate, strings.TrimSpace(in.Description+"\n"+in.Prompt)
	case "TodoWrite":
		var lines []string
		for _, todo := range in.Todos {
			lines = append(lines, calls.Todo(todo.Status, todo.Content))
		}
		call.Action, m.Text = transcript.Todo, strings.Join(lines, "\n")
	case "CallMcpTool":
		if in.Server != "" { // Cursor prefixes the servers of the user's own settings
			call.Name = "mcp__" + strings.TrimPrefix(in.Server, "user-") + "__" + in.ToolName
		}
	}
}

var shellResult = loose.Pattern("(?s)^Exit code: (-?\\d+)\\s*(?:Command output:\\s*```\n(.*)```)?")

// joinResults completes the calls that a record of the tools answers.
func joinResults(messages []transcript.Message, r *record) {
	for _, b := range r.Content {
		i := slices.IndexFunc(messages, func(m transcript.Message) bool { return m.Type == transcript.Tool && m.Call.ID == b.ToolCallID })
		if i < 0 || b.Type != "tool-result" {
			continue
		}
		call := &messages[i].Call
		call.Outcome = transcript.Succeeded
		if b.Result != nil {
			call.Output = calls.Flatten(b.Result)
		}
		switch shell := shellResult().FindStringSubmatch(call.Output); {
		case shell != nil && call.Action == transcript.Shell:
			call.Output = strings.TrimSpace(cmp.Or(shell[2], call.Output[len(shell[0]):]))
			if shell[1] != "0" {
				call.Outcome, call.Output = transcript.Failed, "Exit code "+shell[1]+"\n"+call.Output
			}
		case strings.HasPrefix(call.Output, "Rejected:"):
			call.Outcome = transcript.Refused
		case b.IsError, r.ProviderOptions.Cursor.HighLevelToolCallResult.IsError:
			call.Outcome = transcript.Failed
		}
	}
}
