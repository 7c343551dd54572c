package samepath

import (
	"path"
	"strings"

	"lore/internal/system/project"
)

// UserHomeOf returns the home folder that a path of any system lies in, or "".
func UserHomeOf(p string) string {
	for folder := range project.Ancestors(p) {
		parent := strings.ToLower(path.Dir(Key(folder)))
		if folder == "/root" || parent == "/home" || parent == "/users" || parent[min(1, len(parent)):] == ":/users" {
			return folder
		}
	}
	return ""
}
