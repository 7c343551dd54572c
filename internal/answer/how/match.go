package how

import (
	"slices"
	"strings"

	"lore/internal/text/shell"
)

// A query names a program, perhaps with its subcommand, and then anything else that the command has.
type query []string

func newQuery(text string) (q query) {
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		if word = strings.Trim(word, `"'`); word != "" {
			q = append(q, word)
		}
	}
	return q
}

// runsIn returns the commands of a script that a query names, by their kinds. A grep for pytest is no
// run of it.
func (q query) runsIn(text string) (shell.Script, map[string]shell.Part) {
	if len(q) == 0 || !q.isAllIn(strings.ToLower(text)) {
		return shell.Script{}, nil
	}
	script := shell.Read(text)
	folder, byKind := "", map[string]shell.Part{}
	for _, part := range script.Parts {
		if part.Program == "cd" {
			folder = part.Text
		}
		if !q.isAllIn(strings.ToLower(part.Text + " " + folder)) {
			continue
		}
		if shape := part.Shape(); q.names(part, shape) {
			byKind[shape.Kind()] = part
		}
	}
	return script, byKind
}

func (q query) isAllIn(text string) bool {
	return !slices.ContainsFunc(q, func(word string) bool { return !strings.Contains(text, word) })
}

// asksForHelp reports whether a command only prints how it is used, or its version.
func asksForHelp(words []string) bool {
	first := words[:min(len(words), 2)]
	return slices.Contains(words, "--help") || slices.Contains(first, "help") || slices.Contains(first, "version") || slices.Contains(first, "--version")
}

func (q query) names(part shell.Part, shape shell.Shape) bool {
	name := strings.Fields(strings.ToLower(strings.Join(shape.Name, " ")))
	text := strings.ToLower(part.Text)
	switch {
	case len(name) == 0, asksForHelp(part.Args) && !asksForHelp(q):
		return false
	case part.Program == "git" && len(name) > 1 && !isLiteral(q[0]):
		// git merge-base is no form of git merge.
		return q[0] == name[1] || q[0] == "git" && (len(q) == 1 || q[1] == name[1] || isLiteral(q[1]))
	case part.OnlyTidies() && !part.RunsOthers(): // its arguments are what it works on, and are not run
		name = name[:1]
	}
	if isLiteral(q[0]) && !part.OnlyTidies() && strings.Contains(text, q[0]) {
		return len(q) == 1 || strings.Contains(text, q[1])
	}
	if len(q) == 1 {
		return slices.ContainsFunc(name, func(word string) bool { return isNameFor(word, q[0]) })
	}
	if slices.ContainsFunc(name, func(word string) bool { return isNameFor(word, q[0]+"-"+q[1]) }) { // as test:unit
		return true
	}
	at := slices.IndexFunc(name, func(word string) bool { return word == q[0] || withoutVersion(word) == q[0] })
	switch {
	case at < 0, at > 0 && !part.RunsOthers():
		return false
	case q[1] == "run" || q[1] == "exec": // which the program that is run may have too
		return at+1 < len(name) && name[at+1] == q[1] || part.Program == "docker" && slices.Contains(name, q[1])
	// What follows a program that has a subcommand is the subcommand: go test is not go vet a_test.go.
	case at+1 < len(name) && !isLiteral(q[1]):
		return slices.ContainsFunc(name[at+1:], func(word string) bool { return isNameFor(word, q[1]) })
	}
	return strings.Contains(text, q[1])
}

func withoutVersion(program string) string { return strings.TrimRight(program, "0123456789.") }

// isLiteral reports whether a word is typed as a path, a flag or a variable, and so may be anywhere.
func isLiteral(word string) bool { return word[0] == '-' || strings.ContainsAny(word, `/\=.`) }

// isNameFor reports whether a program or a task is called so, or has the word as a piece of its name:
// lint is in golangci-lint and lint:go, but go is not in gofmt.
func isNameFor(name, word string) bool {
	isBreak := func(r rune) bool { return strings.ContainsRune(":-_.=", r) }
	spaced := func(text string) string { return " " + strings.Join(strings.FieldsFunc(text, isBreak), " ") + " " }
	isSpacedScript := word[0] < 0x80 // others may put no space between words
	return strings.Contains(spaced(name), spaced(word)) || withoutVersion(name) == word || !isSpacedScript && strings.Contains(name, word)
}
