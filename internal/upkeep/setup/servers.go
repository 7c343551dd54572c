package setup

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"lore/internal/system/safefile"
	"lore/internal/system/textfile"
)

// A launch is how an agent starts an MCP server.
type launch struct {
	Command []string          `json:"command"`
	Env     map[string]string `json:"env"`
}

func (l launch) equals(other launch) bool {
	return slices.Equal(l.Command, other.Command) && maps.Equal(l.Env, other.Env)
}

// A listing is what a configuration says of the server named lore.
type listing struct {
	launch
	hasServer, hasSection bool
}

// A serverList reads and edits the text of an agent's configuration, and keeps the rest of it as it is.
type serverList interface {
	// blank is the text that a new file starts from.
	blank() string
	read(text string) (listing, error)
	// put adds the server, or changes its launch and keeps its other options.
	put(text string, l launch) (string, error)
	// remove takes out the server and, if asked to, a section that this leaves empty.
	remove(text string, withSection bool) (string, error)
}

// A serverFile is an agent's configuration, which need not exist.
type serverFile struct {
	listing
	path, text string
	list       serverList
}

func readServerFile(path string, list serverList) (*serverFile, error) {
	data, err := textfile.ReadBytes(path, 16)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	f := &serverFile{path: path, list: list}
	if f.text, err = textfile.Decode(data); err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	if strings.TrimSpace(f.text) == "" {
		f.text = list.blank()
	}
	if f.listing, err = list.read(f.text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func (f *serverFile) put(l launch) error {
	text, err := f.list.put(f.text, l)
	if err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	return f.save(text, l)
}

func (f *serverFile) remove(withSection, withFile bool) error {
	text, err := f.list.remove(f.text, withSection)
	if err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	if withFile && text == f.list.blank() && !safefile.IsLink(f.path) {
		return os.Remove(f.path)
	}
	return f.save(text, launch{})
}

// save reads the text back first, since an agent does not start with a broken configuration.
func (f *serverFile) save(text string, want launch) error {
	if now, err := f.list.read(text); err != nil || !now.equals(want) {
		return fmt.Errorf("%s is laid out in a way that lore cannot edit", f.path)
	}
	if !exists(f.path) {
		_, err := ensureFile(f.path, []byte(text), 0o600)
		return err
	}
	return safefile.ReplaceText(f.path, text)
}
