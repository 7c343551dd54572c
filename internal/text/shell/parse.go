package shell

import (
	"errors"
	"runtime"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Limits on the time and memory that one script may take.
const (
	maxScript   = 256 << 10 // bytes that are read
	maxFrames   = 2000      // of the stack, since the parser recurses for each level of nesting
	maxAttempts = 16        // at parsing; to get past a syntax error takes two
	maxMissing  = 8         // closing quotes and brackets that are supplied
)

// parsers close what a script that was cut short leaves open.
var parsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.RecoverErrors(maxMissing)) }}

// A reading is what a script was found to do.
type reading struct {
	parts      []Part
	writesFile bool // by a redirection
	isPartial  bool // some of it was not understood
}

// parse reads on after a syntax error, since agents also run zsh and PowerShell, whose commands
// are mostly Bash's too.
func parse(script string) reading {
	w := walker{reading: reading{isPartial: len(script) > maxScript}}
	rest := strings.ToValidUTF8(script[:min(len(script), maxScript)], "\uFFFD")
	end := len(rest) // of what is tried next
	for range maxAttempts {
		statements, err := statementsOf(rest[:end])
		if err != nil {
			w.isPartial = true
			end = max(0, min(offsetOf(err), end-1))
			if isInHereDocument(err) { // what follows is no command
				rest = rest[:end]
			}
			continue
		}
		w.text = rest[:end]
		w.list(statements, position{setsStatus: end == len(rest) && len(script) <= maxScript, mayStop: true})
		if end == len(rest) {
			break
		}
		rest = rest[end+1:]
		end = len(rest)
	}
	return w.reading
}

func statementsOf(script string) ([]*syntax.Stmt, error) {
	parser, _ := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	file, err := parser.Parse(shallowReader{strings.NewReader(script)}, "")
	if err != nil {
		return nil, err
	}
	return file.Stmts, nil
}

var errTooDeep = errors.New("the script is nested too deeply")

// A shallowReader fails once its caller has recursed too far. The parser has no such limit of its
// own, and reads a kilobyte at a time.
type shallowReader struct{ script *strings.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	const harmless = 4 << 10 // bytes, however they are nested; counting frames is dear
	isMidway := 0 < r.script.Len() && r.script.Size()-int64(r.script.Len()) >= harmless
	if isMidway && runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errTooDeep
	}
	return r.script.Read(p)
}

func offsetOf(err error) int {
	if invalid, ok := errors.AsType[syntax.ParseError](err); ok {
		return int(invalid.Pos.Offset())
	}
	if notBash, ok := errors.AsType[syntax.LangError](err); ok {
		return int(notBash.Pos.Offset())
	}
	return 0
}

func isInHereDocument(err error) bool {
	invalid, ok := errors.AsType[syntax.ParseError](err)
	return ok && strings.HasPrefix(invalid.Text, "unclosed here-document")
}
