package codex

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"
)

// A record is one line. Its payload has the fields of every kind, so that a line is decoded once.
type record struct {
	Timestamp  string   `json:"timestamp"`
	Type       string   `json:"type"`
	Payload    *payload `json:"payload"`
	RecordType string   `json:"record_type"`

	isBare bool // from a release that wrote no wrapper
}

type payload struct {
	Type   string `json:"type"`
	ID     string `json:"id"`
	TurnID string `json:"turn_id"`

	SessionID  string `json:"session_id"`
	ForkedFrom string `json:"forked_from_id"`
	Parent     string `json:"parent_thread_id"`
	Version    string `json:"cli_version"`
	Dir        string `json:"cwd"`
	Model      string `json:"model"`
	Git        struct {
		Branch string `json:"branch"`
		URL    string `json:"repository_url"`
		Commit string `json:"commit_hash"`
	} `json:"git"`
	Source struct {
		Subagent json.RawMessage `json:"subagent"`
	} `json:"source"`
	Settings struct {
		Model string `json:"model"`
		Tier  string `json:"service_tier"`
	} `json:"thread_settings"`

	Role       string   `json:"role"`
	Content    texts    `json:"content"`
	Summary    texts    `json:"summary"`
	Message    texts    `json:"message"`
	Kind       string   `json:"kind"`
	Reason     string   `json:"reason"`
	ThreadName string   `json:"thread_name"`
	Item       *payload `json:"item"`

	Text     texts `json:"text"`
	Channels struct {
		Voice *payload `json:"voice_transcript"`
	} `json:"channels"`

	CallID    string                `json:"call_id"`
	Name      string                `json:"name"`
	Namespace string                `json:"namespace"`
	Arguments json.RawMessage       `json:"arguments"`
	Action    json.RawMessage       `json:"action"`
	Input     string                `json:"input"`
	Output    texts                 `json:"output"`
	Status    string                `json:"status"`
	Success   bool                  `json:"success"`
	Stderr    string                `json:"stderr"`
	ExitCode  *int                  `json:"exit_code"`
	Changes   map[string]fileChange `json:"changes"`

	ResponseID string `json:"response_id"`
	Usage      usage  `json:"usage"`
	Info       struct {
		Total usage `json:"total_token_usage"`
		Last  usage `json:"last_token_usage"`
	} `json:"info"`
	Limits rateLimits `json:"rate_limits"`
}

// decode reads a line of any release into the wrapped form.
func decode(line []byte) (rec record, err error) {
	if err := unmarshal(line, &rec); err != nil || rec.Payload != nil {
		return rec, err
	}
	rec.Payload, rec.isBare = new(payload), true
	err = unmarshal(line, rec.Payload)
	switch {
	case rec.Type != "":
		rec.Type = "response_item"
	case rec.Payload.ID != "":
		rec.Type = "session_meta"
	default:
		rec.Type = rec.RecordType
	}
	return rec, err
}

// unmarshal leaves a field empty if it has another form, since kinds of record use one name
// for different things.
func unmarshal(data []byte, into any) error {
	err := json.Unmarshal(data, into)
	if _, isMismatch := errors.AsType[*json.UnmarshalTypeError](err); isMismatch {
		return nil
	}
	return err
}

// lenient decodes what it can of text that need not be JSON.
func lenient[T any](data []byte) (value T) {
	_ = json.Unmarshal(data, &value)
	return value
}

// texts is content that is written as a string, a block or a list of blocks.
type texts []string

type block struct {
	Text    string `json:"text"`
	Content string `json:"content"`
}

func (t *texts) UnmarshalJSON(data []byte) error {
	var blocks []block
	switch data[0] {
	case '"':
		blocks = []block{{Text: lenient[string](data)}}
	case '{':
		blocks = []block{lenient[block](data)}
	case '[':
		blocks = lenient[[]block](data)
	}
	for _, b := range blocks {
		if text := cmp.Or(b.Text, b.Content); text != "" {
			*t = append(*t, text)
		}
	}
	return nil
}

func (t texts) String() string { return strings.Join(t, "\n\n") }
