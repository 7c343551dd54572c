package jsonl

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"

	"lore/internal/transcript"
)

// BatchBytes is how much of a file goes into one batch.
const BatchBytes = 2 << 20

// A Parser gives meaning to the lines of one file, in order. What it must remember from one
// line to the next is its state, which is saved with the checkpoint as JSON, and so must hold
// no message text and not grow without bound.
type Parser interface {
	// Parse adds what a line says to the batch. An error passes the line over: as a record of
	// an unknown kind if it is an [Unknown], and else as a bad line. It must not quote the line.
	Parse(line Line, b *transcript.Batch) error

	// Describe fills in what is known of the whole source so far, such as its session.
	Describe(b *transcript.Batch)
}

// Unknown is the name of a kind of record that a [Parser] does not know.
type Unknown string

func (u Unknown) Error() string { return fmt.Sprintf("type %.40q", string(u)) }

// Follow is [transcript.Agent.Read] for a file of lines. The parser gets the state of the
// checkpoint, or a zero one if the file is read from its start.
func Follow[State any](path string, from transcript.Checkpoint, newParser func(*File, *State) Parser) iter.Seq2[*transcript.Batch, error] {
	return func(yield func(*transcript.Batch, error) bool) {
		state := new(State)
		if json.Unmarshal(from.State, state) != nil {
			from = transcript.Checkpoint{}
		}
		file, err := Open(path, from)
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		if !file.Resumed {
			state = new(State)
		}
		parser, hasLines := newParser(file, state), file.Resumed // a file of blank lines is as good as empty
		for b, more := (&transcript.Batch{Restart: !file.Resumed}), true; more; b = new(transcript.Batch) {
			for end := file.Offset() + BatchBytes; more && file.Offset() < end; {
				var line Line
				if line, more = file.Next(); more {
					hasLines = true
					if err := parse(parser, line, b); err != nil {
						b.Problems = append(b.Problems, ProblemOf(line.Number, err))
					}
				}
			}
			if err := file.Err(); err != nil {
				yield(nil, err)
				return
			}
			saved, err := json.Marshal(state)
			if err != nil {
				yield(nil, err)
				return
			}
			if hasLines {
				b.Next = file.Checkpoint(saved)
				parser.Describe(b)
			}
			if !yield(b, nil) {
				return
			}
		}
	}
}

// parse gives a line to the parser, if it is a whole object within the limits.
func parse(parser Parser, line Line, b *transcript.Batch) error {
	if line.TooLong {
		return ErrTooLong
	}
	if err := checkObject(line.Data); err != nil {
		return err
	}
	if err := CheckBlocks(line.Data); err != nil {
		return err
	}
	return parser.Parse(line, b)
}

// ProblemOf words the error of a record that is passed over.
func ProblemOf(line int64, err error) transcript.Problem {
	if _, isUnknown := errors.AsType[Unknown](err); isUnknown {
		return transcript.Problem{Line: line, Kind: transcript.UnknownRecord, Detail: err.Error()}
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok { // its own words may quote a number
		err = fmt.Errorf("%q has an unexpected form", mismatch.Field)
	}
	return transcript.Problem{Line: line, Kind: transcript.BadLine, Detail: err.Error()}
}

// Holds is [transcript.Agent.Holds] for a file of lines.
func Holds(path string, covered transcript.Checkpoint) bool {
	file, err := Open(path, covered)
	if err != nil {
		return false
	}
	defer file.Close()
	return file.Resumed
}

// A Mark is where an earlier line lies, for a later one that completes it, as a result does its
// call. The parser reads it again, and emits the whole message at the same position.
type Mark struct {
	ID       string              `json:"id"`
	Position transcript.Position `json:"at"`
	Offset   int64               `json:"offset"`
	Length   int                 `json:"length"`
}

// Marks are part of a parser's state. Only the newest are kept.
type Marks []Mark

// Add remembers a line under an id.
func (m *Marks) Add(id string, at transcript.Position, line Line) {
	const most = 256
	*m = append((*m)[max(0, len(*m)+1-most):], Mark{id, at, line.Offset, len(line.Data)})
}

// Take removes the newest mark with an id, and returns it with its line.
func (m *Marks) Take(id string, file *File) (mark Mark, line []byte, ok bool) {
	for i, mark := range slices.Backward(*m) {
		if mark.ID == id {
			*m = slices.Delete(*m, i, i+1)
			line, err := file.Reread(mark.Offset, mark.Length)
			file.err = cmp.Or(file.err, err)
			return mark, line, err == nil
		}
	}
	return mark, nil, false
}

// Call returns the call with an id, for its result to complete. describe makes it again from its
// line, with its UID. It reports false if the call is not among the marks.
func (m *Marks) Call(id string, file *File, describe func(line []byte, offset int64) transcript.Message) (transcript.Message, bool) {
	mark, line, found := m.Take(id, file)
	if !found {
		return transcript.Message{}, false
	}
	call := describe(line, mark.Offset)
	call.Position, call.Offset = mark.Position, mark.Offset
	return call, call.Type == transcript.Tool
}
