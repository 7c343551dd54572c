package revision

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"lore/internal/index/original"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/text/diff"
	"lore/internal/text/redact"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

// A record is what a call did to the file, or why that cannot be read.
type record struct {
	touches []transcript.FileTouch
	lost    string
	stored  string // for a lost change, the new lines that the index kept
}

// records reads calls from wherever they still are.
type records struct {
	tx     *store.Tx
	finder *original.Finder
	dirs   map[int64]string
	lines  [2]bytes.Buffer
	err    error // the store's first
}

func newRecords(tx *store.Tx, q Query) *records {
	return &records{tx: tx, finder: original.NewFinder(tx, q.Agents, q.StateDir), dirs: map[int64]string{}}
}

func (r *records) close() { r.finder.Close() }

// read turns to the forks' copies of a call if its own source fails.
func (r *records) read(s *step) *record {
	touches, lost := r.readAt(s, s.Placement)
	if lost == "" {
		return &record{touches: touches}
	}
	if !s.changes() {
		return &record{lost: lost}
	}
	copies, err := original.InForks(r.tx, s.message)
	r.err = cmp.Or(r.err, err)
	for _, at := range copies {
		if touches, lost := r.readAt(s, at); lost == "" {
			return &record{touches: touches}
		}
	}
	return &record{lost: lost, stored: r.storedLines(s)}
}

func (r *records) readAt(s *step, at original.Placement) (touches []transcript.FileTouch, lost string) {
	lost, err := r.finder.Search(at.Source, func(from *original.Copy) (bool, error) {
		all, err := r.call(from, s, at)
		touches = r.onlyOf(s.path, at.Place, all)
		return len(touches) > 0, err
	})
	r.err = cmp.Or(r.err, err)
	return touches, lost
}

// call returns nothing if another record now lies in the call's place.
func (r *records) call(from *original.Copy, s *step, at original.Placement) ([]transcript.FileTouch, error) {
	callReader, readsCalls := from.Agent.(transcript.CallReader)
	if !readsCalls {
		calls, err := from.CallsOnFiles()
		if m := calls[at.Seq]; m.UID == s.uid && m.Call.ID == s.callID {
			return m.Files, err
		}
		return nil, err
	}
	lines, err := from.Lines()
	if err != nil {
		return nil, err
	}
	call, err := jsonl.LineAt(lines, at.Offset, &r.lines[0])
	var result []byte
	if err == nil && !s.isPending() {
		result, err = jsonl.LineAt(lines, at.ResultOffset, &r.lines[1])
	}
	if err != nil || !s.isPending() && len(result) == 0 {
		return nil, err
	}
	return callReader.ReadFileCall(s.uid, s.callID, call, result), nil
}

// onlyOf keeps the touches that the index has under a path.
func (r *records) onlyOf(path string, place int64, touches []transcript.FileTouch) []transcript.FileTouch {
	dir, isKnown := r.dirs[place]
	if !isKnown {
		var err error
		dir, err = store.Value[string](r.tx, "SELECT dir FROM place WHERE id = ?", place)
		r.dirs[place] = dir
		r.err = cmp.Or(r.err, err)
	}
	return slices.DeleteFunc(slices.Clone(touches), func(t transcript.FileTouch) bool {
		return project.Join(project.Clean(dir), redact.Text(t.Path)) != path
	})
}

// storedLines gives nothing for a call on several files, whose diffs the index runs together.
func (r *records) storedLines(s *step) string {
	text, err := store.Value[string](r.tx, "SELECT text FROM whole_message WHERE id = ?1 AND (SELECT count(*) FROM file_touch WHERE message_id = ?1) = 1", s.message)
	r.err = cmp.Or(r.err, err)
	_, diffs, _ := strings.Cut(text, "\n")
	return joinPieces(diff.After(diffs))
}
