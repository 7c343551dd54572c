package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/tamil"
	"golang.org/x/text/unicode/norm"
)

// A stemmer is one of Snowball's. It takes a lower-case word with composed letters.
type stemmer func(*snowballstem.Env) bool

func (s stemmer) stem(word string) string {
	env := snowballstem.NewEnv(word)
	s(env)
	return env.Current()
}

// termOf returns the term of a word, given as written and folded.
func termOf(written, folded string) string {
	if len(folded) > maxTerm {
		return strings.ToValidUTF8(folded[:maxTerm], "")
	}
	if utf8.RuneCountInString(folded) <= 2 {
		return folded
	}
	stem := folded
	switch {
	case !strings.ContainsFunc(folded, func(r rune) bool { return r < 'a' || r > 'z' }):
		return stemmer(english.Stem).stem(folded)
	case isIn(unicode.Cyrillic, folded):
		stem = russianStem(written)
	case isIn(unicode.Arabic, folded):
		stem = arabicStem(folded)
	case isIn(unicode.Tamil, folded):
		stem = stemmer(tamil.Stem).stem(norm.NFC.String(folded))
	}
	// A single letter would stand for too many words.
	if utf8.RuneCountInString(stem) < 2 {
		return folded
	}
	return Fold(stem)
}

func isIn(script *unicode.RangeTable, word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return !unicode.Is(script, r) })
}

// russianStem folds all of a word but й, which many endings have, and stems that.
func russianStem(written string) string {
	pieces := strings.Split(norm.NFC.String(strings.ToLower(written)), "й")
	for i, piece := range pieces {
		pieces[i] = Fold(piece)
	}
	return stemmer(russian.Stem).stem(strings.Join(pieces, "й"))
}

// arabicArticles are "the", alone and after the letters for "and", "so", "with", "like" and "for".
const arabicArticles = "ال وال فال بال كال لل"

// arabicStem stems a folded word. Left to itself, the stemmer often gives a word one stem with
// the article and another without. It also misses the feminine ending once that is folded, and
// half of its plural.
func arabicStem(word string) string {
	const (
		heh, taMarbuta, plural = "\u0647", "\u0629", "\u0627\u062A"
		shortestRoot           = 3
	)
	for article := range strings.FieldsSeq(arabicArticles) {
		if rest, found := strings.CutPrefix(word, article); found && utf8.RuneCountInString(rest) >= shortestRoot {
			word = rest
			break
		}
	}
	for _, ending := range []string{heh, plural} {
		if rest, found := strings.CutSuffix(word, ending); found && utf8.RuneCountInString(rest) >= shortestRoot {
			word = rest + taMarbuta
			break
		}
	}
	return stemmer(arabic.Stem).stem(word)
}
