package hooking

import (
	"encoding/json"

	"github.com/tailscale/hujson"

	"lore/internal/system/config"
	"lore/internal/system/textfile"
	"lore/internal/transcript/loose"
)

// A Registrant is an [Adapter] that setup can register lore with. Claude Code has a plugin instead.
type Registrant interface {
	Adapter

	// Registration describes the agent's settings, and what a hook that runs a command adds to them.
	// It changes nothing.
	Registration(*config.Config, Command) Registration
}

// A Registration says where an agent is given lore's hooks, MCP server and skill. Its files are edited,
// and its own commands not run: those cannot all undo a change, and it may be installed only in an editor.
type Registration struct {
	Title string
	Dir   string // the folder of its settings

	// It is taken to be installed if one of these programs is on the PATH, or one of these paths exists.
	Programs, Signs []string

	Servers Servers

	// It loads skills from these folders, and lore's goes in the first. ToolNames is a sentence for the
	// skill, on what lore's tools are called.
	SkillDirs []string
	ToolNames string

	// It has either entries in a file of the user's, or a file of lore's own.
	Entries Entries
	OwnFile OwnFile

	// ToApprove says what the user must do before hooks that are new or changed will run, if anything.
	ToApprove string

	// Obstacles, if set, lists what in its settings keeps the hooks from running. It is given the place
	// of lore's entry in each event's list.
	Obstacles func(places map[string]int) []Obstacle
}

// An Obstacle keeps hooks from running.
type Obstacle struct{ Detail, Remedy string }

// Servers is where and how an agent lists its MCP servers.
type Servers struct {
	Files []string // that may list the user's; lore's goes in the first
	Form  ServerForm
	Key   string // of the list, in JSON
	Blank string // the text that a new JSON file starts from, if not an empty object

	// Options are the members that a new entry needs besides its command, as a JSON object.
	Options string
}

// A ServerForm is how an entry gives its command.
type ServerForm int

// The forms.
const (
	CommandAndArgs ServerForm = iota // JSON with "command", "args" and "env"
	CommandList                      // JSON with a list in "command", and "environment"
	TOMLTable                        // Codex's
)

// Entries are lore's part of a JSON file whose "hooks" has a list for each event.
type Entries struct {
	File  string
	Blank string // the text that a new file starts from, if not an empty object
	List  []Entry

	// Placeholder, if set, takes the place of an entry that is removed from before others. The agent
	// knows those by their places.
	Placeholder string
}

// An Entry is an item of one event's list.
type Entry struct {
	Event string          `json:"event"`
	Value json.RawMessage `json:"value"`
}

// An OwnFile is one that lore writes whole.
type OwnFile struct {
	Path    string
	Content []byte
}

// A Handler is what runs for an event, in the form that most agents have taken from Claude Code.
type Handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Shell   string `json:"shell,omitempty"`
	Timeout int    `json:"timeout"`
}

// For returns the handler's entry for an event. matcher is an expression for the tools that it concerns, or "".
func (h Handler) For(event, matcher string) Entry {
	h.Type = "command"
	return Entry{event, Encode(struct {
		Matcher string    `json:"matcher,omitempty"`
		Hooks   []Handler `json:"hooks"`
	}{matcher, []Handler{h}})}
}

// Settings returns as much as can be read of a file of JSON, which may have comments.
func Settings[T any](path string) T {
	text, _ := textfile.Read(path) // setup and the agent both report one that cannot be read
	plain, _ := hujson.Standardize([]byte(text + "\n"))
	return loose.Decode[T](plain)
}

// SwitchedOff returns the obstacle of a setting that turns all hooks off, if it does.
func SwitchedOff(isOff bool, setting, file string) []Obstacle {
	if !isOff {
		return nil
	}
	return []Obstacle{{"all hooks are switched off", "take " + setting + " out of " + file}}
}
