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
	const enoughLines, mostBytes = 8, 4 << 20
	log, hasLog := agent.(transcript.PromptLogger)
	if !hasLog {
		return nil
	}
	file, info, err := jsonl.OpenRegular(log.PromptLog())
	if err != nil {
		return nil
	}
	defer file.Close()
	var data []byte
	for end := int64(8 << 10); end <= mostBytes; end *= 8 { // a line has all that was pasted into its prompt
		data, _ = io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-end), end)) // what was read will do
		if end >= info.Size() || bytes.Count(data, []byte("\n")) > enoughLines {
			break
		}
	}
	for line := range bytes.Lines(data) {
		if session, _, ok := log.ParsePrompt(line); ok && !slices.Contains(sessions, session) {
			sessions = append(sessions, session)
		}
	}
	return sessions
}

// noteResumed has the folders listed of whatever the list lacks of those sessions, and of one that the query names.
func (c *Check) noteResumed(tx *store.Tx, list watchList) error {
	sessions := slices.Concat(resumedIn(stateDirOf(c.ix.Store)), lastPrompted(transcript.AgentNamed(c.ix.Agents, list.agent)))
	if c.ix.AskedAbout != "" {
		sessions = append(sessions, c.ix.AskedAbout)
	}
	for _, prefix := range sessions {
		sources, err := store.All(tx, `SELECT folder, name FROM source WHERE agent = ?2 AND NOT gone AND import_key = 0
			AND session_id = (SELECT id FROM session WHERE key >= ?1 AND key < ?1 || char(0x10FFFF) ORDER BY key LIMIT 1)`,
			func(w *watched) []any { return []any{&w.folder, &w.name} }, prefix, list.agent)
		if err != nil {
			return err
		}
		for _, source := range sources {
			folder := folderKey{list.agent, source.folder}
			if c.changed[folder] == nil && !bytes.Contains(list.data, []byte(source.name)) {
				c.note(folder, source.name)
			}
		}
	}
	return nil
}
