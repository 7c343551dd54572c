package fixes

import (
	"slices"
	"strings"

	"lore/internal/text/failure"
	"lore/internal/text/shell"
	"lore/internal/text/verdict"
)

// A command is what pairing needs to know of a command line.
type command struct {
	script  shell.Script
	work    []shell.Shape
	isCheck bool
	folder  string // that it changes to first, if any
	isAdHoc bool   // its program is written in the command, so another may have the same words

	changesThings bool // besides any checks
	leavesTheTree bool // it checks other code than the work in progress, as after git stash
}

func readCommand(text string) *command {
	script := shell.Read(text)
	c := &command{script: script, isCheck: script.Purpose == shell.Checks, changesThings: script.Changes()}
	for _, part := range script.Work() {
		c.work = append(c.work, part.Shape())
		c.isAdHoc = c.isAdHoc || part.IsAdHoc()
	}
	for _, part := range script.Parts {
		if part.Program == "cd" && c.folder == "" {
			c.folder = strings.Join(part.Args, " ")
		}
	}
	for verb, args := range shell.Git(text) {
		isAway := verb == "stash" && !slices.Contains(args, "pop") || verb == "worktree" || verb == "bisect"
		c.leavesTheTree = c.leavesTheTree || c.isCheck && isAway
	}
	return c
}

func (c *command) sharesFolderWith(other *command) bool {
	return c.folder == other.folder || c.folder == "" || other.folder == ""
}

// suspects returns the checks of a command that may have given an error.
func (c *command) suspects(grade failure.Grade) (checks []shell.Shape) {
	if !c.isCheck {
		return nil
	}
	for _, part := range verdict.Suspects(c.script, grade) {
		checks = append(checks, part.Shape())
	}
	return checks
}

// leaves returns the checks that the command does not cover.
func (c *command) leaves(checks []shell.Shape) []shell.Shape {
	return slices.DeleteFunc(slices.Clone(checks), func(check shell.Shape) bool {
		return slices.ContainsFunc(c.work, func(own shell.Shape) bool { return own.Covers(check) })
	})
}

// differsFrom reports whether a command has a setting or a folder that another lacks.
func (c *command) differsFrom(other *command) bool {
	settings := func(c *command) (all []string) {
		for _, shape := range c.work {
			all = append(all, shape.Telling()...)
		}
		return all
	}
	had := settings(other)
	return c.folder != other.folder && c.folder != "" || slices.ContainsFunc(settings(c), func(setting string) bool { return !slices.Contains(had, setting) })
}

// resembles reports whether a command is another try at what one that failed was for.
func (c *command) resembles(failed *command) bool {
	if len(failed.work) == 0 || failed.script.Purpose == shell.Looks || c.isCheck != failed.isCheck || c.isAdHoc || failed.isAdHoc {
		return false
	}
	return !slices.ContainsFunc(failed.work, func(tried shell.Shape) bool {
		return !slices.ContainsFunc(c.work, func(again shell.Shape) bool { return isAnotherTry(again, tried) })
	})
}

// isAnotherTry knows a command with other flags or a runner before it, as uv run pytest is to pytest,
// and the same arguments given to another program, as python3 a.py is to python a.py.
func isAnotherTry(again, tried shell.Shape) bool {
	has := func(word string) bool { return slices.Contains(again.Name, word) }
	lacking := slices.DeleteFunc(slices.Clone(tried.Name), has)
	hasOtherProgram := len(tried.Name) > 1 && slices.Equal(lacking, tried.Name[:1])
	givesUp := slices.ContainsFunc(again.Settings, func(flag string) bool {
		return slices.Contains([]string{"--abort", "--skip", "--help", "-h", "--version"}, flag)
	})
	return (len(lacking) == 0 || hasOtherProgram) && !givesUp
}
