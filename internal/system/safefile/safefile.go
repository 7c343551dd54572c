// Package safefile replaces files so that a failure or a kill leaves the old ones whole, and
// locks folders so that two processes do not undo each other's edits.
package safefile

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// DraftPattern matches the name of a draft, which only a kill leaves behind. The next write in
// its folder removes it.
const DraftPattern = ".lore-*.tmp"

// A Draft is a finished file that waits beside the path that it is for.
type Draft struct {
	path, temporary string
	release         func() // ends the claim that keeps [Sweep] from it
}

// Sweep removes the drafts in a folder that no running process is working on.
func Sweep(dir string) {
	entries, _ := os.ReadDir(dir) // what cannot be removed does no harm
	for _, entry := range entries {
		if isDraft, _ := filepath.Match(DraftPattern, entry.Name()); isDraft && entry.Type().IsRegular() {
			removeAbandoned(filepath.Join(dir, entry.Name()))
		}
	}
}

func createClaimed(dir string) (file *os.File, release func(), err error) {
	for {
		if file, err = os.CreateTemp(dir, DraftPattern); err != nil {
			return nil, nil, err
		}
		release = claim(file)
		if _, err := os.Lstat(file.Name()); !errors.Is(err, os.ErrNotExist) {
			return file, release, nil
		}
		release() // another's sweep came before the claim
		_ = file.Close()
	}
}

// NewDraft writes what will replace path, readable by its owner alone. It follows a
// symbolic link at path, so that the link stays one.
func NewDraft(path string, write func(io.Writer) error) (Draft, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	Sweep(filepath.Dir(path))
	file, release, err := createClaimed(filepath.Dir(path))
	if err != nil {
		return Draft{}, Blame(path, err)
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	if err == nil {
		err = file.Sync()
	}
	closeErr := file.Close()
	if err == nil {
		err = closeErr
	}
	draft := Draft{path, file.Name(), release}
	if err != nil {
		draft.Discard()
	}
	return draft, Blame(path, err)
}

// Blame makes an error about a draft name a path that the user knows.
func Blame(path string, err error) error {
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		if isDraft, _ := filepath.Match(DraftPattern, filepath.Base(pathErr.Path)); isDraft {
			return &os.PathError{Op: "cannot write", Path: path, Err: pathErr.Err}
		}
	}
	return err
}

// Rename is [os.Rename] that tries again for two seconds, as Go's own tools do. Windows replaces no file
// while anyone reads it, and an indexer or a virus scanner often does.
func Rename(from, to string) error { return robustio.Rename(from, to) }

// Remove deletes a file, if it is there, with the same patience as [Rename].
func Remove(path string) error { return robustio.RemoveAll(path) }

// Commit puts the draft in its place.
func (d Draft) Commit() error {
	if err := Rename(d.temporary, d.path); err != nil {
		d.Discard()
		return err
	}
	d.release()
	// Not every system can sync a folder, and the file is in place either way.
	if dir, err := os.Open(filepath.Dir(d.path)); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
	return nil
}

// CommitNew is [Draft.Commit] for a path that must not exist.
func (d Draft) CommitNew() error {
	defer d.Discard()
	if err := os.Link(d.temporary, d.path); err == nil || errors.Is(err, os.ErrExist) {
		return err
	}
	if _, err := os.Lstat(d.path); err == nil { // the file system has no hard links
		return &os.PathError{Op: "create", Path: d.path, Err: os.ErrExist}
	}
	return d.Commit()
}

// Discard removes the draft, unless it was committed.
func (d Draft) Discard() {
	if d.temporary != "" {
		_ = os.Remove(d.temporary)
		d.release()
	}
}

// Write replaces path with what write gives.
func Write(path string, write func(io.Writer) error) error {
	draft, err := NewDraft(path, write)
	if err != nil {
		return err
	}
	return draft.Commit()
}

// Copy replaces to with the bytes of from.
func Copy(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return Write(to, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
}

// Scratch returns a file to work in, which the caller closes and removes. Where the system allows,
// it has no name already, so that a kill leaves nothing.
func Scratch(dir string) (*os.File, error) {
	Sweep(dir)
	file, err := os.CreateTemp(dir, DraftPattern)
	if err == nil {
		_ = os.Remove(file.Name())
	}
	return file, Blame(dir, err)
}
