// Package copilot reads the sessions of GitHub Copilot CLI:
//
//	session-state/<session>/events.jsonl
//	session-state/<session>.jsonl          in early releases
//
// Subagents share their session's file. Most releases record usage only when the client exits, as
// totals by model (usage.go).
package copilot

import (
	"iter"
	"path/filepath"
	"strings"

	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

const eventsFile = "events.jsonl"

// Agent is the [transcript.Agent] for Copilot CLI.
type Agent struct{ home string }

// New returns an Agent that looks where Copilot CLI does.
func New(cfg *config.Config) *Agent { return &Agent{cfg.Place("COPILOT_HOME", "~/.copilot")} }

// Name implements [transcript.Agent].
func (*Agent) Name() string { return "copilot" }

// Version implements [transcript.Agent].
func (*Agent) Version() int { return 5 }

// Roots implements [transcript.Agent].
func (a *Agent) Roots() []transcript.Root {
	if a.home == "" {
		return nil
	}
	return []transcript.Root{{Path: filepath.Join(a.home, "session-state")}}
}

// Sources implements [transcript.Agent].
func (*Agent) Sources(folder string, files []transcript.File) ([]transcript.Source, error) {
	return transcript.OnePerFile(folder, files), nil
}

// Holds implements [transcript.Agent].
func (*Agent) Holds(source transcript.Source, covered transcript.Checkpoint) bool {
	return jsonl.Holds(source.Path, covered)
}

// Files implements [transcript.Agent]. The client lists sessions by their workspace.yaml.
func (*Agent) Files(source transcript.Source) []string {
	if folder, name := filepath.Split(source.Path); name == eventsFile {
		return []string{source.Path, folder + "workspace.yaml"}
	}
	return []string{source.Path}
}

// Resaves implements [transcript.Resaver].
func (*Agent) Resaves(path string) bool { return !strings.HasSuffix(path, ".jsonl") }

// Wants implements [transcript.Agent].
func (*Agent) Wants(name string, isDir bool, depth int) bool {
	if depth > 1 {
		return !isDir && name == eventsFile
	}
	return !strings.HasPrefix(name, ".") && (isDir || strings.HasSuffix(name, ".jsonl"))
}

// ResumeCommand implements [transcript.Agent].
func (*Agent) ResumeCommand(session string) []string {
	return []string{"copilot", "--resume=" + session}
}

// Read implements [transcript.Agent].
func (*Agent) Read(source transcript.Source, from transcript.Checkpoint) iter.Seq2[*transcript.Batch, error] {
	folder, name := filepath.Split(source.Path)
	session := strings.TrimSuffix(name, ".jsonl")
	if name == eventsFile {
		session = filepath.Base(folder)
	}
	return jsonl.Follow(source.Path, from, func(file *jsonl.File, s *state) jsonl.Parser { return &parser{s, file, session} })
}
