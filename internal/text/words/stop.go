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
	if apostropheIn(text) >= 0 {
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

// otherScriptStopWords are function words of Russian, Arabic, Hebrew and Tamil.
const otherScriptStopWords = `
	а без бы был была были было в во вы где да для до его ее если есть же за зачем и из или их к как какая какие какой когда
	кто ли мне мы на наш нас не нет но о об он она они от по после почему при про с со так там то ты у уже чем что чтобы эта эти это этот я
	أن أنا أو أين إذا إلى التي الذي بعد ثم ذلك على عن عند في قبل قد كان كانت كل كيف لا لم لماذا لن ما ماذا متى مع من نحن هذا هذه هل هو هي و
	אבל או איך איפה אם אנחנו אני את גם הוא היא היה הם זאת זה יש כי כל לא למה מדוע מה מתי על עם של
	அது அந்த இது இந்த எங்கே எப்படி என்று என்ன ஏன் ஒரு நான் நாம் மற்றும்`

var isOtherScriptStopWord = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(otherScriptStopWords) {
		set[Fold(word)] = true
	}
	return set
})

// IsStopInItsScript reports whether the word is one of the otherScriptStopWords.
func (w Word) IsStopInItsScript() bool {
	return w.Text[0] >= utf8.RuneSelf && isOtherScriptStopWord()[Fold(w.Text)]
}
