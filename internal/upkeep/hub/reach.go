package hub

import (
	"path"
	"slices"
	"strings"

	"lore/internal/system/project"
	"lore/internal/system/samepath"
	"lore/internal/transcript"
	"lore/internal/upkeep/exchange"
)

// An agent does much elsewhere without going there. This file tells that by the paths that a message names.
// It reads words and runs nothing, so it misses a path that a script builds.

// reachesOut reports whether a message tells of a place that is not the session's to share.
//
// A call's input shows what the call did, and so is held to more than what is merely printed or said, where
// a stack trace names a library in the home. The user's own words may name another project that is not barred,
// since what follows makes no sense without them.
func (c *cutter) reachesOut(m *exchange.MessageRow, kind transcript.Type) bool {
	isInput := kind == transcript.Tool && slices.Contains([]transcript.Action{transcript.Shell, transcript.Find, transcript.Other}, m.Action)
	if isInput && c.namesAny(m.Text, m.Dir, true, func(p string) bool { return c.isPrivate(p) || c.isOtherProject(p) || c.isBarred(p) }) {
		return true
	}
	isElsewhere := func(p string) bool { return kind.Role() != transcript.User && c.isOtherProject(p) || c.isBarred(p) }
	return !isInput && c.namesAny(m.Text, m.Dir, false, isElsewhere) || c.namesAny(m.Output, m.Dir, false, isElsewhere)
}

// namesAny tests the paths in a text: those that could lead out of a folder or, with anyWord, all that could be one.
func (c *cutter) namesAny(text, dir string, anyWord bool, test func(path string) bool) bool {
	const longestCommand = 4 << 10 // in a longer one, most words are a file's content
	dir = project.Clean(dir)
	for word := range strings.FieldsFuncSeq(text, endsPath) {
		mayBeRelative := anyWord && dir != "" && (len(text) < longestCommand || strings.Contains(word, "/"))
		if named := c.pathIn(word, dir, mayBeRelative); named != "" && test(named) {
			return true
		}
	}
	return false
}

func endsPath(r rune) bool { return r <= ' ' || r < 0x80 && strings.ContainsRune("\"'`=;,()<>[]|&", r) }

// pathIn returns the path that a word is, or "".
func (c *cutter) pathIn(word, dir string, mayBeRelative bool) string {
	if len(word) > mostLabel || len(word) < len("../a") && !mayBeRelative {
		return ""
	}
	word = strings.TrimPrefix(word, "file://")
	if !strings.HasSuffix(word, "..") {
		word = strings.TrimRight(word, ".:")
	}
	for _, home := range []string{"~/", "$HOME/", "${HOME}/"} {
		if rest, isInHome := strings.CutPrefix(word+"/", home); isInHome {
			return path.Join(c.userHome, rest)
		}
	}
	if word == "" || strings.HasPrefix(word, "//") || !mayBeRelative && !strings.HasPrefix(word, "../") && !samepath.IsAbs(word) {
		return ""
	}
	return project.Join(dir, word)
}

func isIn(p, folder string) bool {
	_, isWithin := (&samepath.Comparer{OnlySpelling: true}).Within(p, folder)
	return isWithin
}

// isPrivate reports whether a path is outside the project, and in a home or beside its checkout. That leaves
// the system's folders, and the many words that only look like paths, such as /api/users.
func (c *cutter) isPrivate(p string) bool {
	if owner, _ := c.place(p); owner != "" && slices.Contains(c.owners, owner) {
		return false
	}
	isBeside := c.beside != "/" && strings.TrimPrefix(c.beside, "/private") != "/tmp" && isIn(p, c.beside)
	return isBeside || samepath.UserHomeOf(p) != "" || isIn(p, c.userHome)
}

func (c *cutter) isOtherProject(p string) bool {
	owner, _ := c.place(p)
	return owner != "" && !slices.Contains(c.owners, owner) && c.projects[owner].isWorkplace
}

// isBarred reports whether a path is ignored, or of a project that was forgotten.
func (c *cutter) isBarred(p string) bool {
	return c.isIgnored(p) || slices.ContainsFunc(c.barred, func(folder string) bool { return isIn(p, folder) })
}
