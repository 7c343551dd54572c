package cursor

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/transcript/loose"
)

// A location is what a transcript's path says about it.
type location struct{ projectFolder, session, thread string }

func locate(path string) (loc location, isTranscript bool) {
	const separator = string(filepath.Separator)
	const marker = separator + transcriptsFolder + separator
	i := strings.LastIndex(path, marker)
	if i < 0 || !strings.HasSuffix(path, transcriptSuffix) {
		return loc, false
	}
	names := strings.Split(strings.TrimSuffix(path[i+len(marker):], transcriptSuffix), separator)
	loc = location{projectFolder: path[:i], session: names[0]}
	if last := names[len(names)-1]; last != loc.session {
		loc.thread = last
	}
	return loc, true
}

// hasChat reports whether a main thread is also in a store.db that can be read.
func (loc location) hasChat() bool {
	if loc.thread != "" {
		return false
	}
	chats := filepath.Join(loc.projectFolder, "..", "..", "chats")
	workspaces, _ := os.ReadDir(chats) // the editor makes no such folder
	return slices.ContainsFunc(workspaces, func(workspace fs.DirEntry) bool {
		return hasConversation(filepath.Join(chats, workspace.Name(), loc.session, chatFile))
	})
}

var punctuation = loose.Pattern(`[^a-zA-Z0-9]+`)

// workspace returns the folder that the project's is named after. The name has a dash for any
// punctuation, so the disk is asked; failing that, each dash is taken for a slash.
func (loc location) workspace() string {
	name := filepath.Base(loc.projectFolder)
	if dir := findNamed(string(filepath.Separator), name); dir != "" {
		return dir
	}
	return "/" + strings.ReplaceAll(name, "-", "/")
}

func findNamed(dir, name string) string {
	entries, _ := os.ReadDir(dir) // what cannot be listed is no match
	for _, entry := range entries {
		step := strings.Trim(punctuation().ReplaceAllString(entry.Name(), "-"), "-")
		rest, matches := strings.CutPrefix(name+"-", step+"-")
		if !matches || entry.Type().IsRegular() {
			continue
		}
		found := filepath.Join(dir, entry.Name())
		if rest != "" {
			found = findNamed(found, strings.TrimSuffix(rest, "-"))
		}
		if found != "" {
			return found
		}
	}
	return ""
}
