package movein

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"lore/internal/transcript/claude"
)

// The plugin did not keep which of the user's lines are tools' results, of which call, or
// whether it failed. That is worked out here from the order, the parents and the client's
// own wording. In doubt a line is a prompt, which loses nothing and invents no edit.

// A wording is how the results of some tools begin.
type wording struct {
	tools    string
	failed   bool
	prefixes []string
}

const editTools = "Edit MultiEdit Write NotebookEdit"

var wordings = []wording{
	{editTools, false, []string{"The file ", "File created successfully", "Applied ", "Updated cell", "Inserted cell", "Deleted cell"}},
	{editTools, true, []string{"File has not been read", "File has been ", "String to replace not found", "No changes to make"}},
	{"TodoWrite", false, []string{"Todos have been modified"}},
	{"Grep Glob", false, []string{"No files found", "No matches found"}},
	{"Bash", true, []string{"Exit code ", "Command timed out"}},
	{"Read " + editTools, true, []string{"File does not exist", "EISDIR", "ENOENT", "EACCES", "File content ("}},
	{"WebFetch", true, []string{"Request failed"}},
}

func isOneOf(tool, tools string) bool { return slices.Contains(strings.Fields(tools), tool) }

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func wordingOf(text string) (w wording, known bool) {
	if number := strings.TrimLeft(text, " "); hasAnyPrefix(strings.TrimLeft(number, "0123456789"), "→", "\t") && number[0] != '\t' {
		return wording{tools: "Read"}, true
	}
	if strings.HasPrefix(text, "Found ") && strings.Contains(text, "matches of the string to replace") {
		return wording{tools: editTools, failed: true}, true
	}
	i := slices.IndexFunc(wordings, func(w wording) bool { return hasAnyPrefix(text, w.prefixes...) })
	if i < 0 {
		return wording{}, false
	}
	return wordings[i], true
}

func isAnyToolsError(text string) bool {
	return claude.IsRefusal(text) || strings.HasPrefix(text, "<tool_use_error>")
}

func readsAsError(tool, text string) bool {
	w, known := wordingOf(text)
	return isAnyToolsError(text) || known && w.failed && isOneOf(tool, w.tools) || tool != "Bash" && strings.HasPrefix(text, "Error")
}

type openCall struct {
	*oldCall
	madeBy string
}

// fit says how likely a line is to be the call's result; it is not unless that is over 0.
func (c openCall) fit(m *oldMessage, parentsTell bool) (score int) {
	const patience = 15 * time.Minute // a longer silence is somebody coming back
	called, _ := time.Parse(time.RFC3339, c.time)
	answered, _ := time.Parse(time.RFC3339, m.time)
	switch w, known := wordingOf(m.text); {
	case known && isOneOf(c.tool, w.tools):
		score = 4
		if c.input != "" && strings.Contains(m.text, c.input) {
			score++
		}
	case readsAsError(c.tool, m.text):
		score = 2
	case isOneOf(c.tool, editTools) && m.text != "", answered.Sub(called) > patience:
		return 0
	case known:
		score = 1
	default:
		score = 2
	}
	if parentsTell && m.parent == c.madeBy {
		score += 8
	}
	return score
}

// pairResults gives each line that is a result its call.
func (s *oldSession) pairResults() {
	callers := map[string]int{}
	for i, m := range s.messages {
		if len(m.calls) > 0 && m.uuid != "" {
			callers[m.uuid] = i
		}
	}
	// Newer clients make a result's parent its call. Older ones make it the line before,
	// whatever that is, and write results in the order of the calls.
	parentsTell := false
	for i := range s.messages {
		m := &s.messages[i]
		if at, found := callers[m.parent]; found && m.kind != "assistant" {
			parentsTell = parentsTell || at != i-1
			if at > i && len(s.messages[at].calls) == 1 {
				m.answers = s.messages[at].calls[0] // written before its call
				m.answers.hasResult = true
			}
		}
	}
	var open []openCall
	request := ""
	for i := range s.messages {
		m := &s.messages[i]
		if m.kind != "assistant" {
			open = m.takeCall(open, parentsTell)
			continue
		}
		if m.request != request { // the next request is made only when every result is in
			open, request = nil, m.request
		}
		for _, call := range m.calls {
			if !call.hasResult {
				open = append(open, openCall{call, m.uuid})
			}
		}
	}
}

// takeCall makes the line the result of the open call that it fits best, if any, and
// returns those still open.
func (m *oldMessage) takeCall(open []openCall, parentsTell bool) []openCall {
	const resultPreview = 200 // characters
	if m.answers != nil || utf8.RuneCountInString(m.text) > (resultPreview+1)*len(open) {
		return open
	}
	best, bestFit := -1, 0
	for i, call := range open {
		if fit := call.fit(m, parentsTell); fit > bestFit {
			best, bestFit = i, fit
		}
	}
	if best < 0 {
		return open
	}
	m.answers, open[best].hasResult = open[best].oldCall, true
	return slices.Delete(open, best, best+1)
}
