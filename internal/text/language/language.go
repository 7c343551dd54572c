// Package language tells English prose from that of other languages, without saying which.
//
// It goes by a text's first telling words: those in another script or with accents, and the
// commonest words of English and of other languages in the Latin script. Libraries that compare
// letter frequencies need longer texts than most prompts, and a developer's English nouns
// ("le build fail sur la CI") mislead them.
package language

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Verdict says what a text is written in.
type Verdict int

// The verdicts.
const (
	Unclear Verdict = iota
	English
	Other
)

// Neither list has a word that is common in the other's languages, or in code.
const (
	englishWords = `the and that this these those with from what why how when where which should would could can you your please
		it its it's are were does doesn't don't isn't can't let's have there they them but not now about into make need just our`

	otherWords = `el la los las una que por para con del como pero esta este esto cuando porque hay puedes
		le les des une est pas pour dans avec sur qui ce cette je il nous vous mais peux pourquoi du au et c'est
		der das und ist nicht ein eine einen mit auf ich wir bitte wie warum wenn auch den dem noch kannst zu von wird
		uma um nao mas isso esse essa quando pode na da ao
		che di gli della non sono questo questa anche nel puoi
		het een niet voor ik dat deze naar waarom wordt ook
		och att det inte jag som og ikke jeg til av af
		nie jest czy jak dla tego ale jsem se jako pro
		bir bu ve ile neden ama
		yang dan ini itu tidak untuk dengan saya bisa ke dari
		ei miksi az egy nem hogy sau pentru
		de en`
)

// Of judges sentences that somebody typed. The first words to give a clear lead decide, since what
// follows them is often pasted.
func Of(sentences []string) Verdict {
	const clearLead = 2
	english, other := strings.Fields(englishWords), strings.Fields(otherWords)
	lead := 0 // of English
	for _, sentence := range sentences {
		for field := range strings.FieldsSeq(sentence) {
			switch word := plainWord(field); {
			case slices.Contains(english, word):
				lead++
			case slices.Contains(other, word):
				lead--
			default:
				lead -= foreignWords(field)
			}
		}
		if lead >= clearLead {
			return English
		}
		if lead <= -clearLead {
			return Other
		}
	}
	return Unclear
}

// plainWord takes off a sentence's punctuation, but not that of code, so that "-la" is no word.
func plainWord(field string) string {
	return strings.ToLower(strings.TrimRight(strings.TrimLeft(field, "¿¡"), ".,?!"))
}

// foreignWords counts the words that English does not have the letters for, in text without spaces.
// What is quoted is left out: it is often a string of the program's.
func foreignWords(field string) int {
	if strings.ContainsAny(field, "\"`") {
		return 0
	}
	const charactersToAWord = 3
	foreign, unspaced := 0, 0
	for _, r := range field {
		if r >= utf8.RuneSelf && unicode.IsLetter(r) {
			foreign = 1
		}
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar) {
			unspaced++
		}
	}
	return max(foreign, unspaced/charactersToAWord)
}
