package vault

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/system/git"
	"lore/internal/system/litter"
	"lore/internal/system/safefile"
)

//go:embed starter/*.md
var starter embed.FS

// Folders lists the folders of a new vault.
func Folders() []string {
	return strings.Fields(`sessions subsystems decisions dead-ends lessons deferred radar collaboration specs plans designs inbox
		briefings reviews gotchas audits tools templates .templates`)
}

// StarterPages lists the files of a new vault.
func StarterPages() []string {
	return []string{"README.md", "glossary.md", "phases.md", "harvest-protocol.md", pendingFile}
}

// CheckNew reports why a vault should not be made at the root.
func (v *Vault) CheckNew(home string, allowOutsideHome, force bool) error {
	below, err := filepath.Rel(resolved(home), resolved(v.Root))
	if !allowOutsideHome && (home == "" || err != nil || !filepath.IsLocal(below)) {
		return fmt.Errorf("%s is outside your home folder; add --allow-outside-home if you mean that", v.Root)
	}
	entries, err := os.ReadDir(v.Root)
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return litter.Is(entry.Name()) })
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("%s cannot be a vault: %w", v.Root, errors.Unwrap(err))
	case below == ".":
		return errors.New("your home folder itself cannot be a vault, since sync would commit all of it; name a folder in it")
	case len(entries) > 0 && !force:
		return fmt.Errorf("%s is not empty; add --force to make it a vault, which keeps its notes and replaces the starter pages", v.Root)
	}
	return nil
}

// resolved follows the links in as much of a path as exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}

// Init lays the vault out and makes it a repository with the guard. It commits nothing.
func (v *Vault) Init() error {
	if _, err := (git.Repo{}).Run("version"); err != nil {
		return err
	}
	for _, folder := range Folders() {
		if err := os.MkdirAll(v.abs(folder), 0o777); err != nil {
			return err
		}
	}
	return v.locked(func() error {
		for _, name := range StarterPages() {
			if err := v.writeStarter(name); err != nil {
				return err
			}
		}
		undated := Vault{}
		for _, k := range kinds {
			if err := undated.render(&Draft{Kind: k, Title: "Title"}, "# Title\n\n").Save(v.abs(".templates/" + k.Name + ".md")); err != nil {
				return err
			}
		}
		if _, err := v.git().Run("init", "--quiet"); err != nil {
			return err
		}
		v.repairGuard(true)
		if err := v.ignoreLitter(); err != nil {
			return err
		}
		return v.setUpMerging()
	})
}

func starterText(name string) ([]byte, error) {
	text, err := starter.ReadFile("starter/" + name)
	for _, k := range kinds {
		if name == "glossary.md" && k.Statuses != nil {
			text = fmt.Appendf(text, "| %s | `%s` |\n", k.Name, strings.Join(k.Statuses, "`, `"))
		}
	}
	return text, err
}

// writeStarter never replaces the pending harvest, and keeps a copy of any other page that it does.
func (v *Vault) writeStarter(name string) error {
	text, err := starterText(name)
	if err != nil {
		return err
	}
	path := v.abs(name)
	if old, _ := os.ReadFile(path); bytes.Equal(old, text) || name == pendingFile && exists(path) {
		return nil
	}
	if exists(path) {
		kept := path + ".bak"
		for n := 2; exists(kept); n++ {
			kept = fmt.Sprintf("%s.%d.bak", path, n)
		}
		if err := safefile.Rename(path, kept); err != nil {
			return err
		}
		v.warnf("the old %s is now %s", name, filepath.Base(kept))
	}
	return safefile.Replace(path, text)
}
