package snapshot

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lore/internal/system/textfile"
	"lore/internal/text/jsonscan"
	"lore/internal/transcript"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/jsonl"
)

// A Draft gathers a source that is read as one document, in which a later record may complete an
// earlier one. Its Batch takes what is known of the whole, such as the session.
type Draft struct {
	emit.Record
	Name string // of the session, if it has one

	calls    map[string]int // the latest message that has a call's id
	problems []draftProblem
	keys     map[string]bool
	dollars  map[string]float64 // by model
}

type draftProblem struct {
	seq int64
	err error
}

// mostItems bounds the memory of a draft.
const mostItems = 200_000

var errTooManyItems = errors.New("has more than 200,000 messages")

// Drafted returns the opener of a source that read puts into a draft.
func Drafted(read func(*Draft) error) Opener {
	return func(use func(Walk) error) error {
		d := &Draft{Record: emit.Record{Batch: new(transcript.Batch)}, calls: map[string]int{}, keys: map[string]bool{}, dollars: map[string]float64{}}
		if err := cmp.Or(read(d), d.Err()); err != nil {
			return err
		}
		return use(d.pour)
	}
}

// Err says when the draft has grown too large. A reader asks after each record.
func (d *Draft) Err() error {
	if d.At.Seq > mostItems || len(d.Batch.Responses) > mostItems {
		return errTooManyItems
	}
	return nil
}

// Begin gives the messages that follow a UID, made of whatever identifies their record.
func (d *Draft) Begin(identity ...any) { d.UID = UID(identity...) }

// UID makes a short id of the values that identify a record.
func UID(identity ...any) string {
	return fmt.Sprintf("%016x", xxhash.Sum64(fmt.Appendln(nil, identity...)))
}

// AddCall adds a call that [Draft.Call] can find again.
func (d *Draft) AddCall(m transcript.Message) {
	d.calls[m.Call.ID] = len(d.Batch.Messages)
	d.Add(m)
}

// Call returns the call with an id, or nil. It is valid until the next message is added.
func (d *Draft) Call(id string) *transcript.Message {
	if i, found := d.calls[id]; found {
		return &d.Batch.Messages[i]
	}
	return nil
}

// AsSubagent makes the source a thread of a session.
func (d *Draft) AsSubagent(session string, thread transcript.Thread) {
	d.Batch.Session, d.Batch.Subagent, d.Batch.Threads = session, true, []transcript.Thread{thread}
	d.At.Thread, d.Name = thread.Key, ""
}

// NoteReport follows a call's result. If that is what a subagent handed back, it becomes a message of its own.
func (d *Draft) NoteReport(m *transcript.Message) {
	if m.Call.Action == transcript.Delegate && m.Call.Outcome == transcript.Succeeded {
		m.IsRestated = true
		d.Report("", m.Call.ID, m.Call.Output)
	}
}

// Problem notes a record that is passed over.
func (d *Draft) Problem(err error) {
	d.problems = append(d.problems, draftProblem{d.At.Seq, err})
	d.At.Seq++
}

// Charge adds a response at a position, with the agent's own price for it if that is known. The
// counts may be filled in or grow later. None at all means that they were not recorded.
func (d *Draft) Charge(r transcript.Response, usd float64) {
	if r.Tokens == (transcript.Tokens{}) || d.keys[r.Key] {
		return
	}
	d.keys[r.Key] = true
	r.Model = cmp.Or(r.Model, transcript.UnknownModel)
	if model, isFast := strings.CutSuffix(r.Model, "-fast"); isFast && strings.Contains(model, "claude") { // as gateways name that tariff
		r.Model, r.Tariff = model, r.Tariff|transcript.Fast
	}
	r.Lines, r.LineTokens, r.Replaces = 1, r.Tokens, true
	d.Batch.Responses = append(d.Batch.Responses, r)
	if usd > 0 && usd < transcript.ImplausibleUSD {
		d.dollars[r.Model] += usd
		d.Batch.ClientCosts = append(d.Batch.ClientCosts, transcript.ClientCost{Seq: r.Seq, Time: r.Time, Model: r.Model, USD: d.dollars[r.Model]})
	}
}

// Items calls visit with each item of a JSON list, decoded. One that is no object is a problem.
func Items[T any](d *Draft, list []byte, visit func(index int, item *T)) error {
	s := jsonscan.New(list)
	if s.Peek() != '[' {
		return errors.New("has no list of messages")
	}
	for index := range s.Items() {
		item := new(T)
		if err := Decode(s.Raw(), item); err != nil {
			d.Problem(err)
		} else {
			visit(index, item)
		}
		if err := d.Err(); err != nil {
			return err
		}
	}
	if s.Finish() != nil {
		return errors.New("is not whole JSON")
	}
	return nil
}

func (d *Draft) pour(sink *Sink) error {
	sink.Whole, sink.Title = *d.Batch, transcript.Message{Text: d.Name}
	problems := d.problems
	for i, m := range d.Batch.Messages {
		for ; len(problems) > 0 && problems[0].seq < m.Seq; problems = problems[1:] {
			sink.Problem(problems[0].err)
		}
		isLast := i == len(d.Batch.Messages)-1
		sink.add(m, isLast && m.Type.Role() == transcript.Assistant) // an editor saves a reply as it streams in
	}
	for _, p := range problems {
		sink.Problem(p.err)
	}
	return nil
}

// MaxDocument is the size of the largest document that is read whole.
const MaxDocument = 256 << 20

// ReadFile returns a document that is read whole.
func ReadFile(path string) ([]byte, error) {
	file, info, err := jsonl.OpenRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info.Size() > MaxDocument {
		return nil, errors.New("larger than 256 MiB")
	}
	return io.ReadAll(textfile.NewReader(io.LimitReader(file, MaxDocument)))
}
