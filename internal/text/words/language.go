package words

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Language is one that is written in Latin letters, other than English.
type Language struct {
	Name    string
	stemmer stemmer
	letters string // those that English lacks

	// Its stop words are in two lists. The own ones are a sign of the language. The shared
	// ones also occur in English or in code, as die, MIT and os do.
	own, shared string
}

// Languages returns all that have a stemmer.
func Languages() []*Language { return slices.Clone(languages) }

// IsStop reports whether the word is one of the language's stop words.
func (l *Language) IsStop(word string) bool {
	return slices.ContainsFunc(stopWordSigns()[lowerCase(word)], func(s sign) bool { return s.language == l })
}

// respelt makes up for two gaps in the stemmers. Romanian's knows only the older letters with
// a cedilla, and Portuguese's does not join conexões to conexão.
var respelt = strings.NewReplacer("ș", "ş", "ț", "ţ", "ões", "ão")

// Stems returns a word's folded stems: with its accents, and as it would be typed without.
// Two words are forms of one if they have a stem in common.
func (l *Language) Stems(word string) []string {
	accented := Fold(l.stemmer.stem(respelt.Replace(lowerCase(word))))
	plain := Fold(l.stemmer.stem(Fold(word)))
	return slices.Compact([]string{accented, plain})
}

func lowerCase(word string) string { return norm.NFC.String(strings.ToLower(word)) }

// A sign is a word's evidence for a language.
type sign struct {
	language *Language
	strength int
}

// It takes one strong sign to tell a language, or two weak ones.
const weakSign, strongSign = 1, 2

var stopWordSigns = sync.OnceValue(func() map[string][]sign {
	signs := map[string][]sign{}
	for _, l := range languages {
		for word := range strings.FieldsSeq(l.own) {
			signs[word] = append(signs[word], sign{l, strongSign})
		}
		for word := range strings.FieldsSeq(l.shared) {
			signs[word] = append(signs[word], sign{l, weakSign})
		}
	}
	return signs
})

// A Guess is what a text tells of its language. A few keywords usually tell nothing.
type Guess struct {
	IsEnglish bool
	Others    []*Language // more than one if they fit equally well
}

// GuessLanguage goes by the stop words and the letters at the start of a text.
func GuessLanguage(text string) Guess {
	english := 0
	strengths := map[*Language]int{}
	alsoEnglish := map[*Language]int{} // English stop words that the language has too, such as in
	for _, word := range proseWords(text) {
		lower := lowerCase(word)
		signs := stopWordSigns()[lower]
		if (Word{Text: word}).IsStop() {
			english++
			for _, s := range signs {
				alsoEnglish[s.language]++
			}
			continue
		}
		if signs == nil {
			signs = letterSigns(word, lower)
		}
		for _, s := range signs {
			strengths[s.language] += s.strength
		}
	}
	var guess Guess
	best := 0
	for _, l := range languages {
		lead := strengths[l] - strongSign*(english-alsoEnglish[l])
		if lead < strongSign || lead < best {
			continue
		}
		if lead > best {
			best, guess.Others = lead, nil
		}
		guess.Others = append(guess.Others, l)
	}
	guess.IsEnglish = english > 0 && guess.Others == nil
	return guess
}

// proseWords returns the first different words of a text, without acronyms or pieces of code.
func proseWords(text string) (found []string) {
	const start, most = 2000, 80
	for field := range strings.FieldsSeq(text[:min(len(text), start)]) {
		word := WithoutElision(strings.TrimRight(strings.TrimLeft(field, `¿¡("«`), `.,:;?!)"»`))
		isCode := strings.ContainsFunc(word, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsMark(r) && r != '\'' && r != '’'
		})
		isAcronym := utf8.RuneCountInString(word) > 1 && word == strings.ToUpper(word)
		if word == "" || isCode || isAcronym || slices.Contains(found, word) {
			continue
		}
		found = append(found, word)
		if len(found) == most {
			break
		}
	}
	return found
}

// letterSigns returns the languages that have all of a word's accented letters, if it has any.
func letterSigns(word, lower string) (signs []sign) {
	accented := strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf || !unicode.IsLetter(r) {
			return -1
		}
		return r
	}, lower)
	if accented == "" {
		return nil
	}
	strength := strongSign
	// English has names such as Gödel, and loans such as résumé.
	if first, _ := utf8.DecodeRuneInString(word); unicode.IsUpper(first) || strings.Trim(accented, "é") == "" {
		strength = weakSign
	}
	for _, l := range languages {
		if strings.Trim(accented, l.letters) == "" {
			signs = append(signs, sign{l, strength})
		}
	}
	return signs
}

// WithoutElision drops the French or Italian word that is joined to the front of l'erreur.
func WithoutElision(word string) string {
	i := strings.IndexAny(word, "'’")
	if i < 0 {
		return word
	}
	switch strings.ToLower(word[:i]) {
	case "c", "d", "j", "l", "m", "n", "qu", "s", "un", "all", "dall", "dell", "nell", "sull":
		rest := strings.TrimLeft(word[i:], "'’")
		if strings.IndexAny(Fold(rest), "aehiouy") == 0 {
			return rest
		}
	}
	return word
}
