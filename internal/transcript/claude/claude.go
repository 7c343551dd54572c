// Package claude reads Claude Code's transcripts, from release 1.0 on.
//
// Under a projects folder lie
//
//	<project>/<session>.jsonl                               a main thread
//	<project>/agent-<id>.jsonl                              a subagent, in 2.0
//	<project>/<session>/subagents/**/agent-<id>.jsonl       a subagent, from 2.1
//	<project>/<session>/subagents/**/agent-<id>.meta.json   its description
//	<project>/<session>/tool-results/                       oversized tool output
//	<project>/sessions-index.json                           the client's own list
//
// Release 1.0 keeps subagents inside the main file, marked isSidechain.
//
// A session's id is its file's name, because the records of a continued session can
// carry their predecessor's. Each line is scanned once into a record (record.go) and
// handled by its type (reader.go). A message's Seq is its line's byte offset plus its
// index within the line, which is unique and ordered with no counter to carry along.
package claude

import (
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

const (
	transcriptSuffix = ".jsonl"
	metaSuffix       = ".meta.json"
	subagentPrefix   = "agent-"
	subagentsFolder  = "subagents"
	resultsFolder    = "tool-results"
	sessionsIndex    = "sessions-index.json"
	statsCache       = "stats-cache.json"
)

// Agent is the [transcript.Agent] for Claude Code.
type Agent struct {
	configDir string
	projects  []string
}

// New returns an Agent that reads the given projects folders, and the client's
// statistics in configDir.
func New(configDir string, projects []string) *Agent { return &Agent{configDir, projects} }

// Name implements [transcript.Agent].
func (*Agent) Name() string { return "claude" }

// Version implements [transcript.Agent].
func (*Agent) Version() int { return 3 }

// RunsShellInDir implements [transcript.ExactShell].
func (*Agent) RunsShellInDir() {}

// ResumeCommand implements [transcript.Agent].
func (*Agent) ResumeCommand(session string) []string {
	if strings.HasPrefix(session, "-") {
		return []string{"claude", "--resume=" + session}
	}
	return []string{"claude", "--resume", session}
}

// Roots implements [transcript.Agent].
func (a *Agent) Roots() []transcript.Root {
	var roots []transcript.Root
	for _, dir := range a.projects {
		roots = append(roots, transcript.Root{Path: dir})
	}
	return append(roots, transcript.Root{Path: a.configDir, Flat: true})
}

// Wants implements [transcript.Agent].
func (*Agent) Wants(name string, isDir bool, depth int) bool {
	switch {
	case isDir:
		return depth == 1 || name != resultsFolder && name != "memory" && name != "model-calls"
	case name == "journal.jsonl", name == "history.jsonl", strings.HasPrefix(name, "._"):
		return false
	}
	return strings.HasSuffix(name, transcriptSuffix) || strings.HasSuffix(name, metaSuffix) ||
		name == sessionsIndex || name == statsCache
}

// Sources implements [transcript.Agent]. A subagent's description counts as part of
// its transcript, since either can be written first.
func (a *Agent) Sources(folder string, files []transcript.File) ([]transcript.Source, error) {
	metaStamps := map[string]uint64{}
	for _, f := range files {
		if stem, ok := strings.CutSuffix(f.Name, metaSuffix); ok {
			metaStamps[stem+transcriptSuffix] = f.Stamp
		}
	}
	onlyStats := folder == a.configDir && !slices.Contains(a.projects, folder)
	var sources []transcript.Source
	for _, f := range files {
		if strings.HasSuffix(f.Name, metaSuffix) || onlyStats && f.Name != statsCache {
			continue
		}
		sources = append(sources, transcript.Source{
			Path: filepath.Join(folder, f.Name), Size: f.Size, Stamp: f.Stamp + 31*metaStamps[f.Name],
		})
	}
	return sources, nil
}

// Files implements [transcript.Agent]. A main thread has what lies in its session's folder, but
// for the subagents.
func (*Agent) Files(source transcript.Source) []string {
	stem, isTranscript := strings.CutSuffix(source.Path, transcriptSuffix)
	if !isTranscript {
		return nil
	}
	if locate(source.Path).thread != "" {
		return []string{source.Path, stem + metaSuffix}
	}
	files := []string{source.Path}
	_ = filepath.WalkDir(stem, func(path string, entry fs.DirEntry, err error) error { // there may be no folder
		if name := filepath.Base(path); err == nil && entry.Type().IsRegular() && !strings.HasSuffix(name, metaSuffix) &&
			(!strings.HasSuffix(name, transcriptSuffix) || !strings.HasPrefix(name, subagentPrefix)) {
			files = append(files, path)
		}
		return nil
	})
	return files
}

// Resaves implements [transcript.Resaver].
func (*Agent) Resaves(path string) bool { return strings.HasSuffix(path, metaSuffix) }

// Holds implements [transcript.Agent].
func (*Agent) Holds(source transcript.Source, covered transcript.Checkpoint) bool {
	return jsonl.Holds(source.Path, covered)
}

// Read implements [transcript.Agent].
func (*Agent) Read(source transcript.Source, from transcript.Checkpoint) iter.Seq2[*transcript.Batch, error] {
	return func(yield func(*transcript.Batch, error) bool) {
		switch filepath.Base(source.Path) {
		case sessionsIndex:
			yield(readSideFile(source.Path, parseSessionsIndex))
		case statsCache:
			yield(readSideFile(source.Path, parseStatsCache))
		default:
			if err := readTranscript(source.Path, from, yield); err != nil {
				yield(nil, err)
			}
		}
	}
}

// A location is what a transcript's path says about it.
type location struct {
	stem       string // the file's name without .jsonl
	session    string // "" for a 2.0 subagent, whose records name it
	thread     string
	sessionDir string // holds tool-results; "" while session is
}

func locate(path string) location {
	dir := filepath.Dir(path)
	loc := location{stem: strings.TrimSuffix(filepath.Base(path), transcriptSuffix)}
	thread, isSubagent := strings.CutPrefix(loc.stem, subagentPrefix)
	if !isSubagent || thread == "" {
		loc.session, loc.sessionDir = loc.stem, filepath.Join(dir, loc.stem)
		return loc
	}
	loc.thread = thread
	const separator = string(filepath.Separator)
	if i := strings.LastIndex(dir+separator, separator+subagentsFolder+separator); i > 0 {
		loc.session, loc.sessionDir = filepath.Base(dir[:i]), dir[:i]
	}
	return loc
}
