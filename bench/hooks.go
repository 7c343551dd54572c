package main

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"strings"
	"time"
)

const loreSessionStart = "lore: SessionStart hook"

type payload struct {
	Event   string `json:"hook_event_name"`
	Session string `json:"session_id"`
	Dir     string `json:"cwd"`
	Tool    string `json:"tool_name,omitempty"`
	Error   string `json:"error,omitempty"`
}

// timeHooks runs them in the project with the most sessions.
func (b *bench) timeHooks() error {
	out, err := b.output(b.lore, "sql", "--format", "csv", "SELECT project_path FROM sessions GROUP BY 1 ORDER BY count(*) DESC LIMIT 1")
	rows, csvErr := csv.NewReader(strings.NewReader(out)).ReadAll()
	if err != nil || csvErr != nil || len(rows) < 2 {
		return cmp.Or(err, csvErr, errors.New("the history has no project to be briefed on"))
	}
	start, startErr := json.Marshal(payload{Event: "SessionStart", Session: "bench", Dir: rows[1][0]})
	failure, failureErr := json.Marshal(payload{"PostToolUseFailure", "bench", rows[1][0], "Bash", "Exit code 1\nerror: the flux capacitor is not charged"})
	if err := cmp.Or(startErr, failureErr); err != nil {
		return err
	}
	for i := range 9 {
		out, err := b.timeWithInput(loreSessionStart, string(start), b.lore, "hook")
		if err != nil || !strings.Contains(out, "Last sessions") {
			return cmp.Or(err, errors.New("the briefing has no sessions"))
		}
		if i == 0 {
			time.Sleep(time.Second) // the first starts a worker, which must not share the cores with the rest
		}
		if _, err := b.timeWithInput("lore: hook for a failure never seen", string(failure), b.lore, "hook"); err != nil {
			return err
		}
	}
	return nil
}
