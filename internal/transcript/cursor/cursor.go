// Package cursor reads the sessions of Cursor's agent. Under ~/.cursor lie
//
//	projects/<project>/agent-transcripts/<session>/<session>.jsonl       a main thread
//	projects/<project>/agent-transcripts/<session>/subagents/<id>.jsonl  a subagent
//	chats/<workspace>/<session>/store.db                                 the CLI's own record
//
// Only a store.db has the tools' results, so a transcript gives way to the store.db of its
// session. Neither has usage.
package cursor

import (
	"iter"
	"path/filepath"
	"strings"

	"lore/internal/system/config"
	"lore/internal/transcript"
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
type Agent struct{ dir string }

// New returns an Agent that reads Cursor's folder.
func New(cfg *config.Config) *Agent { return &Agent{cfg.Place("CURSOR_CONFIG_DIR", "~/.cursor")} }

// Name implements [transcript.Agent].
func (*Agent) Name() string { return "cursor" }

// Version implements [transcript.Agent].
func (*Agent) Version() int { return 3 }

// GuessesDirs implements [transcript.DirGuesser].
func (*Agent) GuessesDirs() {}

// ResumeCommand implements [transcript.Agent].
func (*Agent) ResumeCommand(session string) []string {
	return []string{"cursor-agent", "--resume=" + session}
}

// Roots implements [transcript.Agent].
func (a *Agent) Roots() []transcript.Root {
	if a.dir == "" {
		return nil
	}
	return []transcript.Root{{Path: filepath.Join(a.dir, "projects")}, {Path: filepath.Join(a.dir, "chats")}}
}

// Wants implements [transcript.Agent].
func (*Agent) Wants(name string, isDir bool, depth int) bool {
	const uuidLength = 36
	switch {
	case !isDir:
		return depth > 2 && (name == chatFile || name == chatLog || strings.HasSuffix(name, transcriptSuffix) && !strings.HasPrefix(name, "."))
	case depth == 2:
		return name == transcriptsFolder || len(name) >= uuidLength
	}
	return depth < 4 || depth == 4 && name == subagentsFolder
}

// Sources implements [transcript.Agent].
func (*Agent) Sources(folder string, files []transcript.File) (sources []transcript.Source, err error) {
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
		case loc.hasChat():
			source.Stamp++
		}
		sources = append(sources, source)
	}
	return sources, nil
}

// Files implements [transcript.Agent]. A database that is in use cannot be copied as a file.
func (*Agent) Files(source transcript.Source) []string {
	if filepath.Base(source.Path) == chatFile {
		return nil
	}
	return []string{source.Path}
}

// CountsIDs implements [transcript.IDCounter].
func (*Agent) CountsIDs() {}

// Holds implements [transcript.Agent].
func (*Agent) Holds(source transcript.Source, covered transcript.Checkpoint) bool {
	if filepath.Base(source.Path) == chatFile {
		return snapshot.Holds(chatOpener(source.Path), covered)
	}
	return jsonl.Holds(source.Path, covered)
}

// Read implements [transcript.Agent].
func (*Agent) Read(source transcript.Source, from transcript.Checkpoint) iter.Seq2[*transcript.Batch, error] {
	if filepath.Base(source.Path) == chatFile {
		return snapshot.Follow(chatOpener(source.Path), from)
	}
	return followTranscript(source.Path, from)
}
