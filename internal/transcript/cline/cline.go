// Package cline reads the sessions of Cline, from its command line and its editor extension:
//
//	sessions/<session>/<session>.messages.json   the main thread
//	sessions/<session>/<agent>.messages.json     a subagent
//	sessions/<session>/<session>.json            its folder and title
//
// Each is saved whole, again and again. Before release 4 there were task folders, which package tasks reads.
package cline

import (
	"cmp"
	"iter"
	"path/filepath"
	"strings"

	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/snapshot"
	"lore/internal/transcript/tasks"
)

const messagesSuffix = ".messages.json"

// Agent is the [transcript.Agent] for Cline.
type Agent struct{ tasks.Reader }

// New returns an Agent that looks where Cline's own variables say.
func New(cfg *config.Config) *Agent {
	a := new(Agent)
	data := cfg.Place("CLINE_DATA_DIR", "")
	if home := cfg.Place("CLINE_DIR", "~/.cline"); home != "" {
		data = cmp.Or(data, filepath.Join(home, "data"))
	}
	if data != "" {
		sessions := cmp.Or(cfg.Place("CLINE_SESSION_DATA_DIR", ""), filepath.Join(data, "sessions"))
		a.Folders = []transcript.Root{{Path: sessions}, {Path: filepath.Join(data, "tasks"), IsMinor: true}}
	}
	a.Folders = append(a.Folders, tasks.InEditors(cfg, "saoudrizwan.claude-dev")...)
	return a
}

// Name implements [transcript.Agent].
func (*Agent) Name() string { return "cline" }

// Version implements [transcript.Agent].
func (*Agent) Version() int { return 1 }

// ResumeCommand implements [transcript.Agent].
func (*Agent) ResumeCommand(session string) []string { return []string{"cline", "--id=" + session} }

// Wants implements [transcript.Agent].
func (*Agent) Wants(name string, isDir bool, depth int) bool {
	if isDir {
		return depth == 1
	}
	return depth > 1 && strings.HasSuffix(name, ".json") && !strings.HasPrefix(name, ".")
}

func manifestOf(folder string) string { return filepath.Join(folder, filepath.Base(folder)+".json") }

// Sources implements [transcript.Agent].
func (a *Agent) Sources(folder string, files []transcript.File) ([]transcript.Source, error) {
	var manifestStamp uint64
	for _, f := range files {
		if f.Name == filepath.Base(manifestOf(folder)) {
			manifestStamp = f.Stamp
		}
	}
	sources, err := a.Reader.Sources(folder, files)
	for _, f := range files {
		if strings.HasSuffix(f.Name, messagesSuffix) {
			f.Stamp += manifestStamp
			sources = append(sources, f.SourceIn(folder))
		}
	}
	return sources, err
}

// Files implements [transcript.Agent].
func (a *Agent) Files(source transcript.Source) []string {
	if tasks.IsTask(source) {
		return a.Reader.Files(source)
	}
	return []string{source.Path, manifestOf(filepath.Dir(source.Path))}
}

// Holds implements [transcript.Agent].
func (a *Agent) Holds(source transcript.Source, covered transcript.Checkpoint) bool {
	if tasks.IsTask(source) {
		return a.Reader.Holds(source, covered)
	}
	return snapshot.Holds(opener(source.Path), covered)
}

// Read implements [transcript.Agent].
func (a *Agent) Read(source transcript.Source, from transcript.Checkpoint) iter.Seq2[*transcript.Batch, error] {
	if tasks.IsTask(source) {
		return a.Reader.Read(source, from)
	}
	return snapshot.Follow(opener(source.Path), from)
}
