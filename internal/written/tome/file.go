package tome

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"lore/internal/system/textfile"
)

// maxMebibytes is the size of the largest tome.
const maxMebibytes = 256

// A file is a tome's bytes. It is read as a stream, so that only one entry is in memory at a
// time. An entry is added by inserting text, so whatever else is in the file stays byte for byte.
type file struct {
	data io.ReaderAt
	size int64
}

func inMemory(data []byte) file { return file{bytes.NewReader(data), int64(len(data))} }

// withFile runs fn while a tome is open, and names the tome if it is damaged.
func withFile(path string, fn func(file) error) error {
	data, size, err := textfile.Open(path, maxMebibytes)
	if err != nil {
		return err
	}
	defer data.Close()
	err = fn(file{data, size})
	if _, isDamage := errors.AsType[damage](err); isDamage {
		return fmt.Errorf("the tome %s is damaged, and was left as it is: %w", path, err)
	}
	return err
}

// text returns the file as UTF-8. Offsets count in that.
func (f file) text() io.Reader { return textfile.NewReader(io.NewSectionReader(f.data, 0, f.size)) }

// textAt returns at most so many bytes of the text.
func (f file) textAt(offset, length int64) (string, error) {
	text := f.text()
	if _, err := io.CopyN(io.Discard, text, offset); err != nil {
		return "", err
	}
	part, err := io.ReadAll(io.LimitReader(text, length))
	return string(part), err
}

// A style is how a tome was saved.
type style struct {
	indent, lineEnd string
	tail            string // the text after the last entry
}

func (f file) style(l layout) (s style, err error) {
	const firstLines = 4 << 10
	head, err := f.textAt(0, l.open+firstLines)
	if err != nil {
		return s, err
	}
	s.tail, err = f.textAt(l.end, math.MaxInt64)
	if err != nil {
		return s, err
	}
	s.lineEnd = textfile.LineEnd(head + s.tail)
	line := head[:min(l.open, int64(len(head)))]
	line = line[strings.LastIndexAny(line, "\r\n")+1:]
	s.indent = cmp.Or(line[:len(line)-len(strings.TrimLeft(line, " \t"))], "  ")
	return s, nil
}

var errFull = fmt.Errorf("is full at %d MiB; create another tome", maxMebibytes)

// copyWith writes the file with one more entry, indented as the rest is.
func (f file) copyWith(e *Entry, to io.Writer) error {
	l, err := f.scan(func(*Entry, json.RawMessage) error { return nil })
	if err != nil {
		return err
	}
	s, err := f.style(l)
	if err != nil {
		return err
	}
	added, err := s.format(e)
	if err != nil {
		return err
	}
	newTail := "," + added + s.tail
	if l.entries == 0 {
		newTail = added + s.lineEnd + s.indent + strings.TrimLeft(s.tail, " \t\r\n")
	}
	f, err = f.asUTF8()
	if err != nil {
		return err
	}
	kept := f.size - int64(len(s.tail))
	if kept+int64(len(newTail)) > maxMebibytes<<20 {
		return errFull
	}
	if _, err := io.CopyN(to, io.NewSectionReader(f.data, 0, kept), kept); err != nil {
		return err
	}
	_, err = io.WriteString(to, newTail)
	return err
}

// asUTF8 returns a file to which text can be added: this one, or else a converted copy in memory.
func (f file) asUTF8() (file, error) {
	var start [utf8.UTFMax]byte
	if _, err := f.data.ReadAt(start[:], 0); err != nil {
		return f, err
	}
	if _, isUTF8 := textfile.Mark(start[:]); isUTF8 {
		return f, nil
	}
	original := make([]byte, f.size)
	if _, err := f.data.ReadAt(original, 0); err != nil {
		return f, err
	}
	text, err := f.textAt(0, math.MaxInt64)
	if err != nil {
		return f, err
	}
	converted, err := textfile.Encode(text, original)
	if err != nil {
		return f, damage("it " + err.Error())
	}
	return inMemory(converted), nil
}

// format returns an entry's text, starting on a new line.
func (s style) format(e *Entry) (string, error) {
	margin := s.indent + s.indent
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, s.indent)
	if err := encoder.Encode(e); err != nil {
		return "", err
	}
	lines := "\n" + margin + strings.TrimSuffix(text.String(), "\n")
	return strings.ReplaceAll(lines, "\n", s.lineEnd), nil
}
