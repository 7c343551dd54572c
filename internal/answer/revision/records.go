package revision

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/index/archive"
	"lore/internal/index/ingest"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/text/diff"
	"lore/internal/text/redact"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

// A placement is where a source has a call.
type placement struct{ source, seq, place, offset, resultOffset int64 }

const placementColumns = "source_id, seq, place_id, record_offset, result_offset"

func (p *placement) fields() []any {
	return []any{&p.source, &p.seq, &p.place, &p.offset, &p.resultOffset}
}

// A record is what a call did to the file, or why that cannot be read.
type record struct {
	touches []transcript.FileTouch
	lost    string
	stored  string // for a lost change, the new lines that the index kept
}

// records reads calls from wherever they still are.
type records struct {
	tx      *store.Tx
	query   Query
	archive archive.Archive
	sources map[int64]*source
	open    []*reader
	dirs    map[int64]string
	lines   [2]bytes.Buffer
	err     error // the store's first
}

type source struct {
	archive.Key
	folder, name     string
	gone, isImported bool
	onDisk           reader

	// The archive may have several copies of a transcript that was replaced. The latest is first.
	archived   []*reader
	archiveErr error
}

// A reader has a source's lines to hand or, if its agent cannot read a call alone, all its calls.
type reader struct {
	copy   *archive.Copy // nil for the transcript itself
	isOpen bool
	err    error
	lines  interface {
		io.ReaderAt
		Close()
	}
	unpacked archive.Unpacked
	calls    map[int64]transcript.Message
}

func newRecords(tx *store.Tx, q Query) *records {
	return &records{tx: tx, query: q, archive: archive.In(q.StateDir), sources: map[int64]*source{}, dirs: map[int64]string{}}
}

func (r *records) close() {
	for _, open := range r.open {
		open.close()
	}
}

func (r *reader) close() {
	if r.lines != nil {
		r.lines.Close()
	}
	r.unpacked.Remove()
	*r = reader{copy: r.copy}
}

// read turns to the forks' copies of a call if its own source fails.
func (r *records) read(s *step) *record {
	touches, lost := r.readAt(s, s.placement)
	if lost == "" {
		return &record{touches: touches}
	}
	if !s.changes() {
		return &record{lost: lost}
	}
	copies, err := store.All(r.tx, "SELECT "+placementColumns+" FROM message_copy WHERE message_id = ?", (*placement).fields, s.message)
	r.err = cmp.Or(r.err, err)
	for _, at := range copies {
		if touches, lost := r.readAt(s, at); lost == "" {
			return &record{touches: touches}
		}
	}
	return &record{lost: lost, stored: r.storedLines(s)}
}

func (r *records) readAt(s *step, at placement) (touches []transcript.FileTouch, lost string) {
	from := r.source(at.source)
	agent := transcript.AgentNamed(r.query.Agents, from.Agent)
	if from.isImported || agent == nil {
		return nil, "this history was imported, pulled or moved in, so it has no transcript"
	}
	var err error
	try := func(reader *reader) bool {
		r.ready(reader, from, agent)
		if err = reader.err; err != nil {
			return false
		}
		touches, err = r.call(reader, agent, s, at)
		touches = r.onlyOf(s.path, at.place, touches)
		return err == nil && len(touches) > 0
	}
	if !from.gone && try(&from.onDisk) || slices.ContainsFunc(r.copiesOf(from), try) {
		return touches, ""
	}
	err = cmp.Or(from.archiveErr, err)
	lost = "its transcript has changed or cannot be read"
	if from.gone {
		lost = "its transcript is gone"
	}
	if errors.Is(err, archive.ErrDamaged) {
		return nil, lost + ", and the archive's copy is damaged"
	}
	return nil, lost + ", and the archive has no copy of the call"
}

func (r *records) source(id int64) *source {
	if r.sources[id] == nil {
		var generation int64
		s, _, err := store.First(r.tx, `SELECT source.agent, key, folder, name, generation, source.gone, import_key <> 0
			FROM source JOIN session ON session.id = session_id WHERE source.id = ?`,
			func(s *source) []any {
				return []any{&s.Agent, &s.Session, &s.folder, &s.name, &generation, &s.gone, &s.isImported}
			}, id)
		s.name = ingest.FileName(s.name, generation)
		r.sources[id] = &s
		r.err = cmp.Or(r.err, err)
	}
	return r.sources[id]
}

func (r *records) copiesOf(s *source) []*reader {
	if s.archived == nil && s.archiveErr == nil {
		var copies []archive.Copy
		copies, s.archiveErr = r.archive.CopiesOf(s.Key, s.name)
		for i := range copies {
			s.archived = append(s.archived, &reader{copy: &copies[i]})
		}
	}
	return s.archived
}

// ready opens a reader, unless it is open.
func (r *records) ready(wanted *reader, s *source, agent transcript.Agent) {
	const mostOpen = 48 // well below any limit on open files
	if wanted.isOpen {
		return
	}
	if len(r.open) == mostOpen {
		r.open[0].close()
		r.open = r.open[1:]
	}
	wanted.isOpen, r.open = true, append(r.open, wanted)
	wanted.err = r.openReader(wanted, s, agent)
}

func (r *records) openReader(into *reader, s *source, agent transcript.Agent) (err error) {
	path := filepath.Join(s.folder, s.name)
	_, readsCalls := agent.(transcript.CallReader)
	switch {
	case into.copy != nil && readsCalls && !strings.HasSuffix(s.name, jsonl.CompressedSuffix):
		lines, err := r.archive.Open(*into.copy)
		if err == nil {
			into.lines = lines
		}
		return err
	case into.copy != nil:
		if into.unpacked, err = r.archive.Unpack(*into.copy); err != nil {
			return err
		}
		path = into.unpacked.Path
	}
	if !readsCalls {
		into.calls, err = callsOnFiles(agent, path)
		return err
	}
	lines, err := jsonl.Open(path, transcript.Checkpoint{})
	if err == nil {
		into.lines = lines
	}
	return err
}

func callsOnFiles(agent transcript.Agent, path string) (map[int64]transcript.Message, error) {
	calls := map[int64]transcript.Message{}
	for batch, err := range agent.Read(transcript.Source{Path: path}, transcript.Checkpoint{}) {
		if err != nil {
			return nil, err
		}
		for _, m := range batch.Messages {
			m.Call.Output = ""
			if len(m.Files) > 0 {
				calls[m.Seq] = m
			}
		}
	}
	return calls, nil
}

// call returns nothing if another record now lies in the call's place.
func (r *records) call(from *reader, agent transcript.Agent, s *step, at placement) ([]transcript.FileTouch, error) {
	callReader, readsCalls := agent.(transcript.CallReader)
	if !readsCalls {
		if m := from.calls[at.seq]; m.UID == s.uid && m.Call.ID == s.callID {
			return m.Files, nil
		}
		return nil, nil
	}
	call, err := jsonl.LineAt(from.lines, at.offset, &r.lines[0])
	var result []byte
	if err == nil && !s.isPending() {
		result, err = jsonl.LineAt(from.lines, at.resultOffset, &r.lines[1])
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
