package claude

import (
	"strings"

	"lore/internal/text/jsonscan"
	"lore/internal/transcript/jsonl"
)

// A block is one item of a message's content.
type block struct {
	kind, text text
	id, name   text
	input      []byte
	content    []byte
	isError    bool
	joined     *strings.Builder // the text of this block and of the prose that continues it, if any does
}

// scanBlocks reads content that is either a string or a list of blocks. Neighbouring blocks of
// prose become one, so that a million of them take no more memory than their text. Of the rest it
// keeps at most one over [jsonl.MaxBlocks].
func scanBlocks(s *jsonscan.Scanner, blocks []block) []block {
	if s.Peek() == '"' {
		return append(blocks, scanBlock(s))
	}
	for range s.Items() {
		b, last := scanBlock(s), len(blocks)-1
		switch {
		case len(b.kind) == 0:
		case last >= 0 && b.continues(&blocks[last]):
			blocks[last].addParagraph(b.text)
		case len(blocks) <= jsonl.MaxBlocks:
			blocks = append(blocks, b)
		}
	}
	return blocks
}

var textKind = text("text")

func scanBlock(s *jsonscan.Scanner) (b block) {
	if s.Peek() == '"' {
		return block{kind: textKind, text: s.Text()}
	}
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			b.kind = s.Text()
		case "text", "thinking":
			b.text = s.Text()
		case "id", "tool_use_id":
			b.id = s.Text()
		case "name":
			b.name = s.Text()
		case "input":
			b.input = s.Raw()
		case "content":
			b.content = s.Raw()
		case "is_error":
			b.isError = s.Bool()
		}
	}
	return b
}

func (b *block) continues(previous *block) bool {
	isProse := b.kind.Is("text") || b.kind.Is("thinking")
	return isProse && string(b.kind) == string(previous.kind)
}

func (b *block) addParagraph(more text) {
	if len(more) == 0 {
		return
	}
	if b.joined == nil {
		b.joined = new(strings.Builder)
		b.joined.WriteString(b.text.String())
	}
	if b.joined.Len() > 0 {
		b.joined.WriteString(paragraphBreak)
	}
	b.joined.WriteString(more.String())
}

const paragraphBreak = "\n\n"

// joinBlocks returns the text of all the blocks of a kind.
func joinBlocks(blocks []block, kind string) string {
	var few [4]string
	parts := few[:0]
	for i := range blocks {
		switch b := &blocks[i]; {
		case !b.kind.Is(kind):
		case b.joined != nil:
			parts = append(parts, b.joined.String())
		case len(b.text) > 0:
			parts = append(parts, b.text.String())
		}
	}
	return strings.Join(parts, paragraphBreak)
}
