package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An Encoding is how a file's text was saved, so that it can be saved that way again.
type Encoding struct {
	mark  string
	order binary.AppendByteOrder // nil for UTF-8
}

// ErrNotText follows the name of what is not text.
var ErrNotText = errors.New("is not UTF-8 text; save it as UTF-8")

// EncodingOf tells an encoding by the first three bytes of a file.
func EncodingOf(start []byte) Encoding {
	switch {
	case bytes.HasPrefix(start, []byte("\xff\xfe")):
		return Encoding{"\xff\xfe", binary.LittleEndian}
	case bytes.HasPrefix(start, []byte("\xfe\xff")):
		return Encoding{"\xfe\xff", binary.BigEndian}
	case bytes.HasPrefix(start, []byte("\ufeff")):
		return Encoding{mark: "\ufeff"}
	}
	return Encoding{}
}

// Decode returns the text of UTF-8, or of UTF-16 with a byte-order mark, with its line ends
// as they are. Encoding it again gives the same bytes.
func Decode(data []byte) (text string, e Encoding, err error) {
	e = EncodingOf(data)
	if order, isUTF16 := e.order.(binary.ByteOrder); isUTF16 {
		var units []uint16
		for rest := data[len(e.mark):]; len(rest) >= 2; rest = rest[2:] {
			units = append(units, order.Uint16(rest))
		}
		text = string(utf16.Decode(units))
	} else {
		text = string(data[len(e.mark):])
	}
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") || e.order != nil && !bytes.Equal(e.Encode(text), data) {
		return "", e, ErrNotText
	}
	return text, e, nil
}

// Encode is the inverse of [Decode].
func (e Encoding) Encode(text string) []byte {
	data := []byte(e.mark)
	if e.order == nil {
		return append(data, text...)
	}
	for _, unit := range utf16.Encode([]rune(text)) {
		data = e.order.AppendUint16(data, unit)
	}
	return data
}

// EncodePart is [Encoding.Encode] for text that does not start the file, and so has no mark.
func (e Encoding) EncodePart(text string) []byte { return e.Encode(text)[len(e.mark):] }

// NewReader gives a stream as UTF-8: it drops a byte-order mark, and decodes the UTF-16 that
// PowerShell writes.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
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

// Open opens a regular file of at most so many MiB. It never waits on a pipe.
func Open(path string, mebibytes int64) (file *os.File, size int64, err error) {
	file, err = os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = fmt.Errorf("%s is not a regular file", path)
	case info.Size() > mebibytes<<20:
		err = fmt.Errorf("%s is larger than %d MiB", path, mebibytes)
	default:
		return file, info.Size(), nil
	}
	_ = file.Close()
	return nil, 0, err
}

// ReadBytes reads the whole of a file that [Open] accepts.
func ReadBytes(path string, mebibytes int64) ([]byte, error) {
	file, size, err := Open(path, mebibytes)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := make([]byte, size)
	_, err = io.ReadFull(file, data)
	return data, err
}
