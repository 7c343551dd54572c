// Package pi reads the sessions of the pi coding agent:
//
//	sessions/--<working directory>--/<time>_<session>.jsonl
//	<a folder of the user's choice>/<time>_<session>.jsonl
//
// A header is followed by entries, which form a tree. Every branch is read, in the order written.
// A fork is a new file that begins with copies of its origin's entries.
package pi

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"lore/internal/system/config"
	"lore/internal/system/textfile"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/loose"
)

// Agent is the [transcript.Agent] for pi.
type Agent struct {
	home        string
	sessionDirs func() []string // where the user has sent sessions instead
}

// New returns an Agent that looks where pi does.
func New(cfg *config.Config) *Agent {
	a := &Agent{home: cfg.Place("PI_CODING_AGENT_DIR", "~/.pi/agent")}
	fromVariable := cfg.Place("PI_CODING_AGENT_SESSION_DIR", "")
	a.sessionDirs = sync.OnceValue(func() []string { return []string{fromVariable, a.sessionDirSetting(cfg)} })
	return a
}

// sessionDirSetting returns "" for a relative folder, which is another one in each project.
func (a *Agent) sessionDirSetting(cfg *config.Config) string {
	if a.home == "" {
		return ""
	}
	text, _ := textfile.Read(filepath.Join(a.home, "settings.json")) // pi, too, goes on without it
	dir := loose.Decode[struct{ SessionDir string }]([]byte(text)).SessionDir
	if !filepath.IsAbs(dir) && !strings.HasPrefix(dir, "~") {
		return ""
	}
	return cfg.Place("", dir)
}

// Name implements [transcript.Agent].
func (*Agent) Name() string { return "pi" }

// Version implements [transcript.Agent].
func (*Agent) Version() int { return 4 }

// RunsShellInDir implements [transcript.ExactShell].
func (*Agent) RunsShellInDir() {}

// Roots implements [transcript.Agent]. The usual folder counts even where another is set, since
// earlier sessions stay in it.
func (a *Agent) Roots() (roots []transcript.Root) {
	if a.home != "" {
		roots = append(roots, transcript.Root{Path: filepath.Join(a.home, "sessions")})
	}
	for _, dir := range a.sessionDirs() {
		if root := (transcript.Root{Path: dir}); dir != "" && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

// Sources implements [transcript.Agent].
func (*Agent) Sources(folder string, files []transcript.File) ([]transcript.Source, error) {
	return transcript.OnePerFile(folder, files), nil
}

// Files implements [transcript.Agent].
func (*Agent) Files(source transcript.Source) []string { return []string{source.Path} }

// Holds implements [transcript.Agent].
func (*Agent) Holds(source transcript.Source, covered transcript.Checkpoint) bool {
	return jsonl.Holds(source.Path, covered)
}

// Wants implements [transcript.Agent].
func (*Agent) Wants(name string, isDir bool, depth int) bool {
	if isDir {
		return depth == 1
	}
	return strings.HasSuffix(name, ".jsonl") && !strings.HasPrefix(name, ".")
}

// ResumeCommand implements [transcript.Agent].
func (*Agent) ResumeCommand(session string) []string {
	if strings.HasPrefix(session, "-") {
		return nil
	}
	return []string{"pi", "--session", session}
}

// Read implements [transcript.Agent].
func (*Agent) Read(source transcript.Source, from transcript.Checkpoint) iter.Seq2[*transcript.Batch, error] {
	return jsonl.Follow(source.Path, from, func(file *jsonl.File, s *state) jsonl.Parser {
		if s.Session == "" {
			s.Session = sessionOf(source.Path)
		}
		return &parser{s, file}
	})
}

// sessionOf returns the id in a file's name. The path may be another system's.
func sessionOf(path string) string {
	stem := strings.TrimSuffix(path[strings.LastIndexAny(path, `/\`)+1:], ".jsonl")
	return stem[strings.Index(stem, "_")+1:]
}
