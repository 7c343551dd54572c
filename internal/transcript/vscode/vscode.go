// Package vscode reads the chats of GitHub Copilot in VS Code. Under an editor's User folder lie
//
//	workspaceStorage/<workspace>/chatSessions/<session>.json     a chat, saved whole
//	workspaceStorage/<workspace>/chatSessions/<session>.jsonl    a log of changes to one (log.go)
//	globalStorage/emptyWindowChatSessions/                       the same, with no folder open
package vscode

import (
	"iter"
	"path/filepath"
	"strings"

	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/editor"
	"lore/internal/transcript/snapshot"
)

const chatsFolder = "chatSessions"

// Agent is the [transcript.Agent] for Copilot Chat.
type Agent struct{ roots []transcript.Root }

// New returns an Agent that looks in each editor's folder.
func New(cfg *config.Config) *Agent {
	a := new(Agent)
	for _, dir := range editor.UserDirs(cfg) {
		a.roots = append(a.roots, transcript.Root{Path: filepath.Join(dir, "workspaceStorage"), IsMinor: len(a.roots) > 0},
			transcript.Root{Path: filepath.Join(dir, "globalStorage", "emptyWindowChatSessions"), Flat: true})
	}
	return a
}

// Name implements [transcript.Agent].
func (*Agent) Name() string { return "vscode" }

// Version implements [transcript.Agent].
func (*Agent) Version() int { return 1 }

// ResumeCommand implements [transcript.Agent].
func (*Agent) ResumeCommand(string) []string { return nil }

// Roots implements [transcript.Agent].
func (a *Agent) Roots() []transcript.Root { return a.roots }

// Wants implements [transcript.Agent].
func (*Agent) Wants(name string, isDir bool, depth int) bool {
	if isDir {
		return depth == 1 || depth == 2 && name == chatsFolder
	}
	isChat := filepath.Ext(name) == ".json" || isLog(name)
	return depth != 2 && isChat && !strings.HasPrefix(name, ".")
}

func isLog(path string) bool { return filepath.Ext(path) == ".jsonl" }

// Sources implements [transcript.Agent].
func (*Agent) Sources(folder string, files []transcript.File) ([]transcript.Source, error) {
	return transcript.OnePerFile(folder, files), nil
}

func workspaceOf(chat string) string { return filepath.Dir(filepath.Dir(chat)) }

// Files implements [transcript.Agent].
func (*Agent) Files(source transcript.Source) []string {
	return []string{source.Path, filepath.Join(workspaceOf(source.Path), editor.WorkspaceFile)}
}

// Resaves implements [transcript.Resaver]. A long log is written anew as one line.
func (*Agent) Resaves(string) bool { return true }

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
		data, err := snapshot.ReadFile(path)
		if err != nil {
			return err
		}
		var problems []error
		if isLog(path) {
			data, problems = replay(data)
		}
		d.Batch.Session = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		d.Batch.Dir = editor.FolderOf(workspaceOf(path))
		err = readChat(d, data)
		for _, problem := range problems {
			d.Problem(problem)
		}
		return err
	})
}
