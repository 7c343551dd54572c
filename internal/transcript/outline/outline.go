// Package outline owns one judgement: how two copies of a transcript stand to each other. The
// index and the archive both ask it before they let a later copy take an earlier one's place.
//
// An outline has a few hashes for each record, and no text. It can be made from a file or from
// stored rows, but only two that were made the same way can be compared, since stored text is cut.
package outline

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lore/internal/transcript"
)

// An Outline describes one copy of a transcript.
type Outline struct {
	// Start is the time of its first message, or 0 if it gives none.
	Start int64

	countsIDs bool
	records   map[int64]record // by Seq
	offsets   map[int64]bool   // of the lines that gave a message or a result
	titles    map[int64]bool   // by Seq
	usage     map[int64]transcript.Tokens
}

type record struct {
	seq, offset int64

	// id finds the record in another copy. Where the transcript gives no id, the text stands in.
	id uint64

	// kind tells apart the messages of one record, such as a reply and the calls that it makes.
	kind uint64

	// place is what the reader made up in that case. It tells a repeated "yes" from the first.
	place uint64

	text, result, resultID uint64
	isPending              bool

	// isProvisional says that the reader may withdraw it once the file has grown, as it does a
	// prompt that was only queued.
	isProvisional bool

	// likeness is what such a record shares with the one that takes its place: the text of a
	// prompt, or the id of a result that came without its call.
	likeness uint64
}

// New returns an empty outline for a transcript of an agent, which may be nil if it is unknown.
func New(agent transcript.Agent) *Outline {
	_, countsIDs := agent.(transcript.IDCounter)
	return &Outline{countsIDs: countsIDs, records: map[int64]record{}, offsets: map[int64]bool{}, titles: map[int64]bool{}, usage: map[int64]transcript.Tokens{}}
}

// Read returns the outline of a file.
func Read(agent transcript.Agent, path string) (*Outline, error) {
	o := New(agent)
	for batch, err := range agent.Read(transcript.Source{Path: path}, transcript.Checkpoint{}) {
		if err != nil {
			return nil, err
		}
		for i := range batch.Messages {
			o.AddMessage(&batch.Messages[i])
		}
		for _, seq := range batch.Retracted {
			delete(o.records, seq)
		}
		for _, response := range batch.Responses {
			o.AddUsage(int64(xxhash.Sum64String(response.Key)), response.Tokens)
		}
	}
	return o, nil
}

// AddMessage adds a message, in place of any that has its Seq.
func (o *Outline) AddMessage(m *transcript.Message) {
	if m.Seq < 0 {
		o.titles[m.Seq] = m.Text != ""
		return
	}
	if m.Text == "" && m.Type != transcript.Tool {
		delete(o.records, m.Seq)
		return
	}
	if m.Time != 0 {
		o.Start = min(cmp.Or(o.Start, m.Time), m.Time)
	}
	o.offsets[m.Offset], o.offsets[m.Call.ResultOffset] = true, true
	isMadeUp := strings.Contains(m.UID, transcript.MadeUpMark)
	isStrayResult := m.Type == transcript.Tool && m.Call.Name == ""
	r := record{
		seq:           m.Seq,
		offset:        m.Offset,
		id:            hash(m.UID),
		kind:          hash(m.Type.String(), m.Call.ID),
		text:          hash(m.Text),
		result:        hash(string(m.Call.Outcome), m.Call.Output),
		isPending:     m.Call.Outcome == transcript.Pending,
		isProvisional: isMadeUp || isStrayResult,
	}
	if isMadeUp || o.countsIDs {
		r.id = hash(m.Type.String(), m.Text, m.Call.Name)
		r.kind, r.place = 0, hash(m.UID)
	}
	r.likeness = hash(m.Type.String(), m.Text)
	if m.Call.ResultUID != "" {
		r.resultID = hash(m.Call.ResultUID)
		r.likeness = hash(m.Call.ResultUID, m.Call.ID)
	}
	o.records[m.Seq] = r
}

// AddUsage adds a record of a response. Of several with one key, the fullest counts.
func (o *Outline) AddUsage(key int64, tokens transcript.Tokens) {
	if tokens.Exceeds(o.usage[key]) {
		o.usage[key] = tokens
	}
}

func (o *Outline) inOrder() []record {
	return slices.SortedFunc(maps.Values(o.records), func(a, b record) int { return cmp.Compare(a.seq, b.seq) })
}

func hash(parts ...string) uint64 {
	digest := xxhash.New()
	for _, part := range parts {
		_, _ = digest.WriteString(part) // it cannot fail
		_, _ = digest.WriteString("\x00")
	}
	return digest.Sum64()
}
