package archive

import (
	"errors"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"lore/internal/system/safefile"
	"lore/internal/transcript/jsonl"
)

// redundantCopies returns the copies whose every byte is also in the latest copy of a file on disk:
// those of a file that has moved, was compressed, or has come back whole.
func (p *pack) redundantCopies(sources []wantedSource) (redundant []file) {
	isOnDisk := map[place]bool{}
	latestByName := map[string][]file{}
	for _, s := range sources {
		for _, first := range s.files {
			isOnDisk[first.place] = true
			if latest := p.latest(first.place); latest != nil {
				latestByName[plainName(first.place)] = append(latestByName[plainName(first.place)], latest)
			}
		}
	}
	for _, f := range p.files {
		at := f[0].place
		if p.isLatest(f) && (isOnDisk[at] || exists(at.full())) {
			continue
		}
		if slices.ContainsFunc(latestByName[plainName(at)], func(latest file) bool { return p.hasAllOf(latest, f) }) {
			redundant = append(redundant, f)
		}
	}
	return redundant
}

func plainName(at place) string {
	return strings.TrimSuffix(path.Base(at.Path), jsonl.CompressedSuffix)
}

func isCompressed(at place) bool { return strings.HasSuffix(at.Path, jsonl.CompressedSuffix) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// hasAllOf reports whether one copy begins with all of another.
func (p *pack) hasAllOf(whole, part file) bool {
	content, err := p.reader(whole)
	if err != nil {
		return false
	}
	defer content.decoder.Close()
	if !isCompressed(whole[0].place) || isCompressed(part[0].place) {
		return whole.size() >= part.size() && beginsWith(content, part)
	}
	expanded, err := zstd.NewReader(io.NewSectionReader(content, 0, whole.size()), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return false
	}
	defer expanded.Close()
	return beginsWith(sequentialReader{expanded}, part)
}

// sequentialReader is a stream, for a caller that reads it from start to end.
type sequentialReader struct{ stream io.Reader }

func (s sequentialReader) ReadAt(p []byte, _ int64) (int, error) { return io.ReadFull(s.stream, p) }

// rewriteWithout replaces a pack with one that lacks some copies, and returns its size.
func (a Archive) rewriteWithout(old *pack, dropped []file) (int64, error) {
	draft, err := openPack(a.draftPath(), os.O_RDWR|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return 0, err
	}
	defer draft.Close() // after a failure
	for _, f := range old.files {
		if slices.ContainsFunc(dropped, func(d file) bool { return d[0].isOfSameCopy(f[0]) }) {
			continue
		}
		isEarlier := !old.isLatest(f)
		for _, c := range f {
			c.Former = isEarlier // the copy that followed it may be among those dropped
			packed, err := old.packed(c)
			if err != nil {
				return 0, err
			}
			if err := draft.add(c, packed); err != nil {
				return 0, err
			}
		}
	}
	if err := draft.Sync(); err != nil {
		return 0, err
	}
	// Windows renames no file that is open.
	if err := errors.Join(draft.Close(), old.Close()); err != nil {
		return 0, err
	}
	return draft.end, safefile.Rename(a.draftPath(), old.Name())
}
