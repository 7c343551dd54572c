package emit

import (
	"regexp"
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

// ExitedAsSaid ends a shell call whose output states its exit code, as a pattern's first group.
// That statement is taken out. It reports whether there was one.
func ExitedAsSaid(call *transcript.Call, statement *regexp.Regexp) bool {
	at := statement.FindStringSubmatchIndex(call.Output)
	if at != nil {
		Exited(call, call.Output[at[2]:at[3]], call.Output[:at[0]]+call.Output[at[1]:])
	}
	return at != nil
}

// Result gives a call its output, and the outcome that its client recorded.
func Result(call *transcript.Call, output string, isError bool) {
	call.Outcome, call.Output = transcript.Succeeded, output
	if isError {
		call.Outcome = transcript.Failed
	}
}

// Mention returns the note that a file was attached to a prompt.
func Mention(path string) transcript.Message {
	return transcript.Message{Type: transcript.Injected, Text: "Attached " + path, Files: []transcript.FileTouch{{Path: path, Action: transcript.Mention}}}
}

// Join joins the texts that are not empty.
func Join(separator string, texts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" }), separator)
}
