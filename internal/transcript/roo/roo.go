// Package roo reads the tasks of Roo Code, and of its successor Zoo Code. Both keep them as Cline
// once did, so package tasks does the reading.
package roo

import (
	"path/filepath"

	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/tasks"
)

// Agent is the [transcript.Agent] for Roo Code.
type Agent struct{ tasks.Reader }

// New returns an Agent that looks in each editor's folder, and in that of Roo Code's own command line.
func New(cfg *config.Config) *Agent {
	folders := tasks.InEditors(cfg, "rooveterinaryinc.roo-cline")
	for _, successor := range tasks.InEditors(cfg, "zoocodeorganization.zoo-code") {
		folders = append(folders, transcript.Root{Path: successor.Path, IsMinor: true})
	}
	if commandLine := cfg.Place("", "~/.vscode-mock/global-storage"); commandLine != "" {
		folders = append(folders, transcript.Root{Path: filepath.Join(commandLine, "tasks"), IsMinor: true})
	}
	return &Agent{tasks.Reader{Folders: folders, InputHasCache: true}}
}

// Name implements [transcript.Agent].
func (*Agent) Name() string { return "roo" }

// Version implements [transcript.Agent].
func (*Agent) Version() int { return 1 }

// ResumeCommand implements [transcript.Agent].
func (*Agent) ResumeCommand(string) []string { return nil }
