// Package cursor reads the sessions of Cursor's agent, in its editor and on the command line. Under ~/.cursor lie
//
//	projects/<project>/agent-transcripts/<session>/<session>.jsonl       a main thread
//	projects/<project>/agent-transcripts/<session>/subagents/<id>.jsonl  a subagent
//	chats/<workspace>/<session>/store.db                                 the CLI's own record
//
// and the editor has its own database of chats (editor.go). Only the databases have the tools'
// results, so a transcript gives way to either that has its session.
package cursor

import (
	"cmp"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/editor"
	"lore/internal/transcript/extract"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/snapshot"
)

const (
	transcriptSuffix  = ".jsonl"
	transcriptsFolder = "agent-transcripts"
	subagentsFolder   = "subagents"
	chatFile          = "store.db"
	chatLog           = chatFile + "-wal"
)

// Agent is the [transcript.Agent] for Cursor's agent.
type Agent struct {
	dir, userDir   string
	foldersOfChats func() map[string]string
}

// New returns an Agent that reads Cursor's folders.
func New(cfg *config.Config) *Agent {
	a := &Agent{dir: cfg.Place("CURSOR_CONFIG_DIR", "~/.cursor"), userDir: editor.UserDir(cfg, "Cursor")}
	a.foldersOfChats = sync.OnceValue(func() map[string]string { return readWorkspaces(a.userDir) })
	return a
}

func (a *Agent) editorDir() string { return filepath.Join(a.userDir, editorFolder) }

// Name implements [transcript.Agent].
func (*Agent) Name() string { return "cursor" }

// Version implements [transcript.Agent].
func (*Agent) Version() int { return 4 }

// GuessesDirs implements [transcript.DirGuesser].
func (*Agent) GuessesDirs() {}

// ResumeCommand implements [transcript.Agent].
func (*Agent) ResumeCommand(session string) []string {
	return []string{"cursor-agent", "--resume=" + session}
}

// Roots implements [transcript.Agent].
func (a *Agent) Roots() (roots []transcript.Root) {
	if a.dir != "" {
		roots = []transcript.Root{{Path: filepath.Join(a.dir, "projects")}, {Path: filepath.Join(a.dir, "chats")}}
	}
	if a.userDir != "" {
		roots = append(roots, transcript.Root{Path: a.editorDir(), Flat: true})
	}
	return roots
}

// Wants implements [transcript.Agent].
func (*Agent) Wants(name string, isDir bool, depth int) bool {
	const uuidLength = 36
	switch {
	case !isDir && depth == 1:
		return extract.IsPartOf(editorFile, name)
	case !isDir:
		return depth > 2 && (name == chatFile || name == chatLog || strings.HasSuffix(name, transcriptSuffix) && !strings.HasPrefix(name, "."))
	case depth == 2:
		return name == transcriptsFolder || len(name) >= uuidLength
	}
	return depth < 4 || depth == 4 && name == subagentsFolder
}

// Sources implements [transcript.Agent].
func (a *Agent) Sources(folder string, files []transcript.File) (sources []transcript.Source, err error) {
	if extract.IsPartOf(editorFile, files[0].Name) {
		return editorTables().Sources(filepath.Join(folder, editorFile), chatStamps)
	}
	var logStamp uint64
	for _, f := range files {
		if f.Name == chatLog {
			logStamp = f.Stamp
		}
	}
	for _, f := range files {
		source := f.SourceIn(folder)
		switch loc, isTranscript := locate(source.Path); {
		case f.Name == chatFile:
			source.Stamp += 31 * logStamp
		case !isTranscript:
			continue
		case a.hasInDatabase(loc):
			source.Stamp++
		}
		sources = append(sources, source)
	}
	return sources, nil
}

// hasInDatabase reports whether a transcript's thread is in a database too.
func (a *Agent) hasInDatabase(loc location) bool {
	id := cmp.Or(loc.thread, loc.session)

	// The archive lays a session's files out with their roots side by side.
	_, err := os.Stat(extract.Path(filepath.Join(loc.projectFolder, "..", "..", editorFolder, editorFile), id))
	return err == nil || loc.hasChat() || a.editorHas(id)
}

func isChat(path string) bool { return filepath.Base(path) == chatFile }

func isInEditor(path string) bool {
	file, _ := extract.Split(path)
	return filepath.Base(file) == editorFile
}

// opener returns nil for a transcript.
func (a *Agent) opener(path string) snapshot.Opener {
	switch {
	case isChat(path):
		return chatOpener(path)
	case isInEditor(path):
		return a.editorOpener(path)
	}
	return nil
}

// Files implements [transcript.Agent].
func (*Agent) Files(source transcript.Source) []string {
	if isChat(source.Path) || isInEditor(source.Path) {
		return nil
	}
	return []string{source.Path}
}

// Extract implements [transcript.Extractor].
func (a *Agent) Extract(source transcript.Source, to io.Writer) error {
	if isChat(source.Path) {
		return chatRows().Write(source.Path, to)
	}
	return a.editorRows().Write(source.Path, to)
}

// CountsIDs implements [transcript.IDCounter].
func (*Agent) CountsIDs() {}

// Holds implements [transcript.Agent].
func (a *Agent) Holds(source transcript.Source, covered transcript.Checkpoint) bool {
	if open := a.opener(source.Path); open != nil {
		return snapshot.Holds(open, covered)
	}
	return jsonl.Holds(source.Path, covered)
}

// Read implements [transcript.Agent].
func (a *Agent) Read(source transcript.Source, from transcript.Checkpoint) iter.Seq2[*transcript.Batch, error] {
	if open := a.opener(source.Path); open != nil {
		return snapshot.Follow(open, from)
	}
	return a.followTranscript(source.Path, from)
}
