// Package extract owns sessions that share a file with others, as those of a database do. A reader
// takes such a session out as a series of records. The archive keeps those, one to a line, and the
// same reader later reads them from there in place of the database.
package extract

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/transcript/jsonl"
)

const (
	idMark = "#"

	// heading is the first line of an extract.
	heading = `{"lore_extract":1}` + "\n"
)

// Path returns the path of the source that is one session of a file.
func Path(file, id string) string { return file + idMark + id }

// Split is the inverse of [Path]. The id is empty if the source is a whole file.
func Split(path string) (file, id string) {
	mark := strings.LastIndex(path, idMark)
	if mark < len(filepath.Dir(path)) {
		return path, ""
	}
	return path[:mark], path[mark+len(idMark):]
}

// IsPlainName reports whether an id can be part of a file's name.
func IsPlainName(id string) bool { return filepath.IsLocal(id) && filepath.Base(id) == id }

// Each gives all of a session's records to visit, in order, and the same each time.
type Each[Record any] func(visit func(*Record) error) error

// A Source opens the file that holds a session, which stays open until use returns.
type Source[Record any] func(file, id string, use func(Each[Record]) error) error

// Open gives the records at a source's path: of an extract if one lies there, and else of the agent's own file.
func (from Source[Record]) Open(path string, use func(Each[Record]) error) error {
	extract, info, err := jsonl.OpenRegular(path)
	if err == nil {
		defer extract.Close()
		if hasHeading(extract) {
			return use(func(visit func(*Record) error) error {
				return decodeEach(io.NewSectionReader(extract, int64(len(heading)), info.Size()), visit)
			})
		}
	}
	file, id := Split(path)
	return from(file, id, use)
}

func hasHeading(file io.ReaderAt) bool {
	start := make([]byte, len(heading))
	_, err := file.ReadAt(start, 0)
	return err == nil && slices.Equal(start, []byte(heading))
}

func decodeEach[Record any](lines io.Reader, visit func(*Record) error) error {
	for decoder := json.NewDecoder(lines); decoder.More(); {
		record := new(Record)
		if decoder.Decode(record) != nil {
			return errors.New("has a record that is not whole")
		}
		if err := visit(record); err != nil {
			return err
		}
	}
	return nil
}

// Write is [transcript.Extractor.Extract].
func (from Source[Record]) Write(path string, to io.Writer) error {
	buffered := bufio.NewWriter(to)
	encoder := json.NewEncoder(buffered)
	encoder.SetEscapeHTML(false)
	_, _ = buffered.WriteString(heading) // Flush reports any error
	err := from.Open(path, func(each Each[Record]) error {
		return each(func(r *Record) error { return encoder.Encode(r) })
	})
	if err != nil {
		return err
	}
	return buffered.Flush()
}

// JSON is a column that should hold JSON. It is written as that if it does, and else as a string.
type JSON []byte

// MarshalJSON implements [json.Marshaler].
func (j JSON) MarshalJSON() ([]byte, error) {
	if json.Valid(j) {
		return j, nil
	}
	return json.Marshal(string(j))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (j *JSON) UnmarshalJSON(data []byte) error {
	var text string
	if data[0] == '"' && json.Unmarshal(data, &text) == nil {
		data = []byte(text)
	}
	*j = slices.Clone(data)
	return nil
}
