package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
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
	list = append(list, stem(whole))
	for _, part := range parts(word) {
		if folded := Fold(part); folded != whole && folded != "" {
			list = append(list, stem(folded))
		}
	}
	return list
}

// Term returns the term of the whole word, or "" if it is only underscores.
func (w Word) Term() string {
	if w.Unspaced {
		return w.Text
	}
	return stem(Fold(w.bare()))
}

// bare drops an ending such as 's, but keeps n't, which changes the word.
func (w Word) bare() string {
	i := strings.IndexAny(w.Text, "'’")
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

// Fold lower-cases s and drops its accents, underscores and apostrophes.
func Fold(s string) string {
	if !norm.NFKD.IsNormalString(s) {
		s = norm.NFKD.String(s)
	}
	s = strings.Map(func(r rune) rune {
		const firstAccent, lastAccent, emojiStyle = 0x0300, 0x036F, 0xFE0F
		if r == '_' || r == '\'' || r == '’' || firstAccent <= r && r <= lastAccent || r == emojiStyle {
			return -1
		}
		return unicode.ToLower(r)
	}, s)
	if strings.IndexFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) >= 0 {
		s = unaccented.Replace(s)
	}
	return s
}

// unaccented covers the letters that Unicode does not decompose.
var unaccented = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i", "ς", "σ")

func stem(folded string) string {
	if len(folded) > maxTerm {
		return strings.ToValidUTF8(folded[:maxTerm], "")
	}
	if len(folded) <= 2 || strings.IndexFunc(folded, func(r rune) bool { return r < 'a' || r > 'z' }) >= 0 {
		return folded
	}
	env := snowballstem.NewEnv(folded)
	english.Stem(env)
	return env.Current()
}
