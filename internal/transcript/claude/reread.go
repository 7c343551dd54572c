package claude

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"lore/internal/text/jsonscan"
	"lore/internal/transcript"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/jsonl"
)

// Reread implements [transcript.Rereader].
func (*Agent) Reread(path string, file io.ReaderAt, offsets []int64) ([]transcript.Message, error) {
	r := &reader{path: path, location: locate(path), file: file, batch: &transcript.Batch{}, responses: map[string]int{}, wantsOptions: true}
	r.Session = r.session
	for _, offset := range offsets {
		data, err := jsonl.LineAt(file, offset, new(bytes.Buffer))
		if err != nil {
			return nil, err
		}
		r.line = jsonl.Line{Data: data, Offset: offset}
		r.readLine()
	}
	return r.batch.Messages, nil
}

// inText names the arguments that [describeCall] puts into a call's text or its diff. The text of any other action has all.
var inText = map[transcript.Action][]string{
	transcript.Shell:    {"command"},
	transcript.Read:     {"file_path", "notebook_path"},
	transcript.Edit:     {"file_path", "notebook_path", "old_string", "new_string", "new_source", "edits"},
	transcript.Write:    {"file_path", "content"},
	transcript.Find:     {"pattern", "path"},
	transcript.Delegate: {"description", "prompt"},
}

func optionsOf(action transcript.Action, input []byte) string {
	shown, hasOptions := inText[action]
	if !hasOptions {
		return ""
	}
	var lines []string
	s := jsonscan.New(input)
	for key := range s.Fields() {
		name, value := string(key), s.Raw()
		if isUnset := string(value) == "false" || string(value) == "null"; !isUnset && !slices.Contains(shown, name) {
			lines = append(lines, name+": "+strings.TrimPrefix(calls.Flatten(value), ": "))
		}
	}
	return strings.Join(lines, "\n")
}
