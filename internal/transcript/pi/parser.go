package pi

import (
	"cmp"
	"encoding/json"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/jsonl"
)

type state struct {
	Session        string             `json:"session"`
	Dir            string             `json:"dir,omitempty"`
	Model          string             `json:"model,omitempty"`       // the last to answer
	OutputRate     float64            `json:"output_rate,omitempty"` // that pi charged for it
	ForkedAt       int64              `json:"forked_at,omitempty"`
	InheritedUntil int64              `json:"inherited_until,omitempty"`
	Dollars        map[string]float64 `json:"dollars,omitempty"` // by model
	Calls          jsonl.Marks        `json:"calls,omitempty"`
}

type parser struct {
	*state
	file *jsonl.File
}

func (p *parser) Describe(b *transcript.Batch) {
	b.Session, b.Dir, b.InheritedUntil = p.Session, p.Dir, p.InheritedUntil
}

func (p *parser) Parse(line jsonl.Line, b *transcript.Batch) error {
	var e entry
	if err := json.Unmarshal(line.Data, &e); err != nil {
		return err
	}
	r := &emit.Record{
		Batch: b, Offset: line.Offset, UID: e.uid(line.Data),
		At: transcript.Position{Seq: line.Offset, Time: int64(e.Timestamp), Dir: p.Dir},
	}
	if r.At.Time != 0 && r.At.Time < p.ForkedAt {
		p.InheritedUntil = line.Offset + int64(len(line.Data))
	}
	switch e.Type {
	case "session":
		if line.Number == 1 {
			p.readHeader(&e, b)
		}
	case "message":
		return p.readMessage(r, &e.Message, line)
	case "compaction":
		p.spend(r, p.Model, 0, e.Usage)
		r.Compacted(int64(e.TokensBefore), e.Summary)
	case "branch_summary":
		p.spend(r, p.Model, 0, e.Usage)
		r.Say(transcript.Summary, e.Summary)
	case "usage": // a request that is no part of the conversation, such as one to keep the cache warm
		p.spend(r, cmp.Or(e.Model, p.Model), 0, e.Usage)
	case "session_info":
		r.Title(transcript.CustomTitleSeq, p.Session, e.Name)
	case "custom_message":
		r.Say(transcript.Injected, e.Content.text())
	case "model_change", "thinking_level_change", "label", "custom", "context_edit":
	default:
		return jsonl.Unknown(e.Type)
	}
	return nil
}

func (p *parser) readHeader(e *entry, b *transcript.Batch) {
	p.Session, p.Dir = cmp.Or(e.ID, p.Session), e.Cwd
	if origin := sessionOf(cmp.Or(e.ParentSession, e.BranchedFrom)); origin != "" && origin != p.Session {
		p.ForkedAt = int64(e.Timestamp)
		b.Links = append(b.Links, transcript.Link{Relation: transcript.ForkOf, Session: origin, Signal: "parentSession"})
	}
}

func (p *parser) readMessage(r *emit.Record, m *message, line jsonl.Line) error {
	switch m.Role {
	case "user":
		readPrompt(r, m.Content.text())
	case "assistant":
		p.readResponse(r, m, line)
	case "toolResult":
		p.spend(r, p.modelOfToolUsage(m.Usage), transcript.Approximate, m.Usage) // the sum of all that the tool asked
		p.readResult(r, m)
	case "bashExecution":
		r.Add(shellEscape(m))
	case "custom", "hookMessage":
		r.Say(transcript.Injected, m.Content.text())
	case "system":
	default:
		return jsonl.Unknown("message/" + m.Role)
	}
	return nil
}

// readPrompt undoes the expansion of a /skill: command.
func readPrompt(r *emit.Record, text string) {
	rest, isSkill := strings.CutPrefix(text, `<skill name="`)
	skill, arguments, isClosed := strings.Cut(rest, "\n</skill>")
	if !isSkill || !isClosed {
		r.Say(transcript.Prompt, text)
		return
	}
	name, _, _ := strings.Cut(skill, `"`)
	r.Say(transcript.Command, "/skill:"+name+" "+strings.TrimSpace(arguments))
	r.Say(transcript.Injected, strings.TrimSuffix(text, arguments))
}

func (p *parser) readResponse(r *emit.Record, m *message, line jsonl.Line) {
	p.Model = cmp.Or(m.Model, p.Model)
	p.OutputRate = m.Usage.outputRate()
	p.spend(r, p.Model, 0, m.Usage)
	for _, b := range m.Content {
		switch b.Type {
		case "text":
			r.Say(transcript.Reply, b.Text)
		case "thinking":
			r.Say(transcript.Thinking, b.Thinking)
		case "toolCall":
			p.Calls.Add(b.ID, r.Add(describeCall(b)), line)
		}
	}
	r.Say(transcript.Notice, m.ErrorMessage)
}
