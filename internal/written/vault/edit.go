package vault

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"lore/internal/system/safefile"
	"lore/internal/written/page"
)

// editFile changes any markdown file, under the lock of the vault that it is in. known is
// the user's vault; another is recognised by what it holds.
func editFile(path, known string, change func(*page.Page) error) error {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		_, err = page.Read(path)
		return err
	}
	known, _ = filepath.EvalSymlinks(known) // there may be none
	root := filepath.Dir(resolved)
	for dir, below := root, ""; dir != below; dir, below = filepath.Dir(dir), dir {
		if dir == known || Exists(dir, false) {
			root = dir
			break
		}
	}
	return safefile.Locked(root, func() error {
		p, err := page.Read(path)
		if err != nil {
			return fmt.Errorf("%w; it was left as it is", err)
		}
		if err := change(p); err != nil {
			return err
		}
		return p.Save(path)
	})
}

// Patch adds text to the end of a section of the note at path, an absolute one.
func Patch(path, knownVault, section, text string) error {
	section = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(section), "## "))
	switch {
	case strings.TrimSpace(text) == "":
		return errors.New("the text is empty; give it with --text, or on standard input")
	case section == "" || strings.ContainsAny(section, "\r\n"):
		return errors.New("the section's name must be one line, and not empty")
	}
	return editFile(path, knownVault, func(p *page.Page) error {
		p.Append(section, text)
		return nil
	})
}

// SetStatus sets the status of the note at path, if its type allows that.
func SetStatus(path, knownVault, status string) error {
	return editFile(path, knownVault, func(p *page.Page) error {
		if !isMarkdown(path) && !p.Has("status") && !p.Has("type") {
			return fmt.Errorf("%s is not a markdown note", path)
		}
		kind := KindNamed(p.Word("type"))
		status = strings.TrimSpace(status)
		if kind != nil && kind.Statuses != nil {
			status = strings.ToLower(status)
		}
		if err := kind.checkStatus(status); err != nil {
			return err
		}
		if status == "" {
			return errors.New("the status is empty")
		}
		p.Set("status", status)
		return nil
	})
}
