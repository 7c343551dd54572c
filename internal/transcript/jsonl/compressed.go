package jsonl

import (
	"io"
	"math"
	"os"
	"slices"

	"github.com/klauspost/compress/zstd"
)

// CompressedSuffix ends the name of a file that is compressed with zstd.
const CompressedSuffix = ".zst"

const (
	lookBack  = 4 << 20   // how much of what was expanded stays at hand
	maxWindow = 128 << 20 // the most that zstd itself accepts unasked
)

// expanded gives random access to a compressed file, which can only be decoded from its start.
// One cursor leads; the other serves the rare look further back, so that the first keeps its place.
type expanded struct {
	file    *os.File
	cursors [2]cursor
}

type cursor struct {
	decoder *zstd.Decoder
	start   int64 // the offset of recent
	recent  []byte
	err     error // what follows recent
}

func (e *expanded) ReadAt(p []byte, offset int64) (int, error) {
	ahead, behind := &e.cursors[0], &e.cursors[1]
	if behind.start > ahead.start {
		ahead, behind = behind, ahead
	}
	c := ahead
	if offset < c.start {
		c = behind
	}
	if c.decoder == nil || offset < c.start {
		c.close()
		decoder, err := zstd.NewReader(io.NewSectionReader(e.file, 0, math.MaxInt64),
			zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return 0, err
		}
		*c = cursor{decoder: decoder}
	}
	return c.readAt(p, offset)
}

func (e *expanded) Close() error {
	e.cursors[0].close()
	e.cursors[1].close()
	return e.file.Close()
}

func (c *cursor) close() {
	if c.decoder != nil {
		c.decoder.Close()
	}
}

func (c *cursor) readAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		switch at := offset + int64(n) - c.start; {
		case at < int64(len(c.recent)):
			n += copy(p[n:], c.recent[at:])
		case c.err != nil:
			return n, c.err
		default:
			c.advance()
		}
	}
	return n, nil
}

func (c *cursor) advance() {
	if len(c.recent) >= 2*lookBack {
		c.recent, c.start = c.recent[:copy(c.recent, c.recent[lookBack:])], c.start+lookBack
	}
	had := len(c.recent)
	c.recent = slices.Grow(c.recent, bufferSize)
	n, err := c.decoder.Read(c.recent[had : had+bufferSize])
	c.recent, c.err = c.recent[:had+n], err
}
