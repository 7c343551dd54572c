// Package activity owns the compact record of what was done in each source, which the
// graph and the reports read.
//
// They need a few small facts about every message, in order. In the message table those
// lie between the texts, so reading them reads the whole store; here a gigabyte of
// transcripts is about two megabytes. The record is derived from the messages, and is
// built again from them when [Version] rises. Its format is in codec.go.
package activity

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lore/internal/text/diff"
	"lore/internal/text/failure"
	"lore/internal/text/intent"
	"lore/internal/text/shell"
	"lore/internal/text/verdict"
	"lore/internal/transcript"
)

// Version rises whenever the same message would give another step.
const Version = 1 + verdict.Version + intent.Version

// A Step is one message at one place in a source.
type Step struct {
	Seq, Time, Place int64
	Thread           string
	Type             transcript.Type
	Cue              intent.Cue

	Made []Made

	// For a tool call.
	Tool    string
	Action  transcript.Action
	Outcome transcript.Outcome
	Verdict verdict.Verdict
	Input   uint32 // equal for calls with the same [Subject]
	Error   uint64 // a failure's signature
	Git     GitEffects
	Files   []int64            // the rows of those that it did read or change
	Edits   []diff.Fingerprint // for a step that changes its files, of how it changed each

	// For a command.
	Purpose shell.Purpose
	Run     uint32 // equal for commands that do the same work, however they are piped

	// These are set when it is read.
	Source int64
	Counts bool // it lies in the scope, and is not a copy of another's step
}

// Changes reports whether the step changed its files.
func (s *Step) Changes() bool {
	return len(s.Files) > 0 && (s.Action == transcript.Edit || s.Action == transcript.Write)
}

// IsTheUsers reports whether the user spoke in the step.
func (s *Step) IsTheUsers() bool {
	return (s.Type == transcript.Prompt || s.Type == transcript.Answer) && s.Cue != intent.FromClient
}

// EditOf returns the fingerprint of how the step changed a file, or 0.
func (s *Step) EditOf(file int64) diff.Fingerprint {
	if at := slices.Index(s.Files, file); at >= 0 && s.Changes() {
		return s.Edits[at]
	}
	return 0
}

// Touch adds a file to the step.
func (s *Step) Touch(file int64, change diff.Fingerprint) {
	s.Files = append(s.Files, file)
	if s.Changes() {
		s.Edits = append(s.Edits, change)
	}
}

// StepOf describes a message as it is stored, but for its place and files.
func StepOf(m *transcript.Message) Step { return StepWith(m, ScriptOf(m)) }

// ScriptOf parses a message that is a command. For any other it is empty.
func ScriptOf(m *transcript.Message) shell.Script {
	if m.Call.Action != transcript.Shell {
		return shell.Script{}
	}
	return shell.Read(m.Text)
}

// StepWith is [StepOf] for one who has the message's script already, since parsing is dear.
func StepWith(m *transcript.Message, script shell.Script) Step {
	s := Step{Seq: m.Seq, Time: m.Time, Thread: m.Thread, Type: m.Type, Cue: intent.CueOf(m.Type, m.Text), Made: madeBy(m, script)}
	if m.Type != transcript.Tool {
		return s
	}
	s.Tool, s.Action, s.Outcome = m.Call.Name, m.Call.Action, m.Call.Outcome
	s.Input = uint32(xxhash.Sum64String(Subject(s.Action, m.Text)))
	if s.Action == transcript.Shell {
		s.Verdict, s.Purpose = verdict.OfCommand(script, &m.Call), script.Purpose
		s.Run = uint32(xxhash.Sum64String(script.Essence()))
		s.Git = gitEffects(m, script)
	} else {
		s.Verdict = verdict.Of(m)
	}
	if s.Verdict.Failed() {
		s.Error = failure.Signature(m.Call.Output)
	}
	return s
}

// Subject returns what a call was about: the file for an edit, else its whole input.
func Subject(action transcript.Action, text string) string {
	switch action {
	case transcript.Edit, transcript.Write:
		text, _, _ = strings.Cut(text, "\n")
	case transcript.Shell:
		if strings.Contains(text, "  ") || strings.ContainsAny(text, "\t\n") {
			text = strings.Join(strings.Fields(text), " ")
		}
	default:
	}
	return strings.TrimSpace(text)
}
