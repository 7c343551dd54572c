package demo

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Write turns a script into transcripts under a projects folder. Each line of a script
// is a verb and its text, which goes on over any lines that start with a tab:
//
//	session ID DIR BRANCH MODEL START   START is a time, or a duration before now
//	title TEXT
//	user TEXT
//	reply TEXT, think TEXT
//	run COMMAND, read PATH, edit PATH   an edit's further lines start with -, + or a space
//	write PATH                          its further lines are the file
//	ok OUTPUT, fail OUTPUT              the result of the call before
//	todo LIST                           a call; each line starts with [x] or [ ]
//	compact SUMMARY
//	wait DURATION                       before the next message
//	scale NUMBER                        later messages use so many times the tokens, as if less were left out
func Write(projects, script string, now time.Time) error {
	var sessions []*scriptedSession
	for entry := range strings.SplitSeq(strings.ReplaceAll(strings.ReplaceAll(script, "\r", ""), "\n\t", "\r"), "\n") {
		verb, text, _ := strings.Cut(strings.ReplaceAll(entry, "\r", "\n"), " ")
		var err error
		switch {
		case verb == "":
		case verb == "session":
			sessions = append(sessions, &scriptedSession{})
			err = sessions[len(sessions)-1].start(strings.Fields(text), now)
		case len(sessions) == 0:
			err = errUnknownVerb
		default:
			err = sessions[len(sessions)-1].add(verb, text)
		}
		if err != nil {
			return fmt.Errorf("script line %q: %w", entry, err)
		}
	}
	for _, s := range sessions {
		folder := filepath.Join(projects, strings.NewReplacer("/", "-", ".", "-", ":", "-").Replace(s.dir))
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, s.id+".jsonl"), s.lines.Bytes(), 0o600); err != nil {
			return err
		}
	}
	return nil
}

var errUnknownVerb = errors.New("expected a session line, then title, user, reply, think, run, read, edit, write, todo, ok, fail, compact, wait or scale")

const systemPromptTokens = 14_000

type scriptedSession struct {
	id, dir, branch, model string
	at                     time.Time
	lines                  bytes.Buffer
	records                int
	lastCall               string
	cached, uncached       int // tokens of context
	scale                  int
}

type record struct {
	Type      string   `json:"type"`
	UUID      string   `json:"uuid,omitempty"`
	SessionID string   `json:"sessionId"`
	Timestamp string   `json:"timestamp,omitempty"`
	Dir       string   `json:"cwd,omitempty"`
	Branch    string   `json:"gitBranch,omitempty"`
	Title     string   `json:"aiTitle,omitempty"`
	Message   *message `json:"message,omitempty"`

	Subtype    string      `json:"subtype,omitempty"`
	Compaction *compaction `json:"compactMetadata,omitempty"`
	IsSummary  bool        `json:"isCompactSummary,omitempty"`
}

type compaction struct {
	Trigger string `json:"trigger"`
	Tokens  int    `json:"preTokens"`
}

type todo struct {
	Content string `json:"content"`
	Status  string `json:"status"`
}

type message struct {
	ID      string  `json:"id,omitempty"`
	Role    string  `json:"role"`
	Model   string  `json:"model,omitempty"`
	Content []block `json:"content"`
	Usage   *usage  `json:"usage,omitempty"`
}

type block struct {
	Type      string `json:"type"`
	Text      string `json:"text,omitempty"`
	Thinking  string `json:"thinking,omitempty"`
	ID        string `json:"id,omitempty"`
	Name      string `json:"name,omitempty"`
	Input     any    `json:"input,omitempty"`
	ToolUseID string `json:"tool_use_id,omitempty"`
	Content   string `json:"content,omitempty"`
	IsError   bool   `json:"is_error,omitempty"`
}

type usage struct {
	Input      int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
}

func (s *scriptedSession) start(fields []string, now time.Time) (err error) {
	if len(fields) != 5 {
		return fmt.Errorf("expected an id, a folder, a branch, a model and a start, not %d fields", len(fields))
	}
	s.scale = 1
	s.id, s.dir, s.branch, s.model, s.uncached = fields[0], strings.ReplaceAll(fields[1], "%20", " "), fields[2], fields[3], systemPromptTokens
	if ago, err := time.ParseDuration(fields[4]); err == nil {
		s.at = now.Add(-ago)
		return nil
	}
	s.at, err = time.Parse(time.RFC3339, fields[4])
	return err
}

func (s *scriptedSession) add(verb, text string) (err error) {
	first, rest, _ := strings.Cut(text, "\n")
	switch verb {
	case "title":
		return s.write(record{Type: "ai-title", Title: text})
	case "user":
		return s.turn("user", block{Type: "text", Text: text}, text)
	case "reply":
		return s.turn("assistant", block{Type: "text", Text: text}, text)
	case "think":
		return s.turn("assistant", block{Type: "thinking", Thinking: text}, text)
	case "todo":
		return s.call("TodoWrite", map[string][]todo{"todos": todosOf(text)}, text)
	case "compact":
		return s.compact(text)
	case "wait":
		pause, err := time.ParseDuration(text)
		s.at = s.at.Add(pause)
		return err
	case "scale":
		s.scale, err = strconv.Atoi(text)
		return err
	case "run":
		return s.call("Bash", map[string]string{"command": text}, text)
	case "read":
		return s.call("Read", map[string]string{"file_path": path.Join(s.dir, first)}, text)
	case "write":
		return s.call("Write", map[string]string{"file_path": path.Join(s.dir, first), "content": rest + "\n"}, text)
	case "edit":
		input := map[string]string{"file_path": path.Join(s.dir, first)}
		for line := range strings.Lines(rest + "\n") {
			if line[0] != '+' {
				input["old_string"] += line[1:]
			}
			if line[0] != '-' {
				input["new_string"] += line[1:]
			}
		}
		return s.call("Edit", input, text)
	case "ok", "fail":
		return s.turn("user", block{Type: "tool_result", ToolUseID: s.lastCall, Content: text, IsError: verb == "fail"}, text)
	}
	return errUnknownVerb
}

func todosOf(list string) (todos []todo) {
	for line := range strings.SplitSeq(list, "\n") {
		if content, isDone := strings.CutPrefix(line, "[x] "); isDone {
			todos = append(todos, todo{content, "completed"})
		} else {
			todos = append(todos, todo{strings.TrimPrefix(line, "[ ] "), "pending"})
		}
	}
	return todos
}

// compact replaces the context with a summary.
func (s *scriptedSession) compact(summary string) error {
	boundary := s.next("system")
	boundary.Subtype, boundary.Compaction = "compact_boundary", &compaction{Trigger: "manual", Tokens: s.cached + s.uncached}
	if err := s.write(boundary); err != nil {
		return err
	}
	s.cached, s.uncached = 0, systemPromptTokens+s.tokensOf(summary)
	r := s.next("user")
	r.IsSummary, r.Message = true, &message{Role: "user", Content: []block{{Type: "text", Text: summary}}}
	return s.write(r)
}

func (s *scriptedSession) call(tool string, input any, text string) error {
	s.lastCall = fmt.Sprintf("toolu_%d_%s", s.records, s.id)
	return s.turn("assistant", block{Type: "tool_use", ID: s.lastCall, Name: tool, Input: input}, text)
}

// next starts a record, with an id that is the same on every run.
func (s *scriptedSession) next(kind string) record {
	s.records++
	s.at = s.at.Add(20 * time.Second)
	id := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, s.id, s.records)))
	return record{
		Type: kind, UUID: id[:8] + "-" + id[8:12] + "-" + id[12:16] + "-" + id[16:20] + "-" + id[20:32],
		Timestamp: s.at.UTC().Format("2006-01-02T15:04:05.000Z"), Dir: s.dir, Branch: s.branch,
	}
}

func (s *scriptedSession) tokensOf(text string) int { return s.scale * (300 + 3*len(text)) }

// turn writes a message, with usage that grows as a real context does.
func (s *scriptedSession) turn(role string, content block, text string) error {
	r, tokens := s.next(role), s.tokensOf(text)
	r.Message = &message{Role: role, Content: []block{content}}
	if role == "assistant" {
		r.Message.ID, r.Message.Model = "msg_"+strings.ReplaceAll(r.UUID, "-", "")[:24], s.model
		r.Message.Usage = &usage{Input: 6, Output: tokens, CacheWrite: s.uncached, CacheRead: s.cached}
		s.cached, s.uncached = s.cached+s.uncached, tokens
	} else {
		s.uncached += tokens
	}
	return s.write(r)
}

func (s *scriptedSession) write(r record) error {
	r.SessionID = s.id
	return json.NewEncoder(&s.lines).Encode(r)
}
