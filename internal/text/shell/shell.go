// Package shell owns what lore knows of shell syntax: which programs a command line
// runs and to what end, and how to quote a word.
//
// mvdan.cc/sh parses a script as Bash (parse.go), and a walk of its tree lists the simple
// commands with what becomes of each one's exit code (walk.go). Nothing is expanded, so the
// reading is good enough to recognise a command, and not to run one.
package shell

import (
	"iter"
	"path"
	"slices"
	"strings"
)

// A Part is one simple command of a script.
type Part struct {
	Program   string   // its base name, past prefixes such as timeout 10
	Args      []string // unquoted; none is empty
	Prefix    []string // the variables and programs before it
	Text      string   // all its words, prefixes included
	IsHidden  bool     // the script's exit code does not say how it ended
	MayNotRun bool     // it follows ||
	View      View

	// Source is the command as it was typed, without its redirections.
	Source string

	// SaysOnSuccess is what the script echoes only if the command passes, as in make && echo built.
	SaysOnSuccess string

	isCheck  bool
	isHelper bool // it reads a pipe, or its output is substituted into another command
}

// Parts returns a script's simple commands in the order in which they are written.
func Parts(script string) []Part { return parse(script).parts }

// Commands yields the program and arguments of each of a script's [Parts].
func Commands(script string) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		for _, part := range Parts(script) {
			if !yield(part.Program, part.Args) {
				return
			}
		}
	}
}

// prefixes come before a program, with their flags, numbers and variables, as in timeout 10 make.
var prefixes = []string{"env", "time", "timeout", "nice", "nohup", "sudo", "exec", "command"}

func isProgram(word string) bool {
	isNumber := '0' <= word[0] && word[0] <= '9'
	return !isNumber && word[0] != '-' && !strings.Contains(word, "=") && !slices.Contains(prefixes, word)
}

// partOf finds the program among a command's words, if there is one.
func partOf(words []string) (Part, bool) {
	i := slices.IndexFunc(words, isProgram)
	if i == 2 && words[0] == "command" && words[1] == "-v" {
		return Part{Program: "which", Args: words[i:], Text: strings.Join(words, " ")}, true
	}
	if i < 0 {
		return Part{}, false
	}
	program := path.Base(strings.ReplaceAll(words[i], `\`, "/"))
	return Part{Program: strings.TrimSuffix(program, ".exe"), Args: words[i+1:], Prefix: words[:i:i], Text: strings.Join(words, " ")}, true
}
