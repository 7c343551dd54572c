package main

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"lore"
	"lore/internal/answer/deadend"
	"lore/internal/system/project"
	"lore/internal/text/diff"
)

const (
	loreSessionStart = "lore: SessionStart hook"
	loreBeforeEdit   = "lore: PreToolUse hook, "
	loreOnPrompt     = "lore: UserPromptSubmit hook, "
)

type payload struct {
	Event    string    `json:"hook_event_name"`
	Session  string    `json:"session_id"`
	Dir      string    `json:"cwd"`
	Tool     string    `json:"tool_name,omitempty"`
	Input    *input    `json:"tool_input,omitempty"`
	Response *response `json:"tool_response,omitempty"`
	Error    string    `json:"error,omitempty"`
	Prompt   string    `json:"prompt,omitempty"`
}

// An input is that of an edit, or of a command.
type input struct {
	Path    string `json:"file_path,omitempty"`
	Before  string `json:"old_string"`
	After   string `json:"new_string"`
	Command string `json:"command,omitempty"`
}

type response struct {
	Stdout string `json:"stdout"`
}

const mostChangedFile = "SELECT input_summary FROM tool_calls WHERE tool_name = 'Edit' GROUP BY 1 ORDER BY count(*) DESC LIMIT 1"

// query returns the rows of a query on the bench's store, after one that names the columns.
func (b *bench) query(query string) ([][]string, error) {
	out, err := b.output(b.lore, "sql", "--format", "csv", query)
	if err != nil {
		return nil, err
	}
	return csv.NewReader(strings.NewReader(out)).ReadAll()
}

// firstRow returns that of a query on the bench's store.
func (b *bench) firstRow(query string) ([]string, error) {
	rows, err := b.query(query)
	if err != nil {
		return nil, err
	}
	if len(rows) < 2 {
		return nil, errors.New("the history has nothing for: " + query)
	}
	return rows[1], nil
}

// repeatedEdit returns the newest dead end's first change, or nil if there is none.
func (b *bench) repeatedEdit() (*input, error) {
	var found struct {
		DeadEnds []deadend.DeadEnd `json:"dead_ends"`
	}
	out, err := b.output(b.lore, "dead-ends", "--json", "--limit", "1")
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(out), &found); err != nil || len(found.DeadEnds) == 0 {
		return nil, err
	}
	d := found.DeadEnds[0]
	h := diff.Parse(d.Changes[0].Diff)
	return &input{Path: project.Join(d.ProjectPath, d.Changes[0].Path), Before: strings.Join(h.Removed, "\n"), After: strings.Join(h.Added, "\n")}, nil
}

// installLauncher puts the plugin's launcher in place as lore setup would, and returns its path.
func (b *bench) installLauncher() (string, error) {
	script, err := fs.ReadFile(lore.Marketplace(), "plugin/bin/lore")
	if err != nil {
		return "", err
	}
	launcher := filepath.Join(b.home, "launcher")
	if err := os.WriteFile(launcher, script, 0o700); err != nil {
		return "", err
	}
	return launcher, os.WriteFile(filepath.Join(b.loreHome(), "binary-path"), []byte(b.lore+"\n"), 0o600)
}

// awaitWorker waits for the one that a hook started, which must not share the cores with what is timed.
func (b *bench) awaitWorker() error {
	time.Sleep(200 * time.Millisecond)
	_, err := b.output(b.lore, "index") // which waits for its lock
	time.Sleep(500 * time.Millisecond)
	return err
}

// timeHooks runs them as the plugin does, with a vault, in the project with the most sessions.
func (b *bench) timeHooks() error {
	launcher, err := b.installLauncher()
	if err != nil {
		return err
	}
	defer func() { b.vault = "" }()
	dir, err := b.firstRow("SELECT project_path FROM sessions GROUP BY 1 ORDER BY count(*) DESC LIMIT 1")
	if err != nil {
		return err
	}
	file, err := b.firstRow(mostChangedFile)
	if err != nil {
		return err
	}
	long, err := b.firstRow("SELECT text FROM messages WHERE type = 'prompt' AND length(text) BETWEEN 400 AND 4000 AND text GLOB '[A-Z]*' ORDER BY text LIMIT 1")
	if err != nil {
		return err
	}
	repeated, err := b.repeatedEdit()
	if err != nil {
		return err
	}
	type hook struct {
		name, wanted string
		notes        int // in the vault
		payload
	}
	jobs := []hook{
		{loreSessionStart, ", session ", usualNotes, payload{Event: "SessionStart"}},
		{loreSessionStart + ", with 10,000 notes", "Vault ", vaultNotes, payload{Event: "SessionStart"}},
		{"lore: hook for a failure never seen", "", usualNotes, payload{Event: "PostToolUseFailure", Tool: "Bash", Error: "Exit code 1\nerror: the flux capacitor is not charged"}},
		{"lore: hook after a piped test that passed", "", usualNotes, payload{Event: "PostToolUse", Tool: "Bash", Input: &input{Command: "go test ./... 2>&1 | tail"}, Response: &response{"ok  \tshop\t0.1s"}}},
		{loreBeforeEdit + "the most changed file", "", usualNotes, payload{Event: "PreToolUse", Tool: "Edit", Input: &input{Path: file[0], Before: "flux = 1", After: "flux = 2"}}},
		{loreOnPrompt + "a question", "", usualNotes, payload{Event: "UserPromptSubmit", Prompt: "Why does the session cache return old messages after the template is rendered?"}},
		{loreOnPrompt + "a long prompt", "", usualNotes, payload{Event: "UserPromptSubmit", Prompt: long[0]}},
	}
	if repeated != nil {
		jobs = append(jobs, hook{loreBeforeEdit + "a dead end", "Much the same", usualNotes, payload{Event: "PreToolUse", Tool: "Edit", Input: repeated}})
	}
	for i := range 9 {
		for n, j := range jobs {
			j.Session, j.Dir = fmt.Sprint("bench-", time.Now().UnixNano()), dir[0] // to which nothing has been said
			if b.vault, err = b.vaultOf(j.notes); err != nil {
				return err
			}
			text, err := json.Marshal(j.payload)
			if err != nil {
				return err
			}
			out, err := b.timeWithInput(j.name, string(text), launcher, "hook")
			if err != nil {
				return err
			}
			if !strings.Contains(out, j.wanted) {
				return fmt.Errorf("%s did not say %q", j.name, j.wanted)
			}
			if i+n > 0 || b.isUpgrading {
				continue
			}
			if err := b.awaitWorker(); err != nil {
				return err
			}
		}
	}
	return nil
}
