package words

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// stopWords are the function words of English. They are indexed, and dropped only from
// a query that has other words.
const stopWords = ` a about after again all also am an and any are as at be because been before being between both but by
 can could did didnt do does doesnt doing dont during each for from had has have having he her here hers herself him himself his how
 i if in into is isnt it its itself just me more most my myself no nor not of on once only or other our ours own
 same she should so some such than that the their theirs them themselves then there these they this those through to too
 until us very was wasnt we were what when where which while who whom whose why will with would you your yours `

var plainNegatives = strings.NewReplacer("n't", "nt", "n’t", "nt")

var isStopWord = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(stopWords) {
		set[word] = true
	}
	return set
})

// IsStop reports whether the word is one of the stopWords.
func (w Word) IsStop() bool {
	text := w.Text
	if strings.ContainsAny(text, "'’") {
		text, _, _ = strings.Cut(strings.ReplaceAll(plainNegatives.Replace(text), "’", "'"), "'")
	}
	return isStopWord()[strings.ToLower(text)]
}

// IsTelling reports whether the word can say what a text is about.
func (w Word) IsTelling() bool {
	if w.Unspaced {
		return utf8.RuneCountInString(w.Text) > 1
	}
	return len(w.Text) > 1 && !w.IsStop() && Fold(w.bare()) != ""
}

// Telling returns the terms of a text's telling words and numbers, in order.
func Telling(text string) (terms []string) {
	for word := range Split(text) {
		if word.IsTelling() || word.Text[0]-'0' < 10 {
			terms = append(terms, word.Term())
		}
	}
	return terms
}
