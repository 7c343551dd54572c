package ingest

import (
	"errors"
	"io"
	"strings"

	"lore/internal/store"
	"lore/internal/text/diff"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

// This file makes a message's texts as prepare.go does, but without cutting them.

// IsCut reports whether a stored text has lost its middle. One that has the mark of its own counts too.
func IsCut(t transcript.Type, text string) bool {
	mayBeCut := t == transcript.Tool || t == transcript.Notice || t == transcript.Injected
	return mayBeCut && strings.Contains(text, diff.CutMark)
}

// Stored is what the index has of a message, by which it is known in a transcript.
type Stored struct {
	UID, Text, Output string

	fingerprint      int64
	typeName, callID string
	outcome          transcript.Outcome
}

// LoadStored takes a message's row id.
func LoadStored(tx *store.Tx, row int64) (Stored, error) {
	s, _, err := store.First(tx, "SELECT uid, text, output, content_hash, type, call_id, outcome FROM whole_message WHERE id = ?",
		func(s *Stored) []any {
			return []any{&s.UID, &s.Text, &s.Output, &s.fingerprint, &s.typeName, &s.callID, &s.outcome}
		}, row)
	return s, err
}

// HasResult reports whether the message is a call that has ended.
func (s *Stored) HasResult() bool { return s.outcome != "" && s.outcome != transcript.Pending }

// Uncut is a message's whole texts.
type Uncut struct {
	Text, Output string
	OutputErr    error // why there is no Output, in words for the user
	IsRestated   bool  // Text stays cut, since another message says the same
}

var (
	errOutputGone     = errors.New("the agent saved the output in a file that is gone or has changed, and the archive has no copy of it")
	errOutputTooLarge = errors.New("the agent saved the output in a file that is larger than 64 MiB")
)

// Uncut takes a message as a reader gave it, and reports false if that is not the stored one.
// A text that is stored whole stays as it is, so what was left out on purpose stays out.
func (s *Stored) Uncut(m transcript.Message) (Uncut, bool) {
	isFingerprinted := !isFormer(s.fingerprint)
	if m.UID != s.UID || m.Type.String() != s.typeName || isFingerprinted && fingerprint(&m) != s.fingerprint {
		return Uncut{}, false
	}
	isOutputBeside := m.Call.Preview != "" || m.Call.OnlyPreview
	outputErr := readLongOutput(&m.Call)
	cleanTexts(&m)
	whole := Uncut{Text: m.Text + wholeDiffs(m.Files), Output: m.Call.Output}

	// A fingerprint does not cover a file beside the transcript, and one of format 1 cannot be made again.
	hasSameOutput := hasEnds(whole.Output, s.Output) || m.Call.Preview != "" && hasEnds(m.Call.Preview, s.Output)
	if !isFingerprinted {
		hasSameText := hasEnds(withoutDiff(m.Call.Action, whole.Text), withoutDiff(m.Call.Action, s.Text))
		if !hasSameText || m.Call.ID != s.callID || IsCut(m.Type, s.Output) && !hasSameOutput && !isOutputBeside {
			return Uncut{}, false
		}
	}
	whole.IsRestated = m.IsRestated && m.Type != transcript.Tool && IsCut(m.Type, s.Text)
	if !IsCut(m.Type, s.Text) || whole.IsRestated {
		whole.Text = s.Text
	}
	switch {
	case !IsCut(m.Type, s.Output):
		whole.Output = s.Output
	case outputErr != nil:
		whole.Output, whole.OutputErr = "", outputErr
	case isOutputBeside && !hasSameOutput:
		whole.Output, whole.OutputErr = "", errOutputGone
	}
	return whole, true
}

// readLongOutput reads all of a file of which the reader took only the ends.
func readLongOutput(call *transcript.Call) error {
	if call.LongOutputFile == "" {
		return nil
	}
	file, info, err := jsonl.OpenRegular(call.LongOutputFile)
	if err != nil {
		return errOutputGone
	}
	defer file.Close()
	if info.Size() > jsonl.MaxLine {
		return errOutputTooLarge
	}
	data, err := io.ReadAll(io.LimitReader(file, info.Size()))
	if err != nil {
		return errOutputGone
	}
	call.Output = strings.ToValidUTF8(string(data), "\uFFFD")
	return nil
}

// wholeDiffs is what follows an edit's first line.
func wholeDiffs(files []transcript.FileTouch) string {
	var diffs []string
	for _, file := range files {
		for _, change := range file.Changes {
			diffs = append(diffs, diff.Between(clean(change.Before), clean(change.After)).Show(func(run string) string { return run }))
		}
	}
	if len(diffs) == 0 {
		return ""
	}
	return "\n" + strings.Join(diffs, diff.Separator)
}

// hasEnds reports whether a text begins and ends as a stored one does. Lines that were kept from
// the middle are passed over, as they are in no order.
func hasEnds(whole, stored string) bool {
	head, _, isCut := strings.Cut(stored, diff.CutMark)
	if isCut {
		stored = head + stored[strings.LastIndex(stored, diff.CutMark):]
	}
	return couldBeOneText(stored, whole)
}
