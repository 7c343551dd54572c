package calls

import (
	"bytes"
	"cmp"
	"strings"

	"lore/internal/text/jsonscan"
	"lore/internal/transcript"
	"lore/internal/transcript/emit"
)

// Most agents' tools take the same arguments under slightly other names. So a reader need only say
// what a tool does, and Describe finds the rest.

type arguments struct {
	command, path, folder, pattern string
	description, task, todos       string
	content, patch                 string
	change                         transcript.Change
	parts                          []arguments // of a call that has several files or edits
}

// Describe returns a call that has no result yet. input is its arguments, as JSON.
func Describe(id, name string, action transcript.Action, input []byte) transcript.Message {
	m := emit.Call(id, name)
	m.Call.Action = action
	args := scanArguments(jsonscan.New(input), 0)
	switch action {
	case transcript.Shell:
		m.Text = args.command
	case transcript.Read, transcript.Write, transcript.Edit:
		m.Files = args.touches(action)
		m.Text = Paths(m.Files)
	case transcript.Find:
		m.Text = emit.Join(" in ", args.pattern, cmp.Or(args.path, args.folder))
	case transcript.Delegate:
		m.Text = emit.Join("\n", args.description, args.task)
	case transcript.Todo:
		m.Text = cmp.Or(args.todos, args.content)
	}
	if m.Text == "" {
		m.Text = Flatten(input)
	}
	return m
}

// Unquoted returns JSON that may have been written inside a string.
func Unquoted(value []byte) []byte {
	if s := jsonscan.New(value); s.Peek() == '"' {
		return []byte(s.Text().String())
	}
	return value
}

func scanArguments(s *jsonscan.Scanner, depth int) (args arguments) {
	const deepest = 3
	for key := range s.Fields() {
		switch string(bytes.ToLower(bytes.ReplaceAll(key, []byte("_"), nil))) {
		case "command":
			args.command = textOf(s)
		case "path", "filepath", "absolutepath", "targetfile", "relativeworkspacepath", "notebookpath":
			args.path = textOf(s)
		case "folder", "directorypath", "targetdirectory", "targetdirectories":
			args.folder = textOf(s)
		case "pattern", "patterns", "globpattern", "query", "queries", "regex":
			args.pattern = textOf(s)
		case "description":
			args.description = textOf(s)
		case "prompt", "task", "message", "instructions":
			args.task = textOf(s)
		case "todos", "todolist":
			args.todos = checklistOf(s)
		case "content", "contents", "filetext":
			args.content = textOf(s)
		case "patch", "input", "diff":
			args.patch = textOf(s)
		case "oldstring", "oldstr", "oldtext", "old", "before", "search":
			args.change.Before = textOf(s)
		case "newstring", "newstr", "newtext", "new", "after", "replace", "newsource", "code", "codeedit":
			args.change.After = textOf(s)
		case "replaceall":
			if s.Bool() {
				args.change.Match = transcript.Everywhere
			}
		case "edit", "edits", "changes", "replacements", "operations", "files":
			if depth < deepest {
				args.parts = scanParts(s, depth+1)
			}
		}
	}
	return args
}

func scanParts(s *jsonscan.Scanner, depth int) (parts []arguments) {
	const most = 1000
	if s.Peek() == '{' {
		return []arguments{scanArguments(s, depth)}
	}
	for i := range s.Items() {
		switch {
		case i >= most:
		case s.Peek() == '"':
			parts = append(parts, arguments{path: textOf(s)})
		default:
			parts = append(parts, scanArguments(s, depth))
		}
	}
	return parts
}

// textOf takes a string, or a list of them.
func textOf(s *jsonscan.Scanner) string {
	if s.Peek() != '[' {
		return s.Text().String()
	}
	var list strings.Builder
	for range s.Items() {
		if text := s.Text(); len(text) > 0 {
			list.WriteString(", " + text.String())
		}
	}
	return strings.TrimPrefix(list.String(), ", ")
}

// checklistOf takes a list of to-dos, or the text of one.
func checklistOf(s *jsonscan.Scanner) string {
	if s.Peek() != '[' {
		return s.Text().String()
	}
	var lines strings.Builder
	for range s.Items() {
		var status, text string
		for key := range s.Fields() {
			switch string(key) {
			case "status":
				status = strings.ReplaceAll(textOf(s), "-", "_")
			case "content", "title":
				text = textOf(s)
			}
		}
		if text != "" {
			lines.WriteString(Todo(status, text) + "\n")
		}
	}
	return strings.TrimSuffix(lines.String(), "\n")
}

// touches has one for each file, with its changes in order.
func (args *arguments) touches(action transcript.Action) (touches []transcript.FileTouch) {
	if action == transcript.Edit && strings.Contains(args.patch, "*** Begin Patch") {
		return Patch(args.patch)
	}
	for _, part := range append([]arguments{*args}, args.parts...) {
		path := cmp.Or(part.path, args.path)
		if path == "" {
			continue
		}
		if len(touches) == 0 || touches[len(touches)-1].Path != path {
			touches = append(touches, transcript.FileTouch{Path: path, Action: action})
		}
		last := &touches[len(touches)-1]
		last.Changes = append(last.Changes, part.changes(action)...)
	}
	return touches
}

func (args *arguments) changes(action transcript.Action) []transcript.Change {
	switch whole := cmp.Or(args.content, args.change.After); {
	case action == transcript.Read:
		return nil
	case action == transcript.Edit && args.patch != "":
		return SearchReplace(args.patch)
	case action == transcript.Edit && args.change.Before != "":
		return []transcript.Change{args.change}
	case whole != "":
		return []transcript.Change{{After: whole}}
	}
	return nil
}
