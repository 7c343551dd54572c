package intent

import (
	"slices"
	"strings"

	"lore/internal/text/words"
)

// Rationale returns the passage in which an agent best explains some code, and which of its messages
// has it. The first message is the one that led straight to the change. The passage is empty if they
// only narrate, as in "Now update the tests".
func Rationale(messages []string, code string) (passage string, message int) {
	const longestMessage, longest, enough = 6000, 400, 4
	terms := codeTerms(code)
	best := enough - 1
	for i, text := range messages {
		for _, sentences := range passages(text[:min(len(text), longestMessage)]) {
			said := strings.Join(sentences, " ")
			if score := explains(said, terms, i == 0); score > best {
				passage, message, best = shorten(strings.TrimSuffix(said, ":"), longest), i, score
			}
		}
	}
	return passage, message
}

// explains scores a passage. It must be about the code, unless it led straight to it, and give a cause.
func explains(passage string, terms []string, isNearest bool) (score int) {
	const mostShared, causeBonus, nearBonus, substantial = 5, 2, 2, 8
	shared := min(mostShared, countShared(terms, passage))
	givesCause := has(plain(passage), "because|since|so|otherwise|instead|rather than|to avoid|to prevent|to keep|to ensure|which means|"+
		"the issue|the problem|the bug|the fix|root cause|doesnt|isnt|cant|cannot|wont|never|no longer|needs|must|should|would|fails|but")
	if !givesCause && tallyOf(passage)[specific] < substantial || shared < 2 && !isNearest {
		return 0
	}
	if givesCause {
		score += causeBonus
	}
	if isNearest {
		score += nearBonus
	}
	return score + shared
}

// passages returns each few sentences in a row of a paragraph or of an item in a list.
func passages(text string) (all [][]string) {
	const mostSentences = 3
	for _, line := range slices.Concat(paragraphs(text)...) {
		if _, isHeading := headingOf(line); isHeading || strings.HasPrefix(line, "|") {
			continue
		}
		sentences := slices.DeleteFunc(splitSentences(withoutBullet(unformatted(line))), announcesLook)
		for i := range max(min(1, len(sentences)), len(sentences)-mostSentences+1) {
			all = append(all, sentences[i:min(len(sentences), i+mostSentences)])
		}
	}
	return all
}

// codeTerms returns the terms of the names in some code, and of their parts.
func codeTerms(code string) (terms []string) {
	for word := range words.Split(code) {
		if classOf(word) == specific && len(word.Term()) > 2 {
			terms = word.Terms(terms)
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}
