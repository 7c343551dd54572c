package gemini

import (
	"cmp"
	"encoding/json"
	"errors"
	"hash/crc64"
	"slices"

	"lore/internal/transcript"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/loose"
)

const (
	// Each message has a range of Seqs, so that a later version with more calls fits in its place.
	seqsPerMessage = 1 << 12

	// remembered is how far back a replacement or a rewind can reach.
	remembered = 4096
)

var idTable = crc64.MakeTable(crc64.ECMA)

// A slot is the place of a message in the list.
type slot struct {
	ID     uint64 `json:"h"` // hashed, to keep the state small
	Number int64  `json:"n"`
	Parts  int64  `json:"p,omitempty"` // how many of its Seqs are in use
}

type state struct {
	ID         string `json:"id,omitempty"`
	Dir        string `json:"dir,omitempty"`
	IsSubagent bool   `json:"subagent,omitempty"`
	Count      int64  `json:"count"`
	Slots      []slot `json:"slots,omitempty"`

	// CompactedAt is the time of a compaction whose repeated messages may still follow.
	CompactedAt int64 `json:"compacted_at,omitempty"`
}

// A chat applies changes to one list of messages.
type chat struct {
	*state
	location
}

type metadata struct {
	SessionID, ProjectHash, Kind, Summary string
	Messages                              []json.RawMessage
}

// A change is a line of the log: a header, a message, an update, a patch or a rewind.
type change struct {
	metadata
	ID, Type string
	Set      *metadata `json:"$set"`
	Patch    *struct{} `json:"$patch"`
	RewindTo string    `json:"$rewindTo"`
}

func (c *chat) id() string { return cmp.Or(c.ID, c.stem) }

func (c *chat) thread() string {
	if c.parent == "" {
		return ""
	}
	return c.id()
}

func (c *chat) Describe(b *transcript.Batch) {
	b.Session, b.Dir, b.Subagent = cmp.Or(c.parent, c.id()), c.Dir, c.parent != ""
}

func (c *chat) Parse(line jsonl.Line, b *transcript.Batch) error {
	var ch change
	if err := json.Unmarshal(line.Data, &ch); err != nil {
		return err
	}
	switch {
	case ch.RewindTo != "":
		c.rewind(ch.RewindTo, b)
	case ch.Patch != nil: // masks, drops or reorders what the model is sent, which changes nothing that was said
		c.CompactedAt = 0
	case ch.ID != "":
		return c.readMessage(line.Data, line.Offset, b)
	case ch.Set != nil, ch.SessionID != "":
		c.CompactedAt = 0
		update := cmp.Or(ch.Set, &ch.metadata)
		c.readMetadata(update, line.Offset, b)
		return c.readList(update.Messages, line.Offset, b)
	default:
		return jsonl.Unknown(ch.Type)
	}
	return nil
}

func (c *chat) readMetadata(m *metadata, offset int64, b *transcript.Batch) {
	if c.ID == "" {
		c.ID, c.IsSubagent = cmp.Or(m.SessionID, c.stem), m.Kind == "subagent"
		c.Dir = cmp.Or(c.Dir, c.workingDir(m.ProjectHash))
	}
	if c.parent != "" {
		b.Threads = append(b.Threads, transcript.Thread{Key: c.thread()})
		return
	}
	r := emit.Record{Batch: b, Offset: offset}
	r.Title(transcript.GeneratedTitleSeq, c.id(), m.Summary)
}

// readList takes what is new from a list that replaces the client's own. That list is what the
// model is sent, so it lacks whatever was compacted or masked, and those messages stay here.
// A message that cannot be read does not stop the others, and the first such error is returned.
func (c *chat) readList(list []json.RawMessage, offset int64, b *transcript.Batch) (firstErr error) {
	messages := make([]message, len(list))
	for i, raw := range list {
		messages[i] = loose.Decode[message](raw)
	}
	firstKnown := slices.IndexFunc(messages, func(m message) bool { return c.find(m.ID) >= 0 })
	isCompacted := false
	for i := range messages {
		switch m := &messages[i]; {
		case m.ID == "", c.find(m.ID) >= 0:
		case c.Count > remembered && i < firstKnown: // read before, but no longer remembered
		case isCompacted:
			c.slotOf(m.ID) // what a compaction keeps is repeated under new ids
		default:
			isCompacted = m.isCompaction()
			if err := c.put(m, offset, b); err != nil && firstErr == nil {
				firstErr = err
			}
		}
	}
	return firstErr
}

func (c *chat) readMessage(raw []byte, offset int64, b *transcript.Batch) error {
	m := loose.Decode[message](raw)
	if m.ID == "" {
		return errors.New("a message without an id")
	}
	if c.isRepeat(&m) {
		c.slotOf(m.ID)
		return nil
	}
	if m.isCompaction() {
		c.CompactedAt = int64(m.Timestamp)
	}
	return c.put(&m, offset, b)
}

// isRepeat reports whether a message is one that a compaction kept. Those are written again at
// once, under new ids and without their usage.
func (c *chat) isRepeat(m *message) bool {
	const atOnce = 1000 // milliseconds
	since := int64(m.Timestamp) - c.CompactedAt
	return c.CompactedAt != 0 && since >= 0 && since < atOnce && m.Model == ""
}

// put adds a message, or replaces its earlier version.
func (c *chat) put(m *message, offset int64, b *transcript.Batch) error {
	read, isKnown := readers[m.Type]
	if !isKnown {
		return jsonl.Unknown(m.Type)
	}
	if c.Dir == "" && m.isContext() {
		c.Dir = dirInContext(m.Content.text())
	}
	s := c.slotOf(m.ID)
	first := s.Number * seqsPerMessage
	r := &emit.Record{
		Batch: b, Offset: offset, UID: c.uid(m.ID),
		At: transcript.Position{Seq: first, Thread: c.thread(), Time: int64(m.Timestamp), Dir: c.Dir},
	}
	read(c, r, m)
	parts := r.At.Seq - first
	for r.At.Seq < first+s.Parts {
		r.Add(transcript.Message{Type: transcript.Notice}) // empties the place; retracting it would undo a later version too
	}
	s.Parts = parts
	return nil
}

// uid scopes the ids that are not random: every session's opening context has the same one.
func (c *chat) uid(id string) string {
	const uuidLength = 36
	if len(id) == uuidLength {
		return id
	}
	return id + "@" + c.id()
}

func hashID(id string) uint64 { return crc64.Checksum([]byte(id), idTable) }

func (c *chat) find(id string) int {
	hash := hashID(id)
	return slices.IndexFunc(c.Slots, func(s slot) bool { return s.ID == hash })
}

func (c *chat) slotOf(id string) *slot {
	if i := c.find(id); i >= 0 {
		return &c.Slots[i]
	}
	c.Slots = append(c.Slots[max(0, len(c.Slots)+1-remembered):], slot{ID: hashID(id), Number: c.Count})
	c.Count++
	return &c.Slots[len(c.Slots)-1]
}

// rewind withdraws a message and all after it. Their usage stays, since it was paid for.
func (c *chat) rewind(id string, b *transcript.Batch) {
	i := c.find(id)
	if i < 0 {
		return
	}
	for _, s := range c.Slots[i:] {
		for part := range s.Parts {
			b.Retracted = append(b.Retracted, s.Number*seqsPerMessage+part)
		}
	}
	c.Slots = c.Slots[:i]
}
