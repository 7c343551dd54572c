package revision

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"lore/internal/system/safefile"
)

// A Destination is where a version is to be written, and on what terms.
type Destination struct {
	Path         string // a file, or a folder to put it in
	AllowPartial bool

	// Confirm is called before a file that differs is replaced. Its error stops that.
	Confirm func(path string) error
}

// Outcome is what restoring did.
type Outcome string

// The outcomes.
const (
	Created   Outcome = "created"
	Replaced  Outcome = "replaced"
	Unchanged Outcome = "unchanged"
)

// Restored says where a version went.
type Restored struct {
	*Content
	To       string  `json:"restored_to"`
	Outcome  Outcome `json:"outcome"`
	KeptCRLF bool    `json:"kept_crlf"` // the record does not tell the line ends, so they are those of the file that was there
}

// Restore writes a version in one step. A file that it replaces keeps its mode.
func (c *Content) Restore(to Destination) (*Restored, error) {
	if c.Partial && !to.AllowPartial {
		return nil, fmt.Errorf("version %s is partial: %s\nnothing was written; --partial writes what there is", c.ID, c.Reason)
	}
	if c.Partial && c.Text == "" {
		return nil, fmt.Errorf("nothing is left of version %s: %s", c.ID, c.Reason)
	}
	r, text := &Restored{Content: c, To: to.Path}, c.Text
	info, err := os.Stat(r.To)
	if err == nil && info.IsDir() {
		r.To = filepath.Join(r.To, path.Base(c.File.Path))
		info, err = os.Stat(r.To)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if err := os.MkdirAll(filepath.Dir(r.To), 0o755); err != nil {
			return nil, err
		}
		r.Outcome = Created
		return r, safefile.CreateAs(r.To, []byte(text), 0o644)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file, so nothing was written", r.To)
	}
	present, err := os.ReadFile(r.To)
	if err != nil {
		return nil, err
	}
	if c.endsUnknown && isCRLF(string(present)) {
		text = withCRLF(text)
		r.KeptCRLF, r.Bytes = text != c.Text, len(text)
	}
	r.Outcome = Unchanged
	if string(present) == text {
		return r, nil
	}
	if err := to.Confirm(r.To); err != nil {
		return nil, err
	}
	r.Outcome = Replaced
	return r, safefile.Replace(r.To, []byte(text))
}
