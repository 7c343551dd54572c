// Package textfile reads the small files that people edit by hand, however their
// editor saved them, and words a JSON fault so that they can find it.
package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
)

const maxSize = 1 << 20

// Read returns a file's text as UTF-8 with \n line ends. A missing file is empty.
func Read(path string) (string, error) {
	data, err := ReadBytes(path, 1)
	if errors.Is(err, os.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	return ReadFrom(bytes.NewReader(data), path)
}

// ReadFrom is [Read] for a stream, which errors call by a name.
func ReadFrom(r io.Reader, name string) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	if err != nil {
		return "", err
	}
	if len(data) > maxSize {
		return "", fmt.Errorf("%s is larger than 1 MiB", name)
	}
	text, err := Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s %w", name, err)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), nil
}

// DecodeJSON decodes text into v. Blank text leaves v as it is.
func DecodeJSON[T any](text string, v *T) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	err := json.Unmarshal([]byte(text), v)
	lineAt := func(offset int64) int { return 1 + strings.Count(text[:min(max(offset-1, 0), int64(len(text)))], "\n") }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not valid JSON: %w", lineAt(syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		name := "the file"
		if mismatch.Field != "" {
			name = `"` + mismatch.Field + `"`
		}
		return fmt.Errorf("line %d: %s must be %s, not a JSON %s", lineAt(mismatch.Offset), name, describe(mismatch.Type), mismatch.Value)
	}
	return err
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a string"
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	default:
		return "a number"
	}
}
