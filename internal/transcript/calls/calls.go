// Package calls owns the readable forms of tool calls that agents have in common, so that a call
// reads, and is searched and redacted, alike whoever made it.
package calls

import (
	"strconv"
	"strings"

	"lore/internal/text/jsonscan"
	"lore/internal/text/redact"
)

// Flatten gives the text of a call whose JSON input has no better form.
func Flatten(input []byte) string {
	var lines strings.Builder
	flatten(&lines, "", jsonscan.New(input))
	return strings.TrimSuffix(lines.String(), "\n")
}

// Todo gives one line of a list of to-dos.
func Todo(status, text string) string {
	switch status {
	case "completed", "done":
		return "[x] " + text
	case "in_progress":
		return "[>] " + text
	}
	return "[ ] " + text
}

// flatten writes each leaf of a JSON value as a line "name: value". Decoding it here
// lets search and redaction see the text and not its escapes.
func flatten(out *strings.Builder, name string, s *jsonscan.Scanner) {
	var value string
	switch s.Peek() {
	case '{':
		for key := range s.Fields() {
			const longestName = 60
			flatten(out, jsonscan.Text(key[:min(len(key), longestName)]).String(), s)
		}
	case '[':
		for range s.Items() {
			flatten(out, name, s)
			name = "" // or a long name would be repeated for each of a million items
		}
	case '"':
		value = s.Text().String()
		if value != "" && redact.IsSecretName(name) {
			value = strconv.Quote(value) // or redaction could not tell where it ends
		}
	default:
		value = string(s.Raw())
	}
	if value == "" {
		return
	}
	if name != "" {
		out.WriteString(name + ": ")
	}
	out.WriteString(value)
	out.WriteByte('\n')
}
