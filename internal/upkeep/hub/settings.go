package hub

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/safefile"
	"lore/internal/system/textfile"
	"lore/internal/upkeep/hub/depot"
)

// The hub's files in lore's folder, besides [config.Config.HubFile].
const (
	StatusFile = "hub-status.json"
	LockFile   = "hub.lock"
)

const settingsVersion = 1

// Settings are hub.json: which hub the machine is in, and what the user lets it send and fetch. They
// are in a file so that they outlive the store.
type Settings struct {
	Version   int    `json:"version"`
	Place     string `json:"place"` // never with a password
	Person    string `json:"person"`
	Machine   string `json:"machine"`
	MachineID string `json:"machine_id"`

	// HasLeft says that the file stays only for a later joining: to keep what is held back so, and to take up
	// again what was left on this hub.
	HasLeft bool `json:"left,omitempty"`

	Share  Selection `json:"share"`
	Held   []Held    `json:"held_back,omitempty"`
	Follow Selection `json:"follow"`
}

// A Selection is some projects.
type Selection struct {
	All    bool          `json:"all"`
	Since  scope.Instant `json:"since,omitzero"` // for those that only All takes
	Named  []Choice      `json:"projects,omitempty"`
	Except []Choice      `json:"except,omitempty"`
}

// A Choice is a project that the user named.
type Choice struct {
	Key    string        `json:"key"`
	Folder string        `json:"folder,omitempty"` // if it had no identity, by which to know it once it has
	Since  scope.Instant `json:"since,omitzero"`
}

// Held is a session that is held back.
type Held struct {
	Agent   string `json:"agent"`
	Session string `json:"session_id"`
}

// takes reports whether the selection has the project that isOf knows the choices of, and from when.
func (s *Selection) takes(isOf func(Choice) bool) (since scope.Instant, ok bool) {
	if slices.ContainsFunc(s.Except, isOf) {
		return 0, false
	}
	for _, c := range s.Named {
		if isOf(c) { // of two that were merged since, the stricter holds
			since, ok = max(since, c.Since), true
		}
	}
	if ok {
		return since, true
	}
	return s.Since, s.All
}

// set takes a project in or out, in place of whatever was chosen for it before.
func (s *Selection) set(isOf func(Choice) bool, isTaken bool, choices ...Choice) {
	s.Named, s.Except = slices.DeleteFunc(s.Named, isOf), slices.DeleteFunc(s.Except, isOf)
	if isTaken {
		s.Named = append(s.Named, choices...)
	} else if s.All {
		s.Except = append(s.Except, choices...)
	}
}

func (s *Selection) isEmpty() bool { return !s.All && len(s.Named) == 0 }

func (s *Settings) machine() depot.Machine {
	return depot.Machine{ID: s.MachineID, Name: s.Machine, Person: s.Person}
}

func (s *Settings) follows(key string) bool {
	_, ok := s.Follow.takes(func(c Choice) bool { return c.Key == key })
	return ok || key == ""
}

// Load returns the settings, or nil if the machine is in no hub.
func Load(cfg *config.Config) (*Settings, error) {
	s, err := loadEvenIfLeft(cfg)
	if s == nil || s.HasLeft {
		return nil, err
	}
	return s, nil
}

func loadEvenIfLeft(cfg *config.Config) (*Settings, error) {
	path := cfg.HubFile()
	text, err := textfile.Read(path)
	if err != nil || text == "" {
		return nil, err
	}
	var s Settings
	err = textfile.DecodeJSON(text, &s)
	if s.Version > settingsVersion {
		return nil, fmt.Errorf("%s %w", path, store.ErrNewer)
	}
	if err == nil && (s.Place == "" || !depot.IsMachineID(s.MachineID) || !depot.IsName(s.Person) || !depot.IsName(s.Machine)) {
		err = errors.New(`it needs the "place", "person", "machine" and "machine_id" that lore hub join wrote`)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &s, nil
}

func joined(cfg *config.Config) (*Settings, error) {
	s, err := Load(cfg)
	if err == nil && s == nil {
		err = ErrNotJoined
	}
	return s, err
}

func (s *Settings) save(cfg *config.Config) error { return writeJSON(cfg.HubFile(), s) }

func writeJSON[T any](path string, value *T) error {
	return safefile.Write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	})
}
