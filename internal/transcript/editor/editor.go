// Package editor owns where VS Code and its forks keep their data, and how they name files in it.
package editor

import (
	"net/url"
	"path/filepath"
	"runtime"
	"strings"

	"lore/internal/system/config"
	"lore/internal/system/textfile"
	"lore/internal/transcript/loose"
)

// UserDir returns the folder of one editor's data, or "" if that cannot be told.
func UserDir(cfg *config.Config, editor string) string {
	var apps string
	switch runtime.GOOS {
	case "darwin":
		apps = cfg.Place("", "~/Library/Application Support")
	case "windows":
		apps = cfg.Place("APPDATA", "~/AppData/Roaming")
	default:
		apps = cfg.Place("XDG_CONFIG_HOME", "~/.config")
	}
	if apps == "" {
		return ""
	}
	return filepath.Join(apps, editor, "User")
}

// UserDirs returns that folder for every editor that takes VS Code's extensions, and for the
// server that VS Code runs on a remote host.
func UserDirs(cfg *config.Config) (dirs []string) {
	for _, editor := range [...]string{"Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"} {
		if dir := UserDir(cfg, editor); dir != "" {
			dirs = append(dirs, dir)
		}
	}
	if remote := cfg.Place("", "~/.vscode-server/data/User"); remote != "" {
		dirs = append(dirs, remote)
	}
	return dirs
}

// WorkspaceFile names the file that says which folder a workspace's storage is for.
const WorkspaceFile = "workspace.json"

// FolderOf returns the folder that a workspace's storage is for, or "". A workspace of several
// folders goes by where its own file lies.
func FolderOf(storage string) string {
	text, _ := textfile.Read(filepath.Join(storage, WorkspaceFile)) // an empty window has none
	named := loose.Decode[struct{ Folder, Workspace string }]([]byte(text))
	if file := PathOf(named.Workspace); strings.HasSuffix(file, ".code-workspace") {
		return file[:max(0, strings.LastIndexByte(file, '/'))]
	}
	return PathOf(named.Folder)
}

// PathOf returns the path in a URI, on whichever host, or "".
func PathOf(uri string) string {
	_, rest, isURI := strings.Cut(uri, "://")
	start := strings.IndexByte(rest, '/') // url.Parse refuses a remote's host, such as "wsl%2Bubuntu"
	if !isURI || start < 0 {
		return ""
	}
	path, err := url.PathUnescape(rest[start:])
	if err != nil {
		return ""
	}
	return WithoutSlashBeforeDrive(path)
}

// WithoutSlashBeforeDrive makes c:/work of /c:/work, which is how a URI has it.
func WithoutSlashBeforeDrive(path string) string {
	if len(path) > 2 && path[0] == '/' && path[2] == ':' {
		return path[1:]
	}
	return path
}
