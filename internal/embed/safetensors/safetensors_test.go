package safetensors

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
)

func file(header, data string) []byte {
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header+data...)
}

func TestEveryFloatFormatAtEveryAlignment(t *testing.T) {
	for _, c := range []struct{ header, data string }{
		{`"F32","data_offsets":[0,12]`, "\x00\x00\xc0\x3f\x00\x00\x00\xc0\x00\x00\x80\x33"},
		{`"BF16","data_offsets":[0,6]`, "\xc0\x3f\x00\xc0\x80\x33"},
		{`"F16","data_offsets":[0,6]`, "\x00\x3e\x00\xc0\x01\x00"},
	} {
		for padding := range 4 {
			f, err := Parse(file(`{"__metadata__":{"shape":"x"},"w":{"shape":[3],"dtype":`+c.header+"}}"+strings.Repeat(" ", padding), c.data))
			if err != nil {
				t.Fatal(err)
			}
			if got, err := f.Floats("w", 3); !slices.Equal(got, []float32{1.5, -2, 0x1p-24}) {
				t.Errorf("%s gives %v, %v", c.header, got, err)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(file(`{"w":{"dtype":"F32","shape":[2,1],"data_offsets":[0,8]}}`, "12345678"))
	f.Add(file(`{"w":{"dtype":"F16","shape":[2,1],"data_offsets":[-4,0]}}`, "1234"))
	f.Add(file(`{"w":{"dtype":"F32","shape":[2,1],"data_offsets":[0,4]}}`, "1234"))
	f.Fuzz(func(t *testing.T, content []byte) {
		if parsed, err := Parse(content); err == nil {
			if floats, err := parsed.Floats("w", 2, 1); err == nil && len(floats) != 2 {
				t.Fatalf("got %d floats", len(floats))
			}
		}
	})
}
