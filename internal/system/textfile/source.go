package textfile

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
)

// A Source is a file of code that is only read, so a byte that is not UTF-8 does no harm.
type Source struct {
	Bytes   []byte
	Text    string
	SavedAt time.Time
}

// ReadSource reads a file of at most 8 MiB, and refuses one that is not text.
func ReadSource(path string) (Source, error) {
	data, err := ReadBytes(path, 8)
	if err != nil {
		return Source{}, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return Source{}, err
	}
	text, err := io.ReadAll(NewReader(bytes.NewReader(data)))
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return Source{}, fmt.Errorf("%s is not a text file", path)
	}
	return Source{Bytes: data, Text: strings.ToValidUTF8(string(text), "\uFFFD"), SavedAt: info.ModTime()}, nil
}

// Lines returns the lines without their ends, counted as git and editors count them.
func (s Source) Lines() (lines []string) {
	for line := range strings.Lines(s.Text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}
