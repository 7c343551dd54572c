// Package droid reads the sessions of Factory's Droid:
//
//	sessions/<project>/<session>.jsonl           a main thread or a subagent; its first line says which
//	sessions/<project>/<session>.settings.json   its model, and the total of its tokens
//
// A fork begins with copies of its origin's lines, and counts its tokens from nothing.
package droid

import (
	"iter"
	"path/filepath"
	"strings"

	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/loose"
	"lore/internal/transcript/snapshot"
)

const suffix, settingsSuffix = ".jsonl", ".settings.json"

// Agent is the [transcript.Agent] for Droid.
type Agent struct{ home string }

// New returns an Agent that looks where Droid does.
func New(cfg *config.Config) *Agent { return &Agent{cfg.Place("FACTORY_HOME_OVERRIDE", "~/")} }

// Name implements [transcript.Agent].
func (*Agent) Name() string { return "droid" }

// Version implements [transcript.Agent].
func (*Agent) Version() int { return 1 }

// ResumeCommand implements [transcript.Agent].
func (*Agent) ResumeCommand(session string) []string { return []string{"droid", "--resume=" + session} }

// Roots implements [transcript.Agent].
func (a *Agent) Roots() []transcript.Root {
	if a.home == "" {
		return nil
	}
	return []transcript.Root{{Path: filepath.Join(a.home, ".factory", "sessions")}}
}

// Wants implements [transcript.Agent].
func (*Agent) Wants(name string, isDir bool, depth int) bool {
	if isDir {
		return depth == 1
	}
	return (strings.HasSuffix(name, suffix) || strings.HasSuffix(name, settingsSuffix)) && !strings.HasPrefix(name, ".")
}

func settingsOf(path string) string { return strings.TrimSuffix(path, suffix) + settingsSuffix }

// Sources implements [transcript.Agent].
func (*Agent) Sources(folder string, files []transcript.File) (sources []transcript.Source, err error) {
	stamps := map[string]uint64{}
	for _, f := range files {
		stamps[f.Name] = f.Stamp
	}
	for _, f := range files {
		if strings.HasSuffix(f.Name, suffix) {
			f.Stamp += stamps[settingsOf(f.Name)]
			sources = append(sources, f.SourceIn(folder))
		}
	}
	return sources, nil
}

// Files implements [transcript.Agent].
func (*Agent) Files(source transcript.Source) []string {
	return []string{source.Path, settingsOf(source.Path)}
}

// Resaves implements [transcript.Resaver].
func (*Agent) Resaves(path string) bool { return strings.HasSuffix(path, settingsSuffix) }

// Holds implements [transcript.Agent].
func (*Agent) Holds(source transcript.Source, covered transcript.Checkpoint) bool {
	return jsonl.Holds(source.Path, covered)
}

// Read implements [transcript.Agent].
func (*Agent) Read(source transcript.Source, from transcript.Checkpoint) iter.Seq2[*transcript.Batch, error] {
	return jsonl.Follow(source.Path, from, func(file *jsonl.File, s *state) jsonl.Parser {
		data, _ := snapshot.ReadFile(settingsOf(source.Path)) // without it, the usage is unknown
		return &parser{s, file, strings.TrimSuffix(filepath.Base(source.Path), suffix), loose.Decode[settings](data)}
	})
}
