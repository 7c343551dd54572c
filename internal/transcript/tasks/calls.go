package tasks

import (
	"cmp"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/loose"
)

func actionOf(tool string) transcript.Action {
	switch tool {
	case "execute_command":
		return transcript.Shell
	case "read_file":
		return transcript.Read
	case "write_to_file":
		return transcript.Write
	case "replace_in_file", "apply_diff", "apply_patch", "insert_content", "search_and_replace", "search_replace", "edit_file", "edit":
		return transcript.Edit
	case "search_files", "list_files", "codebase_search", "list_code_definition_names":
		return transcript.Find
	case "new_task":
		return transcript.Delegate
	case "update_todo_list":
		return transcript.Todo
	}
	return transcript.Other
}

// readCall knows the tools through which the model only speaks to the user.
func (t *task) readCall(id, name string, input []byte) {
	args := loose.Decode[struct {
		Result, Response, Question string
		Server                     string `json:"server_name"`
		Tool                       string `json:"tool_name"`
	}](input)
	switch name {
	case "attempt_completion", "ask_followup_question":
		t.Say(transcript.Reply, cmp.Or(args.Result, args.Question))
	case "plan_mode_respond":
		t.Say(transcript.Plan, args.Response)
	case "use_mcp_tool":
		t.AddCall(calls.Describe(id, "mcp__"+args.Server+"__"+args.Tool, transcript.Other, input))
	default:
		t.AddCall(calls.Describe(id, strings.ReplaceAll(name, "--", "__"), actionOf(name), input))
	}
}

var (
	// Cline says the first of these, and Roo Code the second.
	exitStatement = loose.Pattern(`^Command (?:[^\n]*?(?:with|\() ?exit code |[^\n]*\n?Exit code: )(-?\d+)[^\n]*(?:\s*Output:)?`)
	ranStatement  = loose.Pattern(`^Command executed[^\n]*\s*(?:Output:\s*)?`)
)

func (t *task) readResult(id, output string, isError bool) {
	output = resultHeading().ReplaceAllString(output, "")
	m := t.Call(id)
	if m == nil { // the user's reply to what the model said
		if typed, found := typedIn(output); found {
			t.Ask(typed)
		}
		return
	}
	call := &m.Call
	status := loose.Decode[struct{ Status, Feedback string }]([]byte(output))
	emit.Result(call, output, isError || status.Status == "error" || strings.HasPrefix(output, "The tool execution failed") ||
		call.Action == transcript.Edit && strings.Contains(output, "<error_details>"))
	switch {
	case status.Status == "denied", strings.HasPrefix(output, "The user denied"):
		reason, _ := typedIn(output)
		call.Outcome, call.Output = transcript.Refused, ""
		t.Say(transcript.Answer, cmp.Or(status.Feedback, reason))
	case call.Action != transcript.Shell, call.Outcome == transcript.Failed:
	case strings.HasPrefix(output, "Command is still running"):
		call.Outcome = transcript.Started
	case !emit.ExitedAsSaid(call, exitStatement()):
		call.Outcome, call.Output = transcript.Ended, ranStatement().ReplaceAllString(output, "")
	}
}
