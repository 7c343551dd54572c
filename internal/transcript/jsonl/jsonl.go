// Package jsonl follows a growing file of JSON lines from a checkpoint. It owns the
// rules that every such agent shares: which lines are whole, how long one may be, and
// how to tell that the bytes already read have not changed.
package jsonl

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"

	"lore/internal/system/textfile"
	"lore/internal/text/jsonscan"
	"lore/internal/transcript"
)

// MaxLine is the longest line that is read.
const MaxLine = 64 << 20

const bufferSize = 256 << 10

var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// Errors that concern a whole file.
var (
	ErrNotRegular = errors.New("not a regular file")
	ErrUTF16      = errors.New("saved as UTF-16; transcripts must be UTF-8")
)

// ErrTooLong is the problem of a record that is over [MaxLine].
var ErrTooLong = errors.New("longer than 64 MiB")

// A Line is one line of the file. Data is valid until the next call of [File.Next].
type Line struct {
	Data    []byte
	Offset  int64
	Number  int64
	TooLong bool // over MaxLine; Data is nil
}

type content interface {
	io.ReaderAt
	io.Closer
}

// A File yields the whole lines of a file.
type File struct {
	file    content
	pooled  *[bufferSize]byte
	buffer  []byte
	unread  []byte // the part of buffer after the checkpoint
	atEnd   bool
	err     error
	offset  int64
	head    uint32
	proof   proof
	Resumed bool // false if reading began at the start of the file
}

// OpenRegular opens a file for reading, and refuses a pipe or device without blocking on it.
func OpenRegular(path string) (*os.File, os.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	if !info.Mode().IsRegular() {
		return nil, nil, errors.Join(ErrNotRegular, file.Close())
	}
	return file, info, nil
}

// Open continues after the checkpoint if the file still begins with what it covers,
// and starts over if not. A file named *.zst is read as what it expands to, offsets
// included, so a checkpoint still holds once its file is compressed.
func Open(path string, from transcript.Checkpoint) (*File, error) {
	file, info, err := OpenRegular(path)
	if err != nil {
		return nil, err
	}
	f, size := &File{file: file}, info.Size()
	if strings.HasSuffix(path, CompressedSuffix) {
		f.file, size = &expanded{file: file}, from.Offset // its size is unknown, so all that is covered is checked
	}
	f.pooled, _ = buffers.Get().(*[bufferSize]byte)
	f.buffer = f.pooled[:]
	if p, ok := parseProof(from.Proof); ok && f.begins(p, from, size) {
		f.offset, f.head, f.proof, f.Resumed = from.Offset, from.Head, p, true
	}
	return f, nil
}

// Close releases the file. Nothing was written, so there is no error to report.
func (f *File) Close() {
	buffers.Put(f.pooled)
	_ = f.file.Close()
}

// Err returns the error that ended [File.Next], if any.
func (f *File) Err() error { return f.err }

// Offset returns how many bytes have been consumed.
func (f *File) Offset() int64 { return f.offset }

// Checkpoint covers every line returned so far.
func (f *File) Checkpoint(state []byte) transcript.Checkpoint {
	if f.offset > wholeCheckLimit {
		f.proof.TailSum, _ = f.sum(f.offset-tailLength, tailLength, nil) // a wrong sum only makes the next run start over
	}
	return transcript.Checkpoint{Offset: f.offset, Head: f.head, Proof: f.proof.bytes(), State: state}
}

// Reread returns the Data of an earlier line.
func (f *File) Reread(offset int64, length int) ([]byte, error) {
	data := make([]byte, length)
	_, err := f.file.ReadAt(data, offset)
	return data, err
}

// Next returns the next line that is not blank. A last line with no newline is
// returned only if it is a complete object, since it may be half written.
func (f *File) Next() (Line, bool) {
	for searched := 0; f.err == nil; {
		var raw []byte
		switch i := bytes.IndexByte(f.unread[searched:], '\n'); {
		case i >= 0:
			raw = f.unread[:searched+i+1]
		case len(f.unread) > MaxLine+1:
			return f.skipLongLine()
		case !f.atEnd:
			searched = len(f.unread)
			f.fill()
			continue
		case checkObject(trim(f.unread)) == nil:
			raw = f.unread
		default:
			return Line{}, false
		}
		line := Line{Data: trim(raw), Offset: f.offset, Number: f.proof.Lines + 1}
		line.Offset += int64(cap(raw) - cap(line.Data))
		f.consume(raw)
		if len(line.Data) > MaxLine {
			line.Data, line.TooLong = nil, true
		}
		if len(line.Data) > 0 || line.TooLong {
			return line, true
		}
		searched = 0
	}
	return Line{}, false
}

// trim drops what surrounds a line's text: white space, the NULs that a crash can leave, and the
// mark that the decoder passes over, which joining files leaves on any line. It returns a part
// of line, so that offsets hold.
func trim(line []byte) []byte {
	for len(line) > 0 && line[0] != '{' {
		line = bytes.TrimLeft(line, "\x00 \t\r\n")
		mark, _ := textfile.Mark(line)
		if mark == "" {
			break
		}
		line = line[len(mark):]
	}
	return bytes.TrimRight(line, " \t\r\n")
}

func checkObject(data []byte) error {
	s := jsonscan.New(data)
	first := s.Peek()
	s.Skip()
	switch err := s.Finish(); {
	case errors.Is(err, jsonscan.ErrTooDeep):
		return err
	case err != nil || first != '{':
		return errors.New("not a whole JSON object")
	}
	return nil
}

func (f *File) consume(raw []byte) {
	if f.offset == 0 {
		f.head = extend(0, trim(raw))
	}
	f.proof.add(raw)
	f.offset += int64(len(raw))
	f.unread = f.unread[len(raw):]
}

func (f *File) fill() {
	if len(f.unread) == len(f.buffer) {
		f.buffer = make([]byte, min(4*len(f.buffer), MaxLine+bufferSize))
	}
	kept := copy(f.buffer, f.unread)
	n, err := f.file.ReadAt(f.buffer[kept:], f.offset+int64(kept))
	f.unread = f.buffer[:kept+n]
	switch {
	case f.offset == 0 && !isUTF8(f.unread):
		f.err = ErrUTF16
	case errors.Is(err, io.EOF):
		f.atEnd = true
	default:
		f.err = err
	}
}

// isUTF8 reports whether a file's text is its bytes, without which it has no offsets to follow.
func isUTF8(start []byte) bool {
	_, isUTF8 := textfile.Mark(start)
	return isUTF8
}

// skipLongLine passes over a line without holding it. If the line has no end yet,
// the checkpoint stays before it.
func (f *File) skipLongLine() (Line, bool) {
	line := Line{Offset: f.offset, Number: f.proof.Lines + 1, TooLong: true}
	before := *f
	for f.err == nil {
		if i := bytes.IndexByte(f.unread, '\n'); i >= 0 {
			f.consume(f.unread[:i+1])
			return line, true
		}
		if f.atEnd {
			break
		}
		f.consume(f.unread)
		f.fill()
	}
	f.offset, f.head, f.proof, f.unread = before.offset, before.head, before.proof, nil
	return Line{}, false
}
