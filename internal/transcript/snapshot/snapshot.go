// Package snapshot follows a source whose records change in place, such as one session of a
// database. It owns how such a source is checkpointed: the whole is walked each time, and only
// what is new is passed on, unless something that was passed on before has changed.
package snapshot

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"

	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

// A Walk gives all that a source holds to a sink, in order, and the same each time.
type Walk func(*Sink) error

// state describes the items that a checkpoint covers.
type state struct {
	Count int64   `json:"count"`
	Sum   uint64  `json:"sum"`
	Open  []int64 `json:"open,omitempty"` // such as calls with no result yet, whose content may change and is not in Sum
}

// A Sink numbers messages, responses and problems in one sequence.
type Sink struct {
	// Whole is what is known of the whole source: its session, folder, threads and links. Its
	// responses and costs are passed on each time, and replace those from before.
	Whole transcript.Batch
	Title transcript.Message

	had, now state
	hadSum   uint64 // of what now stands where had was
	head     uint32
	bytes    int64

	batch   *transcript.Batch // nil on the walk that only checks
	batchAt int64
	send    func(*transcript.Batch)
}

// Seq returns the number of the next item.
func (s *Sink) Seq() int64 { return s.now.Count }

// Message adds a message, and gives it its Seq.
func (s *Sink) Message(m transcript.Message) { s.add(m, false) }

func (s *Sink) add(m transcript.Message, mayGrow bool) {
	m.Seq = s.Seq()
	sum := xxhash.Sum64String(m.Text) ^ xxhash.Sum64String(m.Call.Output)*3 ^
		xxhash.Sum64(fmt.Append(nil, m.Position, m.UID, m.Type, m.Call.Outcome, m.Call.Spawned, m.Files))*5
	if s.count(item{xxhash.Sum64String(m.UID + m.Call.ID), sum, len(m.Text) + len(m.Call.Output), mayGrow || m.Call.Outcome == transcript.Pending}) {
		s.batch.Messages = append(s.batch.Messages, m)
	}
}

// Response adds the usage of a response.
func (s *Sink) Response(r transcript.Response) {
	r.Seq = s.Seq()
	if s.count(item{content: xxhash.Sum64(fmt.Append(nil, r))}) {
		s.batch.Responses = append(s.batch.Responses, r)
	}
}

// ClientCost adds a reading of the agent's own running total.
func (s *Sink) ClientCost(c transcript.ClientCost) {
	c.Seq = s.Seq()
	if s.count(item{content: xxhash.Sum64(fmt.Append(nil, c))}) {
		s.batch.ClientCosts = append(s.batch.ClientCosts, c)
	}
}

// A LineError is the problem of a record in a file of lines. Any other goes by its place among the messages.
type LineError struct {
	Line int64
	Err  error
}

func (e LineError) Error() string { return e.Err.Error() }

// Problem notes a record that is passed over.
func (s *Sink) Problem(err error) {
	p := jsonl.ProblemOf(s.Seq()+1, err)
	if located, ok := errors.AsType[LineError](err); ok {
		p = jsonl.ProblemOf(located.Line, located.Err)
	}
	if s.count(item{content: xxhash.Sum64String(p.Detail)}) {
		s.batch.Problems = append(s.batch.Problems, p)
	}
}

type item struct {
	identity, content uint64 // hashes
	size              int
	isOpen            bool
}

func (i item) addTo(sum uint64, onlyIdentity bool) uint64 {
	const prime = 1099511628211
	if onlyIdentity {
		return sum*prime + i.identity
	}
	return sum*prime + i.identity + i.content
}

// count takes in an item, and reports whether it belongs in the batch.
func (s *Sink) count(i item) bool {
	const itemBytes, mostOpen = 100, 256
	seq := s.Seq()
	if s.batch != nil && seq >= s.had.Count && s.bytes-s.batchAt >= jsonl.BatchBytes {
		s.flush()
	}
	wasOpen := slices.Contains(s.had.Open, seq)
	if seq < s.had.Count {
		s.hadSum = i.addTo(s.hadSum, wasOpen)
	}
	isOpen := i.isOpen && len(s.now.Open) < mostOpen
	s.now.Sum = i.addTo(s.now.Sum, isOpen)
	if isOpen {
		s.now.Open = append(s.now.Open, seq)
	}
	if seq == 0 {
		s.head = uint32(i.identity)
	}
	s.now.Count++
	s.bytes += int64(i.size) + itemBytes
	return s.batch != nil && (seq >= s.had.Count || wasOpen)
}

func (s *Sink) flush() {
	saved, _ := json.Marshal(s.now) // numbers cannot fail
	if s.bytes > 0 {
		s.batch.Next = transcript.Checkpoint{Offset: s.bytes, Head: s.head, State: saved}
	}
	s.send(s.batch)
	s.batch, s.batchAt = new(transcript.Batch), s.bytes
}

func check(walk Walk, covered transcript.Checkpoint) (s *Sink, holds bool, err error) {
	s = new(Sink)
	isKnown := json.Unmarshal(covered.State, &s.had) == nil
	if err := walk(s); err != nil {
		return s, false, err
	}
	return s, isKnown && s.now.Count >= s.had.Count && s.hadSum == s.had.Sum, nil
}

// Holds is [transcript.Agent.Holds] for a source that can be walked.
func Holds(open Opener, covered transcript.Checkpoint) (holds bool) {
	err := open(func(walk Walk) (err error) {
		_, holds, err = check(walk, covered)
		return err
	})
	return holds && err == nil
}

// An Opener calls use with a walk of the source, which stays open until use returns.
type Opener func(use func(Walk) error) error

// Follow is [transcript.Agent.Read] for a source that can be walked.
func Follow(open Opener, from transcript.Checkpoint) iter.Seq2[*transcript.Batch, error] {
	return func(yield func(*transcript.Batch, error) bool) {
		wanted := true
		err := open(func(walk Walk) error {
			return read(walk, from, func(b *transcript.Batch) { wanted = wanted && yield(b, nil) })
		})
		if err != nil && wanted {
			yield(nil, err)
		}
	}
}

// read first walks to the end, so that a source that is damaged half way voids nothing.
func read(walk Walk, from transcript.Checkpoint, send func(*transcript.Batch)) error {
	checked, holds, err := check(walk, from)
	if err != nil {
		return err
	}
	s := &Sink{batch: &transcript.Batch{Restart: !holds}}
	if holds {
		s.had, s.batchAt = checked.had, from.Offset
	}
	s.send = func(b *transcript.Batch) {
		if s.bytes > 0 {
			whole := &checked.Whole
			b.Session, b.Dir, b.ClientVersion, b.Subagent = whole.Session, whole.Dir, whole.ClientVersion, whole.Subagent
			b.InheritedUntil, b.Threads, b.Links = whole.InheritedUntil, slices.Clone(whole.Threads), whole.Links
			b.Repositories = whole.Repositories
			if title := checked.Title; title.Text != "" {
				title.Type, title.Seq, title.UID = transcript.Title, transcript.GeneratedTitleSeq, whole.Session+"/title"
				b.Messages = append(b.Messages, title)
			}
		}
		send(b)
	}
	if err := walk(s); err != nil {
		return err
	}
	if s.now.Count < s.had.Count || s.hadSum != s.had.Sum {
		return errors.New("changed while it was being read")
	}
	if s.bytes > 0 {
		s.batch.Responses = append(s.batch.Responses, checked.Whole.Responses...)
		s.batch.ClientCosts = append(s.batch.ClientCosts, checked.Whole.ClientCosts...)
	}
	s.flush()
	return nil
}

// Decode fills what it can of a struct, and leaves out the fields that have another form. Its
// error does not quote the data.
func Decode(data []byte, into any) error {
	if err := jsonl.CheckBlocks(data); err != nil {
		return err
	}
	err := json.Unmarshal(data, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); err == nil || ok && mismatch.Field != "" {
		return nil
	}
	return errors.New("not a whole JSON object of at most 64 MiB")
}
