package qwen

import (
	"encoding/json"
	"strconv"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/gemini"
	"lore/internal/transcript/loose"
)

func actionOf(tool string) transcript.Action {
	switch tool {
	case "run_shell_command":
		return transcript.Shell
	case "read_file":
		return transcript.Read
	case "write_file":
		return transcript.Write
	case "edit", "replace", "notebook_edit":
		return transcript.Edit
	case "glob", "grep_search", "search_file_content", "list_directory":
		return transcript.Find
	case "agent", "task":
		return transcript.Delegate
	case "todo_write":
		return transcript.Todo
	}
	return transcript.Other
}

func describeCall(id, tool string, input []byte) transcript.Message {
	if tool == "tool_call" { // through which it calls a tool that it had to search for
		inner := loose.Decode[struct {
			Name      string
			Arguments json.RawMessage
		}](input)
		if inner.Name != "" {
			tool, input = inner.Name, calls.Unquoted(inner.Arguments)
		}
	}
	return calls.Describe(id, tool, actionOf(tool), input)
}

type callResult struct {
	Status, ErrorType string
	ResultDisplay     json.RawMessage
}

func (p *parser) readResults(r *emit.Record, rec *record) {
	for _, next := range rec.Message.Parts {
		response := next.FunctionResponse
		if response == nil {
			continue
		}
		m, found := p.Calls.Call(response.ID, p.file, func(line []byte, offset int64) (m transcript.Message) {
			earlier := loose.Decode[record](line)
			for _, one := range earlier.Message.Parts {
				if call := one.FunctionCall; call != nil && call.ID == response.ID {
					m = describeCall(call.ID, call.Name, call.Args)
				}
			}
			m.UID = p.uid(&earlier, offset)
			return m
		})
		if !found {
			m = emit.Call(response.ID, response.Name)
		}
		applyResult(&m, gemini.ResponseText(response.Response), rec.ToolCallResult)
		r.Conclude(m, found, "")
	}
}

func applyResult(m *transcript.Message, output string, result callResult) {
	call := &m.Call
	emit.Result(call, output, result.Status == "error")
	shown := loose.Decode[struct {
		Output   string
		ExitCode *int
	}](result.ResultDisplay)
	switch {
	case result.Status == "cancelled", result.ErrorType == "execution_denied":
		call.Outcome = transcript.Refused
	case call.Action == transcript.Shell && shown.ExitCode != nil:
		emit.Exited(call, strconv.Itoa(*shown.ExitCode), shown.Output)
	case call.Action == transcript.Shell && strings.HasPrefix(output, "Background "):
		call.Outcome = transcript.Started
	case call.Action == transcript.Shell:
		gemini.ReadShellReport(call)
	case call.Action == transcript.Edit, call.Action == transcript.Write:
		gemini.NoteCopies(m, result.ResultDisplay)
	}
}
