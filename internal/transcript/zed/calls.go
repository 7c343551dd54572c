package zed

import (
	"encoding/json"
	"strings"

	"lore/internal/system/project"
	"lore/internal/transcript"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/loose"
)

type toolUse struct {
	ID, Name string
	Input    json.RawMessage
}

type result struct {
	CallID          string `json:"tool_use_id"`
	IsError         bool   `json:"is_error"`
	Content, Output json.RawMessage
}

// text is written as a string, as a block, or as a list of blocks.
func (r result) text() string {
	texts := []string{loose.Decode[string](r.Content), loose.Decode[content](r.Content).Text}
	for _, c := range loose.Decode[[]content](r.Content) {
		texts = append(texts, c.Text)
	}
	return emit.Join("\n", texts...)
}

func actionOf(tool string) transcript.Action {
	switch tool {
	case "terminal":
		return transcript.Shell
	case "read_file":
		return transcript.Read
	case "write_file", "create_file":
		return transcript.Write
	case "edit_file", "streaming_edit_file":
		return transcript.Edit
	case "grep", "find_path", "list_directory":
		return transcript.Find
	case "spawn_agent":
		return transcript.Delegate
	}
	return transcript.Other
}

func (r *reader) describeCall(use *toolUse) transcript.Message {
	m := calls.Describe(use.ID, use.Name, actionOf(use.Name), use.Input)
	for i := range m.Files {
		m.Files[i].Path = r.resolve(m.Files[i].Path)
	}
	return m
}

// resolve follows a path that begins with the name of one of the project's folders, as Zed's do.
func (r *reader) resolve(path string) string {
	first, rest, _ := strings.Cut(strings.ReplaceAll(path, `\`, "/"), "/")
	for _, folder := range r.folders {
		if folder = project.Clean(folder); first != "" && rest != "" && strings.HasSuffix(folder, "/"+first) {
			return project.Join(folder, rest)
		}
	}
	return path
}

var (
	exitStatement = loose.Pattern(`^Command "(?s:.*?)" failed with exit code (-?\d+)\.`)
	fenced        = loose.Pattern("(?s)```\n(.*)\n```")
)

func (r *reader) readResult(ended result) {
	m := r.Call(ended.CallID)
	if m == nil || ended.CallID == "" {
		return
	}
	call := &m.Call
	emit.Result(call, ended.text(), ended.IsError)
	switch {
	case strings.HasPrefix(call.Output, "Permission to run tool denied"), strings.HasPrefix(call.Output, "Tool canceled by user"):
		call.Outcome = transcript.Refused
	case call.Action == transcript.Shell: // a command that fails is no error of the tool
		call.Output = fenced().ReplaceAllString(call.Output, "$1")
		emit.ExitedAsSaid(call, exitStatement())
	case len(m.Files) == 1 && call.Action != transcript.Read:
		takeCopies(&m.Files[0], ended.Output)
	}
	r.NoteReport(m)
}

// takeCopies takes the whole file, before and after. The call may only describe its edit, for another model to make.
func takeCopies(touch *transcript.FileTouch, output []byte) {
	whole := loose.Decode[struct {
		Old *string `json:"old_text"`
		New *string `json:"new_text"`
	}](output)
	if whole.New == nil {
		return
	}
	touch.Old, touch.New = transcript.CopyOf(whole.Old), transcript.CopyOf(whole.New)
	if len(touch.Changes) == 0 {
		touch.Changes = []transcript.Change{{Before: touch.Old.Text, After: touch.New.Text}}
	}
}
