package cline

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/blocks"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/loose"
)

const shellTool = "run_commands"

func actionOf(tool string) transcript.Action {
	switch tool {
	case "read_files":
		return transcript.Read
	case "editor", "apply_patch":
		return transcript.Edit
	case "search_codebase":
		return transcript.Find
	case "spawn_agent":
		return transcript.Delegate
	}
	return transcript.Other
}

// commandID gives each command of a call an id of its own, since each passes or fails by itself.
func commandID(call string, index int) string {
	if index == 0 {
		return call
	}
	return call + "-" + strconv.Itoa(index)
}

// commandsIn takes one command or a list, each a string or a program with its arguments.
func commandsIn(input []byte) (commands []string) {
	given := loose.Decode[struct{ Commands json.RawMessage }](input).Commands
	list := loose.Decode[[]json.RawMessage](given)
	if len(list) == 0 {
		list = []json.RawMessage{given}
	}
	for _, command := range list {
		parts := loose.Decode[struct {
			Command string
			Args    []string
		}](command)
		commands = append(commands, cmp.Or(loose.Decode[string](command), strings.Join(append([]string{parts.Command}, parts.Args...), " "), calls.Flatten(input)))
	}
	return commands
}

func (s *session) readCall(b *blocks.Block) {
	if b.Name == shellTool {
		for i, command := range commandsIn(b.Input) {
			m := emit.Call(commandID(b.ID, i), b.Name)
			m.Call.Action, m.Text = transcript.Shell, command
			s.AddCall(m)
		}
		return
	}
	action := actionOf(b.Name)
	where := loose.Decode[struct {
		OldText string `json:"old_text"`
		Line    *int   `json:"insert_line"`
	}](b.Input)
	if b.Name == "editor" && where.OldText == "" && where.Line == nil {
		action = transcript.Write
	}
	s.AddCall(calls.Describe(b.ID, b.Name, action, b.Input))
}

// A result is what Cline's own tools give, one for each command, file or query.
type result struct {
	Result, Error, Text string
	Success             *bool
}

func (r result) failed() bool { return r.Error != "" || r.Success != nil && !*r.Success }

func resultsIn(b *blocks.Block) []result {
	data := calls.Unquoted(b.Content)
	if list := loose.Decode[[]result](data); len(list) > 0 {
		return list
	}
	if one := loose.Decode[result](data); one != (result{}) {
		return []result{one}
	}
	return []result{{Result: b.Output()}}
}

var exitStatement = loose.Pattern(`^\[?Command exited with code (-?\d+)\]?\s*(?:\[stderr\])?`)

func (s *session) readResult(b *blocks.Block) {
	m, results := s.Call(b.CallID), resultsIn(b)
	if m == nil {
		return
	}
	if m.Call.Name != shellTool {
		outputs := make([]string, len(results))
		for i, r := range results {
			outputs[i] = cmp.Or(r.Result, r.Text, r.Error)
		}
		emit.Result(&m.Call, emit.Join("\n", outputs...), b.IsError || slices.ContainsFunc(results, result.failed))
		s.NoteReport(m)
		return
	}
	for i, r := range results {
		if command := s.Call(commandID(b.CallID, i)); command != nil {
			emit.Result(&command.Call, cmp.Or(r.Result, r.Error), b.IsError || r.failed())
			if r.failed() {
				emit.ExitedAsSaid(&command.Call, exitStatement())
			}
		}
	}
}
