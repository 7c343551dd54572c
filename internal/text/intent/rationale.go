package intent

import (
	"slices"
	"strings"

	"lore/internal/text/words"
)

// Said is what an agent said around a change.
type Said struct {
	Text    string
	LedToIt bool // it is the last thing said before the change, and little was done between
}

// Rationale returns the passage in which an agent best explains some code, and which of its messages
// has it. The passage is empty if they only narrate, as in "Now update the tests".
func Rationale(messages []Said, code string) (passage string, message int) {
	const longestMessage, longest = 6000, 400
	names, terms := namesIn(code)
	best := 0
	for i, said := range messages {
		for _, text := range passages(said.Text[:min(len(said.Text), longestMessage)]) {
			if score := explains(text, said.LedToIt, countShared(names, text), countShared(terms, text)); score > best {
				passage, message, best = shorten(strings.TrimSuffix(text, ":"), longest), i, score
			}
		}
	}
	return passage, message
}

// explains scores a passage that has so many of the code's names and other words. What led straight to
// the change need only say something. Anything else may be about other work, so it must name this
// code and give a cause.
func explains(passage string, ledToIt bool, names, terms int) int {
	const mostShared, bonus, substantial = 4, 3, 5
	givesCause := has(plain(passage), "because|since|so|otherwise|instead|rather than|to avoid|to prevent|to keep|to ensure|which means|"+
		"the issue|the problem|the bug|root cause|doesnt|isnt|cant|cannot|wont|never|no longer|needs|must|should|would|fails|but")
	score := min(mostShared, names+terms)
	switch said := tallyOf(passage)[specific]; {
	case ledToIt && givesCause && said >= substantial-2:
		return score + 2*bonus
	case ledToIt && said >= substantial:
		return score + bonus
	case givesCause && (names >= 2 || names+terms >= mostShared):
		return score + bonus
	}
	return 0
}

// passages returns each few sentences in a row of a paragraph or of an item in a list.
func passages(text string) (all []string) {
	const mostSentences, saysWhatFor = 3, 6
	for _, line := range slices.Concat(paragraphs(text)...) {
		if _, isHeading := headingOf(line); isHeading || strings.HasPrefix(line, "|") {
			continue
		}
		sentences := slices.DeleteFunc(splitSentences(withoutBullet(unformatted(line))), func(sentence string) bool {
			return announcesLook(sentence) && tallyOf(sentence)[specific] < saysWhatFor
		})
		for i := range max(min(1, len(sentences)), len(sentences)-mostSentences+1) {
			all = append(all, strings.Join(sentences[i:min(len(sentences), i+mostSentences)], " "))
		}
	}
	return all
}

// namesIn returns the terms of some code: first those of its names of several parts, which prose has
// only if it means them, and then the others and those parts.
func namesIn(code string) (names, terms []string) {
	for word := range words.Split(code) {
		if classOf(word) != specific || len(word.Term()) < 3 {
			continue
		}
		own := word.Terms(nil)
		if len(own) > 1 {
			names, own = append(names, own[0]), own[1:]
		}
		terms = append(terms, own...)
	}
	slices.Sort(names)
	slices.Sort(terms)
	return slices.Compact(names), slices.Compact(terms)
}
