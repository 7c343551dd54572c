// Package config owns where things are and what the user has set: the environment,
// config.json and .loreignore.
package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"lore/internal/system/price"
	"lore/internal/system/samepath"
	"lore/internal/system/textfile"
)

// Config is everything that lore is told from outside.
type Config struct {
	Home           string   // the user's home folder; may be empty
	ClaudeDir      string   // Claude Code's folder
	ClaudeProjects []string // the folders that hold its transcripts
	Unavailable    []string // those of the user's own that are not there now
	StateDir       string   // lore's own folder

	// Environment has the variables that decided these places, for a service to be given.
	Environment []string
	XDGConfig   string
	ClaudeState string // .claude.json, which lists the user's MCP servers

	CacheDir string // lore's part of the user's cache folder
	Model    string // the folder of the user's own embedding model, if any
	Hub      string // where to download the default one, if not from huggingface.co
	HubToken string // for that hub, if any

	Vault        string
	VaultIsNamed bool // by the user, and not only where one would be

	KeepDeleted bool
	Prices      *price.Overrides
	Ignore      Ignore

	machine, person string // if the user named them
	hubPerson       string

	BriefingChars int
	off           []Switch

	Warnings []string

	getenv func(string) string
}

// file is config.json.
type file struct {
	KeepDeleted    *bool             `json:"keep_deleted"`
	BriefingChars  *int              `json:"briefing_chars"`
	Machine        string            `json:"machine"`
	Person         string            `json:"person"`
	TranscriptDirs []string          `json:"transcript_dirs"`
	Prices         []json.RawMessage `json:"prices"`
}

// Load reads the configuration for the environment that getenv describes.
func Load(getenv func(string) string) (*Config, error) {
	cfg := Locate(getenv)
	if err := cfg.CheckPlaces(); err != nil {
		return nil, err
	}
	path := cfg.File()
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	if err := cfg.apply(path, text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	cfg.takeHubNames()
	cfg.loadUpdatedPrices()
	if text, err = textfile.Read(cfg.IgnoreFile()); err != nil {
		return nil, err
	}
	cfg.Ignore = cfg.parseIgnore(text)
	return cfg, nil
}

// Place returns the path in an agent's variable, or else a default one, which may start with ~/.
// It is empty if neither can be told.
func (c *Config) Place(variable, usual string) string {
	if c.getenv != nil && variable != "" && c.getenv(variable) != "" {
		path := c.AbsPath(c.getenv(variable))
		c.keepForService(variable, path)
		return path
	}
	if usual == "" || c.Home == "" && strings.HasPrefix(usual, "~") {
		return ""
	}
	return c.AbsPath(usual)
}

func (c *Config) keepForService(variable, value string) {
	if entry := variable + "=" + value; !slices.Contains(c.Environment, entry) {
		c.Environment = append(c.Environment, entry)
	}
}

// CheckPlaces reports whether [Locate] could tell where things are.
func (c *Config) CheckPlaces() error {
	if c.ClaudeDir == "" {
		return errors.New("cannot find Claude Code's folder: set HOME or CLAUDE_CONFIG_DIR")
	}
	return nil
}

// File returns the path of config.json, which need not exist.
func (c *Config) File() string { return filepath.Join(c.StateDir, "config.json") }

// IgnoreFile returns the path of .loreignore, which need not exist.
func (c *Config) IgnoreFile() string { return filepath.Join(c.StateDir, ".loreignore") }

func homeDir(getenv func(string) string) string {
	if filepath.Separator == '\\' {
		return cmp.Or(getenv("USERPROFILE"), getenv("HOME"))
	}
	return getenv("HOME")
}

// Locate says where things are, and reads no file. A folder that cannot be told is empty.
func Locate(getenv func(string) string) *Config {
	c := &Config{Home: homeDir(getenv), getenv: getenv, KeepDeleted: true, Prices: &price.Overrides{}, BriefingChars: usualBriefing}
	fromEnv := func(name string) string { return c.Place(name, "") }
	c.ClaudeDir, c.Vault, c.VaultIsNamed = fromEnv("CLAUDE_CONFIG_DIR"), fromEnv("LORE_VAULT"), getenv("LORE_VAULT") != ""
	c.ClaudeState = filepath.Join(cmp.Or(c.ClaudeDir, fromEnv("HOME"), c.Home), ".claude.json")
	c.XDGConfig = cmp.Or(fromEnv("XDG_CONFIG_HOME"), c.AbsPath("~/.config"))
	if c.Home != "" {
		c.ClaudeDir, c.Vault = cmp.Or(c.ClaudeDir, c.AbsPath("~/.claude")), cmp.Or(c.Vault, c.AbsPath("~/lore"))
	}
	c.Model, c.Hub, c.CacheDir = fromEnv("LORE_MODEL"), getenv("HF_ENDPOINT"), c.cacheDir(getenv)
	c.HubToken = getenv("HF_TOKEN")
	c.StateDir = cmp.Or(fromEnv("LORE_HOME"), filepath.Join(c.ClaudeDir, "lore"))
	c.ClaudeProjects = []string{cmp.Or(fromEnv("CLAUDE_PROJECTS_DIR"), filepath.Join(c.ClaudeDir, "projects"))}

	// Some 1.0 releases wrote to the XDG folder.
	if xdg := c.AbsPath("~/.config/claude/projects"); getenv("CLAUDE_CONFIG_DIR")+getenv("CLAUDE_PROJECTS_DIR") == "" && isDir(xdg) {
		c.ClaudeProjects = append(c.ClaudeProjects, xdg)
	}
	return c
}

// cacheDir follows os.UserCacheDir, which cannot be given an environment.
func (c *Config) cacheDir(getenv func(string) string) string {
	variable, usual := "XDG_CACHE_HOME", ".cache"
	switch runtime.GOOS {
	case "darwin":
		variable, usual = "", "Library/Caches"
	case "windows":
		variable, usual = "LocalAppData", "AppData/Local"
	}
	dir := getenv(variable)
	switch {
	case filepath.IsAbs(dir):
		c.Environment = append(c.Environment, variable+"="+dir)
		return filepath.Join(dir, "lore")
	case c.Home != "":
		return filepath.Join(c.AbsPath("~"), usual, "lore")
	}
	return ""
}

func (c *Config) apply(path, text string) error {
	var f file
	var keys map[string]json.RawMessage
	if err := textfile.DecodeJSON(text, &f); err != nil {
		return err
	}
	if err := textfile.DecodeJSON(text, &keys); err != nil {
		return err
	}
	c.machine, c.person = strings.TrimSpace(f.Machine), strings.TrimSpace(f.Person)
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if !c.applySwitch(path, key, keys[key]) && !slices.Contains([]string{"keep_deleted", "transcript_dirs", "prices", "briefing_chars", "machine", "person"}, strings.ToLower(key)) {
			c.warn("%s: unknown setting %q is ignored", path, key)
		}
	}
	if f.BriefingChars != nil {
		c.applyBriefingSize(path, *f.BriefingChars)
	}
	if f.KeepDeleted != nil {
		c.KeepDeleted = *f.KeepDeleted
	}
	for _, dir := range f.TranscriptDirs {
		if err := c.addTranscriptDir(path, strings.TrimSpace(dir)); err != nil {
			return err
		}
	}
	for i, raw := range f.Prices {
		entry, err := price.ParseEntry(raw)
		if err != nil {
			return fmt.Errorf(`entry %d of "prices": %w`, i+1, err)
		}
		c.Prices.Own = append(c.Prices.Own, entry)
	}
	return nil
}

func (c *Config) addTranscriptDir(configPath, dir string) error {
	dir = expandHome(dir, c.Home)
	if !filepath.IsAbs(dir) {
		return fmt.Errorf(`%q in "transcript_dirs" must be an absolute path, or start with ~/`, dir)
	}
	if projects := filepath.Join(dir, "projects"); isDir(projects) {
		dir = projects
	} else if !isDir(dir) {
		c.warn(`%s: %s in "transcript_dirs" is not a folder`, configPath, dir)
		c.Unavailable = append(c.Unavailable, filepath.Clean(dir))
	}
	c.ClaudeProjects = append(c.ClaudeProjects, filepath.Clean(dir))
	return nil
}

func (c *Config) warn(format string, args ...any) {
	c.Warnings = append(c.Warnings, fmt.Sprintf(format, args...))
}

// AbsPath resolves a path that the user typed, which may start with ~.
func (c *Config) AbsPath(path string) string {
	path = expandHome(path, c.Home)
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// FilterPath is [Config.AbsPath] for a path in a filter. Those come from agents and web forms too,
// where no shell has expanded variables, and may be another system's.
func (c *Config) FilterPath(typed string) string {
	path := c.AbsPath(typed)
	if _, err := os.Lstat(path); err == nil {
		return path
	}
	expanded := samepath.Expand(typed, c.Home, c.lookup)
	if samepath.IsAbs(expanded) {
		return expanded
	}
	return c.AbsPath(expanded)
}

// lookup finds a variable in a path. Either system's name for the home folder works on both.
func (c *Config) lookup(name string) (value string, isSet bool) {
	if c.getenv != nil {
		value = c.getenv(name)
	}
	if value == "" && (name == "HOME" || strings.EqualFold(name, "USERPROFILE")) {
		value = c.Home
	}
	return value, value != ""
}

func expandHome(path, home string) string {
	if home != "" && (path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`)) {
		return home + path[1:]
	}
	return path
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
