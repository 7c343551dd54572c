package textfile

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotText follows the name of what is not text.
var ErrNotText = errors.New("is not UTF-8 text; save it as UTF-8")

// decoder is the only way from bytes to text in lore. It follows a byte-order mark, and passes
// other bytes as they are, so that invalid UTF-8 can be refused rather than replaced.
func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// NewReader gives a stream as UTF-8.
func NewReader(r io.Reader) io.Reader { return transform.NewReader(r, decoder()) }

// Decode returns a file's bytes as UTF-8, with its line ends as they are.
func Decode(data []byte) (string, error) {
	text, _, err := transform.Bytes(decoder(), data)
	if err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return "", ErrNotText
	}
	return string(text), nil
}

// Mark returns what the decoder passes over at the start of data, and whether the text follows
// it unconverted. It serves those who keep offsets into a file, or write its text back.
func Mark[T string | []byte](data T) (mark string, isUTF8 bool) {
	start := string(data[:min(len(data), utf8.UTFMax)])
	text, _, err := transform.String(decoder(), start)
	mark, isUnconverted := strings.CutSuffix(start, text)
	if err != nil || !isUnconverted || !utf8.ValidString(mark) {
		return "", false
	}
	return mark, true
}

// Encode returns the bytes that replace a file whose text was edited: UTF-8, after the original's
// mark if that was UTF-8 too. It refuses if converting the original may have lost some of it.
func Encode(text string, original []byte) ([]byte, error) {
	mark, isUTF8 := Mark(original)
	if isUTF8 {
		return []byte(mark + text), nil
	}
	converted, err := Decode(original)
	if err != nil || strings.ContainsRune(converted, utf8.RuneError) {
		return nil, ErrNotText
	}
	return []byte(text), nil
}

// LineEnd returns the first line end of text, or \n if it has none.
func LineEnd(text string) string {
	switch i := strings.IndexAny(text, "\r\n"); {
	case i < 0 || text[i] == '\n':
		return "\n"
	case strings.HasPrefix(text[i:], "\r\n"):
		return "\r\n"
	}
	return "\r"
}
