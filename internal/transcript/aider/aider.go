// Package aider reads the history that Aider appends to .aider.chat.history.md, in the top folder of
// each project. Every start of Aider is a session (history.go), written as markdown (reader.go).
// There is no list of those files, so lore keeps one (folders.go).
package aider

import (
	"io"
	"iter"
	"path/filepath"
	"sync"

	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/extract"
	"lore/internal/transcript/snapshot"
)

const historyFile = ".aider.chat.history.md"

// Agent is the [transcript.Agent] for Aider.
type Agent struct {
	config *config.Config

	mu      sync.Mutex
	folders []string // nil until they are read
	last    history  // since its sessions are read one after another
}

// New returns an Agent that reads the folders in which Aider has been found.
func New(cfg *config.Config) *Agent { return &Agent{config: cfg} }

// Name implements [transcript.Agent].
func (*Agent) Name() string { return "aider" }

// Version implements [transcript.Agent].
func (*Agent) Version() int { return 1 }

// ResumeCommand implements [transcript.Agent].
func (*Agent) ResumeCommand(string) []string { return nil }

// CountsIDs implements [transcript.IDCounter].
func (*Agent) CountsIDs() {}

// Wants implements [transcript.Agent].
func (*Agent) Wants(name string, isDir bool, _ int) bool { return !isDir && name == historyFile }

// Sources implements [transcript.Agent].
func (a *Agent) Sources(folder string, _ []transcript.File) (sources []transcript.Source, err error) {
	path := filepath.Join(folder, historyFile)
	sessions, err := a.sessionsIn(path)
	for _, s := range sessions {
		sources = append(sources, transcript.Source{Path: extract.Path(path, s.id), Size: int64(len(s.text)), Stamp: s.stamp()})
	}
	return sources, err
}

// Files implements [transcript.Agent].
func (*Agent) Files(transcript.Source) []string { return nil }

// Extract implements [transcript.Extractor].
func (a *Agent) Extract(source transcript.Source, to io.Writer) error {
	return extract.Source[record](a.records).Write(source.Path, to)
}

// Holds implements [transcript.Agent].
func (a *Agent) Holds(source transcript.Source, covered transcript.Checkpoint) bool {
	return snapshot.Holds(a.opener(source.Path), covered)
}

// Read implements [transcript.Agent].
func (a *Agent) Read(source transcript.Source, from transcript.Checkpoint) iter.Seq2[*transcript.Batch, error] {
	return snapshot.Follow(a.opener(source.Path), from)
}

func (a *Agent) opener(path string) snapshot.Opener {
	return snapshot.Drafted(func(d *snapshot.Draft) error {
		_, d.Batch.Session = extract.Split(path)
		return extract.Source[record](a.records).Open(path, func(each extract.Each[record]) error {
			return each(func(r *record) error { return readSession(d, r) })
		})
	})
}
