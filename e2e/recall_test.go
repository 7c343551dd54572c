//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
)

// recallScores types the real history's questions as first prompts, each in its own project, and returns a line
// in the form of the evaluations'. One that has no answer is typed in the largest project.
func (h home) recallScores() string {
	var questions []struct {
		Text, Kind string
		Sessions   []string
	}
	data, err := os.ReadFile(shared(h.T, "history/questions.json"))
	h.check(err)
	h.check(json.Unmarshal(data, &questions))
	largest := h.sqlite("SELECT project_path FROM sessions GROUP BY 1 ORDER BY count(*) DESC LIMIT 1")
	var asked, spoken, right, absent, silent float64
	for _, q := range questions {
		switch q.Kind {
		case "absent":
			absent++
			if len(h.recalled(largest, q.Text)) == 0 {
				silent++
			}
		case "why", "bug", "said":
			asked++
			cited := h.recalled(h.sqlite("SELECT cwd FROM sessions WHERE session_id = '"+q.Sessions[0]+"'"), q.Text)
			if len(cited) > 0 {
				spoken++
			}
			if slices.ContainsFunc(q.Sessions, func(id string) bool { return slices.Contains(cited, id[:8]) }) {
				right++
			}
		}
	}
	return fmt.Sprintf(`recall {"cites": %.1f, "right": %.1f, "silent": %.1f}`+"\n", 100*right/asked, 100*right/max(1, spoken), 100*silent/absent)
}

var citation = regexp.MustCompile(`lore session show (\w{8})`)

// recalled returns the short ids of the sessions that a prompt brings up in a new session.
func (h home) recalled(dir, prompt string) (sessions []string) {
	payload, err := json.Marshal(map[string]string{"hook_event_name": "UserPromptSubmit", "session_id": "new", "cwd": dir, "prompt": prompt})
	h.check(err)
	// On a busy machine a hook gives up at its deadline, and says so in the log. That is no judgement.
	const mostTries = 30
	log := h.path(".claude/lore/lore.log")
	var said []byte
	for try := 0; ; try++ {
		h.check(errors.Join(os.RemoveAll(h.path(".claude/lore/marks")), os.RemoveAll(log)))
		cmd := h.command(binary, "hook")
		cmd.Stdin = bytes.NewReader(payload)
		said, err = cmd.Output()
		h.check(err)
		logged, _ := os.ReadFile(log) // there is none if all went well
		if !bytes.Contains(logged, []byte("gave up")) {
			break
		}
		if try == mostTries {
			h.Fatalf("the hook never had time: %s", logged)
		}
	}
	for _, match := range citation.FindAllStringSubmatch(string(said), -1) {
		sessions = append(sessions, match[1])
	}
	return sessions
}
