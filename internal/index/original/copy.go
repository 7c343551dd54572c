package original

import (
	"io"
	"iter"
	"strings"

	"lore/internal/index/archive"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

// A Copy is a transcript, or one of the archive's copies of it. It is opened when it is first read.
type Copy struct {
	Agent transcript.Agent

	path     string // where the transcript lies or lay
	archive  archive.Archive
	archived *archive.Copy // nil for the transcript itself
	held
}

// held is what a copy has only while it is in use.
type held struct {
	isInUse bool
	lines   interface {
		io.ReaderAt
		Close()
	}
	unpacked archive.Unpacked
	calls    map[int64]transcript.Message
	callsErr error
}

func (c *Copy) close() {
	if c.lines != nil {
		c.lines.Close()
	}
	c.unpacked.Remove()
	c.held = held{}
}

// Lines opens a copy that is a file of lines, to be read at a message's offsets.
func (c *Copy) Lines() (io.ReaderAt, error) {
	if c.lines != nil {
		return c.lines, nil
	}
	if c.archived != nil && !strings.HasSuffix(c.path, jsonl.CompressedSuffix) {
		lines, err := c.archive.Open(*c.archived)
		if err != nil {
			return nil, err
		}
		c.lines = lines
		return lines, nil
	}
	path, err := c.file()
	if err != nil {
		return nil, err
	}
	lines, err := jsonl.Open(path, transcript.Checkpoint{})
	if err != nil {
		return nil, err
	}
	c.lines = lines
	return lines, nil
}

// file returns a path at which the agent's reader can read the copy.
func (c *Copy) file() (path string, err error) {
	if c.archived == nil {
		return c.path, nil
	}
	if c.unpacked.Path == "" {
		c.unpacked, err = c.archive.Unpack(*c.archived)
	}
	return c.unpacked.Path, err
}

// messages reads the copy from its start. A call may come twice: alone, and then with its result.
func (c *Copy) messages() iter.Seq2[*transcript.Message, error] {
	return func(yield func(*transcript.Message, error) bool) {
		path, err := c.file()
		if err != nil {
			yield(nil, err)
			return
		}
		for batch, err := range c.Agent.Read(transcript.Source{Path: path}, transcript.Checkpoint{}) {
			if err != nil {
				yield(nil, err)
				return
			}
			for i := range batch.Messages {
				if !yield(&batch.Messages[i], nil) {
					return
				}
			}
		}
	}
}

// CallsOnFiles returns the messages that touch files, by their Seq and without their output.
func (c *Copy) CallsOnFiles() (map[int64]transcript.Message, error) {
	if c.calls != nil {
		return c.calls, c.callsErr
	}
	c.calls = map[int64]transcript.Message{}
	for m, err := range c.messages() {
		if c.callsErr = err; err != nil {
			break
		}
		if len(m.Files) > 0 {
			m.Call.Output = ""
			c.calls[m.Seq] = *m
		}
	}
	return c.calls, c.callsErr
}
