package jsonl

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"

	"lore/internal/transcript"
)

// Up to wholeCheckLimit every byte already read is checked before reading on. A larger
// file that has grown has only the last tailLength checked, so that an append costs
// the same however long the session is.
const (
	wholeCheckLimit = 32 << 20
	tailLength      = 64 << 10
)

// A proof describes the bytes before a checkpoint. The sums are CRC-32, because that
// can be continued from a stored value and runs at memory speed.
type proof struct {
	Sum      uint32
	TailSum  uint32 // only past wholeCheckLimit
	Lines    int64
	OpenLine bool // the last line had no newline yet
}

func extend(sum uint32, data []byte) uint32 { return crc32.Update(sum, crc32.IEEETable, data) }

func (p *proof) add(raw []byte) {
	if len(raw) == 0 {
		return
	}
	p.Sum = extend(p.Sum, raw)
	p.OpenLine = raw[len(raw)-1] != '\n'
	if !p.OpenLine {
		p.Lines++
	}
}

func (p *proof) bytes() []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, p) // cannot fail for fixed-size fields
	return data
}

func parseProof(data []byte) (p proof, ok bool) {
	_, err := binary.Decode(data, binary.LittleEndian, &p)
	return p, err == nil
}

// begins reports whether the file begins with the bytes that p describes.
func (f *File) begins(p proof, covered transcript.Checkpoint, size int64) bool {
	if covered.Offset == 0 || size < covered.Offset {
		return false
	}
	if p.OpenLine && !f.lineEndsAt(covered.Offset) {
		return false
	}
	if size > covered.Offset && covered.Offset > wholeCheckLimit {
		sum, ok := f.sum(covered.Offset-tailLength, tailLength, f.buffer)
		return ok && sum == p.TailSum
	}
	sum, ok := f.sum(0, covered.Offset, f.buffer)
	return ok && sum == p.Sum
}

// lineEndsAt reports whether what was taken for a whole last line still is one.
func (f *File) lineEndsAt(offset int64) bool {
	n, _ := f.file.ReadAt(f.buffer[:2], offset) // a failed read fails again in sum
	next := f.buffer[:n]
	return n == 0 || next[0] == '\n' || bytes.Equal(next, []byte("\r\n"))
}

func (f *File) sum(offset, length int64, buffer []byte) (sum uint32, ok bool) {
	hash := crc32.NewIEEE()
	n, err := io.CopyBuffer(hash, io.NewSectionReader(f.file, offset, length), buffer)
	return hash.Sum32(), err == nil && n == length
}
