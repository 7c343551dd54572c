package recall

import (
	"regexp"
	"slices"

	"lore/internal/answer/fixes"
	"lore/internal/text/failure"
	"lore/internal/text/shell"
)

// A wrong hint costs more than none, so a hint needs far more than lore fixes does.

// statusCode finds the one kind of number that tells errors apart.
var statusCode = regexp.MustCompile(`(?i)(?:error|status|code|http\S*)\W+([1-5]\d\d)\b`)

// gist returns a line's words and status codes, in order.
func gist(line string) []string {
	words := failure.Words(line)
	for _, match := range statusCode.FindAllStringSubmatch(line, -1) {
		words = append(words, match[1])
	}
	return words
}

func programsOf(script string) (programs []string) {
	for _, part := range shell.Read(script).Work() {
		programs = append(programs, part.Program)
	}
	return programs
}

// isSameFailure wants one of the output's errors to say just what the fix's headline said. One of few
// words must also be of the same program, and from another project it is not enough at all.
func isSameFailure(f *fixes.Fix, command string, problems []failure.Error, inProject bool) bool {
	const leastLikeness, telling = 0.75, 3
	headline := gist(f.Error)
	if f.Likeness < leastLikeness || !slices.ContainsFunc(problems, func(now failure.Error) bool { return slices.Equal(gist(now.Headline), headline) }) {
		return false
	}
	now, then := programsOf(command), programsOf(f.Command)
	isSameProgram := len(now) > 0 && len(then) > 0 && now[0] == then[0]
	isTelling := len(slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(headline))), func(word string) bool {
		return slices.Contains(then, word) || slices.Contains([]string{"error", "errors", "fail", "failed", "fatal", "exit", "code", "status", "with", "command"}, word)
	})) >= telling
	if !inProject {
		return isTelling && isSameProgram
	}
	return isTelling || isSameProgram && len(headline) > 0
}
