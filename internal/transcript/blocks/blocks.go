// Package blocks owns the form of content that Anthropic's API has, and that several agents save as it is.
package blocks

import (
	"encoding/json"

	"lore/internal/transcript/emit"
	"lore/internal/transcript/loose"
)

// A Block is a text, some reasoning, a call or a result. Its Type says which fields it has.
type Block struct {
	Type, Text, Thinking string
	Path                 string // of an attached file

	ID, Name string
	Input    json.RawMessage

	CallID  string `json:"tool_use_id"`
	IsError bool   `json:"is_error"`
	Content json.RawMessage
}

// Content is written as a string or as blocks.
type Content []Block

// UnmarshalJSON implements [json.Unmarshaler].
func (c *Content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = Content{{Type: "text", Text: loose.Decode[string](data)}}
	} else {
		*c = loose.Decode[[]Block](data)
	}
	return nil
}

// Text joins the texts of the blocks.
func (c Content) Text() string {
	texts := make([]string, len(c))
	for i, b := range c {
		texts[i] = b.Text
	}
	return emit.Join("\n", texts...)
}

// Output returns the text of a result.
func (b *Block) Output() string { return loose.Decode[Content](b.Content).Text() }
