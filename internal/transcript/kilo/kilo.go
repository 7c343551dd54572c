// Package kilo reads the sessions of Kilo. Today it is a fork of OpenCode, with a database of the
// same form. Its extension was a fork of Roo Code before that, and left task folders.
package kilo

import (
	"io"
	"iter"
	"slices"

	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/opencode"
	"lore/internal/transcript/tasks"
)

// Agent is the [transcript.Agent] for Kilo.
type Agent struct {
	database *opencode.Agent
	tasks    tasks.Reader
}

// New returns an Agent that looks for both forms.
func New(cfg *config.Config) *Agent {
	return &Agent{opencode.NewFork(cfg, "kilo"), tasks.Reader{Folders: tasks.InEditors(cfg, "kilocode.kilo-code"), InputHasCache: true}}
}

// Name implements [transcript.Agent].
func (a *Agent) Name() string { return a.database.Name() }

// Version implements [transcript.Agent]. It rises with OpenCode's, and by one for each change to the reading of tasks.
func (a *Agent) Version() int { return a.database.Version() }

// ResumeCommand implements [transcript.Agent].
func (a *Agent) ResumeCommand(session string) []string {
	const uuidLength = 36
	if len(session) == uuidLength { // a task
		return nil
	}
	return a.database.ResumeCommand(session)
}

// Roots implements [transcript.Agent]. It leaves out the folder of JSON files that OpenCode once had.
func (a *Agent) Roots() []transcript.Root {
	databases := slices.DeleteFunc(a.database.Roots(), func(root transcript.Root) bool { return !root.Flat })
	return append(databases, a.tasks.Roots()...)
}

// Wants implements [transcript.Agent].
func (a *Agent) Wants(name string, isDir bool, depth int) bool {
	return a.tasks.Wants(name, isDir, depth) || !isDir && depth == 1 && a.database.Wants(name, isDir, depth)
}

// Sources implements [transcript.Agent].
func (a *Agent) Sources(folder string, files []transcript.File) ([]transcript.Source, error) {
	if slices.ContainsFunc(files, func(f transcript.File) bool { return a.tasks.Wants(f.Name, false, 2) }) {
		return a.tasks.Sources(folder, files)
	}
	return a.database.Sources(folder, files)
}

// Files implements [transcript.Agent].
func (a *Agent) Files(source transcript.Source) []string {
	if tasks.IsTask(source) {
		return a.tasks.Files(source)
	}
	return nil
}

// Extract implements [transcript.Extractor].
func (a *Agent) Extract(source transcript.Source, to io.Writer) error {
	return a.database.Extract(source, to)
}

// Resaves implements [transcript.Resaver].
func (*Agent) Resaves(string) bool { return true }

// Holds implements [transcript.Agent].
func (a *Agent) Holds(source transcript.Source, covered transcript.Checkpoint) bool {
	if tasks.IsTask(source) {
		return a.tasks.Holds(source, covered)
	}
	return a.database.Holds(source, covered)
}

// Read implements [transcript.Agent].
func (a *Agent) Read(source transcript.Source, from transcript.Checkpoint) iter.Seq2[*transcript.Batch, error] {
	if tasks.IsTask(source) {
		return a.tasks.Read(source, from)
	}
	return a.database.Read(source, from)
}
