package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxTerm holds a SHA-256 in hex. A longer word is indexed by its beginning.
const maxTerm = 64

// Terms appends the word's terms to list: first that of the whole word, then those of
// its parts if it has any. parseJSON and parse_json both give parsejson, pars, json.
func (w Word) Terms(list []string) []string {
	if w.Unspaced {
		return append(list, w.Text)
	}
	word := w.bare()
	whole := Fold(word)
	if whole == "" {
		return list
	}
	list = append(list, termOf(word, whole))
	for _, part := range parts(word) {
		if folded := Fold(part); folded != whole && folded != "" {
			list = append(list, termOf(part, folded))
		}
	}
	return list
}

// Term returns the term of the whole word, or "" if it is only underscores.
func (w Word) Term() string {
	if w.Unspaced {
		return w.Text
	}
	word := w.bare()
	return termOf(word, Fold(word))
}

// bare drops an ending such as 's, but keeps n't, which changes the word.
func (w Word) bare() string {
	i := apostropheIn(w.Text)
	if i < 0 {
		return w.Text
	}
	if last := w.Text[len(w.Text)-1]; last == 't' || last == 'T' {
		return w.Text[:i] + "t"
	}
	return w.Text[:i]
}

// parts splits an identifier at underscores, at changes of case, and before a number
// or symbol that ends it, so v1.2 has the parts of 1.2. A random id would give only noise, and is left whole.
func parts(word string) []string {
	if len(word) > maxTerm {
		return nil
	}
	var found []string
	for piece := range strings.SplitSeq(word, "_") {
		name := strings.TrimRight(piece, "+#")
		if letters := strings.TrimRight(name, "0123456789"); (len(letters) >= 3 || letters == "v") && len(letters) < len(name) && digitRuns(name) == 1 {
			found = append(appendHumps(found, letters), name[len(letters):])
		} else if digitRuns(name) <= 1 {
			found = appendHumps(found, name)
		} else {
			found = append(found, name)
		}
	}
	return found
}

func digitRuns(s string) (runs int) {
	inRun := false
	for _, c := range []byte(s) {
		isDigit := '0' <= c && c <= '9'
		if isDigit && !inRun {
			runs++
		}
		inRun = isDigit
	}
	return runs
}

// appendHumps splits parseHTTPResponse into parse, HTTP and Response, but not URLs.
func appendHumps(found []string, name string) []string {
	start, previous := 0, rune(0)
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			rest := name[i+utf8.RuneLen(r):]
			next, _ := utf8.DecodeRuneInString(rest)
			if !unicode.IsUpper(previous) || unicode.IsLower(next) && rest != "s" {
				found = append(found, name[start:i])
				start = i
			}
		}
		previous = r
	}
	return append(found, name[start:])
}

// Fold lower-cases s and drops its underscores, its apostrophes, and the marks that a
// writer may leave out.
func Fold(s string) string {
	if isLettersAndDigits(s) {
		return strings.ToLower(s)
	}
	if !norm.NFKD.IsNormalString(s) {
		s = norm.NFKD.String(s)
	}
	s = strings.Map(func(r rune) rune {
		if r == '_' || r == '\'' || r == '’' || r >= utf8.RuneSelf && isOptional(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, s)
	if strings.IndexFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) >= 0 {
		s = plainLetters.Replace(s)
	}
	return s
}

// isLettersAndDigits reports whether s has only those of ASCII, as nearly every word does.
func isLettersAndDigits(s string) bool {
	for i := range len(s) {
		if !asciiWordByte[s[i]] || s[i] == '_' {
			return false
		}
	}
	return true
}

// apostropheIn returns where a word's apostrophe is, or -1.
func apostropheIn(word string) int {
	if isLettersAndDigits(word) { // far quicker than looking for a character that is not ASCII
		return -1
	}
	return strings.IndexAny(word, "'’")
}

// isOptional reports whether a word is the same without r. That is so of accents, and of the
// vowels and chanting marks of Hebrew and Arabic. In Devanagari, Tamil, Thai and kana
// the marks are part of the spelling.
func isOptional(r rune) bool {
	const (
		firstAccent, lastAccent     = 0x0300, 0x036F
		firstHebrew, lastArabic     = 0x0590, 0x06FF
		firstKoranic, lastKoranic   = 0x0898, 0x08FF
		tatweel, smallWaw, smallYeh = 0x0640, 0x06E5, 0x06E6 // letters to Unicode
		emojiStyle                  = 0xFE0F
	)
	switch {
	case r == tatweel, r == smallWaw, r == smallYeh, r == emojiStyle:
		return true
	case firstHebrew <= r && r <= lastArabic, firstKoranic <= r && r <= lastKoranic:
		return unicode.IsMark(r)
	}
	return firstAccent <= r && r <= lastAccent
}

// plainLetters covers the letters that Unicode does not decompose.
var plainLetters = strings.NewReplacer(
	"ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i", "ς", "σ",
	"\u0671", "\u0627", // alef wasla as alef
	"\u0629", "\u0647", // ta marbuta as heh
	"\u0649", "\u064A", // alef maksura as yeh
	"\u06CC", "\u064A", // Persian yeh as Arabic
	"\u06A9", "\u0643", // Persian kaf as Arabic
)
