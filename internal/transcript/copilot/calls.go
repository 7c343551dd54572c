package copilot

import (
	"cmp"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/loose"
)

type arguments struct {
	Command, Path, Pattern     string
	Description, Prompt, Todos string
	Input, Patch, Summary      string
	Mode                       string
	Before                     string `json:"old_str"`
	After                      string `json:"new_str"`
	FileText                   string `json:"file_text"`
}

func describeCall(d *data) transcript.Message {
	m, args := emit.Call(d.ToolCallID, d.ToolName), loose.Decode[arguments](d.Arguments)
	tool := d.ToolName
	if tool == "str_replace_editor" { // one tool for all of these, in early releases
		tool = args.Command
	}
	switch tool {
	case "bash", "powershell", "local_shell":
		m.Call.Action, m.Text = transcript.Shell, args.Command
	case "view":
		emit.Touch(&m, transcript.Read, args.Path)
	case "create":
		emit.Touch(&m, transcript.Write, args.Path, transcript.Change{After: args.FileText})
	case "edit", "str_replace", "insert":
		emit.Touch(&m, transcript.Edit, args.Path, transcript.Change{Before: args.Before, After: args.After})
	case "apply_patch":
		m.Files = calls.Patch(cmp.Or(args.Input, args.Patch, loose.Decode[string](d.Arguments)))
		m.Call.Action, m.Text = transcript.Edit, calls.Paths(m.Files)
	case "grep", "rg", "glob":
		m.Call.Action, m.Text = transcript.Find, emit.Join(" in ", args.Pattern, args.Path)
	case "task":
		m.Call.Action, m.Text = transcript.Delegate, emit.Join("\n", args.Description, args.Prompt)
	case "update_todo":
		m.Call.Action, m.Text = transcript.Todo, args.Todos
	}
	if m.Text == "" {
		m.Text = calls.Flatten(d.Arguments)
	}
	return m
}

func (p *parser) readCall(r *emit.Record, d *data, line jsonl.Line) {
	if d.ToolName == "exit_plan_mode" {
		r.Say(transcript.Plan, loose.Decode[arguments](d.Arguments).Summary)
	}
	p.Calls.Add(d.ToolCallID, r.Add(describeCall(d)), line)
}

func (p *parser) readResult(r *emit.Record, d *data) {
	mark, line, found := p.Calls.Take(d.ToolCallID, p.file)
	if !found {
		alone := emit.Call(d.ToolCallID, d.ToolName)
		applyResult(&alone.Call, d)
		r.Add(alone)
		return
	}
	start := loose.Decode[event](line)
	m := describeCall(&start.Data)
	m.Position, m.Offset, m.UID = mark.Position, mark.Offset, p.uid(&start, mark.Offset)
	applyResult(&m.Call, d)
	answer := takeAnswer(&m.Call)
	args := loose.Decode[arguments](start.Data.Arguments)
	m.IsRestated = isReport(&m.Call, &args, d)
	r.Complete(m)
	r.Say(transcript.Answer, answer)
	if m.IsRestated {
		r.Report("", m.Call.ID, m.Call.Output)
	}
}

// isReport reports whether a result is what a subagent handed back. That of a subagent in the
// background comes when the agent reads it.
func isReport(call *transcript.Call, args *arguments, result *data) bool {
	if call.Outcome != transcript.Succeeded {
		return false
	}
	if call.Name == "read_agent" {
		status := result.ToolTelemetry.Properties.Status
		return status == "completed" || status == "idle"
	}
	return call.Action == transcript.Delegate && args.Mode != "background"
}

var (
	exitLine     = loose.Pattern(`^<(?:.* completed|exited) with exit code (-?\d+)>$`)
	hookGuidance = loose.Pattern(`\n\nTool "[^"\n]+" \w+\. Additional guidance from \w+ hooks:\n`)
	runningLine  = loose.Pattern(`^<.*(?:still running|started in (?:detached )?background)`)
)

// applyResult goes by a shell's last line, since the client calls any command that ran a success.
func applyResult(call *transcript.Call, d *data) {
	call.Outcome, call.Output = transcript.Succeeded, cmp.Or(d.Result.Content, d.Error.Message)
	if at := hookGuidance().FindStringIndex(call.Output); at != nil {
		call.Output = call.Output[:at[0]]
	}
	output := strings.TrimSpace(call.Output)
	end := strings.LastIndexByte(output, '\n') + 1
	switch last := output[end:]; {
	case d.Error.Code == "denied", d.Error.Code == "rejected":
		call.Outcome = transcript.Refused
	case !d.Success:
		call.Outcome = transcript.Failed
	case call.Action != transcript.Shell:
	case exitLine().MatchString(last):
		emit.Exited(call, exitLine().FindStringSubmatch(last)[1], output[:end])
	case runningLine().MatchString(last):
		call.Outcome = transcript.Started
	}
}

// takeAnswer moves the user's own words out of the output, so that they rank as the user's.
func takeAnswer(call *transcript.Call) (answer string) {
	switch {
	case call.Outcome == transcript.Refused:
		call.Output, answer, _ = strings.Cut(call.Output, "User feedback:")
	case call.Outcome == transcript.Succeeded && call.Name == "ask_user":
		call.Output, answer = "", strings.TrimPrefix(strings.TrimPrefix(call.Output, "User selected:"), "User responded:")
	}
	return answer
}
