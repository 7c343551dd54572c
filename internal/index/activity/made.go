package activity

import (
	"slices"
	"strings"

	"lore/internal/store"
	"lore/internal/text/shell"
	"lore/internal/transcript"
)

// A Made is a commit, by its hash as git printed it, or a pull request, by its URL.
type Made string

// IsPullRequest reports whether it is one, and not a commit.
func (m Made) IsPullRequest() bool { return strings.Contains(string(m), "/") }

// madeBy returns the commits and pull requests that a message made.
func madeBy(m *transcript.Message, script shell.Script) (made []Made) {
	if url, isLink := strings.CutPrefix(m.Text, transcript.LinkedTo); isLink && m.Type == transcript.Notice {
		return []Made{Made(url)}
	}
	for _, line := range MadeLines(m, script) {
		one, _ := ParseMade(line)
		if !slices.Contains(made, one) {
			made = append(made, one)
		}
	}
	return made
}

// MadeLines returns the lines of a call's output that announce a commit or a pull request of its own.
func MadeLines(m *transcript.Message, script shell.Script) (lines []string) {
	output := m.Call.Output
	commits, opens := false, strings.HasSuffix(m.Call.Name, "create_pull_request") || strings.HasSuffix(m.Call.Name, "create_merge_request")
	if m.Call.Action == transcript.Shell && (strings.Contains(output, "] ") || strings.Contains(output, "https://")) {
		for verb := range script.Git() {
			commits = commits || verb == "commit" || verb == "revert" || verb == "cherry-pick"
		}
		opens = strings.Contains(m.Text, "gh pr create") || strings.Contains(m.Text, "glab mr create")
	}
	if !commits && !opens {
		return nil
	}
	for line := range strings.Lines(output) {
		if made, _ := ParseMade(line); made != "" && (made.IsPullRequest() && opens || !made.IsPullRequest() && commits) {
			lines = append(lines, strings.TrimSpace(line))
			opens = opens && !made.IsPullRequest() // any later URL is of something else
		}
	}
	return lines
}

// ParseMade reads a line such as "[main 1a2b3c4] The subject", or one with a pull request's URL.
func ParseMade(line string) (made Made, subject string) {
	const shortestHash = 7
	if head, subject, found := strings.Cut(strings.TrimSpace(line), "] "); found && strings.HasPrefix(head, "[") {
		if i := strings.LastIndexByte(head, ' ') + 1; i > 0 && len(head)-i >= shortestHash && strings.Trim(head[i:], "0123456789abcdef") == "" {
			return Made(head[i:]), subject
		}
	}
	for url := range strings.FieldsFuncSeq(line, func(r rune) bool { return r <= ' ' || r == '"' }) {
		rest := strings.TrimRight(url, "0123456789")
		if strings.HasPrefix(url, "https://") && rest != url && (strings.HasSuffix(rest, "/pull/") || strings.HasSuffix(rest, "/merge_requests/")) {
			return Made(url), ""
		}
	}
	return "", ""
}

// SessionsThatName returns the sessions in whose record a text occurs. Those that made something
// with that name are among them.
func SessionsThatName(tx *store.Tx, text string) ([]int64, error) {
	return store.Column[int64](tx, "SELECT DISTINCT session_id FROM activity CROSS JOIN source ON source.id = source_id WHERE instr(data, CAST(? AS BLOB))", text)
}
