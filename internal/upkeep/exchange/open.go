package exchange

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"lore/internal/system/safefile"
	"lore/internal/system/textfile"
)

// An Input is an export that is being read. Its sections can be read in any order,
// whichever they were saved in.
type Input struct {
	name     string
	manifest manifest
	sections map[string]func() (io.ReadCloser, error)
	spool    *os.File
	isList   bool
}

// Open opens the export at path, or on stdin if that is "-". What it copies goes in scratch.
func Open(path string, stdin io.Reader, scratch string) (in *Input, err error) {
	in = &Input{name: path, sections: map[string]func() (io.ReadCloser, error){}}
	if path == "-" {
		in.name, err = "standard input", in.openStream(stdin, scratch)
	} else if info, statErr := os.Stat(path); statErr != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(statErr))
	} else if info.IsDir() {
		err = in.openFolder(path)
	} else if file, openErr := os.Open(path); openErr != nil {
		return nil, openErr
	} else {
		defer file.Close()
		err = in.openStream(file, scratch)
	}
	if err == nil {
		err = in.checkFormat()
	}
	if err != nil {
		in.Close()
		return nil, fmt.Errorf("%s: %w", in.name, err)
	}
	return in, nil
}

// Close removes what was copied.
func (in *Input) Close() {
	if in.spool != nil {
		_ = in.spool.Close()
		_ = os.Remove(in.spool.Name())
	}
}

var errNotAnExport = errors.New("this is not an export that can be read back; those are the JSON of lore export notes, project and all")

func (in *Input) checkFormat() error {
	switch m := in.manifest; {
	case m.Format == formatName && m.Version > formatVersion:
		return fmt.Errorf("it was exported by a newer lore (format %d; this lore knows %d); upgrade lore to read it", m.Version, formatVersion)
	case m.Format == "" && in.sections["transcripts"] != nil:
		return errors.New("its " + manifestFile + " is missing, so the export may not have finished; export it again")
	case m.Format == formatName && in.sections["transcripts"] == nil:
		return errors.New("its transcripts are missing; export it again")
	case m.Format != formatName && in.sections["notes"] == nil:
		return errNotAnExport
	}
	return nil
}

func (in *Input) openFolder(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if name, isJSON := strings.CutSuffix(entry.Name(), ".json"); isJSON {
			in.sections[name] = func() (io.ReadCloser, error) { return os.Open(filepath.Join(dir, entry.Name())) }
		}
	}
	open := in.sections["manifest"]
	if open == nil {
		return nil
	}
	file, err := open()
	if err != nil {
		return err
	}
	defer file.Close()
	if err := json.NewDecoder(textfile.NewReader(file)).Decode(&in.manifest); err != nil {
		return fmt.Errorf("%s: %w", manifestFile, describe(err))
	}
	return nil
}

// openStream copies the stream, and finds where each section lies in the copy.
func (in *Input) openStream(r io.Reader, scratch string) (err error) {
	if in.spool, err = safefile.Scratch(scratch); err != nil {
		return err
	}
	size, err := io.Copy(in.spool, textfile.NewReader(r))
	if err != nil {
		return safefile.Blame(scratch, err)
	}
	span := func(from, to int64) func() (io.ReadCloser, error) {
		return func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(in.spool, from, to-from)), nil }
	}
	decoder := json.NewDecoder(io.NewSectionReader(in.spool, 0, size))
	switch first, _ := decoder.Token(); first { // any other start is no export
	case json.Delim('['):
		in.sections["notes"], in.isList = span(0, size), true
		return nil
	case json.Delim('{'):
	default:
		return errNotAnExport
	}
	for decoder.More() {
		if err := in.findMember(decoder, span); err != nil {
			return describe(err)
		}
	}
	return describe(finish(decoder))
}

func (in *Input) findMember(decoder *json.Decoder, span func(from, to int64) func() (io.ReadCloser, error)) error {
	key, err := decoder.Token()
	if err != nil {
		return err
	}
	switch name, _ := key.(string); name {
	case "format", "version":
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		return json.Unmarshal(fmt.Appendf(nil, "{%q:%s}", name, value), &in.manifest)
	default:
		value, err := decoder.Token()
		opener, isContainer := value.(json.Delim)
		if err != nil || !isContainer {
			return err
		}
		from := decoder.InputOffset() - 1
		for decoder.More() {
			if opener == '{' {
				_, _ = decoder.Token() // the value's error is the same
			}
			if err := decoder.Decode(new(json.RawMessage)); err != nil {
				return err
			}
		}
		if _, err := decoder.Token(); err != nil {
			return err
		}
		in.sections[name] = span(from, decoder.InputOffset())
		return nil
	}
}

// finish reads the end of the outermost value, and checks that nothing follows.
func finish(decoder *json.Decoder) error {
	if _, err := decoder.Token(); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more text follows the JSON; import one export at a time")
	}
	return nil
}

// each visits the rows of a section, if the export has it.
func each[T any](in *Input, section string, visit func(*T) error) error {
	open := in.sections[section]
	if open == nil {
		return nil
	}
	r, err := open()
	if err != nil {
		return err
	}
	defer r.Close()
	decoder := json.NewDecoder(textfile.NewReader(bufio.NewReaderSize(r, 64<<10)))
	if first, _ := decoder.Token(); first != json.Delim('[') {
		return fmt.Errorf("%s: its %s are not a JSON list", in.name, section)
	}
	for n := 1; decoder.More(); n++ {
		var row T
		if err := decoder.Decode(&row); err != nil {
			return fmt.Errorf("%s: row %d of %s: %w", in.name, n, section, describe(err))
		}
		if err := visit(&row); err != nil {
			return fmt.Errorf("%s: row %d of %s: %w", in.name, n, section, err)
		}
	}
	if err := describe(finish(decoder)); err != nil {
		return fmt.Errorf("%s: %s: %w", in.name, section, err)
	}
	return nil
}

func describe(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return fmt.Errorf("it is a JSON %s, and must be an object", mismatch.Value)
		}
		return fmt.Errorf("%q cannot be a JSON %s", mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:], mismatch.Value)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || err != nil && strings.Contains(err.Error(), "unexpected end") {
		return errors.New("the JSON is cut off; copy or export it again")
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("not valid JSON: %w", err)
	}
	return err
}
