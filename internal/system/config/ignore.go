package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"lore/internal/system/project"
	"lore/internal/system/samepath"
)

// Ignore is the list in .loreignore: the projects that are not to be read.
type Ignore []Pattern

// A Pattern is a part of a project's path, in which * stands for anything.
//
// Claude Code names a project's folder by turning all but letters and digits into dashes, so
// patterns and paths are both compared in that form, and a pattern may be written either way.
type Pattern struct {
	Line string // as the user wrote it

	parts       []string // its spellings, any of which may be anywhere in a path
	starts      []string // where its links lead, which must be the start of a path
	ignoresCase bool

	remote string // the repository that it names by its URL, or ""
}

// parseIgnore reads one pattern a line, skipping blank lines and # comments.
func (c *Config) parseIgnore(text string) (patterns Ignore) {
	var paths samepath.Comparer
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(" "+strings.ReplaceAll(line, "\t", " "), " #")
		line = strings.Trim(strings.TrimSpace(line), `"'`)
		if line != "" {
			patterns = append(patterns, c.newPattern(line, &paths))
		}
	}
	return patterns
}

func (c *Config) newPattern(line string, paths *samepath.Comparer) Pattern {
	// "work/**" means the folder too, not only what lies below it.
	typed := strings.ReplaceAll(strings.ReplaceAll(line, "**", "*"), "/*/", "/*")
	expanded := samepath.Expand(typed, c.Home, func(name string) (string, bool) {
		value, isSet := c.lookup(name)
		if isSet {
			c.keepForService(name, value)
		} else {
			c.warn("%s: the variable %s is not set, so %q may not ignore what it should", c.IgnoreFile(), name, line)
		}
		return value, isSet
	})
	p := Pattern{Line: line, ignoresCase: samepath.IgnoresCase(expanded)}
	p.parts = []string{dashed(expandHome(typed, c.Home)), dashed(expanded)}

	if samepath.IsAbs(expanded) {
		end := ""
		if strings.HasSuffix(expanded, "/") || strings.HasSuffix(expanded, `\`) {
			end = "/"
		}
		p.starts = append(linkTargets(expanded, paths), dashed(samepath.Key(paths.Resolve(expanded))+endOf(expanded, end)))
		if p.ignoresCase { // Cursor's folder names have one dash after the drive
			p.starts = append(p.starts, dashed(strings.Replace(samepath.Key(expanded), ":", "", 1)+end))
		}
	} else {
		p.remote = project.TypedRemote(expanded)
	}
	return p
}

// endOf returns a slash for a pattern that names a whole folder, so that the folder which its link
// leads to does not stand for others that start the same.
func endOf(pattern, typedEnd string) string {
	if _, err := os.Lstat(pattern); err == nil {
		return "/"
	}
	return typedEnd
}

// linkTargets returns the folders that the links which a pattern with * names lead to.
func linkTargets(pattern string, paths *samepath.Comparer) (starts []string) {
	if !strings.Contains(pattern, "*") {
		return nil
	}
	matches, _ := filepath.Glob(filepath.Clean(pattern)) // one that Glob cannot read names no link
	for _, match := range matches {
		if target := paths.Resolve(match); target != project.Clean(match) {
			starts = append(starts, dashed(samepath.Key(target)+"/"))
		}
	}
	return starts
}

// matches takes a path or a folder's name, dashed.
func (p Pattern) matches(name string, ignoreCase bool) bool {
	fits := func(pattern, name string) bool {
		if ignoreCase || p.ignoresCase {
			pattern, name = strings.ToLower(pattern), strings.ToLower(name)
		}
		for part := range strings.SplitSeq(pattern, "*") {
			var found bool
			if _, name, found = strings.Cut(name, part); !found {
				return false
			}
		}
		return true
	}
	const start = "^" // which no dashed text has
	return slices.ContainsFunc(p.parts, func(part string) bool { return fits(part, name) }) ||
		slices.ContainsFunc(p.starts, func(prefix string) bool { return fits(start+prefix, start+name) })
}

// HasLine reports whether one of the patterns is written so.
func (ignore Ignore) HasLine(line string) bool {
	return slices.ContainsFunc(ignore, func(p Pattern) bool { return p.Line == line })
}

// Matching returns the lines that match a project's path or folder name, as it is spelled.
func (ignore Ignore) Matching(names ...string) (lines []string) {
	for _, p := range ignore {
		if slices.ContainsFunc(names, func(name string) bool { return name != "" && p.matches(dashed(name+"/"), samepath.IgnoresCase(name)) }) {
			lines = append(lines, p.Line)
		}
	}
	return lines
}

// MatchingRemote returns the lines that name a repository by its remote. A line that names a folder says
// nothing of other clones: to ignore a scratch copy must not stop lore from keeping the real work.
func (ignore Ignore) MatchingRemote(remote string) (lines []string) {
	for _, p := range ignore {
		if remote != "" && p.remote == remote {
			lines = append(lines, p.Line)
		}
	}
	return lines
}

// dashed leaves letters outside ASCII as they are. As dashes they would make a pattern
// in another script match every path; as it is, it matches the session's real folder.
func dashed(s string) string {
	return strings.Map(func(r rune) rune {
		if r > 0xa0 || r == '*' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, norm.NFC.String(s))
}

// PatternsFor returns the lines of .loreignore that cover a working directory, under any spelling.
// They cover the worktrees of an ignored clone too, and every clone of an ignored remote.
func (c *Config) PatternsFor(dir string) []string {
	if len(c.Ignore) == 0 || dir == "" {
		return nil
	}
	var paths samepath.Comparer
	home, _ := project.FromGit(paths.Resolve(dir), c.Home)
	layout, _ := project.ByLayout(project.Clean(dir))
	var spellings []string
	for _, path := range []string{dir, home.Project, layout.Origin} {
		spellings = append(spellings, path, samepath.Key(path), samepath.Key(paths.Resolve(path)))
	}
	clone, _ := project.ReadClone(home.Project)
	return append(c.Ignore.Matching(spellings...), c.Ignore.MatchingRemote(clone.Remote)...)
}

// IgnoresDir reports whether .loreignore covers a working directory.
func (c *Config) IgnoresDir(dir string) bool { return len(c.PatternsFor(dir)) > 0 }
