// Package litter knows the files that an operating system or an editor leaves in a folder
// unasked. They differ on every machine, and nobody means to keep them.
package litter

import (
	"path"
	"slices"
	"strings"
)

// Patterns returns their names, in a form that git and [path.Match] read alike.
func Patterns() []string {
	return []string{
		// macOS
		".DS_Store", "._*", ".AppleDouble", ".localized", ".Spotlight-V100", ".Trashes", ".fseventsd", ".TemporaryItems",
		"Icon[\x0c-\x0e]", // a folder's icon, whose name ends in the carriage return that a line cannot hold
		// Windows
		"[Tt]humbs.db", "ehthumbs.db", "[Dd]esktop.ini", "$RECYCLE.BIN", "System Volume Information", "*:Zone.Identifier",
		// Linux
		".directory", ".Trash-*", "lost+found", ".nfs*", ".fuse_hidden*",
		// The locks of Vim and Emacs
		".*.sw[op]", ".#*",
	}
}

// Is reports whether a path, with slashes, is litter or lies in some.
func Is(file string) bool {
	for name := range strings.SplitSeq(file, "/") {
		matches := func(pattern string) bool {
			isMatch, _ := path.Match(pattern, name) // the patterns are sound
			return isMatch
		}
		if slices.ContainsFunc(Patterns(), matches) {
			return true
		}
	}
	return false
}
