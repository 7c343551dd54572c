package kimi

import (
	"cmp"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/loose"
)

// describeCall knows the tools' names in both programs.
func describeCall(id, tool string, input []byte) transcript.Message {
	action := transcript.Other
	switch tool {
	case "Bash", "Shell":
		action = transcript.Shell
	case "Read", "ReadFile":
		action = transcript.Read
	case "Write", "WriteFile":
		action = transcript.Write
		if loose.Decode[struct{ Mode string }](input).Mode == "append" {
			action = transcript.Edit
		}
	case "Edit", "StrReplaceFile":
		action = transcript.Edit
	case "Grep", "Glob":
		action = transcript.Find
	case "Agent", "Task":
		action = transcript.Delegate
	case "TodoList", "SetTodoList":
		action = transcript.Todo
	}
	return calls.Describe(id, tool, action, input)
}

var (
	exitLine = loose.Pattern(`Command failed with exit code: (-?\d+)\.\s*$`)
	refusal  = loose.Pattern(`^[^\n]{0,100}(rejected by the user|user rejected)`)
	report   = loose.Pattern(`(?s)^agent_id: (\S+)\n.*?\[summary\]\n(.*?)(?:\n\nresume_hint: .*)?$`)
)

func applyResult(call *transcript.Call, output string, isError bool) {
	emit.Result(call, output, isError)
	switch {
	case isError && refusal().MatchString(output):
		call.Outcome = transcript.Refused
	case isError && call.Action == transcript.Shell:
		emit.ExitedAsSaid(call, exitLine())
	case call.Action == transcript.Shell && strings.HasPrefix(output, "task_id: "):
		call.Outcome = transcript.Started
	case call.Action == transcript.Delegate:
		if found := report().FindStringSubmatch(output); found != nil {
			call.Spawned, call.Output = found[1], cmp.Or(found[2], output)
		}
	}
}
