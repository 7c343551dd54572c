// Package qwen reads the sessions of Qwen Code:
//
//	projects/<project>/chats/<session>.jsonl                 a main thread; also in chats/archive
//	projects/<project>/subagents/<session>/agent-<id>.jsonl  a subagent, beside its .meta.json
//
// It is a fork of Gemini CLI and has its tools, but keeps records of its own form. Every branch of a
// conversation is read, in the order written. A fork begins with marked copies of its origin's lines.
package qwen

import (
	"cmp"
	"iter"
	"path/filepath"
	"strings"

	"lore/internal/system/config"
	"lore/internal/system/textfile"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/loose"
)

const suffix = ".jsonl"

// Agent is the [transcript.Agent] for Qwen Code.
type Agent struct{ dir string }

// New returns an Agent that looks where Qwen Code does.
func New(cfg *config.Config) *Agent {
	return &Agent{cmp.Or(cfg.Place("QWEN_RUNTIME_DIR", ""), cfg.Place("QWEN_HOME", "~/.qwen"))}
}

// Name implements [transcript.Agent].
func (*Agent) Name() string { return "qwen" }

// Version implements [transcript.Agent].
func (*Agent) Version() int { return 1 }

// ResumeCommand implements [transcript.Agent].
func (*Agent) ResumeCommand(session string) []string { return []string{"qwen", "--resume=" + session} }

// Roots implements [transcript.Agent].
func (a *Agent) Roots() []transcript.Root {
	if a.dir == "" {
		return nil
	}
	return []transcript.Root{{Path: filepath.Join(a.dir, "projects")}}
}

// Wants implements [transcript.Agent].
func (*Agent) Wants(name string, isDir bool, depth int) bool {
	if isDir {
		return depth == 1 || depth == 3 || depth == 2 && (name == "chats" || name == "subagents")
	}
	return depth > 2 && strings.HasSuffix(name, suffix) && !strings.HasSuffix(name, ".ledger"+suffix) && !strings.HasPrefix(name, ".")
}

// Sources implements [transcript.Agent].
func (*Agent) Sources(folder string, files []transcript.File) ([]transcript.Source, error) {
	return transcript.OnePerFile(folder, files), nil
}

func isSubagents(path string) bool {
	return filepath.Base(filepath.Dir(filepath.Dir(path))) == "subagents"
}

func metaFile(path string) string { return strings.TrimSuffix(path, suffix) + ".meta.json" }

// Files implements [transcript.Agent].
func (*Agent) Files(source transcript.Source) []string {
	if isSubagents(source.Path) {
		return []string{source.Path, metaFile(source.Path)}
	}
	return []string{source.Path}
}

// Resaves implements [transcript.Resaver].
func (*Agent) Resaves(path string) bool { return !strings.HasSuffix(path, suffix) }

// Holds implements [transcript.Agent].
func (*Agent) Holds(source transcript.Source, covered transcript.Checkpoint) bool {
	return jsonl.Holds(source.Path, covered)
}

// Read implements [transcript.Agent].
func (*Agent) Read(source transcript.Source, from transcript.Checkpoint) iter.Seq2[*transcript.Batch, error] {
	return jsonl.Follow(source.Path, from, func(file *jsonl.File, s *state) jsonl.Parser {
		p := &parser{state: s, file: file, session: strings.TrimSuffix(filepath.Base(source.Path), suffix)}
		if isSubagents(source.Path) {
			text, _ := textfile.Read(metaFile(source.Path)) // without it, the model is unknown
			p.meta = loose.Decode[meta]([]byte(text))
			p.session, p.thread = filepath.Base(filepath.Dir(source.Path)), strings.TrimPrefix(p.session, "agent-")
		}
		return p
	})
}
