// Package words splits text into words and turns words into index terms. Indexing,
// queries and highlighting all use it, so they cannot disagree.
//
// A word is a run of letters, digits and underscores. "C++" and "C#" keep their
// suffix, and an emoji is a word. Scripts written without spaces give each character
// and each adjacent pair. A word's term is its lower-case, unaccented stem;
// an identifier also gives a term for each of its parts (terms.go).
//
// The script picks the stemmer: Russian, Arabic, Tamil, or English for Latin letters
// (stem.go). A word in Latin letters does not say which language it is in, so the endings
// of the others are left for a search to deal with (language.go).
package words

import (
	"iter"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"lore/internal/text/bytemask"
)

// Version rises whenever the same text would give other terms. The index is then
// rebuilt from the stored text.
const Version = 2

// A Word is a piece of text.
type Word struct {
	Text       string
	Start, End int  // in the text that was split
	Unspaced   bool // one or two characters of a script without spaces
}

var asciiWordByte = func() (is [256]bool) {
	for c := range utf8.RuneSelf {
		is[c] = c == '_' || unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
	}
	return is
}()

// Split yields the words of text in order.
func Split(text string) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		for at, goesOn := 0, true; goesOn && at < len(text); {
			at, goesOn = yieldPlain(text, at, yield)
			if goesOn && at < len(text) {
				at, goesOn = yieldNext(text, at, yield)
			}
		}
	}
}

// yieldPlain is the quick way through ASCII. It stops at the first word or character that may be more than that.
func yieldPlain(text string, at int, yield func(Word) bool) (next int, goesOn bool) {
	var spare bytemask.Block
	for at < len(text) && text[at] < utf8.RuneSelf {
		plain, special := bytemask.Words(bytemask.At(text[at:], &spare))
		limit := bits.TrailingZeros64(special)
		starts, ends := plain&^(plain<<1), plain<<1&^plain
		for ; bits.TrailingZeros64(ends) < limit; starts, ends = starts&(starts-1), ends&(ends-1) {
			start, end := at+bits.TrailingZeros64(starts), at+bits.TrailingZeros64(ends)
			if !yield(Word{Text: text[start:end], Start: start, End: end}) {
				return at, false
			}
		}
		done := min(bits.TrailingZeros64(starts), limit)
		at += done
		if done == 0 || special != 0 {
			break
		}
	}
	return at, true
}

// yieldNext yields what starts at a place, if that is a word, and returns the place after it.
func yieldNext(text string, start int, yield func(Word) bool) (end int, goesOn bool) {
	r, size := utf8.DecodeRuneInString(text[start:])
	switch {
	case isUnspaced(r):
		end = unspacedEnd(text, start)
		return end, yieldUnspaced(text, start, end, yield)
	case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
		end = wordEnd(text, start)
	case isEmoji(r):
		end = start + size
	default:
		return start + size, true
	}
	return end, yield(Word{Text: text[start:end], Start: start, End: end})
}

func wordEnd(text string, i int) int {
	for {
		for i < len(text) && asciiWordByte[text[i]] {
			i++
		}
		if i == len(text) {
			return i
		}
		switch c := text[i]; {
		case c == '+' || c == '#':
			return i + symbolSuffix(text[i:])
		case c < utf8.RuneSelf && c != '\'':
			return i
		}
		switch r, size := utf8.DecodeRuneInString(text[i:]); {
		case r == '\'' || r == '’':
			return i + contraction(text[i:], size)
		case isUnspaced(r) || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r):
			return i
		default:
			i += size
		}
	}
}

// symbolSuffix returns the length of the ++ or # that ends a name such as C++.
func symbolSuffix(rest string) int {
	if strings.HasPrefix(rest, "++") {
		return 2
	}
	if rest[0] == '#' && (len(rest) == 1 || !asciiWordByte[rest[1]]) {
		return 1
	}
	return 0
}

// contraction returns the length of an English ending such as 't, which belongs to
// the word before it. Any other apostrophe separates words, as in l'heure.
func contraction(rest string, apostrophe int) int {
	end := apostrophe
	for end < len(rest) && end < apostrophe+3 && asciiWordByte[rest[end]] {
		end++
	}
	switch strings.ToLower(rest[apostrophe:end]) {
	case "s", "t", "d", "m", "ll", "re", "ve":
		return end
	}
	return 0
}

func isUnspaced(r rune) bool {
	const firstThai, boxDrawingEnd, prolongedSound = 0x0E00, 0x2E80, 'ー'
	if r < firstThai || 0x2000 <= r && r < boxDrawingEnd {
		return false
	}
	return r == prolongedSound || r == 'ｰ' || r == 'ﾞ' || r == 'ﾟ' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func isEmoji(r rune) bool { return 0x2600 <= r && r <= 0x27BF || 0x1F300 <= r && r <= 0x1FAFF }

func unspacedEnd(text string, i int) int {
	for i < len(text) {
		r, size := utf8.DecodeRuneInString(text[i:])
		if !isUnspaced(r) && !unicode.IsMark(r) {
			break
		}
		i += size
	}
	return i
}

// yieldUnspaced yields each character of text[start:end], and each pair of them.
func yieldUnspaced(text string, start, end int, yield func(Word) bool) bool {
	var characters norm.Iter
	characters.InitString(norm.NFKC, text[start:end])
	var previous Word
	for !characters.Done() {
		word := Word{Start: start + characters.Pos(), Unspaced: true}
		word.Text = string(characters.Next())
		word.End = start + characters.Pos()
		if previous.Text != "" && !yield(Word{previous.Text + word.Text, previous.Start, word.End, true}) || !yield(word) {
			return false
		}
		previous = word
	}
	return true
}
