//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"testing"
)

// These test the limits with very many small parts, each of which costs more than its bytes.

// numbered is a list of so many items, each with its number in place of %d.
func numbered(item string, count int) io.Reader {
	list, writer := io.Pipe()
	go func() {
		var items []byte
		for i := range count {
			items = fmt.Appendf(items, item, i)
			if i+1 < count {
				items = append(items, ',')
			}
			if len(items) > mebibyte || i+1 == count {
				_, _ = writer.Write(items) // the reader takes it all
				items = items[:0]
			}
		}
		_ = writer.Close()
	}()
	return list
}

func TestLimitsOfALineOfManyBlocks(t *testing.T) {
	const (
		words   = `{"type":"text","text":"the walrus number %d eats its clams."}`
		call    = `{"type":"tool_use","id":"call-%d","name":"Bash","input":{}}`
		claude  = ".claude/projects/-p/s.jsonl"
		reply   = `{"type":"assistant","uuid":"u","cwd":"/p","message":{"content":[`
		tooMany = "has more than 50,000 blocks of content"
	)
	t.Run("of text", func(t *testing.T) {
		h := limitsHome(t)
		h.sparse(claude, reply, numbered(words, 1e6), "]}}\n")
		h.indexes("", "")
		equal(h, "the end", h.sqlite("SELECT substr(text, -69) FROM messages"), "mber 999998 eats its clams.\n\nthe walrus number 999999 eats its clams.")
	})
	t.Run("of calls", func(t *testing.T) {
		h := limitsHome(t)
		h.sparse(claude, reply, numbered(call, 50_000), "]}}\n", reply, numbered(call, 50_001), "]}}\n", reply, numbered(call, 1e6), "]}}\n")
		h.indexes("", tooMany+"; "+tooMany)
		equal(h, "calls", h.sqlite("SELECT count(*) FROM message"), "50000")
	})
	t.Run("of another agent", func(t *testing.T) {
		const message = `{"type":"message","id":"m","message":{"role":"assistant","content":[`
		h := limitsHome(t)
		h.sparse(".pi/agent/sessions/p/s.jsonl", `{"type":"session","id":"s"}`+"\n", message, numbered(words, 1e6), "]}}\n",
			`{"type":"message","id":"n","rows":[`, numbered("%d", 1e6), `],"message":{"role":"user","content":"next"}}`+"\n")
		h.indexes("next", tooMany)
	})
}

func TestLimitsOfAFullTome(t *testing.T) {
	h := limitsHome(t)
	entry := `{"id":"%d","timestamp":"2026-03-01T10:00:00.000Z","tags":["big"],"content":"` + proseText(64<<10) + `"}`
	h.sparse(".lore/tomes/log.json", `{"entries":[`, numbered(entry, 4000), "]}")
	h.accepts(nil, "write", "log", "a narwhal")
	h.includes("the briefing", h.accepts(nil, "recall"), "- log, 262.5 MB")
	h.includes("the whole briefing", h.accepts(nil, "recall", "--full"), "log, 4,001 in all", "a narwhal")
	h.includes("the last entry", h.accepts(nil, "show", "log", "--last", "1"), "a narwhal")
	h.includes("the search", h.accepts(nil, "search", "narwhal"), "a «narwhal»")
}
