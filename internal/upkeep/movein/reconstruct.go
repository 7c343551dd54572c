package movein

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"lore/internal/index/ingest"
)

// The plugin kept a preview of each line, and its tool calls apart. This file puts them back
// together as a transcript.

// approximateKey starts the id of usage that no request's id ties to one response.
const approximateKey = "approximate:"

// The parts of a Claude Code line that are needed.
type (
	line struct {
		Type             string  `json:"type"`
		Subtype          string  `json:"subtype,omitempty"`
		UUID             string  `json:"uuid"`
		Timestamp        string  `json:"timestamp"`
		Dir              string  `json:"cwd"`
		Branch           string  `json:"gitBranch"`
		AgentID          string  `json:"agentId,omitempty"`
		IsSidechain      bool    `json:"isSidechain"`
		IsMeta           bool    `json:"isMeta"`
		IsCompactSummary bool    `json:"isCompactSummary"`
		Message          message `json:"message"`
	}
	message struct {
		ID      string  `json:"id,omitempty"`
		Model   string  `json:"model,omitempty"`
		Content []block `json:"content"`
		Usage   usage   `json:"usage,omitzero"`
	}
	block struct {
		Type    string          `json:"type"`
		Text    string          `json:"text,omitempty"`
		ID      string          `json:"id,omitempty"`
		Name    string          `json:"name,omitempty"`
		Input   json.RawMessage `json:"input,omitempty"`
		CallID  string          `json:"tool_use_id,omitempty"`
		Content string          `json:"content,omitempty"`
		IsError bool            `json:"is_error,omitempty"`
	}
	usage struct {
		Input      int64  `json:"input_tokens"`
		Output     int64  `json:"output_tokens"`
		CacheWrite int64  `json:"cache_creation_input_tokens"`
		CacheRead  int64  `json:"cache_read_input_tokens"`
		Tier       string `json:"service_tier"`
		Region     string `json:"inference_geo"`
	}
)

func (u usage) prompt() [3]int64 { return [3]int64{u.Input, u.CacheWrite, u.CacheRead} }

func (u usage) isNone() bool { return u.prompt() == [3]int64{} && u.Output == 0 }

type writer struct {
	*oldSession
	thread string
	out    bytes.Buffer
	lines  int
	err    error

	counted     map[string]bool // responses that a transcript has given already
	hasUsage    bool
	compactions int
}

func (s *oldSession) reconstruct(im *ingest.Import, thread string) ([]byte, error) {
	w := &writer{oldSession: s, thread: thread, counted: map[string]bool{}, compactions: min(s.compactions, 1000)}
	s.attachErrors()
	loose := s.attachCalls()
	s.pairResults()
	keys := s.responseKeys()
	for i, m := range s.messages {
		if at, err := time.Parse(time.RFC3339, m.time); err == nil && m.kind == "assistant" && !w.counted[keys[i]] {
			if w.counted[keys[i]], err = im.HasWhole(agent, m.uuid, at.UnixMilli()); err != nil {
				return nil, err
			}
		}
	}
	// Reading a session again could delete its messages, and leave only its row.
	if len(s.messages) == 0 && s.firstPrompt != "" {
		w.writeUser(&oldMessage{text: s.firstPrompt, time: s.from})
	}
	for i := range s.messages {
		m := &s.messages[i]
		for ; len(loose) > 0 && loose[0].time < m.time; loose = loose[1:] {
			w.writeLooseCall(loose[0])
		}
		if m.kind == "assistant" {
			w.writeAssistant(m, keys[i])
		} else {
			w.writeUser(m)
		}
	}
	for _, call := range loose {
		w.writeLooseCall(call)
	}
	w.writeTotals()
	return w.out.Bytes(), w.err
}

// attachErrors gives each logged failure to the last such call before it, or a call of its own.
func (s *oldSession) attachErrors() {
	for _, e := range s.errors {
		e.failure = cmp.Or(e.failure, "Error")
		if e.isInterrupt {
			e.failure = "[Request interrupted by user] " + e.failure
		}
		var failed *oldCall
		for _, c := range s.calls {
			if c.tool == e.tool && c.input == e.input && c.failure == "" && (failed == nil || c.time <= e.time) {
				failed = c
			}
		}
		if failed == nil {
			s.calls = append(s.calls, &e.oldCall)
		} else {
			failed.failure = e.failure
		}
	}
}

// attachCalls gives each call to the line with its time, and returns those that have none.
func (s *oldSession) attachCalls() (loose []*oldCall) {
	byTime, last := map[string][]*oldCall{}, map[string]*oldMessage{}
	for i, call := range s.calls {
		call.id = cmp.Or(call.id, fmt.Sprintf("call%d@%s", i, s.id))
		byTime[call.time] = append(byTime[call.time], call)
	}
	for i := range s.messages {
		if m := &s.messages[i]; m.hasCall && m.kind == "assistant" {
			n := min(len(byTime[m.time]), max(1, strings.Count(m.text, "[tool_use: ")))
			m.calls, byTime[m.time], last[m.time] = slices.Clip(byTime[m.time][:n]), byTime[m.time][n:], m
		}
	}
	for _, call := range s.calls {
		if m := last[call.time]; m == nil {
			loose = append(loose, call)
		} else { // the preview was cut before their marks
			m.calls = append(m.calls, byTime[call.time]...)
			byTime[call.time] = nil
		}
	}
	slices.SortStableFunc(loose, func(a, b *oldCall) int { return strings.Compare(a.time, b.time) })
	return loose
}

// responseKeys names the response of each line. The plugin added up every line of one.
// Without a request's id, neighbours with the same prompt are taken for one response.
func (s *oldSession) responseKeys() []string {
	keys := make([]string, len(s.messages))
	for i, m := range s.messages {
		switch {
		case m.kind != "assistant":
		case m.request != "":
			keys[i] = "request:" + m.request
		case i > 0 && strings.HasPrefix(keys[i-1], approximateKey) && s.messages[i-1].usage.prompt() == m.usage.prompt():
			keys[i] = keys[i-1]
		case m.uuid != "":
			keys[i] = approximateKey + m.uuid + m.time
		default:
			keys[i] = fmt.Sprint(approximateKey, s.id, "/", i)
		}
	}
	return keys
}

func (w *writer) write(l line) {
	w.lines++
	l.UUID = cmp.Or(l.UUID, fmt.Sprintf("L%d@%s", w.lines, w.id))
	l.Timestamp = cmp.Or(l.Timestamp, w.from)
	l.Dir, l.Branch = w.dir, w.branch
	l.AgentID, l.IsSidechain = w.thread, w.thread != ""
	if w.err == nil {
		w.err = json.NewEncoder(&w.out).Encode(l)
	}
}

func (w *writer) writeAssistant(m *oldMessage, key string) {
	content := []block{{Type: "text", Text: withoutMarks(m.text, len(m.calls) > 0)}}
	for _, call := range m.calls {
		content = append(content, call.block())
	}
	said := message{ID: key, Model: cmp.Or(m.model, w.model), Content: content}
	w.hasUsage = w.hasUsage || !m.usage.isNone()
	if !w.counted[key] && !m.usage.isNone() {
		said.Usage = m.usage
	}
	w.write(line{Type: "assistant", UUID: m.uuid, Timestamp: m.time, Message: said})
	for _, call := range m.calls {
		if !call.hasResult && call.failure != "" { // a hook logged it
			w.writeResult(call, &oldMessage{time: call.time})
		}
	}
}

// withoutMarks removes what the plugin wrote in place of reasoning, and of calls that are known.
func withoutMarks(text string, hasCalls bool) string {
	for text = strings.ReplaceAll(text, "[thinking]", ""); hasCalls; {
		before, rest, found := strings.Cut(text, "[tool_use: ")
		_, after, _ := strings.Cut(rest, "]")
		text, hasCalls = before+after, found
	}
	return strings.TrimSpace(text)
}

func (w *writer) writeUser(m *oldMessage) {
	if m.answers != nil {
		w.writeResult(m.answers, m)
		return
	}
	l := line{Type: "user", UUID: m.uuid, Timestamp: m.time, Message: message{Content: []block{{Type: "text", Text: m.text}}}}
	l.IsMeta = hasAnyPrefix(m.text, "Caveat: The messages below", "Base directory for this skill") ||
		strings.HasPrefix(m.text, "<system-reminder>") && !strings.Contains(m.text, "</system-reminder>")
	l.IsCompactSummary = strings.HasPrefix(m.text, "This session is being continued from a previous conversation")
	if l.IsCompactSummary && w.compactions > 0 {
		w.writeCompaction(m.time, "compaction@"+m.uuid)
	}
	w.write(l)
}

func (w *writer) writeResult(call *oldCall, m *oldMessage) {
	result := block{Type: "tool_result", CallID: call.id, Content: cmp.Or(call.failure, m.text), IsError: call.failure != "" || readsAsError(call.tool, m.text)}
	w.write(line{Type: "user", UUID: m.uuid, Timestamp: m.time, Message: message{Content: []block{result}}})
}

// writeLooseCall writes a call that a hook logged, which it did once the call had ended.
func (w *writer) writeLooseCall(call *oldCall) {
	w.write(line{Type: "assistant", Timestamp: call.time, Message: message{Content: []block{call.block()}}})
	w.writeResult(call, &oldMessage{time: call.time})
}

func (w *writer) writeCompaction(at, uuid string) {
	w.compactions--
	w.write(line{Type: "system", Subtype: "compact_boundary", UUID: uuid, Timestamp: at})
}

// writeTotals writes what only the session's row knows.
func (w *writer) writeTotals() {
	for w.compactions > 0 {
		w.writeCompaction(w.to, "")
	}
	if !w.hasUsage && !w.totals.isNone() {
		w.write(line{Type: "assistant", Timestamp: w.from, Message: message{ID: approximateKey + w.id, Model: w.model, Usage: w.totals}})
	}
	if len(w.messages) == 0 && w.messageCount > 0 {
		notice := fmt.Sprintf("<local-command-stdout>The graph plugin had lost this session's %d messages.</local-command-stdout>", w.messageCount)
		w.write(line{Type: "user", Timestamp: w.to, Message: message{Content: []block{{Type: "text", Text: notice}}}})
	}
}
