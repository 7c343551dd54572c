package gemini

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"iter"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

// A snapshot is a whole chat as one object. It is rewritten at each change, and so read again.

const maxSnapshot = 512 << 20

var (
	errTooLarge = errors.New("larger than 512 MiB")
	errNotChat  = errors.New("not a whole JSON object with a list of messages")
)

func isSnapshot(path string) bool { return strings.HasSuffix(path, ".json") }

func loadSnapshot(path string) ([]byte, error) {
	file, info, err := jsonl.OpenRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info.Size() > maxSnapshot {
		return nil, errTooLarge
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, err
}

func proofOf(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE(data))
}

func snapshotHolds(path string, covered transcript.Checkpoint) bool {
	data, err := loadSnapshot(path)
	return err == nil && bytes.Equal(proofOf(data), covered.Proof)
}

func readSnapshot(path string) iter.Seq2[*transcript.Batch, error] {
	return func(yield func(*transcript.Batch, error) bool) {
		data, err := loadSnapshot(path)
		b := &transcript.Batch{Restart: true}
		if err != nil {
			yield(nil, err)
			return
		}
		if len(bytes.TrimSpace(data)) == 0 {
			yield(b, nil)
			return
		}
		var whole metadata
		if json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &whole) != nil || whole.Messages == nil {
			yield(nil, errNotChat)
			return
		}
		c := &chat{new(state), locate(path)}
		c.readMetadata(&whole, 0, b)
		next := transcript.Checkpoint{Offset: int64(len(data)), Head: crc32.ChecksumIEEE([]byte(c.ID)), Proof: proofOf(data)}
		flush := func() bool {
			full := b
			full.Next, b = next, new(transcript.Batch)
			c.Describe(full)
			return yield(full, nil)
		}
		offset, line, flushed := 0, int64(1), 0
		for _, raw := range whole.Messages {
			skipped := max(0, bytes.Index(data[offset:], raw))
			line += int64(bytes.Count(data[offset:offset+skipped], []byte("\n")))
			offset += skipped
			if err := c.readMessage(raw, int64(offset), b); err != nil {
				b.Problems = append(b.Problems, jsonl.ProblemOf(line, err))
			}
			if offset-flushed > jsonl.BatchBytes {
				if flushed = offset; !flush() {
					return
				}
			}
		}
		flush()
	}
}
