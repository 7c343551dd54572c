package rules

import (
	"slices"
	"strings"
	"time"

	"lore/internal/index/dismissal"
	"lore/internal/text/words"
)

// This file tells a request that was made again from a prompt that was only sent again.

const (
	// resendWindow is how soon the same words are a prompt sent again, and not a request made again.
	resendWindow = 10 * time.Minute

	// templateBytes is more than anybody types twice, letter for letter.
	templateBytes = 140
)

// sayingsOf takes messages in order of time. What was sent again, or pasted from a template, counts once.
func sayingsOf(messages []*message) (sayings []*saying) {
	isSeen := map[string]bool{}    // sentences
	lastSaid := map[string]int64{} // directives
	for _, m := range messages {
		repeated := 0
		for _, sentence := range m.sentences {
			if isSeen[sentence] {
				repeated += len(sentence)
			}
		}
		for i, sentence := range m.sentences {
			if isSeen[sentence] && repeated >= templateBytes {
				continue
			}
			isSeen[sentence] = true
			for _, d := range m.directives[i] {
				wording := strings.ToLower(d.Text)
				last, wasSaid := lastSaid[wording]
				lastSaid[wording] = m.at
				if wasSaid && m.at != 0 && m.at-last < resendWindow.Milliseconds() {
					continue
				}
				sayings = append(sayings, &saying{Directive: d, message: m, id: dismissal.RuleID(m.id, wording), sentence: sentence})
			}
		}
	}
	return sayings
}

// withoutCopies leaves out the sayings whose whole prompt is an earlier one's with a word or two changed.
func (g group) withoutCopies() (kept group) {
	const mostCompared = 20
	var earlier []map[string]bool
	for _, s := range g {
		around := s.wordsAround()
		if !slices.ContainsFunc(earlier[max(0, len(earlier)-mostCompared):], func(other map[string]bool) bool { return nearlySame(around, other) }) {
			kept, earlier = append(kept, s), append(earlier, around)
		}
	}
	return kept
}

// wordsAround returns the words of a saying's message, outside its own clause.
func (s *saying) wordsAround() map[string]bool {
	around := map[string]bool{}
	for word := range words.Split(strings.Replace(strings.Join(s.sentences, " "), s.Text, "", 1)) {
		around[strings.ToLower(word.Text)] = true
	}
	return around
}

func nearlySame(a, b map[string]bool) bool {
	const leastWords, leastPart = 8, 0.75 // fewer words may be the same by habit: "when you are done, please"
	shared := 0
	for word := range a {
		if b[word] {
			shared++
		}
	}
	return shared >= leastWords && float64(shared) >= leastPart*float64(max(len(a), len(b)))
}
