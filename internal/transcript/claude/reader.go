package claude

import (
	"cmp"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

// state is what a line's meaning can depend on from earlier lines. It is saved in the
// checkpoint, so it holds ids, offsets and hashes but no message text.
type state struct {
	Session        string        `json:"session,omitempty"`
	Dir            string        `json:"dir,omitempty"`
	Version        string        `json:"version,omitempty"`
	Time           int64         `json:"time,omitempty"`
	InheritedUntil int64         `json:"inherited_until,omitempty"`
	Automatic      bool          `json:"automatic,omitempty"`
	Calls          []half        `json:"calls,omitempty"`
	Results        []half        `json:"results,omitempty"`
	Queue          []queued      `json:"queue,omitempty"`
	Reports        []reported    `json:"reports,omitempty"`
	Sidechains     []sidechainOf `json:"sidechains,omitempty"`
	Titles         [2]uint64     `json:"titles,omitzero"`
	PullRequest    uint64        `json:"pull_request,omitempty"`
}

// sidechainOf places a record in one of release 1.0's unnamed subagent threads.
type sidechainOf struct{ UUID, Thread string }

type reader struct {
	state
	location
	path  string
	file  io.ReaderAt
	batch *transcript.Batch
	err   error

	wantsOptions bool // which indexing has no use for

	hasLines bool // a file of blank lines is as good as empty
	line     jsonl.Line
	record   record
	position transcript.Position // of the current record; Seq is the next one free

	model     string         // of the last response
	responses map[string]int // index in batch.Responses, by key
}

func readTranscript(path string, from transcript.Checkpoint, yield func(*transcript.Batch, error) bool) error {
	r := &reader{path: path, location: locate(path), responses: map[string]int{}}
	if json.Unmarshal(from.State, &r.state) != nil {
		from = transcript.Checkpoint{}
	}
	file, err := jsonl.Open(path, from)
	if err != nil {
		return err
	}
	defer file.Close()
	r.file, r.batch, r.hasLines = file, &transcript.Batch{Restart: !file.Resumed}, file.Resumed
	if !file.Resumed {
		r.state = state{Session: r.session, Automatic: strings.HasPrefix(r.thread, "acompact-")}
	}
	for more := true; more; {
		for end := file.Offset() + jsonl.BatchBytes; more && file.Offset() < end; {
			if r.line, more = file.Next(); more {
				r.hasLines = true
				r.readLine()
			}
		}
		if err := file.Err(); err != nil {
			return err
		}
		if r.err != nil {
			return r.err
		}
		batch, err := r.finishBatch(file)
		if err != nil || !yield(batch, nil) {
			return err
		}
	}
	return nil
}

func (r *reader) finishBatch(file *jsonl.File) (*transcript.Batch, error) {
	saved, err := json.Marshal(&r.state)
	if err != nil {
		return nil, err
	}
	if r.thread != "" && r.Session != "" && r.hasLines {
		r.batch.Threads = append(r.batch.Threads, r.describeThread())
	}
	b := r.batch
	if r.hasLines {
		b.Next = file.Checkpoint(saved)
		b.Session, b.Dir, b.ClientVersion = r.Session, r.Dir, r.Version
	}
	b.Subagent, b.Automatic, b.InheritedUntil = r.thread != "", r.Automatic, r.InheritedUntil
	r.batch = &transcript.Batch{}
	clear(r.responses)
	return b, nil
}

func (r *reader) readLine() {
	if r.line.TooLong {
		r.batch.Problems = append(r.batch.Problems, badLine(r.line.Number, "longer than 64 MiB"))
		return
	}
	rec := &r.record
	if err := rec.scan(r.line.Data); err != nil {
		r.batch.Problems = append(r.batch.Problems, badLine(r.line.Number, err.Error()))
		return
	}
	switch string(rec.kind) {
	case "user", "assistant":
		r.readTurn()
	case "system":
		r.enter()
		r.readSystem()
	case "attachment":
		r.enter()
		r.readAttachment()
	case "progress":
		r.enter()
		r.readProgress()
	case "queue-operation":
		r.enter()
		r.readQueueOperation()
	default:
		r.readBookkeeping()
	}
}

func (r *reader) readTurn() {
	if !r.record.hasMessage {
		r.batch.Problems = append(r.batch.Problems, badLine(r.line.Number, "a "+string(r.record.kind)+" record without a message"))
		return
	}
	r.enter()
	r.noteLineage()
	if r.record.kind.Is("user") {
		r.readUser()
	} else {
		r.readAssistant()
	}
}

// enter sets the position from the current record. What a record leaves out of the
// time and folder is taken from earlier ones.
func (r *reader) enter() {
	rec := &r.record
	if r.Session == "" {
		r.Session = cmp.Or(rec.sessionID.String(), r.stem)
	}
	if r.Dir == "" {
		r.Dir = rec.cwd.String()
	}
	if len(rec.version) > 0 {
		r.Version = reuse(r.Version, rec.version)
	}
	r.Time = cmp.Or(parseTime(rec.timestamp), r.Time)
	r.position = transcript.Position{
		Seq: r.line.Offset, Thread: r.threadOf(rec), Time: r.Time,
		Dir: cmp.Or(reuse(r.position.Dir, rec.cwd), r.Dir), Branch: reuse(r.position.Branch, rec.branch),
	}
}

// reuse decodes t, without allocating if it equals the previous value.
func reuse(previous string, t text) string {
	if t.Is(previous) && !strings.Contains(previous, `\`) {
		return previous
	}
	return t.String()
}

func parseTime(t text) int64 {
	if len(t) == 0 {
		return 0
	}
	at, err := time.Parse(time.RFC3339Nano, string(t))
	if err != nil {
		at, err = time.Parse("2006-01-02T15:04:05", strings.Replace(string(t), " ", "T", 1))
	}
	if err != nil {
		return 0
	}
	return max(0, at.UnixMilli())
}

func (r *reader) threadOf(rec *record) string {
	if r.thread != "" {
		return r.thread
	}
	if !rec.isSidechain {
		if rec.kind.Is("assistant") {
			r.Sidechains = nil // the main thread speaks again only when its subagents are done
		}
		return ""
	}
	thread := rec.agentID.String()
	if thread == "" {
		thread = "sidechain-" + strconv.FormatInt(r.line.Number, 10)
		if i := slices.IndexFunc(r.Sidechains, func(s sidechainOf) bool { return rec.parentUUID.Is(s.UUID) }); i >= 0 {
			thread = r.Sidechains[i].Thread
		}
		r.Sidechains = appendBounded(r.Sidechains, sidechainOf{rec.uuid.String(), thread})
	}
	r.addThread(transcript.Thread{Key: thread})
	return thread
}

func (r *reader) addThread(t transcript.Thread) {
	if !slices.Contains(r.batch.Threads, t) {
		r.batch.Threads = append(r.batch.Threads, t)
	}
}

// appendBounded forgets the oldest entry of a full list, so that no file can make
// the state grow without limit.
func appendBounded[T any](list []T, entry T) []T {
	const limit = 512
	if len(list) >= limit {
		list = slices.Delete(list, 0, 1)
	}
	return append(list, entry)
}

// noteLineage records the marks by which a record says that it was copied.
func (r *reader) noteLineage() {
	rec := &r.record
	other := func(id text) bool { return len(id) > 0 && !id.Is(r.Session) }
	switch {
	case r.thread != "":
		return
	case other(rec.forkedSession):
		r.link(transcript.Link{Relation: transcript.ForkOf, Session: rec.forkedSession.String(), Signal: "forkedFrom"})
	case other(rec.requestSessionID):
		r.link(transcript.Link{Relation: transcript.ForkOf, Session: rec.requestSessionID.String(), Signal: "requestSessionId", InheritsCost: true})
	case other(rec.sessionID):
		r.link(transcript.Link{Relation: transcript.Continues, Session: rec.sessionID.String(), Signal: transcript.OwnSessionSignal})
	case !rec.sessionKind.Is("bg"):
		return
	}
	r.InheritedUntil = r.line.Offset + int64(len(r.line.Data))
}

func (r *reader) link(link transcript.Link) {
	link.Seq = r.line.Offset
	if last := len(r.batch.Links) - 1; last >= 0 && r.batch.Links[last].Session == link.Session && r.batch.Links[last].Signal == link.Signal {
		r.batch.Links[last] = link
	} else if link.Session != "" {
		r.batch.Links = append(r.batch.Links, link)
	}
}

// nextMessage starts a message at the current record's next free position.
func (r *reader) nextMessage(t transcript.Type, body string) transcript.Message {
	m := transcript.Message{Position: r.position, Offset: r.line.Offset, UID: r.uidOf(&r.record, r.line.Number), Type: t, Text: body}
	r.position.Seq++
	return m
}

// uidOf makes up an id, unique to this transcript, for a record that has none.
func (r *reader) uidOf(rec *record, line int64) string {
	if uid := rec.uid(); uid != "" {
		return uid
	}
	return "L" + strconv.FormatInt(line, 10) + "@" + r.stem
}

func (r *reader) emit(t transcript.Type, body string) {
	if strings.TrimSpace(body) != "" {
		r.batch.Messages = append(r.batch.Messages, r.nextMessage(t, body))
	}
}

func (r *reader) readAssistant() {
	rec := &r.record
	r.emit(transcript.Thinking, joinBlocks(rec.message.blocks, "thinking"))
	switch reply := joinBlocks(rec.message.blocks, "text"); {
	case rec.isAPIError, rec.message.model.Is(syntheticModel) && reply == "No response requested.":
		r.emit(transcript.Notice, reply)
	default:
		r.emit(transcript.Reply, reply)
	}
	for i := range rec.message.blocks {
		if b := &rec.message.blocks[i]; b.kind.Is("tool_use") {
			r.readCall(b)
		}
	}
	r.readUsage(&rec.message, r.responseKey(rec.message.id, rec.requestID, rec.forkedUUID, rec.uuid), r.position, false)
}

func (r *reader) resultsDir() string {
	return filepath.Join(cmp.Or(r.sessionDir, filepath.Join(filepath.Dir(r.path), filepath.Base(r.Session))), resultsFolder)
}
