package zed

import (
	"cmp"
	"encoding/json"
	"errors"
	"path"
	"strconv"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/editor"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/loose"
	"lore/internal/transcript/snapshot"
)

type thread struct {
	Messages json.RawMessage
	Model    struct{ Model string }
	Usage    struct {
		Input      loose.Count `json:"input_tokens"`
		Output     loose.Count `json:"output_tokens"`
		CacheWrite loose.Count `json:"cache_creation_input_tokens"`
		CacheRead  loose.Count `json:"cache_read_input_tokens"`
	} `json:"cumulative_token_usage"`
	Project struct {
		Timestamp loose.Time
		Folders   []struct {
			Path string `json:"worktree_path"`
			Git  struct {
				Remote string `json:"remote_url"`
				Head   string `json:"head_sha"`
				Branch string `json:"current_branch"`
			} `json:"git_state"`
		} `json:"worktree_snapshots"`
	} `json:"initial_project_snapshot"`
}

// A message has no time. It is one of the first three fields, or else has those of releases before 0.200.
type message struct {
	User *struct {
		ID      string
		Content []content
	}
	Agent *struct {
		Content []content
		Results map[string]result `json:"tool_results"`
	}
	Compaction *struct{ Summary string }

	Role     string
	IsHidden bool `json:"is_hidden"`
	Segments []struct{ Type, Text string }
	Calls    []toolUse `json:"tool_uses"`
	Results  []result  `json:"tool_results"`
}

type content struct {
	Text     string
	Thinking struct{ Text string }
	Mention  struct{ URI json.RawMessage }
	ToolUse  *toolUse
}

type reader struct {
	*snapshot.Draft
	id      string
	folders []string
}

func timeIn(text string) loose.Time { return loose.Decode[loose.Time]([]byte(strconv.Quote(text))) }

func readThread(d *snapshot.Draft, row *row) error {
	if !json.Valid(row.Data) {
		return errors.New("is not whole JSON")
	}
	t := loose.Decode[thread](row.Data)
	r := reader{Draft: d, id: row.ID}
	r.begin(row, &t)
	u := t.Usage
	tokens := transcript.Tokens{Input: int64(u.Input), Output: int64(u.Output), CacheWrite5m: int64(u.CacheWrite), CacheRead: int64(u.CacheRead)}
	d.Charge(transcript.Response{Position: d.At, Key: row.ID, Model: t.Model.Model, Tariff: transcript.Approximate, Tokens: tokens}, 0)
	return snapshot.Items(d, t.Messages, r.readMessage)
}

func (r *reader) begin(row *row, t *thread) {
	r.folders = strings.FieldsFunc(row.Folders, func(c rune) bool { return c == '\n' })
	for i, folder := range t.Project.Folders {
		r.folders = append(r.folders, folder.Path)
		if git := folder.Git; i == 0 && git.Head != "" {
			r.At.Branch = git.Branch
			r.Batch.Repositories = []transcript.Repository{{Dir: folder.Path, URL: git.Remote, HeadCommit: git.Head}}
		}
	}
	r.At.Dir, r.At.Time = cmp.Or(r.folders...), int64(cmp.Or(timeIn(row.Created), t.Project.Timestamp, timeIn(row.Updated)))
	r.Batch.Session, r.Batch.Dir = row.ID, r.At.Dir
	if row.Title != "New Thread" { // what it is called until it has a title
		r.Name = row.Title
	}
	if row.Parent != "" {
		r.AsSubagent(row.Parent, transcript.Thread{Key: row.ID, Description: row.Title})
	}
}

// UnmarshalJSON takes the word "Resume", which stands among the messages, for an empty one.
func (m *message) UnmarshalJSON(data []byte) error {
	type fields message
	if string(data) == `"Resume"` {
		m.IsHidden = true
		return nil
	}
	return json.Unmarshal(data, (*fields)(m))
}

func (r *reader) readMessage(index int, m *message) {
	if m.User != nil && m.User.ID != "" { // a prompt that is edited gets another, and so do its replies
		r.id = m.User.ID
	}
	r.Begin(r.id, index)
	switch {
	case m.IsHidden:
	case m.User != nil:
		r.readPrompt(m.User.Content)
	case m.Agent != nil:
		for _, c := range m.Agent.Content {
			r.Say(transcript.Thinking, c.Thinking.Text)
			r.Say(transcript.Reply, c.Text)
			if c.ToolUse != nil {
				r.AddCall(r.describeCall(c.ToolUse))
				r.readResult(m.Agent.Results[c.ToolUse.ID])
			}
		}
	case m.Compaction != nil:
		r.Compacted(0, m.Compaction.Summary)
	case m.Role != "":
		r.readOldMessage(m)
	default:
		r.Problem(jsonl.Unknown("message"))
	}
}

func (r *reader) readPrompt(parts []content) {
	var typed strings.Builder
	var files []string
	for _, c := range parts {
		typed.WriteString(c.Text)
		if file := mentionedFile(c.Mention.URI); file != "" {
			typed.WriteString("@" + path.Base(file))
			files = append(files, file)
		}
	}
	r.Ask(typed.String())
	for _, file := range files {
		r.Add(emit.Mention(file))
	}
}

func mentionedFile(uri []byte) string {
	if address := loose.Decode[string](uri); strings.HasPrefix(address, "file:") {
		return editor.PathOf(address)
	}
	return loose.Decode[struct {
		File struct {
			Path string `json:"abs_path"`
		}
	}](uri).File.Path
}

func (r *reader) readOldMessage(m *message) {
	for _, segment := range m.Segments {
		switch {
		case segment.Type == "thinking":
			r.Say(transcript.Thinking, segment.Text)
		case m.Role == "user":
			r.Ask(segment.Text)
		default:
			r.Say(transcript.Reply, segment.Text)
		}
	}
	for i := range m.Calls {
		r.AddCall(r.describeCall(&m.Calls[i]))
	}
	for _, result := range m.Results {
		r.readResult(result)
	}
}
