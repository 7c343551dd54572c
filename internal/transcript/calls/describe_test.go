package calls

import (
	"fmt"
	"testing"

	"lore/internal/transcript"
)

func told(changes []transcript.Change) (text string) {
	for _, c := range changes {
		text += fmt.Sprintf(" %q>%q", c.Before, c.After)
	}
	return text
}

func TestDescribeKnowsEachAgentsNames(t *testing.T) {
	for _, c := range []struct {
		action      transcript.Action
		input, want string
	}{
		{transcript.Shell, `{"command": "go vet", "description": "Check"}`, "go vet"},
		{transcript.Find, `{"glob_pattern": "*.go", "target_directory": "cmd"}`, "*.go in cmd"},
		{transcript.Read, `{"files": ["a.go", {"path": "b.go"}]}`, "|a.go|b.go"},
		{transcript.Write, `{"filePath": "a.go", "file_text": "new"}`, `|a.go "">"new"`},
		{transcript.Edit, `{"path": "a.go", "old_str": "x", "new_str": ""}`, `|a.go "x">""`},
		{transcript.Edit, `{"path": "a.go", "edits": [{"oldText": "x", "newText": "y"}, {"old": "p", "new": "q"}]}`, `|a.go "x">"y" "p">"q"`},
		{transcript.Edit, `{"replacements": [{"filePath": "a.go", "oldString": "x", "newString": "y"}, {"filePath": "b.go", "oldString": "p"}]}`, `|a.go "x">"y"|b.go "p">""`},
		{transcript.Edit, `{"path": "a.go", "diff": "<<<<<<< SEARCH\nx\n=======\ny\n>>>>>>> REPLACE"}`, `|a.go "x\n">"y\n"`},
		{transcript.Edit, `{"path": 7, "edits": "none"}`, "path: 7\nedits: none"},
	} {
		m := Describe("1", "tool", c.action, []byte(c.input))
		got := m.Text
		if len(m.Files) > 0 {
			got = ""
		}
		for _, touch := range m.Files {
			got += "|" + touch.Path + told(touch.Changes)
		}
		if got != c.want {
			t.Errorf("%s gave %s, want %s", c.input, got, c.want)
		}
	}
}

func TestSearchReplace(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"two blocks":        {"<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\nand\n<<<<<<< SEARCH\n=======\nc\n>>>>>>> REPLACE\n", ` "a\n">"b\n" "">"c\n"`},
		"Cline's markers":   {"------- SEARCH\na\n=======\n+++++++ REPLACE", ` "a\n">""`},
		"Roo's hints":       {"<<<<<<< SEARCH\n:start_line:4\n-------\na\n=======\nb\n>>>>>>> REPLACE", ` "a\n">"b\n"`},
		"an underline":      {"<<<<<<< SEARCH\na\n=======\nTitle\n=====\n>>>>>>> REPLACE", ` "a\n">"Title\n=====\n"`},
		"miscounted":        {"<<<< SEARCH\r\na\r\n====\r\nb\r\n>>>> REPLACE\r\n", ` "a\r\n">"b\r\n"`},
		"cut off":           {"<<<<<<< SEARCH\na\n=======\nb", ""},
		"a merge's markers": {"<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n", ""},
	} {
		if got := told(SearchReplace(c.text)); got != c.want {
			t.Errorf("%s: got%s, want%s", name, got, c.want)
		}
	}
}
