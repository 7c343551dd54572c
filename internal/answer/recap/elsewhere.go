package recap

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/system/samepath"
	"lore/internal/text/shell"
)

// This file tells when a command worked in another repository than the session's. In doubt it did not.

// elsewhere returns the other repository in which a step ran one of some subcommands of git or of a
// forge's client. It is "" for the session's own project.
func (t *timeline) elsewhere(step *activity.Step, verbs ...string) string {
	dir := project.Clean(t.sites[step.Place].dir)
	switch to := folderOf(t.log.Text(step).Text, verbs); {
	case to == shell.Unknown:
		return ""
	case strings.HasPrefix(to, "~"):
		home := samepath.UserHomeOf(project.Clean(t.Dir))
		if home == "" {
			return ""
		}
		dir = project.Clean(home + to[1:])
	case dir != "":
		dir = project.Join(dir, to)
	}
	return t.otherRepository(dir)
}

// folderOf returns where a script runs the first of some subcommands, in the form of [shell.Located.Dir].
func folderOf(script string, verbs []string) string {
	mayMove := slices.ContainsFunc([]string{"cd ", "pushd ", "-C ", "-Location "}, func(sign string) bool { return strings.Contains(script, sign) })
	if !mayMove { // this spares a hook the parsing
		return "."
	}
	for _, c := range shell.Locate(script) {
		isMeant := slices.ContainsFunc(c.Args, func(arg string) bool { return slices.Contains(verbs, arg) })
		switch {
		case !isMeant:
		case c.Program == "git" && len(c.Args) > 1 && c.Args[0] == "-C":
			return shell.Enter(c.Dir, c.Args[1])
		case c.Program == "git", c.Program == "gh", c.Program == "glab":
			return c.Dir
		}
	}
	return "."
}

// otherRepository returns the one that holds a folder, or the folder if lore knows of none. It is ""
// for any worktree or clone of the session's project.
func (t *timeline) otherRepository(dir string) string {
	start := project.Clean(t.Dir)
	// A client that records only where a session began makes "cd .." seem to leave the project.
	isAbove := slices.Contains(slices.Collect(project.Ancestors(start)), dir)
	if dir == "" || isAbove || path.Base(dir) == t.Project {
		return ""
	}
	for folder := range project.Ancestors(dir) {
		if folder == start {
			return ""
		}
		// A mere folder, such as a home in which a session once began, says nothing of what lies under it.
		owner, err := store.Value[string](t.tx, "SELECT project FROM project_folder WHERE path = ? AND (project = ? OR role <> 'folder')", folder, t.ProjectPath)
		t.log.Err = cmp.Or(t.log.Err, err)
		switch owner {
		case "":
		case t.ProjectPath:
			return ""
		default:
			return owner
		}
	}
	return dir
}
