// Package intent owns what can be told of a message from its wording alone: that the user
// objects or lays down a rule, that a failure was expected, that a machine wrote it.
//
// It knows English, and only plain cases. Whoever asks must be able to do with a no.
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

var sentenceBreaks = strings.NewReplacer("e.g. ", "e.g. ", "i.e. ", "i.e. ", ". ", ".\n", "! ", "!\n", "? ", "?\n")

// Sentences returns those of a message's start that its writer may have typed: no code, quotation
// or indented line, as of something pasted.
func Sentences(text string) (sentences []string) {
	const start = 2000
	isCode, isPasted := false, false
	for line := range strings.Lines(text[:min(len(text), start)]) {
		// A pasted error goes on to the next blank line.
		isPasted = strings.TrimSpace(line) != "" && (isPasted || slices.ContainsFunc([]string{"Error: ", "error: ", "fatal: ", "Exception: ", "Traceback ("},
			func(mark string) bool { return strings.Contains(line, mark) }))
		if strings.Count(line, "```")%2 == 1 {
			isCode = !isCode
		} else if !isCode && !isPasted && !strings.HasPrefix(line, "  ") && !strings.ContainsAny(line[:1], "\t>|+") {
			for sentence := range strings.Lines(sentenceBreaks.Replace(line)) {
				sentence = strings.TrimSpace(strings.ToValidUTF8(sentence, ""))
				if sentence != "" {
					sentences = append(sentences, sentence)
				}
			}
		}
	}
	return sentences
}

// has reports whether words hold one of some phrases, which are separated by "|".
func has(words, phrases string) bool {
	return slices.ContainsFunc(strings.Split(phrases, "|"), func(phrase string) bool { return strings.Contains(words, " "+phrase+" ") })
}

func opensWith(words, phrases string) bool {
	return slices.ContainsFunc(strings.Split(phrases, "|"), func(phrase string) bool { return strings.HasPrefix(words, " . "+phrase+" ") })
}

// Objects reports whether the user turns down what was just done.
func Objects(text string) bool {
	words := plain(text)
	if has(words, "dont revert|do not revert|dont undo|do not undo|no need to revert|no need to undo|temporary|for testing") ||
		opensWith(words, "great|perfect|excellent|nice|thanks|thank you|no problem|no worries|no rush|no idea|no clue|no preference|no error|no errors|no more|no luck yet|dont know|dont worry") {
		return false
	}
	return opensWith(words, "no|nope|nah|wrong|stop|dont|do not|please dont|please do not|not that|not like that|wait , no|actually , no|actually no|undo") ||
		has(words, "revert|undo that|undo this|undo it|undo the|undo your|undo those|undo these|roll back|rollback that|roll it back|roll that back|put it back|put that back|change it back|"+
			"go back to|back that out|scrap that|scratch that|restore the original|restore the old|restore the previous|lets not|i preferred|was better before|didnt ask|did not ask|"+
			"thats wrong|that is wrong|this is wrong|the wrong|thats not|that is not|not what i|i meant|i told you|i said|dont like|do not like|not sure i like|dont want|do not want|"+
			"didnt work|did not work|doesnt work|does not work|not working|still broken|still fails|still failing|you broke|that broke|this broke|it broke|that breaks|made it worse|is worse|are you sure") ||
		has(words, "now") && has(words, "crashes|hangs|is broken|wont start|freezes")
}

// Constrains reports whether a sentence of the user's says how things must or must not be done,
// or puts a fact right.
func Constrains(sentence string) bool {
	words := plain(sentence)
	if strings.HasSuffix(strings.TrimSpace(sentence), "?") || has(words, "never mind|i dont know|i dont understand|i dont think|i dont see|i dont get|i do not know") {
		return false
	}
	if rest, isPolite := strings.CutPrefix(words, " . please"); isPolite {
		words = " ." + rest
	}
	return opensWith(words, "dont|avoid|keep|only|leave|stick|prefer|actually|no new|stop using|we use|we dont|we do not|important") && !opensWith(words, "keep going") ||
		has(words, "never|always|must|mustnt|, dont|but dont|and dont|do not|no need|instead|rather than|, not|only use|use only|make sure|should not|shouldnt|has to|cant use|cannot use|"+
			", avoid|and avoid|but keep|unchanged|from now on|not allowed|i prefer|we prefer|without changing|without touching|without adding|remember to|remember that|i meant|i told you")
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
	return has(words, "temporarily|temporary change|deliberately|intentionally|on purpose|mutation|mutate|without the fix|without my fix|without the change") ||
		has(words, "fail|fails|failed|failing|red|catch|catches") && has(words, "as expected|should fail|should now fail|expect it to|expected to fail|fail first|fails first|really fails|actually fails|actually catches|prove|"+
			"confirm the test|verify the test|confirm that the test|verify that the test|check that the test|make sure the test")
}

// IsMachineMade reports whether a prompt is a command, or something that a program put in the user's name.
func IsMachineMade(prompt string) bool {
	prompt = strings.TrimSpace(prompt)
	first, _, _ := strings.Cut(strings.ReplaceAll(prompt, "\n", " "), " ")
	isCommand := strings.HasPrefix(first, "/") && !strings.ContainsAny(first[1:], "/.") // and no path
	return isCommand || slices.ContainsFunc([]string{
		"<", "!", "{", "[Request interrupted", "[SYSTEM", "Caveat:", "Stop hook feedback", "This session is being continued", "Implement the following plan:", "You are a", "Base directory for this skill",
	}, func(mark string) bool { return strings.HasPrefix(prompt, mark) })
}
