package claude

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/transcript"
)

// PromptLog implements [transcript.PromptLogger].
func (a *Agent) PromptLog() string { return filepath.Join(a.configDir, "history.jsonl") }

// ParsePrompt implements [transcript.PromptLogger]. What was pasted follows what was typed, unless
// it was so long that only its hash is there.
func (*Agent) ParsePrompt(line []byte) (session string, m transcript.Message, ok bool) {
	var entry struct {
		Display, Project, SessionID string
		Timestamp                   int64
		PastedContents              map[string]struct{ Type, Content string }
	}
	if json.Unmarshal(line, &entry) != nil || entry.Timestamp <= 0 {
		return "", m, false
	}
	m.Type, m.Text, m.Time, m.Dir = transcript.Prompt, strings.TrimSpace(entry.Display), entry.Timestamp, entry.Project
	if name, _, hasMore := strings.Cut(m.Text, " "); strings.HasPrefix(name, "/") && strings.Count(name, "/") == 1 {
		m.Type = transcript.Command
		if !hasMore {
			return "", m, false
		}
	}
	for _, number := range slices.Sorted(maps.Keys(entry.PastedContents)) {
		if paste := entry.PastedContents[number]; paste.Type == "text" && paste.Content != "" {
			m.Text += "\n" + paste.Content
		}
	}
	return entry.SessionID, m, m.Text != ""
}
