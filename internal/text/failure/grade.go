package failure

import (
	"strings"
	"unicode"
)

// A Grade says how much a line tells of what went wrong.
type Grade uint8

// The grades, from the least telling.
const (
	Noise      Grade = iota // a heading, a stack frame, quoted source or a warning
	Closing                 // a runner's last line, or a count
	Plain                   // anything else
	Mention                 // it has a word such as "cannot"
	TestName                // a test that failed
	Message                 // a program's error, which a test that passes may log too
	Package                 // the Go package that failed, which outranks what its tests logged
	Culprit                 // the Go test that failed
	Assertion               // why a test failed
	Diagnostic              // a compiler's or a linter's finding
)

// IsTelling reports whether a line of the grade tells one failure from another.
func (g Grade) IsTelling() bool { return g > Closing && g != Package }

// IsOfTheCode reports whether the fault is in what was checked, and not in how the command was put.
func (g Grade) IsOfTheCode() bool { return g == TestName || g > Message }

// IsVaguerThan reports whether a second look at one failure, of the other grade, says more.
func (g Grade) IsVaguerThan(other Grade) bool {
	return g < Assertion && other.IsOfTheCode() && g < other
}

var diagnostics = []Form{
	NewForm(".go:", `^(vet: )?\S+\.go:\d+(:\d+: |: .* \(\w+\)$)`),
	NewForm(" error:", `^\S+:\d+(:\d+)?:( fatal)? error:`), // gcc, clang, javac, mypy
	NewForm("error ", `(^|[ :])error (TS|CS|MSB|NU|NETSDK|FS|C|LNK)\d+:`),
	NewForm(" - error: ", `:\d+:\d+ - error: `),                             // pyright
	NewForm("error[", `^error\[[\w-]+\]`),                                   // rustc, ty
	NewForm(".py:", `^\S+\.py:\d+:\d+: [A-Z]+\d+:? `),                       // flake8, pylint, ruff
	NewForm(".rb:", `^\S+\.rb:\d+:\d+: [CWEFR]: (\[Correctable|[^\[])`),     // rubocop
	NewForm(" error ", `^\s+\d+:\d+\s+error\s`),                             // eslint
	NewForm("[ERROR] ", `^\[ERROR\] \S+:\[\d+,\d+\] `),                      // maven
	NewForm(".kt", `^e: \S+\.kts?:`),                                        // kotlinc
	NewForm("Diff in ", `^Diff in \S+( at line |:)\d+`),                     // rustfmt
	NewForm("would reformat ", `^[Ww]ould reformat:? \S+$`),                 // black
	NewForm("undefined ", `undefined reference to|error: undefined symbol`), // a linker
}

var assertions = []Form{
	NewForm("E  ", `^E {2,}[^\s\[]`), // pytest
	NewForm("Assert", `^\s*(\[ERROR\] )?([\w.]+\.)?Assertion(Failed)?Error\b|^\s*Assert\.\w+(\(\))? ([Ff]ail)`),
	NewForm("assertion ", "^assertion (`.*` )?failed"),
	NewForm("panic: ", `^panic: `),
	NewForm("fatal error: ", `^fatal error: `),
	NewForm("DATA RACE", `^WARNING: DATA RACE`),
}

var messages = []Form{
	NewForm("rror", `^\s*(\S+: )?(\[\w+\] )?([\w.:]*Error|error)( \[\w+\])?: +\S|^level=error `),
	NewForm("ERROR", `^ERROR: `),
	NewForm("Exception", `^\s*(Exception in thread .*|Unhandled exception\. |Caused by: )?[\w.]+Exception(: |$)`),
	NewForm("fatal", `^fatal: `),
	NewForm("Error)", `\([\w:]+Error\)$`), // ruby
	NewForm("not found", `command not found|: not found$`),
	NewForm("o such file", `^\S+: .*[Nn]o such file or directory`),
	NewForm("eval", `^\(eval\):\S*\d+: |: eval: line \d+: `),
	NewForm("rejected]", `^ ! \[(remote )?rejected\]`),
	NewForm("CONFLICT", `^CONFLICT \(`),
	NewForm("Segmentation fault", `Segmentation fault`),
	NewForm("go: ", `^go: .*(cannot|no required|missing|not found|errors? |invalid|requires|updates to go.mod|no such|unknown)`),
	NewForm("*** ", `^\S*make\S*: \*\*\* No `),
	NewForm("Missing script", `Missing script`),
	NewForm("***", `\*\*\*(Exception|Timeout)`), // ctest
	NewForm("[", `^\[[A-Z]+_[A-Z_]+\] \S`),      // rolldown

}

var testNames = []Form{
	NewForm("FAIL", `^\s*(--- FAIL: |=== FAIL: |FAIL: |FAILED \S+::|FAIL +\S+ > )|^test \S+ \.\.\. FAILED`),
	NewForm("ERROR: ", `^ERROR: (\w+ \([\w.]+\)$|usage: )`),
	NewForm("not ok", `^\s*not ok \d`),
}

var closings = []Form{
	NewForm("FAIL", `^\s*FAIL(\s|$)|^FAILED( \(|: )|BUILD FAIL|^FAILURE: |^test result: |COMPILATION ERROR`),
	NewForm("task failed", `task failed$`),
	NewForm("*** ", `^\S*make\S*: \*\*\* \[`),
	NewForm("npm ", `^npm (ERR!|error) (code|errno|path|command|Lifecycle|workspace|location|A complete log)`),
	NewForm("ELIFECYCLE", `ELIFECYCLE`),
	NewForm("exit", `^exit status \d+$|^error: .*exit(ed with)? code \d+$|^error Command failed|returned \d+ exit status$|^task: Failed to run`),
	NewForm("error: ", `^error: (could not compile|aborting due|(doc)?test failed|\d+ targets? failed)|error: 'test failed'`),
	NewForm("uild", `^\W*Build failed|^error during build:$`),
	NewForm("aborted!", `^rake aborted!`),
	NewForm("DONE ", `^DONE \d`),
	NewForm("× Some ", `× Some errors were emitted`),
	NewForm("Command failed", `^(Error: )?Command failed`),
	NewForm("Found ", `^Found \d+ `),
	NewForm(" issue", `^\d+ issues?[:.]`),
	NewForm("failed", `^\W*(Tests?( Suites| Files)?:? +)?\d+ failed\b`),
	NewForm("Failed to import test", `^ImportError: Failed to import test module`),
	NewForm("* ", `^\* \w+: \d+$`),
	NewForm("error: ", `^error: (could not apply|failed to push some refs)`),
	NewForm(" example", `^\d+ examples?, `),
	NewForm("could not import", `: could not import \S+ \(-: #`),
	NewForm("too many errors", `too many errors$`),
}

// GradeOf grades a [Bare] line by itself.
func GradeOf(line string) Grade {
	if isNoise(line) {
		return Noise
	}
	l := NewLine(line)
	switch {
	case goPackageFailure.Fits(line):
		return Package
	case l.FitsAny(closings):
		return Closing
	case l.FitsAny(diagnostics):
		return Diagnostic
	case l.FitsAny(assertions):
		return Assertion
	case l.FitsAny(testNames):
		return TestName
	case l.FitsAny(messages):
		return Message
	case l.mentionsTrouble():
		return Mention
	}
	return Plain
}

var (
	quotedSource = NewForm("|", `^(\d+ )?\|`)
	goFrame      = NewForm(".go:", `^\t\S+\.go:\d+( \+0x\w+)?$`)
	heading      = NewForm(" ", `^(---|===) .* (---|===)$`)
)

// IsDiagnostic is a quicker way to ask whether a line's grade is [Diagnostic].
func IsDiagnostic(line string) bool { return AnyFits(diagnostics, line) && GradeOf(line) == Diagnostic }

func isNoise(line string) bool {
	text := strings.TrimSpace(line)
	return !strings.ContainsFunc(text, unicode.IsLetter) || IsClientNote(text) || strings.Contains(text, " PASSED") || strings.HasSuffix(text, " generated.") ||
		hasPrefix(text, "# ", "====", "=== RUN", "=== NAME", "=== CONT", "=== PAUSE", "Traceback ", `File "`, "at ", "have (", "want (", "raise ", "throw ", "assert ", "> ", "$ ", "ok ", "? ", "--- PASS", "--- SKIP", "✓", "✔", "warning", "npm warn", "npm WARN", "Finished in ") && !strings.Contains(text, "no tests ran") ||
		hasAny(text, ": warning", ": note: ") && !strings.Contains(text, "error: ") || quotedSource.Fits(text) || heading.Fits(text) || goFrame.Fits(line)
}

var troubles = needles("error", "fail", "not found", "no such", "denied", "cannot", "can't", "could not", "couldn't", "unable to",
	"invalid", "refused", "timed out", "unknown ", "unrecognized", "undefined", "missing", "rejected", "conflict", "killed", "not allowed", "not in ", "does not ", "don't know", "no test", "issues found", "need to be", "needs to be")

func needles(all ...string) (forms []Form) {
	for _, needle := range all {
		forms = append(forms, Form{Needle: needle, sketch: sketchOf(needle)})
	}
	return forms
}

func (l *Line) mentionsTrouble() bool {
	for i := range troubles {
		if l.sketch.covers(&troubles[i].sketch) && strings.Contains(strings.ToLower(l.text), troubles[i].Needle) {
			return true
		}
	}
	return false
}
