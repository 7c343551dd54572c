// Package codex reads the Codex CLI's transcripts, which it calls rollouts.
//
// Under its home lie
//
//	sessions/YYYY/MM/DD/rollout-<time>-<id>.jsonl[.zst]   a main thread or a subagent
//	archived_sessions/rollout-<time>-<id>.jsonl[.zst]     the same, put away
//	session_index.jsonl                                   the names of sessions
//
// A line is {timestamp, type, payload}; the earliest releases wrote a header and then bare
// payloads. A fork or subagent may begin with a replay of its parent, stamped anew and with no
// ids on most records, so ids are made from the turn and the content (identity.go). A message's
// Seq is its line's byte offset.
package codex

import (
	"iter"
	"path/filepath"
	"strings"

	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

const (
	rolloutSuffix = ".jsonl"
	namesFile     = "session_index.jsonl"
)

// Agent is the [transcript.Agent] for Codex.
type Agent struct{ home string }

// New returns an Agent that reads $CODEX_HOME, or ~/.codex.
func New(cfg *config.Config) *Agent { return &Agent{cfg.Place("CODEX_HOME", "~/.codex")} }

// Name implements [transcript.Agent].
func (*Agent) Name() string { return "codex" }

// Version implements [transcript.Agent].
func (*Agent) Version() int { return 4 }

// ResumeCommand implements [transcript.Agent].
func (*Agent) ResumeCommand(session string) []string {
	if strings.HasPrefix(session, "-") {
		return []string{"codex", "resume", "--", session}
	}
	return []string{"codex", "resume", session}
}

// Roots implements [transcript.Agent].
func (a *Agent) Roots() []transcript.Root {
	if a.home == "" {
		return nil
	}
	return []transcript.Root{
		{Path: filepath.Join(a.home, "sessions")},
		{Path: filepath.Join(a.home, "archived_sessions")},
		{Path: a.home, Flat: true},
	}
}

// Wants implements [transcript.Agent].
func (*Agent) Wants(name string, isDir bool, depth int) bool {
	if isDir {
		const dayDepth = 3
		return depth <= dayDepth
	}
	return name == namesFile ||
		strings.HasPrefix(name, "rollout-") && strings.HasSuffix(strings.TrimSuffix(name, jsonl.CompressedSuffix), rolloutSuffix)
}

// Sources implements [transcript.Agent]. While a rollout is there in both forms, as it is
// during compression, only the plain one counts.
func (*Agent) Sources(folder string, files []transcript.File) ([]transcript.Source, error) {
	superseded := map[string]bool{}
	for _, f := range files {
		superseded[f.Name+jsonl.CompressedSuffix] = true
	}
	var sources []transcript.Source
	for _, f := range files {
		if !superseded[f.Name] {
			sources = append(sources, f.SourceIn(folder))
		}
	}
	return sources, nil
}

// Files implements [transcript.Agent].
func (*Agent) Files(source transcript.Source) []string {
	if filepath.Base(source.Path) == namesFile {
		return nil
	}
	return []string{source.Path}
}

// Holds implements [transcript.Agent].
func (*Agent) Holds(source transcript.Source, covered transcript.Checkpoint) bool {
	return jsonl.Holds(source.Path, covered)
}

// Read implements [transcript.Agent].
func (a *Agent) Read(source transcript.Source, from transcript.Checkpoint) iter.Seq2[*transcript.Batch, error] {
	name := filepath.Base(source.Path)
	if name == namesFile {
		return jsonl.Follow(source.Path, from, func(*jsonl.File, *struct{}) jsonl.Parser { return namesParser{} })
	}
	return jsonl.Follow(source.Path, from, func(file *jsonl.File, s *state) jsonl.Parser {
		return &parser{state: s, file: file, agent: a, path: source.Path}
	})
}

func idInName(name string) string {
	stem, _, _ := strings.Cut(name, rolloutSuffix)
	return stem[max(0, len(stem)-uuidLength):]
}
