package codex

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

// A subagent is a thread of the session at the top of its family. Recent releases write that
// session's id in every header. Earlier ones name only the parent, which may itself be a
// subagent, so the parents' own headers are read from their files.

// A spawn is what a subagent's header says of where it came from.
type spawn struct {
	Parent   string `json:"parent_thread_id"`
	Depth    int    `json:"depth"` // 1 for a child of the main thread; 0 if not recorded
	Nickname string `json:"agent_nickname"`
	Role     string `json:"agent_role"`
}

// spawnOf returns the zero spawn for the header of a main thread.
func spawnOf(header *payload) spawn {
	if header.Source.Subagent == nil {
		return spawn{}
	}
	s := lenient[struct {
		Spawn spawn `json:"thread_spawn"`
	}](header.Source.Subagent).Spawn
	s.Parent = cmp.Or(s.Parent, header.Parent)
	return s
}

// sessionAbove returns the session of a subagent, or "" if its header names no parent. A parent
// whose file is gone is taken for the top.
func (a *Agent) sessionAbove(header *payload, path string) string {
	const deepest = 32 // ends a cycle
	session := ""
	for range deepest {
		if header.SessionID != "" && header.SessionID != header.ID {
			return header.SessionID
		}
		from := spawnOf(header)
		if from.Parent == "" {
			break
		}
		session = from.Parent
		path = a.findParent(from, filepath.Dir(path))
		header = readHeaderOf(path)
		if header == nil {
			break
		}
	}
	return session
}

// findParent returns the path of the parent's rollout, or "". It is usually beside its child.
// Looking through all the rest is slow, and needless if the parent is known to be the top.
func (a *Agent) findParent(from spawn, childFolder string) string {
	folders := []string{childFolder}
	if from.Depth != 1 {
		for _, root := range a.Roots() {
			if !root.Flat {
				folders = append(folders, root.Path)
			}
		}
	}
	for _, folder := range folders {
		if path := findRollout(folder, from.Parent); path != "" {
			return path
		}
	}
	return ""
}

func findRollout(folder, id string) (found string) {
	ending := "-" + id + rolloutSuffix
	// The walk returns no error, since a folder that cannot be listed is only passed over.
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, _ error) error {
		if !strings.HasSuffix(strings.TrimSuffix(name, jsonl.CompressedSuffix), ending) {
			return nil
		}
		found = filepath.Join(folder, filepath.FromSlash(name))
		return fs.SkipAll
	})
	return found
}

// readHeaderOf returns nil for a file that is missing, or that begins with something else.
func readHeaderOf(path string) *payload {
	file, err := jsonl.Open(path, transcript.Checkpoint{})
	if err != nil {
		return nil
	}
	defer file.Close()
	line, _ := file.Next()
	rec, err := decode(line.Data)
	if err != nil || rec.Type != "session_meta" {
		return nil
	}
	return rec.Payload
}
