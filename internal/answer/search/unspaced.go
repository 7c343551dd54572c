package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"lore/internal/text/words"
)

// longestUnspacedWord is in characters. A longer run is taken for a sentence.
const longestUnspacedWord = 4

// addUnspaced adds a run of a script without spaces: the pieces between its particles and
// endings, and then the whole, so that a message with the very words ranks higher.
func (q *query) addUnspaced(typed string) {
	characters, runes := charactersOf(typed)
	isGrammar := words.Grammar(runes)
	isStop := !slices.Contains(isGrammar, false)
	isSentence := len(characters) > longestUnspacedWord
	for start, end := 0, 0; start < len(characters); start = end {
		for end < len(characters) && isGrammar[end] == isGrammar[start] {
			end++
		}
		if isGrammar[start] && !isStop {
			continue
		}
		for i := start; isSentence && i+1 < end; i++ {
			if isStop || !words.IsGrammarPair(runes[i], runes[i+1]) {
				q.add(unspacedClause(characters[i:i+2], isStop))
			}
		}
		q.add(unspacedClause(characters[start:end], isStop))
	}
	whole := unspacedClause(characters, isStop)
	whole.isBonus = true
	q.add(whole) // unless it is the only piece
	if len(characters) > 2 {
		q.addLiteral(typed)
	}
}

// charactersOf returns the characters of a run as the index has them, and a rune for each.
// One with a mark on it is in no list of grammar, so its rune is U+FFFD.
func charactersOf(run string) (characters []string, runes []rune) {
	i := 0
	for word := range words.Split(run) {
		// The order is: character, pair, character, pair, character.
		if i%2 == 0 {
			r, size := utf8.DecodeRuneInString(word.Text)
			if size < len(word.Text) {
				r = utf8.RuneError
			}
			characters = append(characters, word.Text)
			runes = append(runes, r)
		}
		i++
	}
	return characters, runes
}

// unspacedClause looks for all the pairs of the characters, or for the only one.
func unspacedClause(characters []string, isStop bool) *clause {
	c := &clause{typed: strings.Join(characters, ""), weight: 1, isStop: isStop}
	if len(characters) == 1 {
		c.parts = []part{{terms: []string{characters[0]}}}
	}
	for i := 1; i < len(characters); i++ {
		c.parts = append(c.parts, part{terms: []string{characters[i-1] + characters[i]}})
	}
	return c
}
