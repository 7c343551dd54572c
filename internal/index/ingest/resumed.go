package ingest

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/store"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

// A session may be too old for the watch list, and yet be resumed. Then a hook says so, or the
// agent's log has a prompt of it.

// ResumedFile has the ids of the last sessions that hooks saw resumed, one to a line.
const ResumedFile = "resumed"

// NoteResumed has queries look at a session's transcript, however old it is.
func NoteResumed(stateDir, session string) error {
	const most = 16
	sessions := slices.DeleteFunc(resumedIn(stateDir), func(other string) bool { return other == session })
	sessions = append(sessions[max(0, len(sessions)+1-most):], session)
	return os.WriteFile(filepath.Join(stateDir, ResumedFile), []byte(strings.Join(sessions, "\n")+"\n"), 0o600) // only a hint, and not worth a wait for the disk
}

func resumedIn(stateDir string) []string {
	data, _ := os.ReadFile(filepath.Join(stateDir, ResumedFile)) // most users have none
	return strings.Fields(string(data))
}

// lastPrompted returns the sessions of the last prompts in an agent's log.
func lastPrompted(agent transcript.Agent) (sessions []string) {
	const end = 8 << 10
	log, hasLog := agent.(transcript.PromptLogger)
	if !hasLog {
		return nil
	}
	file, info, err := jsonl.OpenRegular(log.PromptLog())
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-end), end)) // what was read will do
	for line := range bytes.Lines(data) {
		if session, _, ok := log.ParsePrompt(line); ok && !slices.Contains(sessions, session) {
			sessions = append(sessions, session)
		}
	}
	return sessions
}

// noteResumed has the folder listed of each such session that the list lacks.
func (c *Check) noteResumed(tx *store.Tx, list watchList) error {
	for _, session := range append(resumedIn(stateDirOf(c.ix.Store)), lastPrompted(transcript.AgentNamed(c.ix.Agents, list.agent))...) {
		main, isStored, err := store.First(tx, `SELECT folder, name FROM session CROSS JOIN source ON source.id = main_source
			WHERE key = ? AND session.agent = ? AND NOT source.gone`, func(w *watched) []any { return []any{&w.folder, &w.name} }, session, list.agent)
		if err != nil {
			return err
		}
		if isStored && !bytes.Contains(list.data, []byte(main.name)) {
			c.note(folderKey{list.agent, main.folder}, main.name)
		}
	}
	return nil
}
