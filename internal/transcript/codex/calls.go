package codex

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/calls"
)

// arguments are those of all the tools that have a form of their own.
type arguments struct {
	Cmd     string          `json:"cmd"`
	Command json.RawMessage `json:"command"`
	Workdir string          `json:"workdir"`
	Input   string          `json:"input"`
	Path    string          `json:"path"`
	File    string          `json:"file_path"`
	Folder  string          `json:"dir_path"`
	Pattern string          `json:"pattern"`
	Message string          `json:"message"`
	Target  string          `json:"target"`
	Chars   string          `json:"chars"`
	Process json.Number     `json:"session_id"`
	Cell    string          `json:"cell_id"`
	Plan    []struct {
		Step   string `json:"step"`
		Status string `json:"status"`
	} `json:"plan"`
}

// rawArguments is a call's JSON, which is usually inside a string.
func (item *payload) rawArguments() []byte {
	if len(item.Arguments) == 0 {
		return item.Action
	}
	if item.Arguments[0] == '"' {
		return []byte(lenient[string](item.Arguments))
	}
	return item.Arguments
}

func (item *payload) toolName() string {
	if strings.HasPrefix(item.Namespace, "mcp__") {
		return strings.TrimSuffix(item.Namespace, "__") + "__" + strings.TrimLeft(item.Name, "_")
	}
	return cmp.Or(item.Name, strings.TrimSuffix(item.Type, "_call"))
}

// describeCall gives a call its action, its files and a readable form of its input.
func describeCall(m *transcript.Message, item *payload) arguments {
	raw := item.rawArguments()
	args := lenient[arguments](raw)
	m.Call = transcript.Call{ID: cmp.Or(item.CallID, item.ID), Name: item.toolName(), Action: transcript.Other, Outcome: transcript.Pending}
	switch call := &m.Call; call.Name {
	case "shell", "shell_command", "local_shell", "exec_command", "container.exec":
		describeCommand(m, cmp.Or(args.Cmd, commandLine(args.Command)), args.Workdir)
	case "apply_patch":
		describeChanges(m, calls.Patch(cmp.Or(item.Input, args.Input)))
	case scriptTool:
		describeScript(m, item.Input)
	case "view_image", "read_file":
		call.Action, m.Text = transcript.Read, cmp.Or(args.Path, args.File)
		if m.Text != "" {
			m.Files = []transcript.FileTouch{{Path: m.Text, Action: transcript.Read}}
		}
	case "grep_files", "list_dir":
		call.Action, m.Text = transcript.Find, cmp.Or(args.Pattern, args.Folder)
	case "spawn_agent":
		call.Action, m.Text = transcript.Delegate, args.Message
	case "update_plan":
		var steps []string
		for _, step := range args.Plan {
			steps = append(steps, calls.Todo(step.Status, step.Step))
		}
		call.Action, m.Text = transcript.Todo, strings.Join(steps, "\n")
	}
	m.Text = cmp.Or(m.Text, item.Input)
	if m.Text == "" {
		m.Text = calls.Flatten(raw)
	}
	return args
}

// commandLine gives a command that is a string or a list of words, without the shell around it.
func commandLine(command []byte) string {
	switch words := lenient[[]string](command); {
	case len(words) == 0:
		return lenient[string](command)
	case len(words) >= 3 && slices.Contains([]string{"-lc", "-c", "-Command"}, words[len(words)-2]) && isShell(words[0]):
		return words[len(words)-1]
	default:
		return strings.Join(words, " ")
	}
}

func isShell(program string) bool {
	program = strings.TrimSuffix(program, ".exe")
	return strings.HasSuffix(program, "sh") || strings.HasSuffix(program, "powershell")
}

// describeCommand also knows the patches that early releases applied through the shell.
func describeCommand(m *transcript.Message, command, workdir string) {
	m.Call.Action, m.Text = transcript.Shell, command
	start := strings.Index(command, "*** Begin Patch")
	if start < 0 || !strings.Contains(command[:start], "apply_patch") {
		return
	}
	touches := calls.Patch(command[start:])
	for i := range touches {
		if file := touches[i].Path; workdir != "" && !path.IsAbs(file) && !strings.Contains(file, ":") {
			touches[i].Path = path.Join(workdir, file)
		}
	}
	describeChanges(m, touches)
}

func describeChanges(m *transcript.Message, touches []transcript.FileTouch) {
	m.Call.Action, m.Text, m.Files = transcript.Edit, cmp.Or(calls.Paths(touches), m.Text), touches
	if len(touches) == 1 {
		m.Call.Action = touches[0].Action
	}
}
