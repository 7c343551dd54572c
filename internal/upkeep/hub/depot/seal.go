package depot

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/zstd"
)

// All that lore puts on a hub is sealed: the magic, a byte for the format, an xxHash64 of the rest, and
// then JSON in a Zstandard frame. A field may be added to the JSON within a format. The format rises
// when an older lore would misread it.
const (
	magic      = "lorehub"
	format     = 1
	headerSize = len(magic) + 1 + 8
)

// Why something cannot be unsealed.
var (
	ErrIncomplete = errors.New("it has not arrived whole")
	ErrNewer      = errors.New("a newer lore wrote it; upgrade lore on this machine")
)

var (
	packer = sync.OnceValues(func() (*zstd.Encoder, error) {
		return zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false))
	})
	unpacker = sync.OnceValues(func() (*zstd.Decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(MaxParcel))
	})
)

// Seal returns the bytes for a value.
func Seal[T any](value *T) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	if text.Len() > MaxParcel {
		return nil, fmt.Errorf("it is %d bytes long, and a hub takes %d MiB at once", text.Len(), MaxParcel>>20)
	}
	pack, err := packer()
	if err != nil {
		return nil, err
	}
	packed := pack.EncodeAll(text.Bytes(), nil)
	sealed := append([]byte(magic), format)
	sealed = binary.BigEndian.AppendUint64(sealed, xxhash.Sum64(packed))
	return append(sealed, packed...), nil
}

// Unseal reads what [Seal] made.
func Unseal[T any](sealed []byte, value *T) error {
	if len(sealed) < headerSize || !bytes.HasPrefix(sealed, []byte(magic)) {
		return ErrIncomplete
	}
	if sealed[len(magic)] > format {
		return ErrNewer
	}
	packed := sealed[headerSize:]
	if xxhash.Sum64(packed) != binary.BigEndian.Uint64(sealed[len(magic)+1:]) {
		return ErrIncomplete
	}
	unpack, err := unpacker()
	if err != nil {
		return err
	}
	text, err := unpack.DecodeAll(packed, nil)
	if err != nil {
		return fmt.Errorf("it cannot be unpacked within %d MiB: %w", MaxParcel>>20, err)
	}
	return json.Unmarshal(text, value)
}
