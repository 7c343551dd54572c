package gemini

import (
	"cmp"
	"encoding/json"
	"strings"

	"lore/internal/text/quoted"
	"lore/internal/transcript"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/loose"
)

type toolCall struct {
	ID, Name, DisplayName, Status, AgentID string
	Args, ResultDisplay                    json.RawMessage
	Result                                 parts
}

type arguments struct {
	Command, Pattern, Path, Content, Prompt string
	FilePath                                string `json:"file_path"`
	AbsolutePath                            string `json:"absolute_path"`
	DirPath                                 string `json:"dir_path"`
	Before                                  string `json:"old_string"`
	After                                   string `json:"new_string"`
	AgentName                               string `json:"agent_name"`
	IsBackground                            bool   `json:"is_background"`
	AllowMultiple                           bool   `json:"allow_multiple"`
	Replacements                            int    `json:"expected_replacements"`
	Todos                                   []struct{ Status, Description string }
}

func readCall(r *emit.Record, t *toolCall) {
	args := loose.Decode[arguments](t.Args)
	m := describeCall(t, &args)
	applyResult(&m.Call, t)
	if t.AgentID != "" {
		m.Call.Action, m.Call.Spawned = transcript.Delegate, t.AgentID
		r.Batch.Threads = append(r.Batch.Threads, transcript.Thread{Key: t.AgentID, AgentType: cmp.Or(args.AgentName, t.Name), CallID: t.ID})
	}
	answer := ""
	switch {
	case m.Call.Outcome != transcript.Succeeded:
	case args.IsBackground:
		m.Call.Outcome = transcript.Started
	case t.Name == "ask_user":
		answer = calls.Flatten(loose.Decode[struct{ Answers json.RawMessage }]([]byte(m.Call.Output)).Answers)
	}
	if answer != "" {
		m.Call.Output = ""
	}
	m.IsRestated = m.Call.Action == transcript.Delegate && m.Call.Outcome == transcript.Succeeded
	r.Add(m)
	r.Say(transcript.Answer, answer)
	if m.IsRestated {
		r.Report(m.Call.Spawned, m.Call.ID, reportHeader().ReplaceAllString(m.Call.Output, ""))
	}
}

var reportHeader = loose.Pattern(`^.* finished\.\nTermination Reason: .*\nResult:\n`)

func describeCall(t *toolCall, args *arguments) transcript.Message {
	m, path := emit.Call(t.ID, qualifiedName(t)), cmp.Or(args.FilePath, args.AbsolutePath)
	switch m.Call.Name {
	case "run_shell_command":
		m.Call.Action, m.Text = transcript.Shell, args.Command
	case "read_file":
		emit.Touch(&m, transcript.Read, path)
	case "write_file":
		emit.Touch(&m, transcript.Write, path, transcript.Change{After: args.Content})
		NoteCopies(&m, t.ResultDisplay)
	case "replace":
		emit.Touch(&m, transcript.Edit, path, transcript.Replacement(args.Before, args.After, args.AllowMultiple || args.Replacements > 1))
		NoteCopies(&m, t.ResultDisplay)
	case "glob", "grep_search", "search_file_content", "list_directory", "read_many_files":
		m.Call.Action, m.Text = transcript.Find, emit.Join(" in ", args.Pattern, cmp.Or(args.DirPath, args.Path))
	case "invoke_agent", "delegate_to_agent":
		m.Call.Action, m.Text = transcript.Delegate, args.Prompt
	case "write_todos":
		lines := make([]string, len(args.Todos))
		for i, todo := range args.Todos {
			lines[i] = calls.Todo(todo.Status, todo.Description)
		}
		m.Call.Action, m.Text = transcript.Todo, strings.Join(lines, "\n")
	}
	if m.Text == "" {
		m.Text = calls.Flatten(t.Args)
	}
	return m
}

// NoteCopies takes the whole file, before and after, from what the client showed the user.
func NoteCopies(m *transcript.Message, display []byte) {
	shown := loose.Decode[struct {
		OriginalContent, NewContent *string
		IsNewFile                   bool
	}](display)
	for i := range m.Files {
		touch := &m.Files[i]
		touch.New, touch.Creates, touch.HidesCRLF = transcript.CopyOf(shown.NewContent), shown.IsNewFile, touch.Action == transcript.Edit
		if !shown.IsNewFile {
			touch.Old = transcript.CopyOf(shown.OriginalContent)
		}
	}
}

var mcpDisplayName = loose.Pattern(`^(\S+) \((.+) MCP Server\)$`)

// qualifiedName adds the server to the name of an MCP tool, which earlier releases left bare.
func qualifiedName(t *toolCall) string {
	if match := mcpDisplayName().FindStringSubmatch(t.DisplayName); match != nil && match[1] == t.Name {
		return "mcp_" + match[2] + "_" + t.Name
	}
	return t.Name
}

func applyResult(call *transcript.Call, t *toolCall) {
	call.Output = cmp.Or(resultText(t.Result), loose.Decode[string](t.ResultDisplay))
	switch t.Status {
	case "success":
		call.Outcome = transcript.Succeeded
	case "cancelled":
		call.Outcome = transcript.Refused
	case "error":
		call.Outcome = transcript.Failed
		if strings.HasPrefix(call.Output, "Tool execution") && strings.Contains(call.Output, "denied by policy") {
			call.Outcome = transcript.Refused
		}
	}
	if call.Action == transcript.Shell && (call.Outcome == transcript.Succeeded || call.Outcome == transcript.Failed) {
		ReadShellReport(call)
	}
}

func resultText(result parts) string {
	var texts []string
	for _, p := range result {
		texts = append(texts, unwrapped(p.Text), ResponseText(p.FunctionResponse.Response))
	}
	return emit.Join("\n", texts...)
}

// ResponseText returns the output in a function's response.
func ResponseText(response []byte) string {
	given := loose.Decode[struct{ Output, Error string }](response)
	if given.Output == "" && given.Error == "" {
		return calls.Flatten(response)
	}
	return unwrapped(emit.Join("\n", given.Output, given.Error))
}

// unwrapped returns a tool's output without the tags around it, and what a hook added after it.
func unwrapped(output string) string {
	output = quoted.Strip(withoutHookContext(output))
	if inside, isWrapped := strings.CutPrefix(output, "<untrusted_context>\n"); isWrapped {
		return strings.TrimSuffix(inside, "\n</untrusted_context>")
	}
	return output
}

var hookContext = loose.Pattern(`\s*<hook_context>[^<]*</hook_context>\s*`)

// withoutHookContext returns a prompt or an output without what hooks added to it.
func withoutHookContext(text string) string {
	if !strings.Contains(text, "<hook_context>") {
		return text
	}
	return hookContext().ReplaceAllString(text, "")
}

// ReadShellReport takes the output from among the labelled lines that the client puts around it.
// The status is "success" for any command that ran.
func ReadShellReport(call *transcript.Call) {
	_, output, isReport := strings.Cut("\n"+call.Output, "\nOutput: ")
	if !isReport || !startsWithAny(call.Output, "Output: ", "Command: ") {
		return
	}
	code := "0"
	for _, label := range [...]string{"Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: ", "Error: (none)"} {
		end := strings.LastIndexByte(output, '\n')
		value, isLabelled := strings.CutPrefix(output[end+1:], label)
		if end < 0 || !isLabelled {
			continue
		}
		output = output[:end]
		if label == "Exit Code: " && value != "(none)" {
			code = value
		} else if label == "Signal: " && value != "(none)" && value != "0" {
			call.Outcome = transcript.Failed
		}
	}
	if output == "(empty)" {
		output = ""
	}
	if call.Outcome != transcript.Failed || code != "0" {
		emit.Exited(call, code, output)
	}
}
