package activity

import (
	"iter"
	"slices"
	"strings"
	"time"

	"lore/internal/store"
	"lore/internal/text/redact"
	"lore/internal/transcript"
)

// A Session is the steps of a session and its subagents, a source at a time. Some count;
// the others lie outside the scope or were copied by a fork, and are context.
type Session struct {
	Row     int64
	Project string
	HasMain bool // not only its subagents are stored
	Steps   []Step
}

// Calls yields the tool calls that count.
func (s *Session) Calls() iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		for i := range s.Steps {
			if step := &s.Steps[i]; step.Counts && step.Tool != "" && !yield(step) {
				return
			}
		}
	}
}

// Logs yields the steps of each of its sources, with their texts to be read in tx.
func (s *Session) Logs(tx *store.Tx) iter.Seq[*Log] {
	return func(yield func(*Log) bool) {
		for rest := s.Steps; len(rest) > 0; {
			own := 1
			for own < len(rest) && rest[own].Source == rest[0].Source {
				own++
			}
			log := newLog(tx)
			log.Steps, rest = rest[:own], rest[own:]
			if !yield(log) {
				return
			}
		}
	}
}

// Totals sum up the steps of a session that count.
type Totals struct {
	First, Last                    int64
	Active                         time.Duration // the gaps of under five minutes, added up
	Prompts, Calls, Edits          int
	Failures, Commits, Compactions int
}

// Totals returns the session's totals. It sorts times in scratch, which it keeps for the next.
func (s *Session) Totals(scratch *[]int64) (t Totals) {
	times := (*scratch)[:0]
	count := func(n *int, condition bool) {
		if condition {
			*n++
		}
	}
	for i := range s.Steps {
		step := &s.Steps[i]
		if !step.Counts {
			continue
		}
		if step.Time != 0 {
			times = append(times, step.Time)
		}
		count(&t.Prompts, step.Type == transcript.Prompt)
		count(&t.Compactions, step.Type == transcript.Compaction)
		count(&t.Calls, step.Tool != "")
		count(&t.Edits, step.Changes())
		count(&t.Failures, step.Verdict.Failed())
		count(&t.Commits, step.Git&Commits != 0)
	}
	slices.Sort(times) // subagents run beside the main thread
	for i, at := range times {
		if gap := time.Duration(at-times[max(0, i-1)]) * time.Millisecond; gap < 5*time.Minute {
			t.Active += gap
		}
		t.First, t.Last = times[0], at
	}
	*scratch = times
	return t
}

// A Ref is where a step is. Unlike the step, it may be kept.
type Ref struct{ Source, Seq int64 }

// Ref returns where the step is.
func (s *Step) Ref() Ref { return Ref{s.Source, s.Seq} }

// A Text is what a step's message says.
type Text struct{ ID, CallID, Text, Output string }

// TextOf returns what a message says.
func TextOf(m *transcript.Message) Text {
	return Text{ID: m.UID, CallID: m.Call.ID, Text: m.Text, Output: m.Call.Output}
}

// Diff returns what an edit's text has after the line that names its file.
func (t Text) Diff() string {
	_, diff, _ := strings.Cut(t.Text, "\n")
	return diff
}

// Start returns text, or about its first bytes and an ellipsis.
func Start(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "") + "…"
}

const messageAt = ` FROM whole_message WHERE id = coalesce(
	(SELECT id FROM message WHERE source_id = ?1 AND seq = ?2), (SELECT message_id FROM message_copy WHERE source_id = ?1 AND seq = ?2))`

// Text reads the message of a step.
func (r Ref) Text(tx *store.Tx) (Text, error) {
	t, _, err := store.First(tx, "SELECT uid, call_id, text, output"+messageAt, func(t *Text) []any { return []any{&t.ID, &t.CallID, &t.Text, &t.Output} }, r.Source, r.Seq)
	t.Text, t.Output = redact.Text(t.Text), redact.Text(t.Output)
	return t, err
}

// Command reads only a call's input, as it is stored.
func (r Ref) Command(tx *store.Tx) (string, error) {
	return store.Value[string](tx, "SELECT text"+messageAt, r.Source, r.Seq)
}
