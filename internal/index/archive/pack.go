package archive

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
)

const (
	skippableMagic = 0x184D2A5C
	frameHead      = 8
	longestHeader  = 64 << 10

	// chunkSize bounds the memory of writing and of reading.
	chunkSize = 4 << 20
)

// A chunk is a stretch of a file, as its header describes it.
type chunk struct {
	Agent   string `json:"agent"`
	Session string `json:"session"`
	place
	Source string `json:"source"`          // the name of the source that the file belongs to
	Copy   int    `json:"copy,omitzero"`   // tells the copies of one place apart
	Former bool   `json:"former,omitzero"` // it is an earlier copy, even if its place has no later one

	// IsExtract says that there was no such file: this is what the agent's reader took out of a database.
	IsExtract bool `json:"extract,omitzero"`

	Offset int64  `json:"offset"`
	Length int64  `json:"length"`
	Sum    uint32 `json:"crc32"`
	Packed int64  `json:"packed"`

	start, body int64 // of its header and its data, in the pack
}

func (c chunk) isOfSameCopy(other chunk) bool {
	return c.place == other.place && c.Source == other.Source && c.Copy == other.Copy
}

// isOfTranscript is false for a file that lies beside a transcript, such as a tool's output. In
// format 1 the source of an earlier copy is NAME~NUMBER.
func (c chunk) isOfTranscript() bool {
	name := path.Base(c.Path)
	return c.Source == name || strings.HasPrefix(c.Source, name+"~")
}

// A place is where a file lay.
type place struct {
	Root string `json:"root"`
	Path string `json:"path"` // below the root, with slashes
}

func (p place) full() string { return filepath.Join(p.Root, filepath.FromSlash(p.Path)) }

// A file is the chunks of one copy, in order.
type file []chunk

func (f file) size() int64 { return f[len(f)-1].Offset + f[len(f)-1].Length }

// A pack is an open archive of one session.
type pack struct {
	*os.File
	files []file // the copies of one place are in the order in which they were made
	end   int64  // of its last whole chunk
}

func openPack(name string, flag int) (*pack, error) {
	handle, err := os.OpenFile(name, flag, 0o600)
	if err != nil {
		return nil, err
	}
	p := &pack{File: handle}
	if err := p.scan(); err != nil {
		return nil, errors.Join(err, handle.Close())
	}
	return p, nil
}

// ErrDamaged says that a pack is not as it was written.
var ErrDamaged = errors.New("is damaged")

func (p *pack) damaged() error { return fmt.Errorf("the archive %s %w", p.Name(), ErrDamaged) }

// scan stops at a chunk that a kill cut short.
func (p *pack) scan() error {
	info, err := p.Stat()
	if err != nil {
		return err
	}
	for p.end+frameHead <= info.Size() {
		var head [frameHead]byte
		if _, err := p.ReadAt(head[:], p.end); err != nil {
			return err
		}
		length := int64(binary.LittleEndian.Uint32(head[4:]))
		if binary.LittleEndian.Uint32(head[:]) != skippableMagic || length > longestHeader {
			return p.damaged()
		}
		c := chunk{start: p.end, body: p.end + frameHead + length}
		if c.body > info.Size() {
			break
		}
		header := make([]byte, length)
		if _, err := p.ReadAt(header, p.end+frameHead); err != nil {
			return err
		}
		if json.Unmarshal(header, &c) != nil || c.Packed < 0 || c.Packed > 2*chunkSize || c.Length > chunkSize || !filepath.IsLocal(c.Path) {
			return p.damaged()
		}
		if c.body+c.Packed > info.Size() {
			break
		}
		if err := p.register(c); err != nil {
			return err
		}
	}
	return nil
}

// register lists a chunk under its copy, and moves the pack's end past it.
func (p *pack) register(c chunk) error {
	i := slices.IndexFunc(p.files, func(f file) bool { return f[0].isOfSameCopy(c) })
	switch {
	case i < 0 && c.Offset == 0:
		p.files = append(p.files, file{c})
	case i >= 0 && c.Offset == p.files[i].size():
		p.files[i] = append(p.files[i], c)
	default:
		return p.damaged()
	}
	p.end = c.body + c.Packed
	return nil
}

// latest returns the latest copy of a place, or nil.
func (p *pack) latest(at place) file {
	for _, f := range slices.Backward(p.files) {
		if f[0].place == at && !f[0].Former {
			return f
		}
	}
	return nil
}

func (p *pack) isLatest(f file) bool {
	latest := p.latest(f[0].place)
	return latest != nil && latest[0].isOfSameCopy(f[0])
}

// earlier returns the copies of a file that others took the place of, oldest first. It goes by the
// name, since the file may have moved since.
func (p *pack) earlier(at place) (files []file) {
	for _, f := range p.files {
		if path.Base(f[0].Path) == path.Base(at.Path) && !p.isLatest(f) {
			files = append(files, f)
		}
	}
	return files
}

func (p *pack) nextCopyNumber(at place) (number int) {
	for _, f := range p.files {
		if f[0].place == at {
			number = max(number, f[0].Copy+1)
		}
	}
	return number
}

// add writes a chunk whose data is compressed already.
func (p *pack) add(c chunk, packed []byte) error {
	c.Packed = int64(len(packed))
	header, err := json.Marshal(c)
	if err != nil {
		return err
	}
	head := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, skippableMagic), uint32(len(header)))
	c.start, c.body = p.end, p.end+frameHead+int64(len(header))
	if _, err := p.WriteAt(append(head, header...), c.start); err != nil {
		return err
	}
	if _, err := p.WriteAt(packed, c.body); err != nil {
		return err
	}
	return p.register(c)
}

func (p *pack) packed(c chunk) ([]byte, error) {
	data := make([]byte, c.Packed)
	_, err := p.ReadAt(data, c.body)
	return data, err
}

func newDecoder() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(2*chunkSize))
}

// expand returns a chunk's data, checked, in the memory of buffer.
func (p *pack) expand(c chunk, decoder *zstd.Decoder, buffer []byte) ([]byte, error) {
	packed, err := p.packed(c)
	if err != nil {
		return nil, err
	}
	data, err := decoder.DecodeAll(packed, buffer[:0])
	if err != nil || int64(len(data)) != c.Length || crc32.ChecksumIEEE(data) != c.Sum {
		return nil, p.damaged()
	}
	return data, nil
}

// extract writes a file.
func (p *pack) extract(f file, to io.Writer) error {
	decoder, err := newDecoder()
	if err != nil {
		return err
	}
	defer decoder.Close()
	var data []byte
	for _, c := range f {
		if data, err = p.expand(c, decoder, data); err != nil {
			return err
		}
		if _, err := io.Copy(to, bytes.NewReader(data)); err != nil {
			return err
		}
	}
	return nil
}

// beginsWith reports whether content has those chunks, each at its offset.
func beginsWith(content io.ReaderAt, chunks file) bool {
	buffer := make([]byte, 64<<10)
	for _, c := range chunks {
		sum := crc32.NewIEEE()
		n, err := io.CopyBuffer(sum, io.NewSectionReader(content, c.Offset, c.Length), buffer)
		if err != nil || n != c.Length || sum.Sum32() != c.Sum {
			return false
		}
	}
	return true
}

// haveSameStart reports whether the first length bytes of a and b are equal.
func haveSameStart(a, b io.ReaderAt, length int64) bool {
	const step = 64 << 10
	ofA, ofB := make([]byte, step), make([]byte, step)
	for offset := int64(0); offset < length; offset += step {
		n := int(min(step, length-offset))
		readA, _ := a.ReadAt(ofA[:n], offset) // a failure shows as a short read
		readB, _ := b.ReadAt(ofB[:n], offset)
		if readA < n || readB < n || !bytes.Equal(ofA[:n], ofB[:n]) {
			return false
		}
	}
	return true
}
