package jsonl

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func TestCompressedFileReadsLikeItsContent(t *testing.T) {
	const lines, length = 3 * lookBack / 1024, 1023
	line := func(i int64) string { return fmt.Sprintf(`{"n":"%01015d"}`, i) }
	var plain []byte
	for i := range int64(lines) {
		plain = append(plain, line(i)+"\n"...)
	}
	packed := zstd.EncodeTo(nil, plain)
	readAll := func(data []byte) (*File, string, int64) {
		path := filepath.Join(t.TempDir(), "a.jsonl.zst")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		f, err := Open(path, new(File).Checkpoint(nil))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(f.Close)
		var n int64
		for got, ok := f.Next(); ok; got, ok = f.Next() {
			if string(got.Data) != line(n) {
				t.Fatalf("line %d differs", n)
			}
			n++
		}
		return f, path, n
	}

	f, path, n := readAll(packed)
	if n != lines || f.Err() != nil || !Holds(path, f.Checkpoint(nil)) {
		t.Fatalf("read %d of %d lines, or the checkpoint does not hold: %v", n, lines, f.Err())
	}
	for _, i := range []int64{lines - 1, 7, lines / 2, 0} {
		if got, err := f.Reread(i*(length+1), length); err != nil || string(got) != line(i) {
			t.Errorf("line %d differs when read again: %v", i, err)
		}
	}
	if cut, cutPath, _ := readAll(packed[:len(packed)/2]); cut.Err() == nil || Holds(cutPath, f.Checkpoint(nil)) {
		t.Error("half a compressed file passes for a whole one")
	}
}
