// Package status reports what the store holds, and what could not be read into it.
package status

import (
	"os"
	"path/filepath"
	"slices"

	"lore/internal/index/archive"
	"lore/internal/index/derive"
	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/index/vector"
	"lore/internal/store"
	"lore/internal/transcript"
)

// Status describes the store.
type Status struct {
	Sessions     int `json:"sessions"` // main sessions whose conversation is stored
	GoneSessions int `json:"sessions_gone_from_disk"`
	Subagents    int `json:"subagents"`
	Projects     int `json:"projects"`
	Messages     int `json:"messages"` // each once, however many forks hold it
	Notes        int `json:"notes"`
	Files        int `json:"files"`
	vector.Coverage
	archive.Size

	SkippedLines    int `json:"skipped_lines"`
	UnknownRecords  int `json:"unknown_records"`
	UnreadableFiles int `json:"unreadable_files"`

	// OutdatedFiles counts the transcripts that the worker is yet to go over, after an upgrade.
	OutdatedFiles int `json:"outdated_files"`

	Database      string        `json:"database"`
	DatabaseBytes int64         `json:"database_bytes"`
	SchemaVersion int           `json:"schema_version"`
	ScannedAt     scope.Instant `json:"last_full_scan"`
	Folders       []string      `json:"transcript_dirs"`

	Problems []Problem `json:"problems,omitzero"`
}

// A Problem is a line or a file that was passed over.
type Problem struct {
	File   string                 `json:"file"`
	Line   int64                  `json:"line,omitempty"` // 0 for a whole file or folder
	Kind   transcript.ProblemKind `json:"kind"`
	Detail string                 `json:"detail"`
}

// Read returns the status of the database at path, which tx reads.
func Read(tx *store.Tx, path string, agents []transcript.Agent) (Status, error) {
	s, _, err := store.First(tx, `SELECT count(*), coalesce(sum(gone), 0), count(DISTINCT project),
			(SELECT count(DISTINCT session_id || ' ' || key) FROM thread JOIN source ON source.id = source_id),
			(SELECT count(*) FROM message INDEXED BY message_by_position WHERE seq >= 0),
			(SELECT count(*) FROM note), (SELECT count(*) FROM source WHERE NOT gone),
			(SELECT count(*) FROM problem WHERE kind = ?), (SELECT count(*) FROM problem WHERE kind = ?)
		FROM session WHERE messages > 0`, func(s *Status) []any {
		return []any{&s.Sessions, &s.GoneSessions, &s.Projects, &s.Subagents, &s.Messages, &s.Notes, &s.Files, &s.SkippedLines, &s.UnknownRecords}
	}, string(transcript.BadLine), string(transcript.UnknownRecord))
	if err != nil {
		return s, err
	}
	s.Size, err = archive.SizeOf(tx)
	if err != nil {
		return s, err
	}
	s.Coverage, err = vector.ReadCoverage(tx)
	if err != nil {
		return s, err
	}
	s.UnreadableFiles, err = Unreadable(tx)
	if err != nil {
		return s, err
	}
	s.ScannedAt, err = ScannedAt(tx)
	if err != nil {
		return s, err
	}
	s.OutdatedFiles, err = derive.CountOutdated(tx)
	if err != nil {
		return s, err
	}
	s.Database, s.SchemaVersion, s.Folders = path, store.SchemaVersion(), Folders(agents)
	if found := foldersFound(agents); len(found) > 0 {
		s.Folders = found
	}
	for _, file := range []string{path, path + "-wal"} {
		if info, err := os.Stat(file); err == nil {
			s.DatabaseBytes += info.Size()
		}
	}
	return s, nil
}

// Unreadable counts the files and folders that could not be read.
func Unreadable(tx *store.Tx) (int, error) {
	return store.Value[int](tx, "SELECT (SELECT count(*) FROM source WHERE error <> '') + (SELECT count(*) FROM folder WHERE error <> '') + (SELECT count(*) FROM archive_problem)")
}

// ScannedAt returns when indexing last looked at everything.
func ScannedAt(tx *store.Tx) (scope.Instant, error) {
	at, err := tx.Fact(ingest.ScannedAt)
	return scope.Instant(at), err
}

// MessagesOnDisk counts the messages that some transcript still holds.
func MessagesOnDisk(tx *store.Tx) (int, error) {
	return store.Value[int](tx, `SELECT count(*) FROM (
		SELECT message.id FROM source CROSS JOIN message ON source_id = source.id WHERE NOT gone AND seq >= 0
		UNION SELECT message_id FROM source CROSS JOIN message_copy ON source_id = source.id WHERE NOT gone AND seq >= 0)`)
}

// IsEmpty reports whether no conversation is stored.
func IsEmpty(tx *store.Tx) (bool, error) {
	return store.Value[bool](tx, "SELECT NOT EXISTS (SELECT 1 FROM message)")
}

// HasWritten reports whether any note, vault note or tome's entry is stored.
func HasWritten(tx *store.Tx) (bool, error) {
	return store.Value[bool](tx, "SELECT EXISTS (SELECT 1 FROM note) OR EXISTS (SELECT 1 FROM document)")
}

// Folders lists the main places where lore looks for transcripts.
func Folders(agents []transcript.Agent) (folders []string) {
	for _, agent := range agents {
		roots := agent.Roots()
		for _, root := range roots {
			if !root.IsMinor && (!root.Flat || len(roots) == 1) {
				folders = append(folders, root.Path)
			}
		}
	}
	return folders
}

func foldersFound(agents []transcript.Agent) (folders []string) {
	for _, agent := range agents {
		for _, root := range agent.Roots() {
			if _, err := os.Stat(root.Path); err == nil && !slices.Contains(folders, root.Path) {
				folders = append(folders, root.Path)
			}
		}
	}
	return folders
}

// Problems lists everything that was passed over, by file and line.
func Problems(tx *store.Tx) ([]Problem, error) {
	return store.All(tx, `
		SELECT folder || ?1 || name, line, kind, detail FROM problem JOIN source ON source.id = source_id
		UNION ALL SELECT folder || ?1 || name, 0, 'unreadable', error FROM source WHERE error <> ''
		UNION ALL SELECT path, 0, 'unreadable', error FROM folder WHERE error <> ''
		UNION ALL SELECT path, 0, 'unreadable', error FROM archive_problem
		ORDER BY 1, 2`, func(p *Problem) []any { return []any{&p.File, &p.Line, &p.Kind, &p.Detail} }, string(filepath.Separator))
}
