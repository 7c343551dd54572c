package deadend

import (
	"path"
	"slices"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/system/project"
	"lore/internal/text/diff"
	"lore/internal/text/failure"
	"lore/internal/text/intent"
	"lore/internal/text/shell"
	"lore/internal/transcript"
)

// An attempt is an undoing, by where its two steps lie in their thread.
type attempt struct {
	*thread
	edit, by int
	number   int64
	file     activity.LoggedFile
}

// beforeTheSession is where an edit of an earlier session lies.
const beforeTheSession = -1

func (a attempt) wasUndone() bool {
	by := a.steps[a.by]
	if by.Action != transcript.Shell {
		// The same lines taken out somewhere else were moved.
		return by.Action == transcript.Write || diff.Parse(a.diffOf(a.edit)).MayShareItsPlace(diff.Parse(a.diffOf(a.by))) || a.wasAmended()
	}
	command := a.text(a.by)
	if strings.Contains(command.Output, "error: pathspec") || strings.Contains(command.Output, "fatal: ") || strings.Contains(command.Output, "CONFLICT") {
		return false
	}
	for verb, args := range shell.Git(command.Text) {
		if verb == "revert" && a.revertsLastCommit(args) || verb != "revert" && a.discards(verb, args) {
			return true
		}
	}
	return false
}

// wasAmended reports whether the file changed in between, so that neighbours prove nothing.
func (a attempt) wasAmended() bool {
	return a.fingerprint(a.edit) != -a.fingerprint(a.by)
}

func (a attempt) fingerprint(i int) diff.Fingerprint { return a.steps[i].EditOf(a.number) }

func (a attempt) revertsLastCommit(args []string) bool {
	for i := a.by - 1; i > a.edit; i-- {
		if a.steps[i].Git&activity.Commits != 0 {
			const shortHash = 7
			return a.file.InProject && slices.ContainsFunc(args, func(arg string) bool {
				return arg == "HEAD" || len(arg) >= shortHash && arg[0] != '-' && strings.Contains(a.text(i).Output, arg[:shortHash])
			})
		}
	}
	return false
}

func (a attempt) discards(verb string, args []string) bool {
	isNamed := slices.ContainsFunc(activity.Discarded(verb, args), func(arg string) bool {
		name := strings.TrimLeft(project.Clean(arg), "./")
		matches, _ := path.Match(arg, path.Base(a.file.Path)) // a bad pattern matches nothing
		if matches || strings.HasSuffix(a.file.Path, "/"+strings.TrimPrefix(project.Clean(arg), "/")) || name != "" && strings.HasSuffix(a.file.Path, "/"+name) {
			return true
		}
		// A folder holds only what git tracks, which a file that was just written may not be.
		isPath := verb == "restore" || slices.Contains(args, "--") || strings.HasSuffix(arg, "/")
		return a.file.InProject && a.steps[a.edit].Action == transcript.Edit && (arg == "." || arg == ":/" || isPath && strings.Contains(a.file.Path, "/"+name+"/"))
	})
	if !isNamed || verb == "reset" || slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "HEAD") }) {
		return isNamed
	}
	for i := a.edit; i < a.by; i++ { // what was staged or stashed is not thrown away
		if a.steps[i].Action != transcript.Shell {
			continue
		}
		for verb := range shell.Git(a.text(i).Text) {
			if verb == "add" || verb == "stash" {
				return false
			}
		}
	}
	return true
}

// cause returns the step for which the edit was undone, or -1.
func (a attempt) cause() int {
	// An objection more than mostTurns of the user's messages before the undoing, or a failure more
	// than mostSteps before it, is more likely to be about something else.
	const mostTurns, mostSteps = 3, 60
	turns, passedLater := 0, map[uint32]bool{}
	for i := a.by - 1; i > a.edit && turns < mostTurns; i-- {
		switch step := a.steps[i]; {
		case step.IsTheUsers():
			turns++
			if a.isObjection(i) {
				return i
			}
		// Once the user has spoken, what follows answers them and not the failure.
		case step.Action != transcript.Shell || turns > 0 || a.by-i > mostSteps || passedLater[step.Run]:
		case a.checkFailed(i):
			if a.passedBetween(step.Run, max(0, a.edit), i) {
				return -1 // something later broke it
			}
			if failure.IsSlip(failure.Headline(a.text(i).Output)) {
				return -1
			}
			return i
		case step.Verdict.Passed():
			passedLater[step.Run] = true
		}
	}
	return -1
}

func (t *thread) checkFailed(i int) bool {
	step := t.steps[i]
	if !step.Verdict.Failed() {
		return false
	}
	// A step of the first release has no purpose until the worker has made it again.
	isCheck := step.Purpose == shell.Checks || step.Purpose == shell.Runs && shell.Read(t.text(i).Text).Purpose == shell.Checks
	return isCheck && !failure.NeverRan(t.text(i).Output)
}

func (t *thread) passedBetween(command uint32, from, to int) bool {
	for i := from; i < to; i++ {
		if step := t.steps[i]; step.Action == transcript.Shell && step.Run == command && step.Verdict.Passed() {
			return true
		}
	}
	return false
}

// stayedUndone is false for an edit that was made again and kept, and for one that itself took
// another out, as when a fix is removed to see its test fail.
func (a attempt) stayedUndone(isUndone map[fileEdit]bool) bool {
	change, balance := a.fingerprint(a.edit), 0
	for i := range a.steps {
		switch other := a.fingerprint(i); {
		case other == 0:
		case i > a.by && other == change && !isUndone[fileEdit{i, a.number}]:
			return false
		case i < a.edit && other == change:
			balance++
		case i < a.edit && other == -change:
			balance--
		}
	}
	return balance >= 0
}

// wasMeantToGo reports whether the edit was only there to show something.
func (a attempt) wasMeantToGo(cause int) bool {
	if onlyDebugs(diff.Parse(a.diffOf(a.edit)).Net()) {
		return true
	}
	if a.steps[cause].Type != transcript.Tool {
		return false
	}
	if IsTestOrText(a.file) {
		return true
	}
	const saidJustBefore = 3
	for i, said := a.by-1, 0; i >= 0 && said < saidJustBefore; i-- {
		if kind := a.steps[i].Type; kind.IsProse() {
			if intent.ExpectsFailure(a.text(i).Text) {
				return true
			}
			if i < a.edit && kind == transcript.Prompt {
				break
			} else if i < a.edit {
				said++
			}
		}
	}
	return false
}

func onlyDebugs(h diff.Hunk) bool {
	statements := func(lines []string) (prints, others int) {
		for _, line := range lines {
			line = strings.ToLower(strings.TrimSpace(line))
			switch {
			case isPrint(line):
				prints++
			// Imports, and the further lines of a call.
			case diff.IsComment(line), strings.HasPrefix(line, "import "), strings.ContainsAny(line[:1], "\"'`)}]"), strings.HasSuffix(line, ","):
			default:
				others++
			}
		}
		return prints, others
	}
	prints, others := statements(h.Added)
	printsBefore, othersBefore := statements(h.Removed)
	// A condition or a loop may come with each print.
	return prints > printsBefore && others-othersBefore <= prints && othersBefore <= others ||
		prints+others+printsBefore+othersBefore == 0 && len(h.Added)+len(h.Removed) > 0 && !slices.ContainsFunc(slices.Concat(h.Added, h.Removed), isNoImport)
}

func isNoImport(line string) bool {
	line = strings.TrimSpace(line)
	return !diff.IsComment(line) && !slices.Contains([]string{`"fmt"`, `"log"`, `"os"`, "import sys", "import pdb", "import logging"}, line)
}

func isPrint(line string) bool {
	return slices.ContainsFunc([]string{
		"print(", "println", "printf", "print!", "console.", "dbg!", "debugger", "breakpoint(", "set_trace", "var_dump", "binding.pry", "system.out.", "stderr.write",
		"log.debug", "logger.debug", "logging.debug", "t.log", "spew.", "std::cout", "std::cerr", "nslog", "log.d(", "io.inspect", "pprint", "error_log(", "debug:", "[debug",
	}, func(mark string) bool { return strings.Contains(line, mark) }) ||
		slices.ContainsFunc([]string{"echo ", "puts ", "print ", "set -x", "dd(", "dump(", "pp ", "p "}, func(mark string) bool { return strings.HasPrefix(line, mark) })
}

// IsTestOrText reports whether a file is one whose failing says nothing against an approach: a
// test is often meant to fail, and prose fails no build.
func IsTestOrText(f activity.LoggedFile) bool {
	file, name := f.Relative, path.Base(f.Path)
	if !f.InProject { // the folders above it may be called anything
		file = name
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	parts := strings.FieldsFunc(strings.ToLower(strings.TrimSuffix(file, path.Ext(name))), func(r rune) bool { return strings.ContainsRune("/_.-", r) })
	return slices.Contains([]string{".md", ".rst"}, path.Ext(name)) || strings.HasSuffix(stem, "Test") || strings.HasSuffix(stem, "Tests") ||
		slices.ContainsFunc(parts, func(part string) bool { return slices.Contains([]string{"test", "tests", "spec", "testdata"}, part) })
}
