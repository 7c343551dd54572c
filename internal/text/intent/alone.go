package intent

import (
	"slices"
	"strings"
)

// Most prompts mean something only in their own conversation, or ask for what every project needs
// every day. This file tells them from those that history could have something to say about.

// StandsAlone reports whether a prompt names a subject of its own.
func StandsAlone(prompt string) bool {
	const shortest, leastNamed, plenty = 20, 2, 12
	if len(strings.TrimSpace(prompt)) < shortest || IsMachineMade(prompt) {
		return false
	}
	sentences := Sentences(prompt)
	if len(sentences) == 0 {
		return true // an error, or a name from code
	}
	named := tallyOf(withoutPaths(strings.Join(sentences, " ")))[specific]
	first := sentences[0]
	switch {
	case AsksAboutThePast(prompt):
		return named >= leastNamed || slices.ContainsFunc(strings.Fields(first), isIdentifier)
	case isErrand(first), opensWith(plain(first), "did you|have you|are you"):
		return false
	case named >= plenty:
		return true
	}
	isNamed := named >= leastNamed || slices.ContainsFunc(strings.Fields(first), isIdentifier)
	return isNamed && !FollowsOn(first) && !opensWithChoice(first) && !picksByLetter(prompt) && !pointsBack(first)
}

// AsksAboutThePast reports whether a prompt opens by asking what was done, said or found before.
func AsksAboutThePast(prompt string) bool {
	said, _, _ := strings.Cut(strings.TrimPrefix(plain(prompt), " . "), " . ")
	return has(" "+said+" ", "why did|why was|why were|how did|when did|when was|where did|what did we|what did i|what was the|did we ever|have we ever|"+
		"last time|last week|last month|yesterday|remember when|remember how|remind me|the time i|the time we|where i|i said|i asked|i told|did i")
}

// IsMostlyRoutine reports whether a prompt has as many words that any project's work has as words of its own.
func IsMostlyRoutine(prompt string) bool {
	t := tallyOf(strings.ReplaceAll(prompt[:min(len(prompt), start)], "/", " "))
	return t[routine]+t[chore] >= t[specific]
}

// WithoutCommandLines leaves out the commands of a pasted terminal. They are run again and again, and it is
// what they printed that is news.
func WithoutCommandLines(text string) string {
	var kept strings.Builder
	goesOn := false
	for line := range strings.Lines(text) {
		isCommand := goesOn || hasAnyPrefix(line, "$ ", "% ", "❯ ")
		goesOn = strings.HasSuffix(strings.TrimSpace(line), " \\")
		if !isCommand && !goesOn {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// picksByLetter finds the likes of "A for the API, and B for the rest".
func picksByLetter(prompt string) bool {
	fields := strings.Fields(prompt)
	isLetter := func(field string) bool { return isIn(" A B C D ", strings.Trim(field, ".,)")) }
	return isLetter(fields[0]) && slices.ContainsFunc(fields[1:], isLetter)
}

// isErrand reports whether a sentence is about handing work in: commits, branches, reviews and tickets.
func isErrand(sentence string) bool {
	said := plain(sentence)
	for leadIn := range strings.SplitSeq("ok|okay|yes|yeah|now|and|also|then|,|please|can you|can we|could you|lets|just|go", "|") {
		if rest, found := strings.CutPrefix(said, " . "+leadIn+" "); found {
			said = " . " + rest
		}
	}
	return opensWith(said, "commit|push|rebase|amend|squash|merge|review|reply|respond|summarize|summarise|log a|log an|file a|file an|branch off|fix lint|fix the lint") ||
		opensWith(said, "open|create|file|log|raise|make|cut|link|close|mark|write|update") && has(said, "pr|pull request|issue|ticket|a bug|branch|commit") ||
		has(said, "pr comment|pr comments|review comment|review comments|pr review|pr feedback|pr description|draft pr|merge conflict|merge conflicts|commit message|"+
			"lint errors|linting errors|and commit|and push|, commit|, push")
}

// pointsBack reports whether a sentence has a pronoun for something that it does not name.
func pointsBack(sentence string) bool {
	const enoughToName = 3
	if has(plain(sentence), "the same thing|do the same|same here|same for") {
		return true
	}
	fields := strings.Fields(plain(sentence))
	for i, field := range fields {
		if isIn(" this these those them it its thats here ", field) || field == "that" && (i < enoughToName || isIn(" . , ", fields[i+1])) {
			return tallyOf(strings.Join(fields[:i], " "))[specific] < enoughToName
		}
	}
	return false
}
