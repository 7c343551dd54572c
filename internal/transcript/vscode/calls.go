package vscode

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"lore/internal/system/project"
	"lore/internal/text/jsonscan"
	"lore/internal/transcript"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/loose"
)

type toolCall struct {
	ID, Name  string
	Arguments json.RawMessage
}

func actionOf(tool string) transcript.Action {
	switch tool {
	case "run_in_terminal":
		return transcript.Shell
	case "read_file":
		return transcript.Read
	case "create_file":
		return transcript.Write
	case "replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file", "apply_patch":
		return transcript.Edit
	case "grep_search", "file_search", "semantic_search", "list_dir":
		return transcript.Find
	case "runSubagent":
		return transcript.Delegate
	case "manage_todo_list":
		return transcript.Todo
	}
	return transcript.Other
}

// A terminal is what was shown of a command. Nothing else has its exit code.
type terminal struct {
	Kind                  string
	CommandLine           struct{ Original string }
	TerminalCommandState  struct{ ExitCode *int }
	TerminalCommandOutput struct{ Text string }
}

// shownCalls has what only the shown record of a call tells. The two records have different ids, so
// they are paired in order: by command, and by file.
type shownCalls struct {
	runs  map[string][]terminal
	edits map[string][]*part
}

func shownIn(parts []part) shownCalls {
	shown := shownCalls{map[string][]terminal{}, map[string][]*part{}}
	for i := range parts {
		p := &parts[i]
		if command := p.ToolSpecificData.CommandLine.Original; p.ToolSpecificData.Kind == "terminal" {
			shown.runs[command] = append(shown.runs[command], p.ToolSpecificData)
		}
		if file := project.Clean(p.URI.file()); p.Kind == "textEditGroup" {
			shown.edits[file] = append(shown.edits[file], p)
		}
	}
	return shown
}

func takeFirst[T any](from map[string][]T, key string) (first T) {
	if queue := from[key]; len(queue) > 0 {
		first, from[key] = queue[0], queue[1:]
	}
	return first
}

var exitLine = loose.Pattern(`\s*Command exited with code (-?\d+)\s*$`)

func describeCall(c toolCall, output []byte, shown shownCalls) transcript.Message {
	m := calls.Describe(c.ID, c.Name, actionOf(c.Name), calls.Unquoted(c.Arguments))
	if output == nil {
		return m
	}
	text := textIn(output)
	opensWith := func(openings ...string) bool {
		return slices.ContainsFunc(openings, func(opening string) bool { return strings.HasPrefix(text, opening) })
	}
	emit.Result(&m.Call, text, opensWith("ERROR", "String replacement failed", "Applying patch failed"))
	switch run := takeFirst(shown.runs, m.Text); {
	case opensWith("The user chose to skip", "The user cancelled"):
		m.Call.Outcome = transcript.Refused
	case m.Call.Outcome == transcript.Failed:
	case m.Call.Action == transcript.Shell && !emit.ExitedAsSaid(&m.Call, exitLine()):
		run.end(&m.Call)
	case m.Call.Action == transcript.Edit, m.Call.Action == transcript.Write:
		for i, touch := range m.Files {
			// That tool takes a sketch, with lines that stay, for another model to apply.
			if edit := takeFirst(shown.edits, project.Clean(touch.Path)); edit != nil && c.Name == "insert_edit_into_file" {
				m.Files[i].Changes = []transcript.Change{edit.change()}
			}
		}
	}
	return m
}

func (t terminal) end(call *transcript.Call) {
	if code := t.TerminalCommandState.ExitCode; code != nil {
		emit.Exited(call, strconv.Itoa(*code), call.Output)
	} else {
		call.Outcome = transcript.Ended
	}
}

// textIn joins the strings of a result, which is a tree of the pieces of a prompt.
func textIn(tree []byte) string {
	var text strings.Builder
	writeText(&text, jsonscan.New(tree))
	return text.String()
}

func writeText(to *strings.Builder, s *jsonscan.Scanner) {
	switch s.Peek() {
	case '[':
		for range s.Items() {
			writeText(to, s)
		}
	case '{':
		for key := range s.Fields() {
			if slices.Contains([]string{"value", "node", "children", "text"}, string(key)) {
				writeText(to, s)
			}
		}
	default:
		to.WriteString(s.Text().String())
	}
}

func describeShownCall(p *part) transcript.Message {
	m := emit.Call(p.ToolCallID, p.ToolID)
	m.Text, m.Call.Outcome = string(cmp.Or(p.PastTenseMessage, p.InvocationMessage)), transcript.Succeeded
	if shown := p.ToolSpecificData; shown.Kind == "terminal" {
		m.Call.Action, m.Text, m.Call.Output = transcript.Shell, shown.CommandLine.Original, shown.TerminalCommandOutput.Text
		shown.end(&m.Call)
	}
	return m
}

// A textEdit replaces a range, and does not say what was there.
type textEdit struct {
	Text  string
	Range struct{ StartLineNumber, EndLineNumber, StartColumn, EndColumn int }
}

// mayBeUnchanged is needed because the editor rewrites a file line by line, the lines that stay included.
func (e textEdit) mayBeUnchanged() bool {
	r := e.Range
	return r.StartLineNumber == r.EndLineNumber && r.EndColumn-r.StartColumn == len(utf16.Encode([]rune(e.Text)))
}

func (p *part) change() transcript.Change {
	var written []string
	for _, edit := range slices.Concat(p.Edits...) {
		if !edit.mayBeUnchanged() {
			written = append(written, strings.Trim(edit.Text, "\n"))
		}
	}
	return transcript.Change{After: emit.Join("\n", written...)}
}

func describeShownEdit(p *part) transcript.Message {
	m := emit.Call("", p.Kind)
	m.Call.Outcome = transcript.Succeeded
	emit.Touch(&m, transcript.Edit, p.URI.file(), p.change())
	return m
}
