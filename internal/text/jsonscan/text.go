package jsonscan

import (
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"lore/internal/text/bytemask"
)

// Text is the inside of a JSON string, still escaped. It points into the scanned
// bytes and is valid as long as they are.
type Text []byte

// Is reports whether the text is written exactly as s.
func (t Text) Is(s string) bool { return string(t) == s }

// view is the text as a string, without a copy. It must not outlive the call that it is given to.
func (t Text) view() string { return unsafe.String(unsafe.SliceData(t), len(t)) }

// String decodes the text. Invalid UTF-8 and lone surrogates become U+FFFD.
func (t Text) String() string {
	if len(t) == 0 {
		return ""
	}
	s, isASCII := t.unescape()
	if !isASCII && !utf8.ValidString(s) {
		return string([]rune(s))
	}
	return s
}

// unescaped has what each byte stands for after a backslash.
var unescaped = func() (bytes [256]byte) {
	for c := range bytes {
		bytes[c] = byte(c)
	}
	bytes['n'], bytes['t'], bytes['r'], bytes['b'], bytes['f'] = '\n', '\t', '\r', '\b', '\f'
	return bytes
}()

// unescape also reports whether the text was all ASCII as it was written, and so needs no more checking.
func (t Text) unescape() (_ string, isASCII bool) {
	var spare bytemask.Block
	if len(t) <= bytemask.Size {
		if _, backslashes, nonASCII := bytemask.JSON(bytemask.At(t.view(), &spare)); backslashes == 0 {
			return string(t), nonASCII == 0
		}
	}
	var out strings.Builder
	out.Grow(len(t))
	var anyNonASCII uint64
	// Whole blocks are copied, and the part after an escape is then written over. That needs room to
	// spare, and is quickest in memory that is in the cache.
	var chunk [1024 + 2*bytemask.Size]byte
	for len(t) > 0 {
		filled := 0
		for len(t) > 0 && filled < len(chunk)-2*bytemask.Size {
			block := bytemask.At(t.view(), &spare)
			_, backslashes, nonASCII := bytemask.JSON(block)
			anyNonASCII |= nonASCII
			*(*bytemask.Block)(chunk[filled:]) = *block
			plain := min(bits.TrailingZeros64(backslashes), len(t))
			filled += plain
			t = t[plain:]
			if backslashes != 0 {
				written, read := decodeEscape(chunk[filled:], t)
				filled += written
				t = t[read:]
			}
		}
		out.Write(chunk[:filled])
	}
	return out.String(), anyNonASCII == 0
}

// decodeEscape writes what the escape that starts t stands for.
func decodeEscape(into []byte, t Text) (written, read int) {
	switch {
	case len(t) == 1:
		into[0] = t[0]
		return 1, 1
	case t[1] == 'u':
		r, width := unicodeEscape(t)
		return utf8.EncodeRune(into, r), width
	case t[1] >= utf8.RuneSelf: // left for the next block, which notes that it is not ASCII
		return 0, 1
	}
	into[0] = unescaped[t[1]]
	return 1, 2
}

// unicodeEscape decodes the \uXXXX, or the surrogate pair, that starts t.
func unicodeEscape(t Text) (r rune, width int) {
	first, ok := codeUnit(t)
	if !ok {
		return utf8.RuneError, 2
	}
	if !utf16.IsSurrogate(first) {
		return first, 6
	}
	if second, ok := codeUnit(t[6:]); ok {
		if r := utf16.DecodeRune(first, second); r != utf8.RuneError {
			return r, 12
		}
	}
	return utf8.RuneError, 6
}

func codeUnit(t Text) (rune, bool) {
	if len(t) < 6 || t[0] != '\\' || t[1] != 'u' {
		return 0, false
	}
	n, err := strconv.ParseUint(string(t[2:6]), 16, 16)
	return rune(n), err == nil
}
