package safefile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"lore/internal/system/textfile"
)

// AppendLine adds a line to one of the user's own text files unless it has it, and makes the file if
// need be. It writes in place, so that the file keeps its owner and its hard and symbolic links.
func AppendLine(path, line string) error {
	dir := filepath.Dir(path)
	if _, err := os.Stat(dir); errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("there is no folder %s", dir)
	}
	return Locked(dir, func() error {
		if HasLine(path, line) {
			return nil
		}
		if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o200 == 0 {
			return fmt.Errorf("%s is read-only", path)
		}
		original, err := textfile.ReadBytes(path, 1)
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		added, err := textfile.Addition(original, line)
		if err != nil {
			return fmt.Errorf("%s %w", path, err)
		}
		return appendWhole(path, added, int64(len(original)))
	})
}

// appendWhole leaves the file at its former size if it cannot write all of data.
func appendWhole(path string, data []byte, size int64) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	if _, err := file.Write(data); err != nil {
		return errors.Join(err, file.Close(), os.Truncate(path, size))
	}
	return errors.Join(file.Sync(), file.Close())
}
