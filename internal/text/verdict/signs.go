package verdict

import "lore/internal/text/failure"

// This file lists the lines with which tools sum up a run. A line is matched without the label that a
// task runner gave it.

var form = failure.NewForm

// failures are never outweighed: a runner prints a line for each package or suite, in any order.
var failures = []failure.Form{
	// Go
	form("FAIL", `^(FAIL(\t|$| +\S+ +([\d.]+s|\[.* failed\])$)|\s*--- FAIL: \S+ \()`),
	form(`"Action":"fail"`, `^\{"Time":`),
	form(" issue", `^[1-9]\d* issues?[:.]$`),
	form("DONE ", `^DONE \d+ tests?.*, \d+ (failure|error)`),

	// JavaScript and TypeScript
	form("failed", `^\s*(Test Suites:|Tests:|Test Files|Tests) .*\b[1-9]\d* failed`),
	form("FAIL", `^\s*FAIL +(\S+ +)?\S+\.[cm]?[jt]sx?\b`),
	form(" fail", `^\s*[1-9]\d* (fail|failing|failed)$`),
	form("fail ", `^(#|ℹ) fail [1-9]`),
	form("Errors ", `^\s*Errors +[1-9]\d* errors?$`),
	form(" problem", `^\W+\d+ problems? \([1-9]`),
	form("ESLint", `^ESLint (found too many warnings|couldn.t find)`),
	form("Oops! ", `^Oops! Something went wrong`),
	form("Code style issues", `^Code style issues found`),
	form("Jest: ", `^Jest: .*threshold`),
	form("No test", `^No tests? (files )?found, exiting with code 1`),
	form("uild", `^error during build:|^\W*Build (failed|error occurred)`),
	form("Failed to compile", `^Failed to compile`),

	// Python
	form(" in ", `^=* ?(\d+ \w+, )*[1-9]\d* (failed|errors?)(, \d+ \w+)* in [\d.]+ ?s`),
	form("no tests ", `^=* ?no tests (ran|collected.*) in `),
	form("deselected", `^=* ?\d+ deselected in `),
	form("FAILED (", `^FAILED \((failures|errors)=`),
	form("FAIL Required", `^FAIL Required test coverage`),
	form("Found ", `^Found [1-9]\d* (errors?|diagnostics?)(\.$|$| in | \(\d+ fixed, [1-9])`),
	form(" error", `^[1-9]\d* errors?(, \d+ warnings?.*| generated\.)?$`),
	form(" would ", `^(.*, )?[1-9]\d* files? would (be reformatted|fail to reformat)`),
	form("invalid-syntax", `^invalid-syntax: `),
	form("evaluation failed", `^\s*evaluation failed :\(`),
	form("..Failed", `^\S.*\.\.\.Failed$`), // pre-commit

	// Rust
	form("test result: ", `^test result: FAILED`),
	form("error: ", `^error: (could not compile|aborting due|(doc)?test (run )?failed|\d+ targets? failed)`),
	form("Diff in ", `^Diff in \S+( at line |:)\d+`),

	// Java
	form("BUILD FAIL", `^(\[INFO\] )?BUILD FAIL(URE|ED)\b`),
	form("[ERROR] ", `^\[ERROR\] (Failed to execute goal|Tests run: |COMPILATION ERROR|\[Help 1\]|To see the full stack trace)`),
	form("FAILURE", `^(FAILURE: Build|FAILURES!)`),

	// Ruby
	form(" example", `^\d+ examples?, ([1-9]\d* failures?|.*errors? occurred)`),
	form(" assertions, ", `^\d+ (runs|tests), \d+ assertions, ([1-9]\d* failures|\d+ failures, [1-9])`),
	form(" offense", `^\d+ files? inspected, [1-9]\d* offenses? detected(, \d+ offenses? autocorrectable)?$`),

	// .NET
	form("Failed", `^\s*(Failed! +- |Test Run Failed\.)`),
	form("Build FAILED", `^Build FAILED`),
	form("Error(s)", `^\s+[1-9]\d* Error\(s\)`),
	form("Test summary: ", `^Test summary: .*failed: [1-9]`),

	// C
	form("tests failed out of", `% tests passed, [1-9]\d* tests failed`),
	form("FAILED", `^(\[  FAILED  \] | ?\d+ FAILED TESTS?$|The following tests FAILED)`),
	form("ninja: ", `^ninja: (build stopped|error)`),
	form("CMake Error", `^CMake Error`),
	form("exit", `: error: (ld returned|linker command failed)`),

	// The shell, and git
	form("error: ", `^error: (could not apply|failed to push some refs)`),
	form("Automatic merge failed", `^Automatic merge failed`),
	form("not found", `^\S*(sh|\(eval\)):.*(command not found|\d: \S+: not found$)`),
	form("eval", `^\(eval\):\d+: parse error|: eval: line \d+: syntax error`),

	// Task runners
	form("*** ", `^\S*make\S*: \*\*\* `),
	form("task failed", `^(mise )?ERROR task failed$`),
	form("mise ERROR", `^mise ERROR `),
	form("npm ", `^npm (ERR!|error) `),
	form("ELIFECYCLE", `^\W*ELIFECYCLE`),
	form("ERR_PNPM", `^\W*ERR_PNPM_`),
	form("error", `^error(: (Recipe .* (failed|could not)|script .* exited with|Justfile does not)| Command .*(failed with exit code|not found))`),
	form("task: ", `^task: (Failed to run task|Task .* does not exist)`),
	form("run failed", `^\s*ERROR +run failed`),
	form("rake aborted!", `^rake aborted!`),
}

// passes speak for a whole run, and so outweigh the errors that came before.
var passes = []failure.Form{
	form("0 issues", `^0 issues\.$`),
	form("DONE ", `^DONE \d+ tests?(, \d+ skipped)? in `),

	form("passed", `^\s*(Tests:|Tests) .*\d+ passed`),
	form(" pass", `^\s*\d+ (pass$|passing\b|passed \()`),
	form("fail 0", `^(#|ℹ) fail 0$`),
	form(" problem", `^\W+\d+ problems? \(0 errors`),
	form("All matched files", `^All matched files use Prettier`),
	form("Checked ", `^Checked \d+ files? in .*(No fixes|Fixed \d)`),
	form("built in ", `^\W*built in \d`),
	form("ompiled successfully", `[Cc]ompiled successfully`),

	form(" in ", `^=* ?(\d+ \w+, )*\d+ (passed|skipped|xfailed)(, \d+ \w+)* in [\d.]+ ?s`),
	form("Success: ", `^Success: no issues found`),
	form("All checks passed", `^All checks passed!`),
	form("0 remaining", `^Found \d+ errors? \(\d+ fixed, 0 remaining\)`),
	form("0 errors, ", `^0 errors, \d+ warnings?`),
	form(" file", `^(\d+ files? reformatted, )?\d+ files? (already formatted|(would be )?left unchanged)`),
	form("rated at 10", `has been rated at 10\.00/10`),
	form("congratulations", `^\s*congratulations :\)`),

	form("BUILD SUCCESS", `^(\[INFO\] )?BUILD SUCCESS`),
	form("OK (", `^OK \(\d+ tests?`),

	form(" example", `^\d+ examples?, 0 failures`),
	form(" assertions, ", `^\d+ (runs|tests), \d+ assertions, 0 failures, 0 errors`),
	form("no offenses", `inspected, no offenses detected`),

	form("Build succeeded", `^Build succeeded`),
	form("Error(s)", `^\s+0 Error\(s\)`),
	form("Test ", `^\s*Test (Run Successful|summary: .*failed: 0)`),

	form("100% tests passed", `^100% tests passed`),
	form("[  PASSED  ]", `^\[  PASSED  \] `),
	form("Tasks: ", `^\s*Tasks: +\d+ successful`),
}

// partPasses speak for one package or suite of a run, so they count only if its end was shown.
var partPasses = []failure.Form{
	form("ok ", `^ok +\t?\S+\s+([\d.]+s|\(cached\))`),
	form("PASS", `^(PASS$|\s*--- PASS: |\s*PASS +\S+\.[cm]?[jt]sx?\b)`),
	form("[no test files]", `\[no test files\]$`),
	form("test result: ", `^test result: ok`),
	form("Finished ", `^\s+Finished \S+ (profile )?\[`),
	form("Tests run: ", `Tests run: \d+, Failures: 0, Errors: 0`),
	form("Passed!", `^\s*Passed! +- `),
	form("Built target", `^\[100%\] Built target`),
	form("Done in ", `^(✨ +)?Done in [\d.]+s`),
	form("[100%]", `^[.sx]+ +\[100%\]$`),
	form("..Passed", `^\S.*\.\.\.Passed$`),
}

// Python's unittest ends with these two lines. The second alone could be anybody's.
var (
	unittestRan = form("Ran ", `^Ran \d+ tests? in `)
	unittestOK  = form("OK", `^OK( \(.*\))?$`)
)

// Runners that are not listed above mostly count in the same words. These are trusted less: such a
// failure is outweighed by a later pass.
var (
	otherFailures = []failure.Form{
		form("fail", `^\W*(\w+:? )?(\d+ \w+[,;] )*[1-9]\d* (tests? |specs? )?(failed|failing|failures?)\b([,;.].*| \(.*| in .*)?$`),
		form("Fail", `^\W*Tests?\b.*\b(Failed|Failures): +[1-9]`),
	}
	otherPasses = []failure.Form{
		form("pass", `^\W*(\w+:? )?(\d+ \w+[,;] )*\d+ (tests? |specs? )?(passed|passing)\b([,;.].*| \(.*| in .*)?$|^\W*All tests passed`),
		form("0 failures", `^\d+ \w+(, \d+ \w+)*, 0 failures`),
	}
)
