// Package safetensors reads that format of weights: the length of a JSON header in 8 bytes,
// the header, which says where each tensor lies, and then the tensors.
package safetensors

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"
)

// A File is a parsed header, and the data that it describes.
type File struct {
	tensors map[string]tensor
	data    []byte
}

type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

// Parse reads the header of a file's content, which the File goes on using.
func Parse(content []byte) (*File, error) {
	const lengthSize, longestHeader = 8, 16 << 20
	if len(content) < lengthSize || binary.LittleEndian.Uint64(content) > uint64(min(longestHeader, len(content)-lengthSize)) {
		return nil, errors.New("it does not begin with a safetensors header")
	}
	end := lengthSize + binary.LittleEndian.Uint64(content)
	var entries map[string]json.RawMessage
	if err := json.Unmarshal(content[lengthSize:end], &entries); err != nil {
		return nil, fmt.Errorf("its header is not valid: %w", err)
	}
	delete(entries, "__metadata__")
	f := &File{tensors: make(map[string]tensor, len(entries)), data: content[end:]}
	for name, entry := range entries {
		var t tensor
		if err := json.Unmarshal(entry, &t); err != nil || t.Offsets[0] < 0 || t.Offsets[0] > t.Offsets[1] {
			return nil, errors.New("its header is not valid")
		}
		if t.Offsets[1] > int64(len(f.data)) {
			return nil, errors.New("it is cut short")
		}
		f.tensors[name] = t
	}
	return f, nil
}

// Has reports whether there is a tensor of a name.
func (f *File) Has(name string) bool {
	_, ok := f.tensors[name]
	return ok
}

// Floats returns a tensor, which must have a shape. It is not a copy unless it has to be.
func (f *File) Floats(name string, shape ...int) ([]float32, error) {
	t, ok := f.tensors[name]
	if !ok {
		return nil, fmt.Errorf("it has no tensor %s", name)
	}
	if !slices.Equal(t.Shape, shape) {
		return nil, fmt.Errorf("%s has the shape %v, where the configuration calls for %v", name, t.Shape, shape)
	}
	size, decode := formatOf(t.Type)
	if decode == nil {
		return nil, fmt.Errorf("%s holds %s, and only F32, F16 and BF16 can be read", name, t.Type)
	}
	data, want := f.data[t.Offsets[0]:t.Offsets[1]], float64(size) // a float cannot wrap around
	for _, n := range shape {
		want *= float64(max(0, n))
	}
	if len(data) == 0 || float64(len(data)) != want {
		return nil, fmt.Errorf("%s has %d bytes, which does not fit its shape", name, len(data))
	}
	isLittleEndian := binary.NativeEndian.Uint16([]byte{1, 0}) == 1
	if start := unsafe.Pointer(&data[0]); size == 4 && uintptr(start)%4 == 0 && isLittleEndian {
		return unsafe.Slice((*float32)(start), len(data)/size), nil
	}
	floats := make([]float32, len(data)/size)
	for i := range floats {
		floats[i] = decode(data[i*size:])
	}
	return floats, nil
}

func formatOf(name string) (size int, decode func([]byte) float32) {
	le := binary.LittleEndian
	switch name {
	case "F32":
		return 4, func(b []byte) float32 { return math.Float32frombits(le.Uint32(b)) }
	case "BF16":
		return 2, func(b []byte) float32 { return math.Float32frombits(uint32(le.Uint16(b)) << 16) }
	case "F16":
		// Its bits, moved into place, are right but for the exponent's bias; so are a subnormal's.
		return 2, func(b []byte) float32 {
			half := uint32(le.Uint16(b))
			return math.Float32frombits(half&0x8000<<16|half&0x7fff<<13) * 0x1p112
		}
	}
	return 0, nil
}
