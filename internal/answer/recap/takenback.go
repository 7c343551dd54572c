package recap

import (
	"path"
	"slices"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/system/project"
	"lore/internal/text/diff"
	"lore/internal/text/shell"
	"lore/internal/transcript"
)

// This file finds the edits that their own session took back before any commit had them.

// A change is what one step did to one file.
type change struct {
	step *activity.Step
	file int64
}

// keeps reports whether a step that counts changed a file of the project, and was not taken back.
func (w *Work) keeps(s *stint, step *activity.Step) bool {
	return step.Counts && step.Changes() && slices.ContainsFunc(step.Files, func(file int64) bool {
		return s.log.File(step, file).InProject && !w.isTakenBack[change{step, file}]
	})
}

// takenBack returns the session's changes that came to nothing, and those that reversed them.
func (t *timeline) takenBack() map[change]bool {
	if t.isTakenBack != nil {
		return t.isTakenBack
	}
	t.isTakenBack = map[change]bool{}
	for u := range activity.Undoings(t.log.Steps, 0) {
		switch {
		case t.any(int(u.Edit.Seq), int(u.By.Seq), t.commits):
		case u.By.Action == transcript.Write, u.By.Action == transcript.Shell && t.discards(u):
			t.isTakenBack[change{u.Edit, u.File}] = true
		case u.By.Action == transcript.Edit:
			t.cancel(u)
		}
	}
	t.findDeleted()
	return t.isTakenBack
}

// discards reports whether a git command threw away an edit.
func (t *timeline) discards(u activity.Undoing) bool {
	command, file := t.log.Text(u.By), t.log.File(u.Edit, u.File)
	hasFailed := strings.Contains(command.Output, "error: pathspec") || strings.Contains(command.Output, "fatal: ")
	for verb, args := range shell.Git(command.Text) {
		if hasFailed || verb == "stash" {
			return false
		}
		arePaths := verb == "restore" || slices.Contains(args, "--") // and not a branch
		for _, arg := range activity.Discarded(verb, args) {
			isAround := arg == "." || arg == ":/" || arePaths && liesIn(file, arg)
			// A folder holds only what git tracks, which a file that was written whole may not be.
			if names(arg, file) || isAround && u.Edit.Action == transcript.Edit {
				return t.elsewhere(u.By, verb) == ""
			}
		}
	}
	return false
}

// names reports whether a command's argument is a file, whichever folder the command ran in.
func names(arg string, file activity.LoggedFile) bool {
	return strings.HasSuffix("/"+file.Path, "/"+strings.TrimPrefix(project.Clean(arg), "/"))
}

func liesIn(file activity.LoggedFile, folder string) bool {
	return strings.HasPrefix(file.Relative, path.Clean(folder)+"/")
}

// cancel marks an edit and its inverse or, if it took several edits to get back, all of them.
func (t *timeline) cancel(u activity.Undoing) {
	if u.Edit.EditOf(u.File) != -u.By.EditOf(u.File) {
		for i := u.Edit.Seq; i <= u.By.Seq; i++ {
			t.isTakenBack[change{&t.log.Steps[i], u.File}] = true
		}
		return
	}
	edit, inverse := diff.Parse(t.log.Text(u.Edit).Diff()), diff.Parse(t.log.Text(u.By).Diff())
	// Lines that are put back elsewhere were moved, and the inverse of an inverse makes the change again.
	if edit.MayShareItsPlace(inverse) && !t.isTakenBack[change{u.Edit, u.File}] {
		t.isTakenBack[change{u.Edit, u.File}] = true
		t.isTakenBack[change{u.By, u.File}] = true
	}
}

// findDeleted marks the files that were written and removed again, as a test is that only proves a point.
func (t *timeline) findDeleted() {
	var written []change // since the last commit, with their later edits
	for i := range t.log.Steps {
		step := &t.log.Steps[i]
		for _, file := range step.Files {
			isWritten := slices.ContainsFunc(written, func(c change) bool { return c.file == file })
			if step.Action == transcript.Write || step.Action == transcript.Edit && isWritten {
				written = append(written, change{step, file})
			}
		}
		if len(written) == 0 || step.Action != transcript.Shell || step.Purpose == shell.Looks {
			continue
		}
		for _, arg := range t.removedBy(step) {
			for _, c := range written {
				t.isTakenBack[c] = t.isTakenBack[c] || names(arg, t.log.File(c.step, c.file))
			}
		}
		if t.commits(step) {
			written = nil
		}
	}
}

func (t *timeline) removedBy(step *activity.Step) (paths []string) {
	command := t.log.Text(step).Text
	if step.Outcome != transcript.Succeeded || !strings.Contains(command, "rm ") {
		return nil
	}
	for program, args := range shell.Commands(command) {
		if program == "rm" {
			paths = append(paths, args...)
		}
	}
	return paths
}
