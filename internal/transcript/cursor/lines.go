package cursor

import (
	"cmp"
	"encoding/json"
	"iter"
	"os"

	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/snapshot"
)

type lineState struct {
	conversation

	// FileTime is the file's time, if messages were given it for want of their own.
	FileTime int64 `json:"file_time,omitempty"`

	// GaveWay says that the lines so far were left to a database that has the session.
	GaveWay bool `json:"gave_way,omitempty"`
}

type lineParser struct {
	*lineState
	fileTime int64
	givesWay bool
}

func (a *Agent) followTranscript(path string, from transcript.Checkpoint) iter.Seq2[*transcript.Batch, error] {
	loc, _ := locate(path)
	p := lineParser{givesWay: a.hasInDatabase(loc)}
	if info, err := os.Stat(path); err == nil { // or opening it fails too
		p.fileTime = info.ModTime().UnixMilli()
	}
	var had lineState
	if json.Unmarshal(from.State, &had) != nil || p.givesWay && !had.GaveWay || had.FileTime != 0 && had.FileTime != p.fileTime {
		from = transcript.Checkpoint{}
	}
	return jsonl.Follow(path, from, func(_ *jsonl.File, state *lineState) jsonl.Parser {
		if state.Dir == "" {
			state.Dir = cmp.Or(had.Dir, loc.workspace())
		}
		state.session, state.thread, state.GaveWay = loc.session, loc.thread, p.givesWay
		p.lineState = state
		return p
	})
}

func (p lineParser) Parse(line jsonl.Line, b *transcript.Batch) error {
	var r record
	if err := snapshot.Decode(line.Data, &r); err != nil {
		return err
	}
	messages, err := p.read(&r)
	if p.givesWay {
		return err
	}
	for i, m := range messages {
		m.Seq, m.Offset = line.Offset+int64(i), line.Offset
		if m.Time == 0 {
			m.Time, p.FileTime = p.fileTime, p.fileTime
		}
		b.Messages = append(b.Messages, m)
	}
	return err
}

func (p lineParser) Describe(b *transcript.Batch) {
	b.Session, b.Dir, b.Subagent = p.session, p.Dir, p.thread != ""
	if b.Subagent {
		b.Threads = []transcript.Thread{{Key: p.thread}}
	}
}
