package opencode

import (
	"cmp"
	"encoding/json"
	"strings"

	"lore/internal/transcript/snapshot"
)

type times struct{ Created int64 }

type session struct {
	ID, ParentID              string
	ProjectID                 string // the repository's root commit, or "global"
	Directory, Title, Version string
	Time                      times
	ForkOf                    string
}

// topmost follows a session's parents. One that is missing is taken for the top.
func (s session) topmost(parentOf func(id string) (string, error)) (string, error) {
	const deepest = 32 // ends a cycle
	id, parent := s.ID, s.ParentID
	for depth := 0; parent != "" && depth < deepest; depth++ {
		var err error
		id = parent
		if parent, err = parentOf(id); err != nil {
			return "", err
		}
	}
	return id, nil
}

// A message has the fields of every release.
type message struct {
	ID, Role, Agent, ModelID string
	Time                     times
	Model                    struct{ ID, ModelID string }
	Path                     struct{ Cwd string }
	Summary                  json.RawMessage // true on a recap in 1.x; the recap itself in 2.x
	Error                    prose
	Tokens                   tokenCounts
	Cost                     float64

	// From 2.x.
	Text, Command, Status, Reason string
	Content                       []part
	Files                         []struct{ URI string }
	Output                        prose
	Exit                          *int
	Location                      struct{ Directory string }
}

type part struct {
	Type, Text          string
	Synthetic, Ignored  bool
	Auto                bool
	URL                 string
	Prompt, Description string
	Tool, CallID        string // in 1.x
	Name, ID            string // in 2.x
	State               struct {
		Status                 string
		Input                  json.RawMessage
		Output, Content, Error prose
		Metadata, Structured   facts
	}
}

// facts are what a tool reports beside its output.
type facts struct {
	Exit      *int
	SessionID string
	Answers   [][]string
	FileDiff  struct{ Before, After *string } // the whole file, in some releases
}

// prose is text that is written as a string, as an error or output object, or as a list of blocks.
type prose string

func (p *prose) UnmarshalJSON(data []byte) error {
	type holder struct {
		Text, Message, Output, Name string
		Data                        struct{ Message string }
	}
	switch data[0] {
	case '"':
		return json.Unmarshal(data, (*string)(p))
	case '{':
		var h holder
		err := snapshot.Decode(data, &h)
		*p = prose(cmp.Or(h.Text, h.Message, h.Output, h.Data.Message, h.Name))
		return err
	case '[':
		var blocks []struct{ Text string }
		_ = json.Unmarshal(data, &blocks) // a block of another form has no text
		var texts []string
		for _, block := range blocks {
			if block.Text != "" {
				texts = append(texts, block.Text)
			}
		}
		*p = prose(strings.Join(texts, "\n"))
	}
	return nil
}
