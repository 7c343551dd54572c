package pi

import (
	"encoding/json"
	"fmt"
	"hash/crc32"

	"lore/internal/transcript/emit"
	"lore/internal/transcript/loose"
)

// An entry is one line. Its type says which fields it has.
type entry struct {
	Type, ID  string
	Timestamp loose.Time

	Cwd, ParentSession, BranchedFrom string // the header's; the last is the older name

	Message      message
	Summary      string
	TokensBefore loose.Count
	Model        string
	Usage        usage
	Name         string
	Content      content
}

// uid is the same in a fork's copy. An id alone is too short to be unique among sessions, and
// the oldest files have none.
func (e *entry) uid(line []byte) string {
	if e.ID == "" {
		return fmt.Sprintf("%08x-%d", crc32.ChecksumIEEE(line), e.Timestamp)
	}
	return fmt.Sprintf("%s-%d", e.ID, e.Timestamp)
}

type message struct {
	Role    string
	Content content

	Model, ErrorMessage string
	Usage               usage

	ToolCallID, ToolName string
	IsError              bool

	Command, Output string
	ExitCode        json.Number
	Cancelled       bool
}

type block struct {
	Type, Text, Thinking string
	ID, Name             string
	Arguments            json.RawMessage
}

// content is written as a string or as blocks.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = content{{Type: "text", Text: loose.Decode[string](data)}}
	} else {
		*c = loose.Decode[[]block](data)
	}
	return nil
}

func (c content) text() string {
	texts := make([]string, len(c))
	for i, b := range c {
		texts[i] = b.Text
		if b.Type == "image" {
			texts[i] = "[image]"
		}
	}
	return emit.Join("\n", texts...)
}
