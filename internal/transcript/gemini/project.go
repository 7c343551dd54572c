package gemini

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/loose"
)

const (
	chatsFolder = "chats"
	rootMarker  = ".project_root"
)

// A location is what a chat's path says about it.
type location struct {
	project string // the folder that holds chats
	stem    string
	parent  string // the session, if this is a subagent
}

func locate(path string) location {
	folder := filepath.Dir(path)
	loc := location{stem: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))}
	if name := filepath.Base(folder); name != chatsFolder {
		loc.parent, folder = name, filepath.Dir(folder)
	}
	loc.project = filepath.Dir(folder)
	return loc
}

// workingDir looks the project up, since records name only a hash of its path.
func (loc location) workingDir(projectHash string) string {
	if dir := strings.TrimSpace(string(readSideFile(filepath.Join(loc.project, rootMarker)))); dir != "" {
		return dir
	}
	registry := readSideFile(filepath.Join(loc.project, "..", "..", "projects.json"))
	names := loose.Decode[struct{ Projects map[string]string }](registry).Projects
	for _, dir := range slices.Sorted(maps.Keys(names)) {
		if sum := sha256.Sum256([]byte(dir)); names[dir] == filepath.Base(loc.project) || hex.EncodeToString(sum[:]) == projectHash {
			return dir
		}
	}
	return ""
}

// readSideFile returns nothing for a file that cannot be read: the chat is whole without it.
func readSideFile(path string) []byte {
	const most = 4 << 20
	file, _, err := jsonl.OpenRegular(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, most))
	return data
}

var workspaceLine = loose.Pattern(`(?:Workspace Directories:\*\*\s+- |currently working in the directory: )(.+)`)

// dirInContext returns the working directory that the client told the model of.
func dirInContext(text string) string {
	if match := workspaceLine().FindStringSubmatch(text); match != nil {
		return strings.TrimSpace(match[1])
	}
	return ""
}
