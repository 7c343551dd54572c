// Package emit owns how the parts of one record are added to a batch: their order, and the
// forms of calls, results and usage that do not depend on the agent.
package emit

import (
	"fmt"
	"slices"
	"strings"

	"lore/internal/transcript"
)

// A Record adds messages to a batch. Each takes the next Seq.
type Record struct {
	Batch  *transcript.Batch
	At     transcript.Position
	Offset int64
	UID    string
}

// Add places a message.
func (r *Record) Add(m transcript.Message) transcript.Position {
	m.Position, m.Offset, m.UID = r.At, r.Offset, r.UID
	r.Batch.Messages = append(r.Batch.Messages, m)
	r.At.Seq++
	return m.Position
}

// Say adds a text, unless it is blank.
func (r *Record) Say(t transcript.Type, text string) {
	text = strings.TrimSpace(text)
	if text != "" {
		r.Add(transcript.Message{Type: t, Text: text})
	}
}

// Ask adds what the agent was asked: by the user, or in a subagent's thread by another agent.
func (r *Record) Ask(text string) {
	if r.At.Thread != "" {
		r.Say(transcript.Task, text)
	} else {
		r.Say(transcript.Prompt, text)
	}
}

// Report adds what a subagent handed back in the result of a call, unless that is blank.
func (r *Record) Report(subagent, callID, text string) {
	m := transcript.NewReport(subagent, callID, r.UID, text)
	if m.Text != "" {
		m.Position, m.Offset = r.At, r.Offset
		r.Batch.Messages = append(r.Batch.Messages, m)
		r.At.Seq++
	}
}

// Title names the session, at one of the two positions for titles.
func (r *Record) Title(seq int64, session, text string) {
	title := Record{Batch: r.Batch, At: transcript.Position{Seq: seq}, Offset: r.Offset, UID: fmt.Sprintf("title%d@%s", seq, session)}
	title.Say(transcript.Title, text)
}

// Compacted marks a compaction, and adds the summary that it left.
func (r *Record) Compacted(tokens int64, summary string) {
	text := "Context compacted"
	if tokens > 0 {
		text += fmt.Sprintf(" at %d tokens", tokens)
	}
	r.Say(transcript.Compaction, text)
	r.Say(transcript.Summary, summary)
}

// Complete replaces an earlier call, which has its position, with the one that this record is
// the result of.
func (r *Record) Complete(call transcript.Message) {
	const near = 32 // most calls are, and are then stored once and not twice
	call.Call.ResultUID, call.Call.ResultOffset = r.UID, r.Offset
	recent := r.Batch.Messages[max(0, len(r.Batch.Messages)-near):]
	if i := slices.IndexFunc(recent, func(m transcript.Message) bool { return m.Seq == call.Seq }); i >= 0 {
		recent[i] = call
	} else {
		r.Batch.Messages = append(r.Batch.Messages, call)
	}
}

// Conclude adds a call that has its result: in the place of the call alone, if that was added. What
// a subagent handed back becomes a message of its own.
func (r *Record) Conclude(call transcript.Message, wasAdded bool, subagent string) {
	call.IsRestated = call.Call.Action == transcript.Delegate && call.Call.Outcome == transcript.Succeeded
	if wasAdded {
		r.Complete(call)
	} else {
		r.Add(call)
	}
	if call.IsRestated {
		r.Report(subagent, call.Call.ID, call.Call.Output)
	}
}

// Spend adds the usage of a response. No tokens at all means that they were not recorded.
func (r *Record) Spend(key, model string, tariff transcript.Tariff, tokens transcript.Tokens) {
	if tokens == (transcript.Tokens{}) {
		return
	}
	response := transcript.Response{Position: r.At, Key: key, Model: model, Tariff: tariff, Tokens: tokens, Lines: 1, LineTokens: tokens}
	for i := len(r.Batch.Responses) - 1; i >= 0; i-- {
		if earlier := &r.Batch.Responses[i]; earlier.Key == key {
			earlier.Absorb(response)
			return
		}
	}
	r.Batch.Responses = append(r.Batch.Responses, response)
}
