package failure

import (
	"slices"
	"strings"
)

// Go prints what a test logged and why it failed in one form: under its "--- FAIL" line, or with -v
// before it, after a line that names the test.

var (
	goTestMessage    = NewForm(".go:", `^\s+\S+\.go:\d+:( |$)`)
	goPackageFailure = NewForm("FAIL\t", `^FAIL\t\S+\t[\d.]+s$`)
	goTestHeading    = NewForm("=== ", `^=== (RUN|NAME|CONT) `)
)

// goTestError returns why the test failed whose "--- FAIL" line is at that index, or else its name.
func goTestError(lines []string, at int, name Error) Error {
	_, test, _ := strings.Cut(lines[at], "--- FAIL: ")
	test, _, _ = strings.Cut(test, " ")
	said := linesUnder(lines[at+1:])
	if !slices.ContainsFunc(said, goTestMessage.Fits) {
		said = linesBefore(lines[:at], test)
	}
	chosen := -1
	for i, line := range said {
		if !goTestMessage.Fits(line) {
			continue
		}
		chosen = i // if none sounds like a failure, the last is the one that stopped the test
		if soundsLikeFailure(line) {
			break
		}
	}
	if chosen < 0 {
		name.Grade = Culprit
		return name
	}
	why := goMessageAt(said[chosen:])
	text := strings.NewReplacer("\tError:      \t", "", "\tMessages:   \t", "· ").Replace(strings.Join(why, " "))
	return Error{Headline: text, Grade: Assertion, Test: lines[at], Lines: append(name.Lines, why...)}
}

func isIndented(line string) bool { return line == "" || line[0] == ' ' || line[0] == '\t' }

// linesUnder ends at the next test, so that a parent leaves the reason to its subtest.
func linesUnder(lines []string) []string {
	end := slices.IndexFunc(lines, func(line string) bool { return !isIndented(line) || strings.HasPrefix(strings.TrimSpace(line), "--- ") })
	if end < 0 {
		return lines
	}
	return lines[:end]
}

// linesBefore returns what a test printed under -v. If the start of the output was cut off, the lines
// before the first heading are taken for its own.
func linesBefore(lines []string, test string) (own []string) {
	const farthest = 2000
	isOwn := true
	for _, line := range lines[max(0, len(lines)-farthest):] {
		switch {
		case goTestHeading.Fits(line):
			if isOwn && len(own) > 0 && !strings.HasSuffix(own[0], " "+test) {
				own = nil // they came before any heading, and were another test's
			}
			isOwn = strings.HasSuffix(line, " "+test)
		case strings.HasPrefix(line, "--- "):
			if isOwn && len(own) > 0 && !strings.HasSuffix(own[0], " "+test) {
				own = nil
			}
			isOwn = false
		}
		if isOwn {
			own = append(own, line)
		}
	}
	return own
}

func soundsLikeFailure(line string) bool {
	_, message, _ := strings.Cut(line, ": ")
	const start = 100 // a long log line may have any word further on
	message = strings.ToLower(message[:min(len(message), start)])
	return message == "" || hasAny(message, "want", "expect", "should", "must ", "mismatch") || strings.Contains(message, "got ") || strings.Contains(message, "failed")
}

// goMessageAt returns the first message, with the lines that follow it if its own has only its place,
// as testify's has, or ends in a colon.
func goMessageAt(lines []string) []string {
	const mostLines = 5
	why := []string{lines[0]}
	if !strings.HasSuffix(lines[0], ":") {
		return why
	}
	for _, line := range lines[1:] {
		text := strings.TrimSpace(line)
		if len(why) == mostLines || !isIndented(line) || goTestMessage.Fits(line) || hasPrefix(text, "Diff:") {
			break
		}
		if text != "" && !hasPrefix(text, "Error Trace:", "Test:", "/") {
			why = append(why, line)
		}
	}
	return why
}
