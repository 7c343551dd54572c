package claude

import (
	"bytes"
	"io"

	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

// Reread implements [transcript.Rereader].
func (*Agent) Reread(path string, file io.ReaderAt, offsets []int64) ([]transcript.Message, error) {
	r := &reader{path: path, location: locate(path), file: file, batch: &transcript.Batch{}, responses: map[string]int{}}
	r.Session = r.session
	for _, offset := range offsets {
		data, err := jsonl.LineAt(file, offset, new(bytes.Buffer))
		if err != nil {
			return nil, err
		}
		r.line = jsonl.Line{Data: data, Offset: offset}
		r.readLine()
	}
	return r.batch.Messages, nil
}
