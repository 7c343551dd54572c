package archive

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"lore/internal/system/safefile"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

// Restored says what became of each of a session's files.
type Restored struct {
	Written []string `json:"written"`
	Present []string `json:"already_there"` // the same, or longer

	// EarlierCopies counts the copies of its transcripts that were not given.
	EarlierCopies int `json:"earlier_copies"`

	// IsTorn says that the pack ends in the middle of a chunk, so the end of a file may be missing.
	IsTorn bool `json:"archive_cut_short"`
}

// ErrOnlyExtracts is returned for a session that has no files to put back.
var ErrOnlyExtracts = errors.New("its agent keeps many sessions in one file, which lore never writes to")

// A restoration is one file to write.
type restoration struct {
	target string
	parts  []file // run together
	from   int64  // how much of it is there already, or -1 if there is no file
}

// Restore puts a session's files back where its agent looks. If a folder is given, it writes every
// copy below that instead, an earlier one as NAME~NUMBER. It writes nothing if another file is in
// the way of any. The files are dated now, since agents sweep by that.
func (a Archive) Restore(key Key, agent transcript.Agent, folder string) (Restored, error) {
	r := Restored{Written: []string{}, Present: []string{}}
	p, err := a.open(key)
	if err != nil {
		return r, err
	}
	defer p.Close()
	if len(p.files) == 0 {
		return r, p.damaged()
	}
	if info, err := p.Stat(); err == nil {
		r.IsTorn = info.Size() > p.end && !a.IsBeingWritten()
	}
	r.EarlierCopies = len(p.transcripts())
	var due []restoration
	hasExtracts := false
	for _, f := range p.files {
		next := restoration{target: targetOf(f[0].place, agent, folder), parts: []file{f}}
		if f[0].IsExtract {
			next.target += ".jsonl"
		}
		switch {
		case f[0].IsExtract && folder == "":
			hasExtracts = true
			continue
		case !p.isLatest(f) && folder == "":
			continue
		case !p.isLatest(f):
			number := 1 + slices.IndexFunc(p.earlier(f[0].place), func(e file) bool { return e[0].isOfSameCopy(f[0]) })
			next.target += fmt.Sprint("~", number)
		case folder == "" && f[0].isOfTranscript() && agent != nil:
			next.parts = a.wholeTranscript(p, f, agent)
		}
		isPresent, err := p.examine(&next, f)
		if err != nil {
			return r, err
		}
		if f[0].isOfTranscript() {
			r.EarlierCopies -= len(next.parts)
		}
		if isPresent {
			r.Present = append(r.Present, next.target)
		} else {
			due = append(due, next)
		}
	}
	if hasExtracts && len(due)+len(r.Present) == 0 {
		return r, ErrOnlyExtracts
	}
	// A transcript comes last, so that whoever finds it finds all that it refers to.
	for _, next := range slices.Backward(due) {
		if err := p.write(next); err != nil {
			return r, err
		}
		r.Written = slices.Insert(r.Written, 0, next.target)
	}
	return r, nil
}

// targetOf follows the agent, if that now keeps its records elsewhere.
func targetOf(at place, agent transcript.Agent, folder string) string {
	if folder == "" && agent != nil && !slices.ContainsFunc(agent.Roots(), func(r transcript.Root) bool { return r.Path == at.Root }) {
		for i, root := range agent.Roots() {
			if i == 0 || filepath.Base(root.Path) == filepath.Base(at.Root) && filepath.Base(folder) != filepath.Base(at.Root) {
				folder = root.Path
			}
		}
	}
	at.Root = cmp.Or(folder, at.Root)
	return at.full()
}

// examine checks that a restoration's copies are sound, and sees how much of it is on disk. A file
// is never replaced, since its agent may have it open; one that was cut short is only added to.
func (p *pack) examine(r *restoration, latest file) (isPresent bool, err error) {
	if _, err := os.Lstat(r.target); errors.Is(err, os.ErrNotExist) {
		r.from = -1
		return false, p.join(r.parts, io.Discard)
	}
	inTheWay := fmt.Errorf("%s is a different file, so nothing was restored; move it away, or restore with --to FOLDER", r.target)
	disk, info, err := jsonl.OpenRegular(r.target)
	if err != nil {
		return false, inTheWay
	}
	defer disk.Close()
	comparer := &comparingWriter{disk: disk, size: info.Size()}
	if err := p.join(r.parts, comparer); err != nil {
		return false, err
	}
	switch {
	case !comparer.differs:
		r.from = info.Size()
		return comparer.offset <= info.Size(), nil
	case beginsWith(disk, latest):
		r.parts = []file{latest}
		return true, nil
	}
	return false, inTheWay
}

// A comparingWriter compares what it is given with a file, as far as both go.
type comparingWriter struct {
	disk         io.ReaderAt
	size, offset int64
	differs      bool
}

func (w *comparingWriter) Write(data []byte) (int, error) {
	if shared := min(int64(len(data)), w.size-w.offset); shared > 0 && !w.differs {
		w.differs = !haveSameStart(bytes.NewReader(data), io.NewSectionReader(w.disk, w.offset, shared), shared)
	}
	w.offset += int64(len(data))
	return len(data), nil
}

func (p *pack) write(r restoration) error {
	if r.from >= 0 {
		return p.complete(r)
	}
	if err := os.MkdirAll(filepath.Dir(r.target), 0o700); err != nil {
		return err
	}
	draft, err := safefile.NewDraft(r.target, func(w io.Writer) error { return p.join(r.parts, w) })
	if err != nil {
		return err
	}
	return draft.CommitNew()
}

// complete appends what a file that was cut short lacks. After a kill it is only less short.
func (p *pack) complete(r restoration) error {
	disk, err := os.OpenFile(r.target, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	if err := p.join(r.parts, &skippingWriter{to: disk, skip: r.from}); err != nil {
		return errors.Join(err, disk.Close())
	}
	return errors.Join(disk.Sync(), disk.Close())
}

// A skippingWriter drops the first bytes that it is given.
type skippingWriter struct {
	to   io.Writer
	skip int64
}

func (w *skippingWriter) Write(data []byte) (int, error) {
	skipped := min(w.skip, int64(len(data)))
	w.skip -= skipped
	n, err := w.to.Write(data[skipped:])
	return int(skipped) + n, err
}
