package jsonl

import (
	"errors"

	"lore/internal/text/jsonscan"
)

// MaxBlocks is how many blocks of content a record may have. Each may become a message, which
// takes a hundred times the bytes of a small block.
const MaxBlocks = 50_000

// ErrTooManyBlocks is the problem of a record that is over [MaxBlocks].
var ErrTooManyBlocks = errors.New("has more than 50,000 blocks of content")

// CheckBlocks refuses a record that is over [MaxBlocks], before it is decoded.
func CheckBlocks(record []byte) error {
	const smallestBlock = len("0,")
	if len(record) > MaxBlocks*smallestBlock && countBlocks(jsonscan.New(record), false) > MaxBlocks {
		return ErrTooManyBlocks
	}
	return nil
}

// countBlocks counts the items of the lists that any reader takes for blocks. Other lists, such
// as the rows in a tool's result, are not decoded, and may be of any length.
func countBlocks(s *jsonscan.Scanner, isBlocks bool) (count int) {
	switch s.Peek() {
	case '{':
		for key := range s.Fields() {
			count += countBlocks(s, holdsBlocks(key))
		}
	case '[':
		for range s.Items() {
			count += countBlocks(s, false)
			if isBlocks {
				count++
			}
		}
	}
	return count
}

func holdsBlocks(key []byte) bool {
	switch string(key) {
	case "content", "displayContent", "summary", "output", "result", "thoughts", "toolCalls", "attachments":
		return true
	}
	return false
}
