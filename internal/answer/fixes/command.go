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
	script        shell.Script
	work          []shell.Shape
	typed         string // its work, with its quotes
	isCheck       bool
	folder        string                          // that it changes to first, if any
	isAdHoc       bool                            // its program is written in the command, so another may have the same words
	suspects      map[failure.Grade][]shell.Shape // as far as they were asked for
	leavesTheTree bool                            // it checks other code than the work in progress, as after git stash
}

func readCommand(text string) *command {
	script := shell.Read(text)
	c := &command{script: script, isCheck: script.Purpose == shell.Checks, suspects: map[failure.Grade][]shell.Shape{}}
	for _, part := range script.Work() {
		c.work = append(c.work, part.Shape())
		c.typed += part.Source + "\n"
		c.isAdHoc = c.isAdHoc || part.IsAdHoc()
	}
	for _, part := range script.Parts {
		if part.Program == "cd" && c.folder == "" {
			c.folder = strings.Join(part.Args, " ")
		}
	}
	for verb, args := range script.Git() {
		isAway := verb == "stash" && !slices.Contains(args, "pop") || verb == "worktree" || verb == "bisect"
		c.leavesTheTree = c.leavesTheTree || c.isCheck && isAway
	}
	return c
}

// mayCure reports whether a script changes something that could matter to an error of that grade. Using
// git is no way to mend code: at most it throws the work away, which nobody should be advised to do.
func mayCure(script shell.Script, grade failure.Grade) bool {
	if grade.IsOfTheCode() {
		script.Parts = slices.DeleteFunc(slices.Clone(script.Parts), func(p shell.Part) bool { return p.Program == "git" || p.Program == "gh" })
	}
	return script.Changes()
}

func (c *command) sharesFolderWith(other *command) bool {
	return c.folder == other.folder || c.folder == "" || other.folder == ""
}

// covers reports whether a command runs each check of another that may have given an error of that grade.
func (c *command) covers(failed *command, grade failure.Grade) bool {
	if failed.suspects[grade] == nil {
		for _, check := range verdict.Suspects(failed.script, grade) {
			failed.suspects[grade] = append(failed.suspects[grade], check.Shape())
		}
	}
	return !slices.ContainsFunc(failed.suspects[grade], func(check shell.Shape) bool {
		return !slices.ContainsFunc(c.work, func(own shell.Shape) bool { return own.Covers(check) })
	})
}

// differsFrom reports whether a command is put in a way that could cure what another met. A fault in the
// code takes a new setting or another folder; any other may be in a path or a quote.
func (c *command) differsFrom(failed *command, grade failure.Grade) bool {
	settings := func(c *command) (all []string) {
		for _, shape := range c.work {
			all = append(all, shape.Telling()...)
		}
		return all
	}
	had := settings(failed)
	hasNewSetting := slices.ContainsFunc(settings(c), func(setting string) bool { return !slices.Contains(had, setting) })
	return hasNewSetting || c.folder != failed.folder && c.folder != "" || !grade.IsOfTheCode() && c.typed != failed.typed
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
	lacking := func(of, in []string) []string {
		return slices.DeleteFunc(slices.Clone(of), func(word string) bool { return slices.Contains(in, word) })
	}
	lostNames, lostWords := lacking(tried.Name, again.Name), lacking(tried.Words(), again.Words())
	hasOtherProgram := len(tried.Words()) > 1 && slices.Equal(lostWords, tried.Name[:1])
	givesUp := slices.ContainsFunc(again.Settings, func(flag string) bool {
		return slices.Contains([]string{"--abort", "--skip", "--help", "-h", "--version"}, flag)
	})
	isOtherBranch := tried.Name[0] == "git" && len(lacking(tried.Paths, again.Paths)) > 0 && !slices.Contains(again.Settings, "--continue")
	return (len(lostNames) == 0 || hasOtherProgram) && 2*len(lostWords) <= len(tried.Words()) && !givesUp && !isOtherBranch
}
