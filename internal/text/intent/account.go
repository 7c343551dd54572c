package intent

import (
	"slices"
	"strings"

	"lore/internal/text/words"
)

// statusWords tell that work was done, checked or handed in, and not what it was.
const statusWords = " done finished complete completed completely successfully successful success fixed resolved addressed implemented applied updated" +
	" made created pass passes passed passing green clean cleanly clear ready works worked correctly expected verified confirmed summary summarize" +
	" heres overview following follows excellent catch point youre absolutely question including integration suite compiles builds fmt format formatting" +
	" checks tree items findings comprehensive full picture understand understanding analysis "

// tellingWords counts those of a sentence that say what some work was.
func tellingWords(sentence string) int {
	fields := slices.DeleteFunc(strings.Fields(sentence), func(field string) bool {
		word := strings.ToLower(apostrophes.Replace(strings.Trim(field, ".,:;!()`*")))
		return isIn(statusWords, word) || isHash(word)
	})
	said := strings.Join(fields, " ")
	return tallyOf(withoutPaths(said))[specific] + min(1, strings.Count(said, "/")) // a path says where, which is worth one word
}

func isHash(word string) bool {
	const shortest = 7
	return len(word) >= shortest && strings.Trim(word, "0123456789abcdef") == ""
}

// Account returns the passage of an agent's closing reply that says what was done or found. It is
// empty for one such as "Done. All tests pass."
func Account(reply string) string {
	const mostRead, leastTelling, enough, longest = 4000, 3, 8, 240
	reply = fromConclusion(reply)
	var passage string
	told := 0
	for _, paragraph := range paragraphs(reply[:min(len(reply), mostRead)]) {
		if passage != "" && (!strings.HasSuffix(passage, ":") || withoutBullet(paragraph[0]) == paragraph[0]) {
			break // it may be on another matter, and what a colon led to may have been code
		}
		for _, sentence := range sentencesOf(paragraph) {
			isFull := told >= enough && !strings.HasSuffix(passage, ":") || len(passage)+len(sentence) > longest
			switch telling := tellingWords(sentence); {
			case passage != "" && (isFull || looksAhead(sentence)), opensWith(plain(sentence), "option"): // choices are no findings
				return strings.TrimSuffix(passage, ":")
			case telling >= leastTelling && !looksAhead(sentence) && !reportsChecks(sentence):
				passage = shorten(joinSentences(passage, sentence), longest)
				told += telling
			}
		}
	}
	return strings.TrimSuffix(passage, ":")
}

// fromConclusion returns a long report from the heading under which it sums up, if it has one.
func fromConclusion(reply string) string {
	at := 0
	for line := range strings.Lines(reply) {
		at += len(line)
		heading, isHeading := headingOf(strings.TrimSpace(line))
		if isHeading && opensWith(plain(heading), "verdict .|conclusion .|bottom line .|tl . dr .|overall .|overall assessment .|root cause .") {
			return reply[at:]
		}
	}
	return reply
}

// sentencesOf returns those of a paragraph, without headings and tables.
func sentencesOf(paragraph []string) (sentences []string) {
	for _, line := range paragraph {
		if _, isHeading := headingOf(line); !isHeading && !strings.HasPrefix(strings.TrimSpace(line), "|") {
			sentences = append(sentences, splitSentences(itemText(line))...)
		}
	}
	return sentences
}

// itemText returns a line of markdown as plain prose.
func itemText(line string) string {
	text := withoutBullet(unformatted(strings.TrimLeft(line, " \t>")))
	for _, box := range []string{"[ ] ", "[x] ", "✅ ", "✓ "} {
		text = strings.TrimPrefix(text, box)
	}
	return withoutTargets(text)
}

// withoutTargets leaves the words of each link, as "the guide" of "[the guide](docs/guide.md)".
func withoutTargets(text string) string {
	before, rest, found := strings.Cut(text, "](")
	_, after, isClosed := strings.Cut(rest, ")")
	opening := strings.LastIndexByte(before, '[')
	if !found || !isClosed || opening < 0 {
		return text
	}
	return before[:opening] + before[opening+1:] + withoutTargets(after)
}

// joinSentences puts a semicolon between the items of a list, which have no full stops.
func joinSentences(first, second string) string {
	switch {
	case first == "":
		return second
	case strings.ContainsAny(first[len(first)-1:], ".:!?"), strings.HasSuffix(first, "。"):
		return first + " " + second
	}
	return first + "; " + second
}

// looksAhead reports whether a sentence of an agent's asks, offers or announces something.
func looksAhead(sentence string) bool {
	return isQuestion(sentence) || has(plain(sentence), "let me|ill|i will|if you want|if youd like|say the word")
}

// reportsChecks finds the likes of "`make lint` and the race tests pass".
func reportsChecks(sentence string) bool {
	const short = 100
	said := plain(sentence)
	return len(sentence) < short && has(said, "pass|passes|passed|passing|green|clean") && has(said, "all|everything|test|tests|lint|build|ci|checks")
}

// Covers reports whether a text has most of the words that a short task is about.
func Covers(text, task string) bool {
	terms := subjectTerms(task, specific)
	if len(terms) == 0 {
		terms = words.Telling(task)
	}
	return len(terms) > 0 && 3*countShared(terms, text) >= 2*len(terms)
}
