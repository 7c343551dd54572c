package emit

import (
	"slices"
	"strings"

	"lore/internal/transcript"
)

// Call returns a call of which nothing more is known yet.
func Call(id, name string) transcript.Message {
	return transcript.Message{Type: transcript.Tool, Call: transcript.Call{ID: id, Name: name, Action: transcript.Other, Outcome: transcript.Pending}}
}

// Touch makes m a call on one file. Empty changes are left out.
func Touch(m *transcript.Message, action transcript.Action, path string, changes ...transcript.Change) {
	m.Call.Action, m.Text = action, path
	if path != "" {
		changes = slices.DeleteFunc(changes, func(c transcript.Change) bool { return c == transcript.Change{} })
		m.Files = []transcript.FileTouch{{Path: path, Action: action, Changes: changes}}
	}
}

// Exited ends a shell call. A failure's code goes first, where the search for fixes passes it over.
func Exited(call *transcript.Call, code, output string) {
	call.Outcome, call.Output = transcript.Succeeded, strings.TrimSpace(output)
	if code != "0" {
		call.Outcome, call.Output = transcript.Failed, Join("\n", "Exit code "+code, call.Output)
	}
}

// Join joins the texts that are not empty.
func Join(separator string, texts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" }), separator)
}
