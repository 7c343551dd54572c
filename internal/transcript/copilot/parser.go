package copilot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/loose"
)

type event struct {
	Type, ID, AgentID string
	Timestamp         loose.Time
	Data              data
}

// data has the fields of every type of event that is read.
type data struct {
	CopilotVersion string
	Context        surroundings
	surroundings

	Content, ReasoningText, Source, Model string
	Message, Reason, Title                string
	Attachments                           []struct{ Type, Path string }

	ToolCallID, ParentToolCallID, ToolName string
	AgentName                              string
	Arguments                              json.RawMessage
	Success                                bool
	Result                                 struct{ Content string }
	Error                                  struct{ Message, Code string }
	ToolTelemetry                          struct{ Properties struct{ Status string } }

	SummaryContent       string
	PreCompactionTokens  loose.Count
	CompactionTokensUsed usage
	ModelMetrics         map[string]modelMetrics
	OutputTokens         loose.Count
	Usage                usage
}

type workplace struct{ Cwd, Branch string }

type surroundings struct {
	workplace
	GitRoot, HeadCommit                  string
	Repository, RepositoryHost, HostType string // as "acme/shop", "github.com" and "github"
}

type state struct {
	Version  string           `json:"version,omitempty"`
	FirstDir string           `json:"first_dir,omitempty"`
	Place    workplace        `json:"place"`
	Model    string           `json:"model,omitempty"`  // the last to answer on the main thread
	Totals   map[string]total `json:"totals,omitempty"` // by model, at the last exit
	Sitting  sitting          `json:"sitting,omitzero"`
	Calls    jsonl.Marks      `json:"calls,omitempty"`
}

type parser struct {
	*state
	file    *jsonl.File
	session string
}

func (p *parser) Describe(b *transcript.Batch) {
	b.Session, b.Dir, b.ClientVersion = p.session, p.FirstDir, p.Version
}

func (p *parser) uid(e *event, offset int64) string {
	const uuidLength = 36
	if len(e.ID) == uuidLength {
		return e.ID
	}
	return fmt.Sprintf("%s@%d", p.session, offset)
}

func (p *parser) Parse(line jsonl.Line, b *transcript.Batch) error {
	e := loose.Decode[event](line.Data) // types use one name for fields of different forms
	d := &e.Data
	r := &emit.Record{Batch: b, Offset: line.Offset, UID: p.uid(&e, line.Offset), At: transcript.Position{
		Seq: line.Offset, Thread: cmp.Or(e.AgentID, d.ParentToolCallID), Time: int64(e.Timestamp), Dir: p.Place.Cwd, Branch: p.Place.Branch,
	}}
	switch e.Type {
	case "session.start", "session.resume":
		p.Version = cmp.Or(d.CopilotVersion, p.Version)
		p.Sitting = sitting{} // the one before may have been killed
		p.moveTo(d.Context, b)
	case "session.context_changed":
		p.moveTo(d.surroundings, b)
	case "session.title_changed":
		r.Title(transcript.GeneratedTitleSeq, p.session, d.Title)
	case "user.message":
		readUser(r, d)
	case "assistant.message":
		if r.At.Thread == "" {
			p.Model = cmp.Or(d.Model, p.Model)
		}
		p.Sitting.ReplyOutput += int64(d.OutputTokens)
		r.Say(transcript.Thinking, d.ReasoningText)
		r.Say(transcript.Reply, d.Content)
	case "assistant.reasoning":
		r.Say(transcript.Thinking, d.Content)
	case "tool.execution_start":
		p.readCall(r, d, line)
	case "tool.execution_complete":
		p.readResult(r, d)
	case "subagent.started":
		p.readSubagent(&e, b)
	case "system.notification", "skill.invoked":
		r.Say(transcript.Injected, d.Content)
	case "session.error", "session.warning":
		r.Say(transcript.Notice, d.Message)
	case "abort":
		r.Say(transcript.Notice, emit.Join(": ", "Interrupted", d.Reason))
	case "session.compaction_complete":
		p.readCompaction(r, d)
	case "session.usage_record":
		p.readUsageRecord(r, d.Usage)
	case "session.shutdown":
		p.readTotals(r, d)
	default:
		if !isBookkeeping(e.Type) {
			return jsonl.Unknown(e.Type)
		}
	}
	return nil
}

// isBookkeeping goes by family, since most releases add to the events about the client's own state.
func isBookkeeping(eventType string) bool {
	switch family, _, _ := strings.Cut(eventType, "."); family {
	case "session", "hook", "permission", "subagent", "model", "mcp", "skill", "tool_search", "external_tool", "human_response":
		return true
	}
	switch eventType {
	case "system.message", "assistant.turn_start", "assistant.turn_end", "assistant.intent", "assistant.usage",
		"assistant.fusion_phase_completed", "assistant.fusion_phase_failed",
		"tool.user_requested", "tool.execution_progress", "tool.execution_partial_result":
		return true
	}
	return false
}

func (p *parser) moveTo(to surroundings, b *transcript.Batch) {
	if to.Cwd == "" {
		return
	}
	p.FirstDir, p.Place = cmp.Or(p.FirstDir, to.Cwd), to.workplace
	found := transcript.Repository{Dir: cmp.Or(to.GitRoot, to.Cwd), HeadCommit: to.HeadCommit}
	host := to.RepositoryHost
	if host == "" && to.HostType == "github" {
		host = "github.com"
	}
	if host != "" && to.Repository != "" {
		found.URL = "https://" + host + "/" + to.Repository
	}
	if found.URL != "" || found.HeadCommit != "" {
		b.Repositories = append(b.Repositories, found)
	}
}

func readUser(r *emit.Record, d *data) {
	m := transcript.Message{Type: transcript.Prompt, Text: strings.TrimSpace(d.Content)}
	switch {
	case r.At.Thread != "":
		m.Type = transcript.Task
	case d.Source != "" && d.Source != "user", strings.HasPrefix(m.Text, "<skill-context"), strings.HasPrefix(m.Text, "<system_notification>"):
		m.Type = transcript.Injected
	}
	for _, attached := range d.Attachments {
		if attached.Type == "file" && attached.Path != "" {
			m.Files = append(m.Files, transcript.FileTouch{Path: attached.Path, Action: transcript.Mention})
		}
	}
	if m.Text != "" {
		r.Add(m)
	}
}

func (p *parser) readSubagent(e *event, b *transcript.Batch) {
	thread := transcript.Thread{Key: cmp.Or(e.AgentID, e.Data.ToolCallID), AgentType: e.Data.AgentName, CallID: e.Data.ToolCallID}
	for _, mark := range p.Calls {
		if mark.ID == thread.CallID {
			line, _ := p.file.Reread(mark.Offset, mark.Length) // only the description is at stake
			thread.Description = loose.Decode[arguments](loose.Decode[event](line).Data.Arguments).Description
		}
	}
	if thread.Key != "" {
		b.Threads = append(b.Threads, thread)
	}
}
