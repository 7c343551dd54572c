package rules

import (
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"lore/internal/text/intent"
)

// A Memory keeps what was found in texts, so that none is taken apart twice. That is most of the work
// of an answer, and a server is asked about nearly the same history each time. It goes by the texts
// alone, so nothing in it can be out of date.
//
// The zero value is empty. It is safe for concurrent use.
type Memory struct {
	sentences memo[[]intent.Directive]
	messages  memo[bool]
}

// directivesOf returns those of a sentence, which the caller must not change.
func (m *Memory) directivesOf(sentence string) []intent.Directive {
	if found, isKnown := m.sentences.get(sentence); isKnown {
		return found
	}
	found := intent.Directives(strings.Clone(sentence)) // or they would hold on to its whole message
	bytes := 0
	if len(found) > 0 {
		const usualDirective = 400 // with its terms
		bytes = len(sentence) + usualDirective*len(found)
	}
	m.sentences.put(sentence, found, bytes)
	return found
}

// hasDirective reports whether any sentence of a message has one.
func (m *Memory) hasDirective(text string) bool {
	has, isKnown := m.messages.get(text)
	if !isKnown {
		has = slices.ContainsFunc(intent.Typed(text), func(sentence string) bool { return len(m.directivesOf(sentence)) > 0 })
		m.messages.put(text, has, 0)
	}
	return has
}

// A memo has values by the hash of a text. When it is full, it takes no more: each answer goes through all
// of history in the same order, so whatever was dropped to make room would be wanted before its successor.
type memo[T any] struct {
	mu     sync.Mutex
	values map[uint64]T
	bytes  int
}

func (m *memo[T]) get(text string) (value T, isKnown bool) {
	hash := xxhash.Sum64String(text)
	m.mu.Lock()
	defer m.mu.Unlock()
	value, isKnown = m.values[hash]
	return value, isKnown
}

// put is told how many bytes the value points to.
func (m *memo[T]) put(text string, value T, bytes int) {
	const entryBytes, mostBytes = 48, 8 << 20
	hash := xxhash.Sum64String(text)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.bytes+entryBytes+bytes > mostBytes {
		return
	}
	if m.values == nil {
		m.values = map[uint64]T{}
	}
	m.values[hash] = value
	m.bytes += entryBytes + bytes
}
