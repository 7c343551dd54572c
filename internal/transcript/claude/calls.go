package claude

import (
	"strings"

	"lore/internal/text/jsonscan"
	"lore/internal/transcript"
	"lore/internal/transcript/calls"
)

// shellEscapeID joins a command that the user ran with "!" to its output.
const shellEscapeID = "!"

func isPlanTool(name string) bool { return name == "ExitPlanMode" || name == "exit_plan_mode" }

func (r *reader) readCall(b *block) {
	if isPlanTool(string(b.name)) {
		r.emit(transcript.Plan, field(b.input, "plan").String())
	}
	call := r.nextMessage(transcript.Tool, "")
	describeCall(&call, b)
	if r.wantsOptions {
		call.Call.Options = optionsOf(call.Call.Action, b.input)
	}
	r.openCall(call)
}

func (r *reader) shellEscape(body string) transcript.Message {
	call := r.nextMessage(transcript.Tool, "")
	describeShellEscape(&call, body)
	return call
}

func describeShellEscape(m *transcript.Message, body string) {
	m.Text = tagText(body, "bash-input")
	m.Call = transcript.Call{ID: shellEscapeID, Name: "UserShell", Action: transcript.Shell, Outcome: transcript.Pending}
}

// describeCall gives a call its action, its files and a readable form of its input.
func describeCall(m *transcript.Message, b *block) {
	call := &m.Call
	*call = transcript.Call{ID: b.id.String(), Name: b.name.String(), Action: transcript.Other, Outcome: transcript.Pending}
	switch call.Name {
	case "Bash", "PowerShell":
		call.Action, m.Text = transcript.Shell, field(b.input, "command").String()
	case "Read", "NotebookRead":
		describeFileCall(m, transcript.Read, b.input)
	case "Edit", "MultiEdit", "NotebookEdit":
		describeFileCall(m, transcript.Edit, b.input)
	case "Write":
		describeFileCall(m, transcript.Write, b.input)
	case "Grep", "Glob", "LS":
		call.Action, m.Text = transcript.Find, joinFields(b.input, " in ", "pattern", "path")
	case "Task", "Agent":
		call.Action, m.Text = transcript.Delegate, joinFields(b.input, "\n", "description", "prompt")
	case "TodoWrite":
		call.Action, m.Text = transcript.Todo, checklist(rawField(b.input, "todos"))
	}
	if m.Text == "" && !isPlanTool(call.Name) {
		m.Text = calls.Flatten(b.input)
	}
}

func describeFileCall(m *transcript.Message, action transcript.Action, input []byte) {
	touch := transcript.FileTouch{Action: action}
	scanFileInput(jsonscan.New(input), &touch)
	m.Call.Action, m.Text = action, touch.Path
	if touch.Path != "" {
		m.Files = []transcript.FileTouch{touch}
	}
}

func scanFileInput(s *jsonscan.Scanner, touch *transcript.FileTouch) {
	var change transcript.Change
	for key := range s.Fields() {
		switch string(key) {
		case "file_path", "notebook_path":
			touch.Path = s.Text().String()
		case "old_string":
			change.Before = s.Text().String()
		case "new_string", "new_source", "content":
			change.After = s.Text().String()
		case "edits":
			for range s.Items() {
				scanFileInput(s, touch)
			}
		}
	}
	if change != (transcript.Change{}) {
		touch.Changes = append(touch.Changes, change)
	}
}

func joinFields(object []byte, separator string, names ...string) string {
	var values []string
	for _, name := range names {
		if value := field(object, name); len(value) > 0 {
			values = append(values, value.String())
		}
	}
	return strings.Join(values, separator)
}

func checklist(todos []byte) string {
	var lines []string
	s := jsonscan.New(todos)
	for range s.Items() {
		todo := s.Raw()
		lines = append(lines, calls.Todo(string(field(todo, "status")), field(todo, "content").String()))
	}
	return strings.Join(lines, "\n")
}
