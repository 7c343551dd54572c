// Package intent owns what can be told of a message from its wording alone: which of it was typed,
// what it asks, that it agrees, objects or lays down a rule, that a failure was expected, that a
// machine wrote it.
//
// It goes by a text's shape where it can. Where it needs words it knows English, the commonest
// answers of a few other languages, and only plain cases. Whoever asks must be able to do with a no.
package intent

import (
	"slices"
	"strings"
	"unicode"
)

var spacedPunctuation = strings.NewReplacer("'", "", "’", "", "\n", " . ", ". ", " . ", "!", " . ", "?", " . ", ",", " , ", ";", " . ")

// plain returns the start of a message as lower-case words, each between spaces, with " . " for
// the end of a sentence. Code and pasted lines are left out.
func plain(text string) string {
	const start = 1000
	var kept strings.Builder
	kept.WriteString(" . ")
	for i, part := range strings.Split(text[:min(len(text), start)], "```") {
		if i%2 == 1 {
			continue
		}
		part = spacedPunctuation.Replace(strings.ToLower(part) + " ")
		for word := range strings.FieldsFuncSeq(part, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(".,_", r)
		}) {
			kept.WriteString(word + " ")
		}
	}
	return kept.String() + ". "
}

// has reports whether words hold one of some phrases, which are separated by "|".
func has(words, phrases string) bool {
	for phrase := range strings.SplitSeq(phrases, "|") {
		if strings.Contains(words, phrase) && strings.Contains(words, " "+phrase+" ") { // the first test needs no new string
			return true
		}
	}
	return false
}

func opensWith(words, phrases string) bool {
	return slices.ContainsFunc(strings.Split(phrases, "|"), func(phrase string) bool { return strings.HasPrefix(words, " . "+phrase+" ") })
}

// Negates reports whether a sentence has a negation, other than an opening "no".
func Negates(sentence string) bool {
	return has(strings.TrimPrefix(plain(sentence), " . no ,"), "no|not|never|dont|doesnt|mustnt|shouldnt|cant|cannot|wont|avoid|avoids|without|stop|untouched|unchanged|alone")
}

// Contrasts reports whether a sentence sets one thing against another, so that their order matters.
func Contrasts(sentence string) bool {
	return has(plain(sentence), "instead|rather than|, not|over|before|after")
}

// ExpectsFailure reports whether the writer breaks something on purpose, to see a check fail.
func ExpectsFailure(text string) bool {
	const end = 1000 // what is said last announces what comes next
	words := plain(text) + plain(text[max(0, len(text)-end):])
	return has(words, "temporarily|temporary change|deliberately|intentionally|on purpose|mutation|mutate|without the fix|without my fix|without the change|failing test first") ||
		has(words, "fail|fails|failed|failing|red|catch|catches") && has(words, "as expected|should fail|should now fail|expect it to|expected to fail|fail first|fails first|really fails|actually fails|actually catches|prove|"+
			"confirm the test|verify the test|confirm that the test|verify that the test|check that the test|make sure the test")
}
