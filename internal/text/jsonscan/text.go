package jsonscan

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Text is the inside of a JSON string, still escaped. It points into the scanned
// bytes and is valid as long as they are.
type Text []byte

// Is reports whether the text is written exactly as s.
func (t Text) Is(s string) bool { return string(t) == s }

// String decodes the text. Invalid UTF-8 and lone surrogates become U+FFFD.
func (t Text) String() string {
	s := t.unescape()
	if !utf8.ValidString(s) {
		return string([]rune(s))
	}
	return s
}

func (t Text) unescape() string {
	i := bytes.IndexByte(t, '\\')
	if i < 0 {
		return string(t)
	}
	var out strings.Builder
	out.Grow(len(t))
	for ; i >= 0 && i+1 < len(t); i = bytes.IndexByte(t, '\\') {
		out.Write(t[:i])
		width := 2
		switch c := t[i+1]; c {
		case 'n':
			out.WriteByte('\n')
		case 't':
			out.WriteByte('\t')
		case 'r':
			out.WriteByte('\r')
		case 'b':
			out.WriteByte('\b')
		case 'f':
			out.WriteByte('\f')
		case 'u':
			var r rune
			r, width = unicodeEscape(t[i:])
			out.WriteRune(r)
		default:
			out.WriteByte(c)
		}
		t = t[i+width:]
	}
	out.Write(t)
	return out.String()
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
