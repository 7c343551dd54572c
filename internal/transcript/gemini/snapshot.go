package gemini

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"iter"
	"os"
	"strings"
	"unicode/utf8"

	"lore/internal/system/textfile"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

// A snapshot is a whole chat as one object. It is rewritten at each change, and so read again:
// once to check it and find its metadata, which may come last, and once for its messages.

const maxSnapshot = 512 << 20

var (
	errTooLarge = errors.New("larger than 512 MiB")
	errNotChat  = errors.New("not a whole JSON object with a list of messages")
	errBlank    = errors.New("blank")
	errStopped  = errors.New("stopped")
)

func isSnapshot(path string) bool { return strings.HasSuffix(path, ".json") }

type snapshot struct {
	*os.File
	size  int64
	proof []byte
}

func openSnapshot(path string) (snapshot, error) {
	file, info, err := jsonl.OpenRegular(path)
	if err != nil {
		return snapshot{}, err
	}
	if info.Size() > maxSnapshot {
		return snapshot{}, errors.Join(errTooLarge, file.Close())
	}
	s, sum := snapshot{File: file, size: info.Size()}, crc32.NewIEEE()
	if _, err := io.Copy(sum, s.from(0)); err != nil {
		return snapshot{}, errors.Join(err, file.Close())
	}
	s.proof = binary.LittleEndian.AppendUint32(nil, sum.Sum32())
	return s, nil
}

func (s snapshot) from(offset int64) *bufio.Reader {
	return bufio.NewReaderSize(io.NewSectionReader(s, offset, s.size-offset), 64<<10)
}

func snapshotHolds(path string, covered transcript.Checkpoint) bool {
	s, err := openSnapshot(path)
	if err != nil {
		return false
	}
	defer s.Close()
	return bytes.Equal(s.proof, covered.Proof)
}

// walk visits each message, with its offset, until visit says no. It holds one at a time.
func (s snapshot) walk(visit func(raw []byte, offset int64) bool) (m metadata, err error) {
	head, _ := s.from(0).Peek(utf8.UTFMax) // a shorter file gives what it has
	mark, _ := textfile.Mark(head)         // offsets count in the file, so only UTF-8 is a chat
	start := int64(len(mark))
	decoder := json.NewDecoder(s.from(start))
	next := func(want json.Delim) bool {
		token, err := decoder.Token()
		return err == nil && token == want
	}
	if first, err := decoder.Token(); errors.Is(err, io.EOF) {
		return m, errBlank
	} else if first != json.Delim('{') {
		return m, errNotChat
	}
	fields := map[string]*string{"sessionid": &m.SessionID, "projecthash": &m.ProjectHash, "kind": &m.Kind, "summary": &m.Summary}
	hasList := false
	for decoder.More() {
		key, _ := decoder.Token() // a fault shows in the value too
		name, _ := key.(string)
		name = strings.ToLower(name)
		switch {
		case fields[name] != nil:
			if decoder.Decode(fields[name]) != nil {
				return m, errNotChat
			}
		case name != "messages":
			if key == nil || decoder.Decode(new(json.RawMessage)) != nil {
				return m, errNotChat
			}
		default:
			hasList = true
			if !next('[') {
				return m, errNotChat
			}
			for decoder.More() {
				var raw json.RawMessage
				if decoder.Decode(&raw) != nil {
					return m, errNotChat
				}
				if !visit(raw, start+decoder.InputOffset()-int64(len(raw))) {
					return m, errStopped
				}
			}
			if !next(']') {
				return m, errNotChat
			}
		}
	}
	if !hasList || !next('}') {
		return m, errNotChat
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return m, errNotChat
	}
	return m, nil
}

// lineFinder returns a function that gives the line of an offset. Offsets must not fall.
func (s snapshot) lineFinder() func(offset int64) int64 {
	text, at, line := s.from(0), int64(0), int64(1)
	return func(offset int64) int64 {
		for ; at < offset; at++ {
			if c, _ := text.ReadByte(); c == '\n' { // it has been read before
				line++
			}
		}
		return line
	}
}

func readSnapshot(path string) iter.Seq2[*transcript.Batch, error] {
	return func(yield func(*transcript.Batch, error) bool) {
		s, err := openSnapshot(path)
		if err != nil {
			yield(nil, err)
			return
		}
		defer s.Close()
		b := &transcript.Batch{Restart: true}
		whole, err := s.walk(func([]byte, int64) bool { return true })
		if errors.Is(err, errBlank) {
			yield(b, nil)
			return
		} else if err != nil {
			yield(nil, err)
			return
		}
		c := &chat{new(state), locate(path)}
		c.readMetadata(&whole, 0, b)
		next := transcript.Checkpoint{Offset: s.size, Head: crc32.ChecksumIEEE([]byte(c.ID)), Proof: s.proof}
		flush := func() bool {
			full := b
			full.Next, b = next, new(transcript.Batch)
			c.Describe(full)
			return yield(full, nil)
		}
		lineOf, flushed := s.lineFinder(), int64(0)
		_, err = s.walk(func(raw []byte, offset int64) bool {
			if err := c.readMessage(raw, offset, b); err != nil {
				b.Problems = append(b.Problems, jsonl.ProblemOf(lineOf(offset), err))
			}
			if offset-flushed <= jsonl.BatchBytes {
				return true
			}
			flushed = offset
			return flush()
		})
		if err == nil {
			flush()
		} else if !errors.Is(err, errStopped) { // it was rewritten meanwhile, and so will be read again
			yield(nil, errNotChat)
		}
	}
}
