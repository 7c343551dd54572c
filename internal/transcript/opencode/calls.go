package opencode

import (
	"cmp"
	"fmt"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/snapshot"
)

type edit struct {
	OldString, NewString string
	ReplaceAll           bool
}

type input struct {
	edit
	Command, FilePath, Path, Content string
	Pattern, PatchText               string
	Description, Prompt              string
	Edits                            []edit
	Todos                            []struct{ Content, Status string }
	Questions                        []struct{ Question string }
}

// toolCall also returns any words of the user's own, which are moved out of the output.
func toolCall(p *part) (m transcript.Message, answer string) {
	var in input
	_ = snapshot.Decode(p.State.Input, &in) // it is no object while it streams
	m = transcript.Message{Type: transcript.Tool, Call: transcript.Call{ID: cmp.Or(p.CallID, p.ID), Name: cmp.Or(p.Tool, p.Name)}}
	describe(&m, &in)
	if m.Text == "" && len(p.State.Input) > 0 {
		m.Text = calls.Flatten(p.State.Input)
	}
	call, state := &m.Call, &p.State
	call.Output = string(cmp.Or(state.Output, state.Content))
	if call.Action == transcript.Delegate {
		call.Spawned = cmp.Or(state.Metadata.SessionID, state.Structured.SessionID)
	}
	switch state.Status {
	case "completed":
		call.Outcome = transcript.Succeeded
		if call.Action == transcript.Shell {
			noteExit(call, cmp.Or(state.Metadata.Exit, state.Structured.Exit))
		}
		if call.Name == "edit" && m.Files != nil {
			whole := state.Metadata.FileDiff
			m.Files[0].Old, m.Files[0].New = transcript.CopyOf(whole.Before), transcript.CopyOf(whole.After)
		}
		if call.Name == "question" {
			call.Output, answer = "", cmp.Or(answers(&in, append(state.Metadata.Answers, state.Structured.Answers...)), call.Output)
		}
	case "error":
		call.Outcome, call.Output = transcript.Failed, strings.TrimSpace(string(state.Error)+"\n"+call.Output)
		if isRefusal(call.Output) {
			call.Outcome = transcript.Refused
			call.Output, answer, _ = strings.Cut(call.Output, " with the following feedback:")
		}
	default:
		call.Outcome = transcript.Pending
	}
	return m, answer
}

func describe(m *transcript.Message, in *input) {
	call := &m.Call
	touch := func(action transcript.Action, changes ...transcript.Change) {
		call.Action, m.Text = action, cmp.Or(in.FilePath, in.Path)
		if m.Text != "" {
			m.Files = []transcript.FileTouch{{Path: m.Text, Action: action, Changes: changes}}
		}
	}
	switch call.Name {
	case "bash", "shell":
		call.Action, m.Text = transcript.Shell, in.Command
	case "read":
		touch(transcript.Read)
	case "write":
		touch(transcript.Write, transcript.Change{After: in.Content})
	case "edit", "multiedit":
		var changes []transcript.Change
		for _, e := range append(in.Edits, in.edit) {
			if e != (edit{}) {
				changes = append(changes, transcript.Replacement(e.OldString, e.NewString, e.ReplaceAll))
			}
		}
		touch(transcript.Edit, changes...)
	case "apply_patch", "patch":
		m.Files = calls.Patch(in.PatchText)
		call.Action, m.Text = transcript.Edit, calls.Paths(m.Files)
	case "grep", "glob", "list":
		call.Action, m.Text = transcript.Find, cmp.Or(in.Pattern, in.Path)
		if in.Pattern != "" && in.Path != "" {
			m.Text += " in " + in.Path
		}
	case "task", "subagent":
		call.Action, m.Text = transcript.Delegate, strings.TrimSpace(in.Description+"\n"+in.Prompt)
	case "todowrite":
		var lines []string
		for _, todo := range in.Todos {
			lines = append(lines, calls.Todo(todo.Status, todo.Content))
		}
		call.Action, m.Text = transcript.Todo, strings.Join(lines, "\n")
	default:
		call.Action = transcript.Other
	}
}

// noteExit is needed because a command that fails is "completed" all the same.
func noteExit(call *transcript.Call, exit *int) {
	if exit != nil && *exit != 0 {
		call.Outcome, call.Output = transcript.Failed, fmt.Sprintf("Exit code %d\n%s", *exit, call.Output)
	}
}

func isRefusal(output string) bool {
	output = strings.TrimPrefix(output, "Error: ")
	return strings.HasPrefix(output, "The user rejected") || strings.HasPrefix(output, "The user dismissed") ||
		strings.HasPrefix(output, "The user has specified a rule") || strings.HasPrefix(output, "Tool execution aborted")
}

func answers(in *input, given [][]string) string {
	var lines strings.Builder
	for i := range min(len(in.Questions), len(given)) {
		lines.WriteString(in.Questions[i].Question + "\n→ " + strings.Join(given[i], ", ") + "\n")
	}
	return lines.String()
}

// userShell is a command that the user ran with "!".
func userShell(m *message) transcript.Message {
	call := transcript.Call{Name: "UserShell", Action: transcript.Shell, Outcome: transcript.Succeeded, Output: string(m.Output)}
	noteExit(&call, m.Exit)
	if m.Status == "running" {
		call.Outcome = transcript.Pending
	}
	return transcript.Message{Type: transcript.Tool, Text: m.Command, Call: call}
}
