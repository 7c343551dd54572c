package setup

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"lore/internal/system/safefile"
	"lore/internal/system/textfile"
)

// readText returns a peer's file with its own line ends, or a blank text if there is nothing in it.
func readText(path, blank string) (string, error) {
	data, err := textfile.ReadBytes(path, 16)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return "", err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s %w", path, err)
	}
	if strings.TrimSpace(text) == "" {
		return blank, nil
	}
	return text, nil
}

func saveText(path, text string) error {
	if !exists(path) {
		_, err := ensureFile(path, []byte(text), 0o600)
		return err
	}
	return safefile.ReplaceText(path, text)
}

// saveOrRemove never removes a link, which the user must have made.
func saveOrRemove(path, text string, isNeedless bool) error {
	if isNeedless && !safefile.IsLink(path) {
		return os.Remove(path)
	}
	return saveText(path, text)
}
