// Package kimi reads the sessions of Kimi Code, and of Kimi CLI, which came before it:
//
//	.kimi-code/sessions/<project>/<session>/agents/<main or subagent>/wire.jsonl   (wire.go)
//	.kimi-code/sessions/<project>/<session>/state.json                             its folder and title
//	.kimi/sessions/<hash of the folder>/<session>/wire.jsonl                       (older.go)
//
// A fork is a copy of the session's folder. A session that was imported from the one into the other is
// read from the older file, and only what was added since from the newer.
package kimi

import (
	"iter"
	"os"
	"path/filepath"
	"strings"

	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/loose"
	"lore/internal/transcript/snapshot"
)

const wireFile, stateFile, agentsFolder = "wire.jsonl", "state.json", "agents"

// Agent is the [transcript.Agent] for Kimi.
type Agent struct{ dir, olderDir string }

// New returns an Agent that looks where both do.
func New(cfg *config.Config) *Agent {
	return &Agent{cfg.Place("KIMI_CODE_HOME", "~/.kimi-code"), cfg.Place("KIMI_SHARE_DIR", "~/.kimi")}
}

// Name implements [transcript.Agent].
func (*Agent) Name() string { return "kimi" }

// Version implements [transcript.Agent].
func (*Agent) Version() int { return 1 }

// ResumeCommand implements [transcript.Agent].
func (*Agent) ResumeCommand(session string) []string { return []string{"kimi", "--session=" + session} }

// Roots implements [transcript.Agent].
func (a *Agent) Roots() (roots []transcript.Root) {
	for _, dir := range [...]string{a.dir, a.olderDir} {
		if dir != "" {
			roots = append(roots, transcript.Root{Path: filepath.Join(dir, "sessions"), IsMinor: dir != a.dir})
		}
	}
	return roots
}

// Wants implements [transcript.Agent].
func (*Agent) Wants(name string, isDir bool, depth int) bool {
	if isDir {
		return depth <= 4 && !strings.HasPrefix(name, ".") && (depth != 3 || name == agentsFolder)
	}
	return name == wireFile
}

func isOlder(wire string) bool { return filepath.Base(filepath.Join(wire, "..", "..")) != agentsFolder }

func sessionFolder(wire string) string { return filepath.Join(wire, "..", "..", "..") }

// Sources implements [transcript.Agent].
func (*Agent) Sources(folder string, files []transcript.File) ([]transcript.Source, error) {
	source := files[0].SourceIn(folder)
	if info, err := os.Stat(filepath.Join(sessionFolder(source.Path), stateFile)); err == nil {
		source.Stamp += uint64(info.ModTime().UnixNano())
	}
	return []transcript.Source{source}, nil
}

// Files implements [transcript.Agent].
func (*Agent) Files(source transcript.Source) []string {
	if isOlder(source.Path) {
		return []string{source.Path}
	}
	return []string{source.Path, filepath.Join(sessionFolder(source.Path), stateFile)}
}

// Resaves implements [transcript.Resaver]. An older file only grows, but is read whole.
func (*Agent) Resaves(path string) bool { return isOlder(path) }

// Holds implements [transcript.Agent].
func (a *Agent) Holds(source transcript.Source, covered transcript.Checkpoint) bool {
	if isOlder(source.Path) {
		return snapshot.Holds(a.olderOpener(source.Path), covered)
	}
	return jsonl.Holds(source.Path, covered)
}

// Read implements [transcript.Agent].
func (a *Agent) Read(source transcript.Source, from transcript.Checkpoint) iter.Seq2[*transcript.Batch, error] {
	if isOlder(source.Path) {
		return snapshot.Follow(a.olderOpener(source.Path), from)
	}
	return jsonl.Follow(source.Path, from, func(file *jsonl.File, s *state) jsonl.Parser {
		folder := sessionFolder(source.Path)
		data, _ := snapshot.ReadFile(filepath.Join(folder, stateFile)) // without it, there may be no project
		p := &parser{state: s, file: file, session: filepath.Base(folder), facts: loose.Decode[facts](data)}
		if name := filepath.Base(filepath.Dir(source.Path)); name != "main" {
			p.thread = name
		}
		return p
	})
}
