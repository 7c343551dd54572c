package archive

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"

	"lore/internal/store"
	"lore/internal/system/safefile"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/outline"
)

// A copier brings one session's pack up to the index. It copies only what the index has read, so
// that nothing gets in before it was checked against what is ignored and forgotten.
type copier struct {
	Archive
	*Writer
	encoder      *zstd.Encoder
	data, packed []byte
	copied       int64
}

// A wantedSource is a source on disk, with its files as the first chunks of their copies.
type wantedSource struct {
	path       string
	read       transcript.Checkpoint
	isWithheld bool
	files      []chunk // its own comes first
}

func (c *copier) wantedSources(d *due, agent transcript.Agent) ([]wantedSource, error) {
	var sources []wantedSource
	err := c.Store.Read(func(tx *store.Tx) (err error) {
		sources, err = store.All(tx, `SELECT folder || ?2 || name, read_to, head, proof, state, is_withheld FROM source
			WHERE session_id = ?1 AND NOT gone ORDER BY id`, func(s *wantedSource) []any {
			return []any{&s.path, &s.read.Offset, &s.read.Head, &s.read.Proof, &s.read.State, &s.isWithheld}
		}, d.row, string(filepath.Separator))
		return err
	})
	if err != nil {
		return nil, err
	}
	// A file that two sources need is copied for the one whose own it is, or else for the first.
	isTaken := map[string]bool{}
	for _, s := range sources {
		isTaken[s.path] = true
	}
	for i, s := range sources {
		names := agent.Files(transcript.Source{Path: s.path})
		_, canExtract := agent.(transcript.Extractor)
		isExtract := canExtract && names == nil
		if isExtract {
			names = []string{s.path}
		}
		for _, name := range names {
			at, isBelowRoot := placeOf(agent, name)
			if isBelowRoot && (name == s.path || !isTaken[name]) {
				isTaken[name] = true
				sources[i].files = append(sources[i].files, chunk{Agent: d.Agent, Session: d.Session, place: at, Source: filepath.Base(s.path), IsExtract: isExtract})
			}
		}
	}
	return slices.DeleteFunc(sources, func(s wantedSource) bool {
		return len(s.files) == 0 || s.isWithheld || !agent.Holds(transcript.Source{Path: s.path}, s.read)
	}), nil
}

// placeOf goes by the nearest root.
func placeOf(agent transcript.Agent, name string) (at place, ok bool) {
	for _, root := range agent.Roots() {
		if below, err := filepath.Rel(root.Path, name); err == nil && filepath.IsLocal(below) && len(root.Path) > len(at.Root) {
			at, ok = place{root.Path, filepath.ToSlash(below)}, true
		}
	}
	return at, ok
}

// copySession fills in the sizes of the session's pack.
func (c *copier) copySession(d *due) error {
	agent := transcript.AgentNamed(c.Agents, d.Agent)
	if agent == nil {
		return nil
	}
	sources, err := c.wantedSources(d, agent)
	if err != nil || len(sources) == 0 && !c.Has(d.Key) {
		return err
	}
	name := c.pathOf(d.Key)
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	p, err := openPack(name, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return err
	}
	defer p.Close() // it is synced before it matters
	d.sizeBefore = p.end
	if err := p.Truncate(p.end); err != nil {
		return err
	}
	var outdated []file
	for _, s := range sources {
		more, err := c.copySource(p, agent, s)
		if err != nil {
			return err
		}
		outdated = append(outdated, more...)
	}
	if err := p.Sync(); err != nil {
		return err
	}
	d.sizeAfter = p.end
	if d.sizeAfter != d.sizeBefore {
		_ = os.Chtimes(filepath.Dir(name), time.Time{}, time.Now()) // for Stamp; without it, the next full index still looks
	}
	if needless := slices.Concat(outdated, p.redundantCopies(sources)); len(needless) > 0 {
		d.sizeAfter, err = c.rewriteWithout(p, needless)
	}
	return err
}

// copySource returns the earlier copies that are only outdated states of files which the agent
// saves anew as it goes.
func (c *copier) copySource(p *pack, agent transcript.Agent, s wantedSource) (outdated []file, err error) {
	resaves := func(path string) bool {
		resaver, ok := agent.(transcript.Resaver)
		return s.files[0].IsExtract || ok && resaver.Resaves(path)
	}
	var before *outline.Outline
	if had := p.latest(s.files[0].place); had != nil && resaves(s.path) {
		before, _ = c.outlineOf(p, had, agent) // without one, the earlier copies stay
	}
	for _, first := range s.files {
		end := int64(math.MaxInt64)
		if first.full() == s.path && isLines(s.path) && !resaves(s.path) {
			end = s.read.Offset
		}
		replaced, err := c.copyFile(p, agent, first, end)
		if err != nil {
			return nil, err
		}
		if replaced != nil && resaves(first.full()) {
			outdated = append(outdated, replaced)
		}
	}
	if len(outdated) > 0 && resaves(s.path) && !c.latestContains(p, s.files[0].place, agent, before) {
		return nil, nil
	}
	return outdated, nil
}

func (c *copier) latestContains(p *pack, at place, agent transcript.Agent, earlier *outline.Outline) bool {
	if earlier == nil {
		return false
	}
	later, err := c.outlineOf(p, p.latest(at), agent)
	return err == nil && outline.Compare(earlier, later).Relation == outline.Contains
}

// isLines reports whether a file is one of lines whose offsets are those of a checkpoint.
func isLines(path string) bool { return strings.HasSuffix(path, ".jsonl") }

// copyFile copies a file as far as end. If that takes a new copy, it returns the one before it.
func (c *copier) copyFile(p *pack, agent transcript.Agent, next chunk, end int64) (replaced file, err error) {
	if extractor, ok := agent.(transcript.Extractor); ok && next.IsExtract {
		return c.copyExtract(p, extractor, next)
	}
	disk, info, err := jsonl.OpenRegular(next.full())
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, jsonl.ErrNotRegular) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer disk.Close()
	if end > info.Size() || !c.hasLineEnd(disk, end) { // the index leaves a last line that is broken
		end = info.Size()
	}
	return c.copyContent(p, next, disk, info.Size(), end)
}

// copyExtract is [copier.copyFile] for a session of a database.
func (c *copier) copyExtract(p *pack, agent transcript.Extractor, next chunk) (replaced file, err error) {
	scratch, err := safefile.Scratch(c.Dir())
	if err != nil {
		return nil, err
	}
	defer os.Remove(scratch.Name())
	defer scratch.Close()
	if err := agent.Extract(transcript.Source{Path: next.full()}, scratch); err != nil {
		return nil, err
	}
	size, err := scratch.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil, err
	}
	return c.copyContent(p, next, scratch, size, size)
}

func (c *copier) copyContent(p *pack, next chunk, disk *os.File, size, end int64) (replaced file, err error) {
	had := p.latest(next.place)
	switch {
	case had == nil:
	case stillBeginsWith(disk, size, had):
		next.Source, next.Copy, next.Offset = had[0].Source, had[0].Copy, had.size()
		if next.Offset >= end {
			return nil, nil
		}
		return nil, c.append(p, next, disk, end)
	case p.wasCutFrom(had, disk):
		return nil, nil
	}
	next.Copy = p.nextCopyNumber(next.place)
	return had, c.append(p, next, disk, end)
}

func (c *copier) hasLineEnd(disk io.ReaderAt, from int64) bool {
	for {
		n, err := disk.ReadAt(c.data, from)
		if bytes.IndexByte(c.data[:n], '\n') >= 0 {
			return true
		}
		if err != nil {
			return false
		}
		from += int64(n)
	}
}

func stillBeginsWith(disk io.ReaderAt, size int64, f file) bool {
	const wholeCheckLimit = 32 << 20 // beyond it an append must not cost reading all again
	if f.size() > wholeCheckLimit && size > f.size() {
		f = file{f[0], f[len(f)-1]}
	}
	return beginsWith(disk, f)
}

// wasCutFrom reports whether a file on disk is only the start of a copy, or is empty.
func (p *pack) wasCutFrom(f file, disk *os.File) bool {
	info, err := disk.Stat() // now, since it may have been emptied as it was read
	if err != nil || info.Size() >= f.size() {
		return false
	}
	content, err := p.reader(f)
	if err != nil {
		return false
	}
	defer content.decoder.Close()
	return haveSameStart(content, disk, info.Size())
}

// append adds the stretch from next's offset to end. An empty file gets one empty chunk.
func (c *copier) append(p *pack, next chunk, disk io.ReaderAt, end int64) error {
	for {
		data := c.data[:min(chunkSize, end-next.Offset)]
		n, err := disk.ReadAt(data, next.Offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if n < len(data) { // it has just shrunk, and the index will see to that
			return nil
		}
		next.Length, next.Sum = int64(n), crc32.ChecksumIEEE(data)
		c.packed = c.encoder.EncodeAll(data, c.packed[:0])
		if err := p.add(next, c.packed); err != nil {
			return err
		}
		c.copied += int64(n)
		next.Offset += int64(n)
		if next.Offset == end {
			return nil
		}
	}
}
