package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A position says what becomes of the exit code of the statement that stands there. At the zero
// position it is lost.
type position struct {
	setsStatus bool // a failure here is the script's exit code
	mayStop    bool // under set -e, a failure here ends the script
	isHelper   bool // as in [Part]
}

func (p position) hidden() position { return position{isHelper: p.isHelper} }

// options are those of the set builtin that keep a failure from being lost.
type options struct{ errexit, pipefail bool }

// A walker lists the commands of a syntax tree.
type walker struct {
	reading
	options
	text string // that was parsed
}

func (w *walker) list(statements []*syntax.Stmt, at position) {
	for i, statement := range statements {
		here := at
		here.setsStatus = at.setsStatus && i == len(statements)-1
		w.statement(statement, here)
	}
}

// subshell walks statements whose options do not outlast them.
func (w *walker) subshell(statements []*syntax.Stmt, at position) {
	outer := w.options
	w.list(statements, at)
	w.options = outer
}

func (w *walker) statement(s *syntax.Stmt, at position) {
	if s.Background || s.Negated {
		at = at.hidden()
	}
	first := len(w.parts)
	switch command := s.Cmd.(type) {
	case nil: // only redirections
	case *syntax.CallExpr:
		w.call(command, at)
	case *syntax.BinaryCmd:
		w.binary(command, at)
	case *syntax.Block:
		w.list(command.Stmts, at)
	case *syntax.Subshell:
		w.subshell(command.Stmts, at)
	case *syntax.TimeClause:
		w.within(command, at)
	case *syntax.DeclClause:
		w.add(command, []string{command.Variant.Value}, at)
		w.within(command, at.hidden())
	default: // what is in a condition, a loop or a function may have run any number of times
		w.within(command, at.hidden())
	}
	if s.Background || slices.ContainsFunc(s.Redirs, takesOutputAway) {
		dropOutput(w.parts[first:])
	}
	for _, redirect := range s.Redirs {
		w.writesFile = w.writesFile || writesFile(redirect)
		w.within(redirect, at.hidden())
	}
}

func (w *walker) binary(command *syntax.BinaryCmd, at position) {
	left, right := at, at
	switch command.Op {
	case syntax.AndStmt:
		left.mayStop = false
	case syntax.OrStmt:
		left = at.hidden()
	case syntax.Pipe, syntax.PipeAll:
		right.isHelper = true
		if !w.pipefail {
			left = at.hidden()
		}
	}
	first := len(w.parts)
	w.statement(command.X, left)
	next := len(w.parts)
	w.statement(command.Y, right)
	if next == len(w.parts) {
		return
	}
	switch before, after := w.parts[first:next], w.parts[next]; {
	case command.Op == syntax.OrStmt:
		for i := next; i < len(w.parts); i++ {
			w.parts[i].MayNotRun = true
		}
	case command.Op == syntax.Pipe || command.Op == syntax.PipeAll:
		passThrough(before, after)
	case command.Op == syntax.AndStmt && after.Program == "echo" && isChainOfCalls(command.X):
		for i := range before {
			before[i].SaysOnSuccess = strings.Join(after.Args, " ")
		}
	}
}

// isChainOfCalls reports whether a statement is a few plain commands joined by &&, so that it passes
// only if each does.
func isChainOfCalls(s *syntax.Stmt) bool {
	const longest = 20
	isCall := func(s *syntax.Stmt) bool {
		_, ok := s.Cmd.(*syntax.CallExpr)
		return ok && !s.Negated
	}
	for range longest {
		chain, isBinary := s.Cmd.(*syntax.BinaryCmd)
		if !isBinary {
			return isCall(s)
		}
		if chain.Op != syntax.AndStmt || !isCall(chain.Y) {
			return false
		}
		s = chain.X
	}
	return false
}

func (w *walker) call(call *syntax.CallExpr, at position) {
	if len(call.Args) == 0 { // out=$(make) ends as make does
		w.within(call, at)
		return
	}
	words := make([]string, 0, len(call.Assigns)+len(call.Args))
	for _, variable := range call.Assigns {
		if variable.Name != nil && variable.Value != nil {
			words = append(words, variable.Name.Value+"="+unquote(variable.Value))
		}
	}
	for _, arg := range call.Args {
		if word := unquote(arg); word != "" {
			words = append(words, word)
		}
	}
	w.add(call, words, at)
	w.within(call, at.hidden())
}

func (w *walker) add(node syntax.Node, words []string, at position) {
	part, ok := partOf(words)
	if !ok {
		return
	}
	isReported := at.setsStatus || at.mayStop && w.errexit
	part.IsHidden = !isReported
	part.isHelper, part.isCheck = at.isHelper, part.looksLikeCheck()
	if start, end := int(node.Pos().Offset()), int(node.End().Offset()); start < end && end <= len(w.text) {
		part.Source = w.text[start:end]
	}
	w.parts = append(w.parts, part)
	if part.Program == "set" {
		w.set(part.Args)
	}
}

// within walks the statements and substitutions that are nested in a node.
func (w *walker) within(node syntax.Node, at position) {
	substituted := at
	substituted.isHelper = true
	syntax.Walk(node, func(inner syntax.Node) bool {
		switch inner := inner.(type) {
		case *syntax.Stmt:
			w.statement(inner, at)
		case *syntax.CmdSubst:
			first := len(w.parts)
			w.subshell(inner.Stmts, substituted)
			dropOutput(w.parts[first:])
		case *syntax.ProcSubst:
			w.subshell(inner.Stmts, substituted.hidden())
		default:
			return true
		}
		return false
	})
}

// set follows the arguments of the builtin, such as -euo pipefail or +e.
func (o *options) set(args []string) {
	isOn := false
	for _, arg := range args {
		switch {
		case arg[0] == '-' || arg[0] == '+':
			isOn = arg[0] == '-'
			if strings.Contains(arg, "e") {
				o.errexit = isOn
			}
		case arg == "errexit":
			o.errexit = isOn
		case arg == "pipefail":
			o.pipefail = isOn
		}
	}
}

func writesFile(redirect *syntax.Redirect) bool {
	if !strings.Contains(redirect.Op.String(), ">") {
		return false
	}
	target := unquote(redirect.Word)
	isDescriptor := redirect.Op == syntax.DplOut && strings.Trim(target, "0123456789-") == ""
	return !isDescriptor && target != "/dev/null"
}
