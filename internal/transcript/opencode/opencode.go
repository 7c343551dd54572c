// Package opencode reads OpenCode's sessions, in the three forms that its data folder can hold:
//
//	storage/session/<project>/<session>.json   with storage/message/<session>/ and storage/part/<message>/
//	opencode.db, tables session, message and part          release 1.x
//	opencode.db, tables session_v2 and session_message     release 2.x
//
// A source is one session: its JSON file, or "opencode.db#<session>". Each form is decoded into
// the same records (record.go) and given meaning in one place (reader.go), so a session that was
// migrated from files to a database is the same messages twice, which ingest stores once.
// A child session is a subagent of its topmost ancestor.
package opencode

import (
	"io"
	"iter"
	"path/filepath"
	"strings"

	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/extract"
	"lore/internal/transcript/snapshot"
)

const (
	jsonSuffix = ".json"
	logSuffix  = "-wal"
)

// Agent is the [transcript.Agent] for OpenCode.
type Agent struct{ program, dataDir, database string }

// New returns an Agent that looks where OpenCode's own variables say.
func New(cfg *config.Config) *Agent { return NewFork(cfg, "opencode") }

// NewFork returns an Agent for a fork of OpenCode, which names its folder, database and variable after its program.
func NewFork(cfg *config.Config, program string) *Agent {
	a := &Agent{program: program, database: cfg.Place(strings.ToUpper(program)+"_DB", "")}
	if data := cfg.Place("XDG_DATA_HOME", "~/.local/share"); data != "" {
		a.dataDir = filepath.Join(data, program)
	}
	return a
}

// Name implements [transcript.Agent].
func (a *Agent) Name() string { return a.program }

// Version implements [transcript.Agent].
func (*Agent) Version() int { return 4 }

// ResumeCommand implements [transcript.Agent].
func (a *Agent) ResumeCommand(session string) []string {
	if strings.HasPrefix(session, "-") {
		return []string{a.program, "--session=" + session}
	}
	return []string{a.program, "--session", session}
}

// Roots implements [transcript.Agent].
func (a *Agent) Roots() (roots []transcript.Root) {
	if a.dataDir != "" {
		roots = []transcript.Root{{Path: a.dataDir, Flat: true}, {Path: filepath.Join(a.dataDir, "storage")}}
	}
	if dir := filepath.Dir(a.database); a.database != "" && dir != a.dataDir {
		roots = append(roots, transcript.Root{Path: dir, Flat: true})
	}
	return roots
}

// Wants implements [transcript.Agent]. Of the JSON files only the sessions' own are watched: the
// client rewrites those as it works, and the others run to hundreds of thousands.
func (a *Agent) Wants(name string, isDir bool, depth int) bool {
	switch {
	case isDir:
		return depth == 1 && name == "session" || depth == 2
	case depth == 1:
		return a.isDatabase(strings.TrimSuffix(name, logSuffix))
	}
	return depth > 2 && isRecordFile(name)
}

// isDatabase allows for the preview channels, each of which has an opencode-<channel>.db.
func (a *Agent) isDatabase(name string) bool {
	return name == a.program+".db" || strings.HasPrefix(name, a.program+"-") && strings.HasSuffix(name, ".db") ||
		a.database != "" && name == filepath.Base(a.database)
}

// Sources implements [transcript.Agent].
func (a *Agent) Sources(folder string, files []transcript.File) (sources []transcript.Source, err error) {
	for _, f := range files {
		path := filepath.Join(folder, f.Name)
		switch {
		case a.isDatabase(f.Name):
			sessions, err := transcriptTables().Sources(path, sessionStamps)
			if err != nil {
				return nil, err
			}
			sources = append(sources, sessions...)
		case isRecordFile(f.Name):
			sources = append(sources, transcript.Source{Path: path, Size: f.Size, Stamp: f.Stamp + messagesStamp(path)})
		}
	}
	return sources, nil
}

// Files implements [transcript.Agent].
func (*Agent) Files(source transcript.Source) []string {
	if !isRecordFile(filepath.Base(source.Path)) {
		return nil
	}
	return storedFiles(source.Path)
}

// Extract implements [transcript.Extractor].
func (*Agent) Extract(source transcript.Source, to io.Writer) error {
	return rows().Write(source.Path, to)
}

// Resaves implements [transcript.Resaver].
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
	return func(use func(snapshot.Walk) error) error {
		if isRecordFile(filepath.Base(path)) {
			return use(func(sink *snapshot.Sink) error { return walkFiles(path, sink) })
		}
		return rows().Open(path, func(each extract.Each[row]) error {
			return use(func(sink *snapshot.Sink) error { return walkRows(each, sink) })
		})
	}
}
