// Package goose reads the sessions of Goose, from sessions.db. It does not read the files of lines
// from before release 1.10, which Goose has imported into that.
package goose

import (
	"io"
	"iter"
	"path/filepath"
	"runtime"
	"strings"

	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/extract"
	"lore/internal/transcript/snapshot"
)

const databaseFile = "sessions.db"

// Agent is the [transcript.Agent] for Goose.
type Agent struct{ roots []transcript.Root }

// New returns an Agent that looks where Goose does.
func New(cfg *config.Config) *Agent {
	base, below := cfg.Place("GOOSE_PATH_ROOT", ""), "data"
	switch {
	case base != "":
	case runtime.GOOS == "windows":
		base, below = cfg.Place("APPDATA", "~/AppData/Roaming"), "Block/goose/data"
	default:
		base, below = cfg.Place("XDG_DATA_HOME", "~/.local/share"), "goose"
	}
	if base == "" {
		return &Agent{}
	}
	return &Agent{[]transcript.Root{{Path: filepath.Join(base, below, "sessions"), Flat: true}}}
}

// Name implements [transcript.Agent].
func (*Agent) Name() string { return "goose" }

// Version implements [transcript.Agent].
func (*Agent) Version() int { return 1 }

// ResumeCommand implements [transcript.Agent].
func (*Agent) ResumeCommand(session string) []string {
	id, _, _ := strings.Cut(session, timeMark)
	return []string{"goose", "session", "--resume", "--session-id=" + id}
}

// Roots implements [transcript.Agent].
func (a *Agent) Roots() []transcript.Root { return a.roots }

// Wants implements [transcript.Agent].
func (*Agent) Wants(name string, isDir bool, _ int) bool {
	return !isDir && extract.IsPartOf(databaseFile, name)
}

// Sources implements [transcript.Agent].
func (*Agent) Sources(folder string, _ []transcript.File) ([]transcript.Source, error) {
	return tables().Sources(filepath.Join(folder, databaseFile), sessionStamps)
}

// Files implements [transcript.Agent].
func (*Agent) Files(transcript.Source) []string { return nil }

// Extract implements [transcript.Extractor].
func (*Agent) Extract(source transcript.Source, to io.Writer) error {
	return rows().Write(source.Path, to)
}

// Holds implements [transcript.Agent].
func (*Agent) Holds(source transcript.Source, covered transcript.Checkpoint) bool {
	return snapshot.Holds(opener(source.Path), covered)
}

// Read implements [transcript.Agent].
func (*Agent) Read(source transcript.Source, from transcript.Checkpoint) iter.Seq2[*transcript.Batch, error] {
	return snapshot.Follow(opener(source.Path), from)
}

func opener(path string) snapshot.Opener {
	return snapshot.Drafted(func(d *snapshot.Draft) error {
		r := reader{Draft: d}
		err := rows().Open(path, func(each extract.Each[row]) error { return each(r.readRow) })
		r.chargeTotal()
		return err
	})
}
