package safefile

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"lore/internal/system/textfile"
)

// Replace writes one of the user's own files. It keeps its permissions, and a new one is
// readable by all.
func Replace(path string, data []byte) error { return ReplaceWith(path, writing(data)) }

// ReplaceWith is [Replace] for content that is too large to hold.
func ReplaceWith(path string, write func(io.Writer) error) error {
	mode := os.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
		if mode&0o200 == 0 {
			return fmt.Errorf("%s is read-only", path)
		}
	}
	return replace(path, write, mode)
}

// ReplaceAs is [Replace] with permissions of the caller's choosing.
func ReplaceAs(path string, data []byte, mode os.FileMode) error {
	return replace(path, writing(data), mode)
}

func replace(path string, write func(io.Writer) error, mode os.FileMode) error {
	draft, err := draftOf(path, write, mode)
	if err != nil {
		return err
	}
	return draft.Commit()
}

func writing(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

func draftOf(path string, write func(io.Writer) error, mode os.FileMode) (Draft, error) {
	draft, err := NewDraft(path, write)
	if err == nil {
		if err = os.Chmod(draft.temporary, mode); err != nil {
			draft.Discard()
		}
	}
	return draft, err
}

// CreateAs is [ReplaceAs] for a file that must not exist yet.
func CreateAs(path string, data []byte, mode os.FileMode) error {
	draft, err := draftOf(path, writing(data), mode)
	if err != nil {
		return err
	}
	return draft.CommitNew()
}

// Locked runs fn while no other process holds the lock of a folder. The lock is on the
// folder itself, so it leaves no file for git to find; where the system cannot do that,
// it is on a temporary file named after the folder.
func Locked(dir string, fn func() error) error { return locked(dir, (*flock.Flock).Lock, fn) }

// LockedUnless is [Locked], but stops waiting when ctx ends.
func LockedUnless(ctx context.Context, dir string, fn func() error) error {
	return locked(dir, func(lock *flock.Flock) error {
		_, err := lock.TryLockContext(ctx, 5*time.Millisecond)
		return err
	}, fn)
}

func locked(dir string, take func(*flock.Flock) error, fn func() error) error {
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if err := take(lock); err != nil {
		resolved, err := filepath.EvalSymlinks(dir)
		if err != nil {
			return err
		}
		lock = flock.New(filepath.Join(lockFolder(), fmt.Sprintf("lore-%.8x.lock", sha256.Sum256([]byte(strings.ToLower(resolved))))))
		if err := take(lock); err != nil {
			return fmt.Errorf("cannot lock %s: %w", dir, err)
		}
	}
	defer lock.Close()
	return fn()
}

// ReplaceText replaces a file with an edited copy of its text; see [textfile.Encode].
func ReplaceText(path, text string) error {
	original, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	data, err := textfile.Encode(text, original)
	if err != nil {
		return fmt.Errorf("%s %w", path, err)
	}
	return Replace(path, data)
}

// IsLink reports whether path is a symbolic link.
func IsLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&os.ModeSymlink != 0
}

// HasLine reports whether a small text file has a line, white space at its ends aside.
func HasLine(path, line string) bool {
	text, _ := textfile.Read(path) // one that cannot be read has none
	return slices.ContainsFunc(strings.Split(text, "\n"), func(have string) bool { return strings.TrimSpace(have) == line })
}

// EnsureLines adds to a file such as .gitignore those of some lines that it lacks.
func EnsureLines(path string, lines ...string) error {
	missing := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return HasLine(path, line) })
	if len(missing) == 0 {
		return nil
	}
	if IsLink(path) {
		return fmt.Errorf("%s is a symbolic link, which git does not follow either; add %q by hand", path, strings.Join(missing, "\n"))
	}
	data, err := textfile.ReadBytes(path, 1)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	// To git it is bytes, in whichever encoding, so long as that is not UTF-16.
	if slices.Contains(data, 0) {
		return fmt.Errorf("%s is not UTF-8 text, so git cannot read it; save it as UTF-8", path)
	}
	end := textfile.LineEnd(string(data))
	if len(data) > 0 && data[len(data)-1] != '\n' {
		data = append(data, end...)
	}
	return Replace(path, append(data, strings.Join(missing, end)+end...))
}
