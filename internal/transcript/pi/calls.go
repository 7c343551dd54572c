package pi

import (
	"cmp"
	"slices"
	"strings"

	"lore/internal/text/quoted"
	"lore/internal/transcript"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/loose"
)

type replacement struct{ OldText, NewText string }

type arguments struct {
	Command, Path, Pattern, Content string
	replacement
	Edits []replacement
}

func describeCall(b block) transcript.Message {
	m, args := emit.Call(b.ID, b.Name), loose.Decode[arguments](b.Arguments)
	switch b.Name {
	case "bash", "powershell":
		m.Call.Action, m.Text = transcript.Shell, args.Command
	case "read":
		emit.Touch(&m, transcript.Read, args.Path)
	case "write":
		emit.Touch(&m, transcript.Write, args.Path, transcript.Change{After: args.Content})
	case "edit":
		var changes []transcript.Change
		for _, edit := range append(args.Edits, args.replacement) {
			changes = append(changes, transcript.Change{Before: edit.OldText, After: edit.NewText})
		}
		emit.Touch(&m, transcript.Edit, args.Path, changes...)
	case "grep", "find", "ls":
		m.Call.Action, m.Text = transcript.Find, emit.Join(" in ", args.Pattern, args.Path)
	}
	if m.Text == "" {
		m.Text = calls.Flatten(b.Arguments)
	}
	return m
}

func (p *parser) readResult(r *emit.Record, result *message) {
	mark, line, _ := p.Calls.Take(result.ToolCallID, p.file)
	e := loose.Decode[entry](line)
	i := slices.IndexFunc(e.Message.Content, func(b block) bool { return b.Type == "toolCall" && b.ID == result.ToolCallID })
	if i < 0 {
		alone := emit.Call(result.ToolCallID, result.ToolName)
		applyResult(&alone.Call, result)
		r.Add(alone)
		return
	}
	m := describeCall(e.Message.Content[i])
	m.Position, m.Offset, m.UID = mark.Position, mark.Offset, e.uid(line)
	applyResult(&m.Call, result)
	if m.Call.Action == transcript.Read && m.Files != nil && readsWhole(e.Message.Content[i].Arguments, result) {
		m.Files[0].Old = transcript.Copy{Text: m.Call.Output, Known: true}
	}
	r.Complete(m)
}

// readsWhole reports whether a read's result is the file's text. The client ends one that it cut
// with a remark in brackets.
func readsWhole(arguments []byte, result *message) bool {
	part := loose.Decode[struct{ Offset, Limit float64 }](arguments)
	if result.IsError || len(result.Content) != 1 || part.Offset > 1 || part.Limit > 0 {
		return false
	}
	text := result.Content[0].Text
	last := text[strings.LastIndexByte(text, '\n')+1:]
	return text != "" && !strings.HasPrefix(last, "[") && !strings.HasPrefix(last, "... (")
}

var exitLine = loose.Pattern(`^Command exited with code (-?\d+)$`)

func applyResult(call *transcript.Call, result *message) {
	call.Outcome, call.Output = transcript.Succeeded, quoted.Strip(result.Content.text()) // lore adds to it, after the exit code
	if !result.IsError {
		return
	}
	end := strings.LastIndexByte(call.Output, '\n') + 1
	switch last := call.Output[end:]; {
	case exitLine().MatchString(last):
		emit.Exited(call, exitLine().FindStringSubmatch(last)[1], call.Output[:end])
	case slices.Contains([]string{"Command aborted", "Operation aborted", "Skipped due to queued user message.", "Tool execution was blocked"}, last):
		call.Outcome = transcript.Refused
	default:
		call.Outcome = transcript.Failed
	}
}

// shellEscape is a command that the user ran with "!".
func shellEscape(ran *message) transcript.Message {
	m := emit.Call("!", "UserShell")
	m.Call.Action, m.Text = transcript.Shell, ran.Command
	emit.Exited(&m.Call, cmp.Or(ran.ExitCode.String(), "0"), ran.Output)
	if ran.Cancelled {
		m.Call.Outcome = transcript.Refused
	}
	return m
}
