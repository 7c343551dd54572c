package activity

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"lore/internal/text/diff"
	"lore/internal/text/intent"
	"lore/internal/text/shell"
	"lore/internal/text/verdict"
	"lore/internal/transcript"
)

// A row of the activity table is up to stepsPerRow steps, in order. Each is
//
//	varints  seq and time, as differences from the step before; type, with the cue in its second
//	         byte, which version 1 left empty; place
//	name     thread
//	         the number of commits and pull requests that it made, then each as a name
//
// and for a tool call also
//
//	names    tool, action, outcome
//	varints  input; error; judgements; for a command, its run; the number of files, then each;
//	         for a change, the fingerprint of each
//
// The judgements are a byte each, from the lowest: git effects, verdict, purpose. Version 1 had only
// the first, and no run. Its rows are read until the worker has made them again.
//
// A name is a varint that counts the row's distinct names in order of first use. At its
// first use, a varint length and the text follow.
const stepsPerRow = 256

var errDamaged = errors.New("the record of activity is damaged; run lore index --rebuild")

func encode(steps []Step) []byte {
	data := make([]byte, 0, 24*len(steps))
	var names []string
	number := func(n int64) { data = binary.AppendVarint(data, n) }
	name := func(text string) {
		if i := slices.Index(names, text); i >= 0 {
			number(int64(i))
			return
		}
		number(int64(len(names)))
		number(int64(len(text)))
		names, data = append(names, text), append(data, text...)
	}
	previous := &Step{}
	for i := range steps {
		s := &steps[i]
		number(s.Seq - previous.Seq)
		number(s.Time - previous.Time)
		number(int64(s.Type) | int64(s.Cue)<<8)
		number(s.Place)
		name(s.Thread)
		number(int64(len(s.Made)))
		for _, made := range s.Made {
			name(string(made))
		}
		previous = s
		if s.Type != transcript.Tool {
			continue
		}
		name(s.Tool)
		name(string(s.Action))
		name(string(s.Outcome))
		number(int64(int32(s.Input)))
		number(int64(s.Error))
		number(int64(s.Git) | int64(s.Verdict.Or(s.Outcome))<<8 | int64(s.Purpose)<<16)
		if s.Action == transcript.Shell {
			number(int64(int32(s.Run)))
		}
		number(int64(len(s.Files)))
		for _, file := range s.Files {
			number(file)
		}
		for _, change := range s.Edits {
			number(int64(change))
		}
	}
	return data
}

// A decoder reads rows. The steps that it gives share its memory until the next reset.
type decoder struct {
	data    []byte
	at      int
	damaged bool
	names   []string
	known   [64]string // names of earlier rows, most of which the next has too
	files   []int64
	edits   []diff.Fingerprint
}

func (d *decoder) reset() { d.files, d.edits, d.damaged = d.files[:0], d.edits[:0], false }

// intern returns a name as a string, which it seldom has to allocate.
func (d *decoder) intern(name []byte) string {
	if len(name) == 0 {
		return ""
	}
	known := &d.known[(len(name)*7+int(name[0])+int(name[len(name)-1])*3)%len(d.known)]
	if *known != string(name) {
		*known = string(name)
	}
	return *known
}

// number is binary.Varint, which takes three times as long.
func (d *decoder) number() int64 {
	var n uint64
	for at, shift := d.at, 0; at < len(d.data); at, shift = at+1, shift+7 {
		b := d.data[at]
		n |= uint64(b&0x7f) << (shift & 63)
		if b < 0x80 {
			d.at = at + 1
			return int64(n>>1) ^ -int64(n&1)
		}
	}
	return d.fail()
}

// count reads a number that cannot be more than most.
func (d *decoder) count(most int) int {
	n := d.number()
	if n < 0 || n > int64(most) {
		n = d.fail()
	}
	return int(n)
}

func (d *decoder) fail() int64 {
	d.at, d.damaged = len(d.data), true
	return 0
}

func (d *decoder) name() string {
	i := d.count(len(d.names))
	if i == len(d.names) {
		length := d.count(len(d.data))
		if length > len(d.data)-d.at {
			length = int(d.fail())
		}
		d.names, d.at = append(d.names, d.intern(d.data[d.at:][:length])), d.at+length
	}
	return d.names[i]
}

func (d *decoder) readJudgements(s *Step) {
	judgements := d.number()
	s.Git, s.Verdict, s.Purpose = GitEffects(judgements), verdict.Verdict(judgements>>8), shell.Purpose(judgements>>16)
	if s.Action == transcript.Shell {
		s.Run = s.Input
		if s.Verdict != verdict.NotJudged {
			s.Run = uint32(d.number())
		}
	}
	s.Verdict = s.Verdict.Or(s.Outcome)
}

func (d *decoder) readType(s *Step) {
	n := d.count(math.MaxUint16)
	s.Type, s.Cue = transcript.Type(n), intent.Cue(n>>8)
	if s.Type > transcript.Report {
		s.Type = transcript.Type(d.fail())
	}
}

func (d *decoder) appendSteps(steps []Step, source int64, data []byte) ([]Step, error) {
	d.data, d.at, d.names = data, 0, d.names[:0]
	const usualStepBytes = 16
	if expected := min(stepsPerRow, len(data)/usualStepBytes); cap(steps)-len(steps) < expected {
		steps = slices.Grow(steps, max(expected, len(steps))) // append would grow so large a list by only a quarter
	}
	var seq, at int64
	for d.at < len(data) {
		seq += d.number()
		at += d.number()
		steps = slices.Grow(steps, 1)[:len(steps)+1]
		s := &steps[len(steps)-1]
		*s = Step{}
		s.Source, s.Seq, s.Time = source, seq, at
		d.readType(s)
		s.Place, s.Thread = d.number(), d.name()
		for range d.count(len(data) - d.at) {
			s.Made = append(s.Made, Made(d.name()))
		}
		if s.Type != transcript.Tool {
			continue
		}
		s.Tool, s.Action, s.Outcome = d.name(), transcript.Action(d.name()), transcript.Outcome(d.name())
		s.Input, s.Error = uint32(d.number()), uint64(d.number())
		d.readJudgements(s)
		first := len(d.files)
		for range d.count(len(data)) {
			d.files = append(d.files, d.number())
		}
		s.Files = slices.Clip(d.files[first:])
		if s.Changes() {
			for range s.Files {
				d.edits = append(d.edits, diff.Fingerprint(d.number()))
			}
			s.Edits = slices.Clip(d.edits[len(d.edits)-len(s.Files):])
		}
	}
	if d.damaged {
		return nil, errDamaged
	}
	return steps, nil
}
