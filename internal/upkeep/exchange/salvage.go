package exchange

import (
	"errors"
	"io"

	"lore/internal/transcript"
)

// History writes only what an import makes sessions of, so that it reads as little of the store as it can.
func (e *Export) History(w io.Writer) error {
	e.isSalvage = true
	return writeObject(e, w, manifest{Format: formatName, Version: formatVersion}, []section{
		{"notes", func(*array) error { return nil }}, {"repositories", e.writeRepositories}, {"clones", e.writeClones},
		{"transcripts", e.perTranscript(e.writeTranscript)},
		{"messages", e.perTranscript(e.writeMessages)}, {"responses", e.perTranscript(e.writeResponses)},
	})
}

// Check reports whether an export has as many rows as it says. A damaged store may leave some out and not tell.
func (in *Input) Check() error {
	missing := 0
	err := each(in, "transcripts", func(t *transcriptRow) error {
		missing += t.Messages + t.Responses
		return nil
	})
	if err != nil {
		return err
	}
	err = each(in, "messages", func(m *MessageRow) error {
		if transcript.TypeNamed(m.Type) != 0 {
			missing--
		}
		return nil
	})
	if err != nil {
		return err
	}
	err = each(in, "responses", func(*ResponseRow) error {
		missing--
		return nil
	})
	if err != nil {
		return err
	}
	if missing != 0 {
		return errors.New("rows are missing")
	}
	return nil
}
