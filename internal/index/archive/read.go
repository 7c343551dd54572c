package archive

import (
	"errors"
	"io"
	"os"
	"slices"

	"github.com/klauspost/compress/zstd"
)

// A Reader reads the copy of a transcript at any offset, and expands only the chunks that are read.
type Reader struct {
	pack    *pack
	file    file
	decoder *zstd.Decoder
	start   int64 // the offset of data
	data    []byte
}

// reader shares the pack, so its user closes only the decoder.
func (p *pack) reader(f file) (*Reader, error) {
	decoder, err := newDecoder()
	if err != nil {
		return nil, err
	}
	return &Reader{pack: p, file: f, decoder: decoder}, nil
}

// ErrNoCopy is returned for a session that was never archived.
var ErrNoCopy = errors.New("the archive has no copy of it")

func (a Archive) open(key Key) (*pack, error) {
	if !a.Has(key) {
		return nil, ErrNoCopy
	}
	return openPack(a.pathOf(key), os.O_RDONLY)
}

// find opens a copy's pack, which may have been written since the copy was listed.
func (a Archive) find(c Copy) (*pack, file, error) {
	p, err := a.open(c.Key)
	if err != nil {
		return nil, nil, err
	}
	i := slices.IndexFunc(p.files, func(f file) bool { return f[0].isOfSameCopy(c.file[0]) })
	if i < 0 {
		return nil, nil, errors.Join(ErrNoCopy, p.Close())
	}
	return p, p.files[i], nil
}

// Open opens a copy for reading.
func (a Archive) Open(c Copy) (*Reader, error) {
	p, f, err := a.find(c)
	if err != nil {
		return nil, err
	}
	r, err := p.reader(f)
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return r, nil
}

// ReadAt implements [io.ReaderAt], but for one goroutine.
func (r *Reader) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		at := offset + int64(n)
		if at < r.start || at >= r.start+int64(len(r.data)) {
			i := slices.IndexFunc(r.file, func(c chunk) bool { return c.Offset <= at && at < c.Offset+c.Length })
			if i < 0 {
				return n, io.EOF
			}
			r.start = r.file[i].Offset
			if r.data, err = r.pack.expand(r.file[i], r.decoder, r.data); err != nil {
				return n, err
			}
		}
		n += copy(p[n:], r.data[at-r.start:])
	}
	return n, nil
}

// Close releases the copy. Nothing was written, so there is no error to report.
func (r *Reader) Close() {
	r.decoder.Close()
	_ = r.pack.Close()
}
