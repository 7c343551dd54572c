package vscode

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"

	"lore/internal/text/jsonscan"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/loose"
	"lore/internal/transcript/snapshot"
)

// An entry is one line of a log: a change to the chat, which is one JSON value.
type entry struct {
	Kind  *int              `json:"kind"`
	Path  []json.RawMessage `json:"k"` // names and indexes
	Value json.RawMessage   `json:"v"`
	Keep  *int              `json:"i"` // how many items stay, before more are added
}

// The kinds of entry.
const (
	setAll = iota
	set
	push
	remove
)

// A node is a JSON value that is taken apart only as far as some entry reaches into it.
type node struct {
	raw    json.RawMessage // nil once it is taken apart
	fields map[string]*node
	items  []*node
}

func (n *node) UnmarshalJSON(data []byte) error {
	n.raw = bytes.Clone(data)
	return nil
}

func (n *node) MarshalJSON() ([]byte, error) {
	switch {
	case n.raw != nil:
		return n.raw, nil
	case n.fields != nil:
		return json.Marshal(n.fields)
	}
	return json.Marshal(n.items)
}

func (n *node) takeApart() {
	switch jsonscan.New(n.raw).Peek() {
	case '{':
		n.fields = loose.Decode[map[string]*node](n.raw)
	case '[':
		n.items = loose.Decode[[]*node](n.raw)
	}
	n.raw = nil
}

// child returns the node at a name or an index, and makes it if need be. It is nil for an index beyond the list.
func (n *node) child(step json.RawMessage) *node {
	n.takeApart()
	if index, err := strconv.Atoi(string(step)); err == nil {
		if index < 0 || index >= len(n.items) {
			return nil
		}
		if n.items[index] == nil {
			n.items[index] = new(node)
		}
		return n.items[index]
	}
	name := loose.Decode[string](step)
	if n.fields == nil {
		n.fields = map[string]*node{}
	}
	if n.fields[name] == nil {
		n.fields[name] = new(node)
	}
	return n.fields[name]
}

func (n *node) apply(e *entry) error {
	const deepest = 16
	switch {
	case e.Kind == nil:
		return jsonl.Unknown("no kind")
	case len(e.Path) > deepest:
		return errors.New("changes something that is nested too deeply")
	}
	for _, step := range e.Path {
		if n = n.child(step); n == nil {
			return errors.New("changes an item that is not there")
		}
	}
	switch *e.Kind {
	case setAll, set:
		*n = node{raw: e.Value}
	case remove:
		*n = node{}
	case push:
		n.takeApart()
		if e.Keep != nil {
			n.items = n.items[:max(0, min(*e.Keep, len(n.items)))]
		}
		n.items = append(n.items, loose.Decode[[]*node](e.Value)...)
	default:
		return jsonl.Unknown("kind " + strconv.Itoa(*e.Kind))
	}
	return nil
}

// replay returns the chat that a log leads to. A last line that is not whole is still being written.
func replay(log []byte) (chat []byte, problems []error) {
	const mostProblems = 1000
	state := &node{raw: []byte("{}")}
	var number int64
	for line := range bytes.Lines(log) {
		number++
		var e entry
		err := json.Unmarshal(line, &e)
		switch {
		case err == nil:
			err = state.apply(&e)
		case !bytes.HasSuffix(line, []byte("\n")), len(bytes.TrimSpace(line)) == 0:
			continue
		default:
			err = errors.New("not a whole JSON object")
		}
		if err != nil && len(problems) < mostProblems {
			problems = append(problems, snapshot.LineError{Line: number, Err: err})
		}
	}
	chat, _ = json.Marshal(state) // all of it was JSON
	return chat, problems
}
