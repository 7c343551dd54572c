// Package gemini reads the sessions of Gemini CLI. Under .gemini/tmp lie
//
//	<project>/chats/session-<time>-<id>.jsonl   a log of changes to a list of messages
//	<project>/chats/session-<time>-<id>.json    the whole list, in earlier releases
//	<project>/chats/<session>/<id>.jsonl        a subagent
//	<project>/.project_root                     the folder that the project stands for
//
// Resuming a .json session copies it to a log. Both are read, and their messages and responses
// have the same ids, so each counts once.
package gemini

import (
	"iter"
	"path/filepath"
	"strings"

	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

// Agent is the [transcript.Agent] for Gemini CLI.
type Agent struct{ home string }

// New returns an Agent that looks where Gemini CLI does.
func New(cfg *config.Config) *Agent { return &Agent{cfg.Place("GEMINI_CLI_HOME", "~/")} }

// Name implements [transcript.Agent].
func (*Agent) Name() string { return "gemini" }

// Version implements [transcript.Agent].
func (*Agent) Version() int { return 4 }

// Roots implements [transcript.Agent].
func (a *Agent) Roots() []transcript.Root {
	if a.home == "" {
		return nil
	}
	return []transcript.Root{
		{Path: filepath.Join(a.home, ".gemini", "tmp")},
		{Path: filepath.Join(a.home, ".cache", ".gemini", "tmp")}, // when it runs in macOS's sandbox
	}
}

// Sources implements [transcript.Agent].
func (*Agent) Sources(folder string, files []transcript.File) ([]transcript.Source, error) {
	return transcript.OnePerFile(folder, files), nil
}

// Wants implements [transcript.Agent].
func (*Agent) Wants(name string, isDir bool, depth int) bool {
	if isDir {
		return depth == 1 || depth == 2 && name == chatsFolder || depth == 3
	}
	isChat := strings.HasSuffix(name, ".jsonl") || isSnapshot(name)
	return isChat && (depth == 3 && strings.HasPrefix(name, "session-") || depth > 3 && !strings.HasPrefix(name, "."))
}

// Files implements [transcript.Agent].
func (*Agent) Files(source transcript.Source) []string {
	return []string{source.Path, filepath.Join(locate(source.Path).project, rootMarker)}
}

// Resaves implements [transcript.Resaver].
func (*Agent) Resaves(path string) bool { return isSnapshot(path) }

// Holds implements [transcript.Agent].
func (*Agent) Holds(source transcript.Source, covered transcript.Checkpoint) bool {
	if isSnapshot(source.Path) {
		return snapshotHolds(source.Path, covered)
	}
	return jsonl.Holds(source.Path, covered)
}

// ResumeCommand implements [transcript.Agent].
func (*Agent) ResumeCommand(session string) []string {
	return []string{"gemini", "--resume=" + session}
}

// Read implements [transcript.Agent].
func (*Agent) Read(source transcript.Source, from transcript.Checkpoint) iter.Seq2[*transcript.Batch, error] {
	if isSnapshot(source.Path) {
		return readSnapshot(source.Path)
	}
	return jsonl.Follow(source.Path, from, func(_ *jsonl.File, s *state) jsonl.Parser { return &chat{s, locate(source.Path)} })
}
