package movein

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/safefile"
	"lore/internal/system/textfile"
)

// adoptSettings adds what the older files say to lore's own, which win where they differ.
// An ignore list that cannot be read is an error, or the first index would read what it
// was meant to keep out.
func adoptSettings(cfg *config.Config, tell func(string)) (changed bool, err error) {
	for _, old := range []struct {
		name, into string
		merge      func(own, older string) (string, error)
	}{
		{"lore/config.json", cfg.File(), mergeConfig}, {"mine.json", cfg.File(), mergeConfig}, {"miner.json", cfg.File(), mergeConfig},
		{"lore/.loreignore", cfg.IgnoreFile(), mergeLines}, {".mineignore", cfg.IgnoreFile(), mergeLines}, {".minerignore", cfg.IgnoreFile(), mergeLines},
	} {
		path := filepath.Join(cfg.ClaudeDir, old.name)
		// Those in lore/ are the plugin's only if the database beside them is.
		if strings.HasPrefix(old.name, "lore/") && !errors.Is(store.Recognise(store.PathIn(filepath.Dir(path))), store.ErrForeign) {
			continue
		}
		own, err := textfile.Read(old.into)
		if err != nil {
			return changed, err
		}
		merged, err := textfile.Read(path)
		if err == nil {
			merged, err = old.merge(own, merged)
		}
		switch {
		case err != nil && old.into == cfg.IgnoreFile():
			return changed, err
		case err != nil:
			tell(fmt.Sprintf("%s is left out of lore's settings: %v", path, err))
		case merged != own:
			if err := save(old.into, merged); err != nil {
				return changed, err
			}
			changed = true
			tell("added " + path + " to " + old.into)
		}
	}
	return changed, nil
}

func save(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	original, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	data, err := textfile.Encode(text, original)
	if err != nil {
		return fmt.Errorf("%s %w", path, err)
	}
	return safefile.ReplaceAs(path, data, 0o600)
}

// mergeConfig takes only the plugin's switches.
func mergeConfig(own, older string) (string, error) {
	settings, old := map[string]json.RawMessage{}, map[string]json.RawMessage{}
	if err := textfile.DecodeJSON(own, &settings); err != nil {
		return own, err
	}
	if err := textfile.DecodeJSON(older, &old); err != nil || settings == nil {
		return own, err
	}
	had := len(settings)
	for _, name := range config.PluginSwitches() {
		if key := string(name); settings[key] == nil && old[key] != nil {
			settings[key] = old[key]
		}
	}
	if len(settings) == had {
		return own, nil
	}
	merged, err := json.MarshalIndent(settings, "", "  ")
	return string(merged) + "\n", err
}

func mergeLines(own, older string) (string, error) {
	has := strings.Split(own, "\n")
	for line := range strings.SplitSeq(older, "\n") {
		if strings.TrimSpace(line) != "" && !slices.Contains(has, line) {
			has = append(has, line)
			if own != "" && !strings.HasSuffix(own, "\n") {
				own += "\n"
			}
			own += line + "\n"
		}
	}
	return own, nil
}
