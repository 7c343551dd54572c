package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Unknown stands for a word or a folder that only running the script would tell.
const Unknown = "\x00"

// A Located is a simple command, with the folder that it runs in.
type Located struct {
	Program string
	Args    []string

	// Dir is absolute, starts with ~, is relative to where the script began, or is [Unknown].
	Dir string

	// Input is its here-document, as it was typed.
	Input string

	// Output is the file that it is redirected to, or [Unknown]. Appends says that >> did so.
	Output  string
	Appends bool
}

// Locate follows a script's changes of folder. It returns nothing for one that it cannot parse.
func Locate(script string) []Located {
	if len(script) > maxScript {
		return nil
	}
	statements, err := statementsOf(script)
	if err != nil {
		return nil
	}
	l := locator{script: script, dir: "."}
	l.walkAll(statements)
	return l.commands
}

type locator struct {
	script   string
	dir      string
	commands []Located
}

func (l *locator) walkAll(statements []*syntax.Stmt) {
	for _, statement := range statements {
		syntax.Walk(statement, l.visit)
	}
}

// inSubshell walks statements whose changes of folder end with them.
func (l *locator) inSubshell(statements ...*syntax.Stmt) {
	before := l.dir
	l.walkAll(statements)
	l.dir = before
}

func (l *locator) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Subshell:
		l.inSubshell(node.Stmts...)
	case *syntax.CmdSubst:
		l.inSubshell(node.Stmts...)
	case *syntax.Stmt:
		l.call(node)
		return true
	case *syntax.IfClause, *syntax.ForClause, *syntax.WhileClause, *syntax.CaseClause, *syntax.FuncDecl:
		l.mayNotRun(node)
	case *syntax.BinaryCmd:
		if node.Op != syntax.OrStmt {
			return true
		}
		syntax.Walk(node.X, l.visit)
		l.mayNotRun(node.Y)
	default:
		return true
	}
	return false
}

// mayNotRun walks what runs any number of times. If that changes folder, nothing from there on has a known one.
func (l *locator) mayNotRun(node syntax.Node) {
	var others []*syntax.Stmt
	for inner := range syntax.Preorder(node) {
		statement, ok := inner.(*syntax.Stmt)
		if !ok {
			continue
		}
		if words := wordsOf(statement); len(words) > 0 && changesDir(words[0]) {
			l.dir = Unknown
		} else {
			others = append(others, statement)
		}
	}
	for _, statement := range others {
		l.call(statement)
	}
}

func changesDir(program string) bool {
	return slices.Contains([]string{"cd", "pushd", "popd", "chdir", "set-location", "push-location", "pop-location"}, strings.ToLower(program))
}

// wordsOf returns the words of a statement that is a simple command.
func wordsOf(statement *syntax.Stmt) (words []string) {
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
		for _, word := range call.Args {
			words = append(words, literal(word))
		}
	}
	return words
}

func (l *locator) call(statement *syntax.Stmt) {
	part, ok := partOf(wordsOf(statement))
	if !ok {
		return
	}
	c := Located{Program: part.Program, Args: part.Args, Dir: l.dir}
	for _, r := range statement.Redirs {
		switch {
		case r.Hdoc != nil:
			c.Input = l.hereDocument(r.Hdoc)
		case (r.Op == syntax.RdrOut || r.Op == syntax.AppOut) && (r.N == nil || r.N.Value == "1"):
			c.Output, c.Appends = literal(r.Word), r.Op == syntax.AppOut
		}
	}
	switch {
	case !changesDir(c.Program):
		l.commands = append(l.commands, c)
	case len(c.Args) == 1:
		l.dir = Enter(l.dir, c.Args[0])
	default:
		l.dir = Unknown
	}
}

// hereDocument leaves out the closing word, which the parser counts as part of it.
func (l *locator) hereDocument(document *syntax.Word) string {
	end := min(len(l.script), int(document.End().Offset()))
	text := l.script[min(end, int(document.Pos().Offset())):end]
	return text[:strings.LastIndexByte(text, '\n')+1]
}

// Enter returns the folder that cd leads to from dir. Both are in the form of [Located.Dir].
func Enter(dir, to string) string {
	switch {
	case to == "" || to == Unknown || to[0] == '-':
		return Unknown
	case to[0] == '/' || to[0] == '~' || isWindowsPath(to):
		return to
	case dir == Unknown:
		return Unknown
	}
	return dir + "/" + to
}

func isWindowsPath(word string) bool {
	return strings.HasPrefix(word, `\\`) || len(word) > 2 && word[1] == ':' && (word[2] == '\\' || word[2] == '/')
}

// literal returns a word without its quotes, or [Unknown] if it is empty or anything in it is expanded.
func literal(word *syntax.Word) string {
	text := unquote(word)
	if text == "" || strings.ContainsAny(text, "$*?") {
		return Unknown
	}
	return text
}
