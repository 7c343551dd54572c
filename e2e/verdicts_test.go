//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lore/internal/text/shell"
)

// A checkRun is a build, a test or a linter whose own exit code was recorded.
type checkRun struct {
	command, output string
	failed          bool
}

// unpipedChecks reads a transcript for itself, since the store has only the ends of an output.
func unpipedChecks(h home, path string) (runs []checkRun) {
	data, err := os.ReadFile(path)
	h.check(err)
	commands := map[string]string{}
	for line := range strings.Lines(string(data)) {
		var record struct {
			Message struct {
				Content []struct {
					ID, Name, Content string
					Input             struct{ Command string }
					ResultOf          string `json:"tool_use_id"`
					IsError           bool   `json:"is_error"`
				}
			}
		}
		if !strings.Contains(line, "tool_use") || json.Unmarshal([]byte(line), &record) != nil {
			continue
		}
		for _, block := range record.Message.Content {
			if script := shell.Read(block.Input.Command); block.Name == "Bash" && script.Purpose == shell.Checks && !script.HidesFailure() && !strings.Contains(block.Input.Command, "|") {
				commands[block.ID] = block.Input.Command
			}
			output, hasExitCode := strings.CutPrefix(block.Content, "Exit code ")
			if hasExitCode {
				_, output, _ = strings.Cut(output, "\n")
			}
			if command := commands[block.ResultOf]; command != "" && block.IsError == hasExitCode && !strings.HasPrefix(output, "Command running in background") {
				runs = append(runs, checkRun{command, output, block.IsError})
			}
		}
	}
	return runs
}

// TestVerdictsOfTheRealHistory replays every unpiped check as if it had been piped through tail.
func TestVerdictsOfTheRealHistory(t *testing.T) {
	original, h := historyHome(t), newHome(t)
	paths, err := filepath.Glob(original.path(".claude/projects/*/*.jsonl"))
	h.check(err)
	var replay strings.Builder
	count := 0
	for _, path := range paths {
		for _, run := range unpipedChecks(original, path) {
			lines := strings.Split(strings.TrimRight(run.output, "\n"), "\n")
			command, _ := json.Marshal(strings.TrimSuffix(strings.TrimSpace(run.command), " 2>&1") + " 2>&1 | tail -20")
			output, _ := json.Marshal(strings.Join(lines[max(0, len(lines)-20):], "\n"))
			count++
			id := fmt.Sprintf("%s-%d", map[bool]string{false: "passed", true: "failed"}[run.failed], count)
			fmt.Fprintf(&replay, `{"type":"assistant","uuid":"c-%[1]s","message":{"content":[{"type":"tool_use","id":%[1]q,"name":"Bash","input":{"command":%[2]s}}]}}`+"\n", id, command)
			fmt.Fprintf(&replay, `{"type":"user","uuid":"r-%[1]s","message":{"content":[{"type":"tool_result","tool_use_id":%[1]q,"content":%[2]s}]}}`+"\n", id, output)
		}
	}
	h.writeText(".claude/projects/-w/replay.jsonl", replay.String())
	h.lore("index")
	tally := h.sqlite(`SELECT truth, count(*), sum(verdict = truth), sum(verdict NOT IN (truth, 'unknown'))
		FROM (SELECT substr(tool_use_id, 1, 6) AS truth, verdict FROM tool_calls) GROUP BY 1`)
	var right, wrong float64
	for row := range strings.Lines(tally) {
		var truth string
		var runs, isRight, isWrong float64
		_, err := fmt.Sscan(strings.ReplaceAll(row, "|", " "), &truth, &runs, &isRight, &isWrong)
		h.check(err)
		t.Logf("of %v that %s, %v are right and %v wrong", runs, truth, isRight, isWrong)
		right, wrong = right+isRight/runs/2, wrong+isWrong/runs/2
	}
	if right < 0.9 || wrong > 0.03 {
		t.Errorf("%.1f%% are right and %.1f%% wrong, with passes and failures weighed alike", 100*right, 100*wrong)
	}
}

func pipedScripts(project string) map[string][]turn {
	file := project + "/rate.conf"
	check := turn{tool: "Bash", input: map[string]any{"command": "sh check.sh 2>&1 | tail -20"}}
	return map[string][]turn{
		"mend the rate": {
			check, {tool: "Read", input: map[string]any{"file_path": file}},
			{tool: "Edit", input: map[string]any{"file_path": file, "old_string": "rate = 0", "new_string": "rate = 19"}}, check, {text: "Mended."},
		},
		"look again": {check, {text: "It fails."}},
	}
}

func TestTheRealClientHearsOfAFixBehindAPipe(t *testing.T) {
	offline(t, pipedScripts, func(c client) {
		plugin := []string{"--plugin-dir", repository(t) + "/plugin"}
		c.write("shop/rate.conf", "rate = 0\n")
		c.write("shop/check.sh", "grep -q 19 rate.conf && echo '1 passed in 0.1s' || { echo 'E   the standard rate is missing'; echo '1 failed in 0.1s'; exit 1; }\n")
		c.converse("Please mend the rate.", plugin...)
		equal(c.home, "the calls", c.sqlite("SELECT group_concat(outcome || ' ' || verdict) FROM tool_calls WHERE tool_name = 'Bash'"), "ok failed,ok passed")

		c.write("shop/rate.conf", "rate = 0\n")
		c.expect("the request after the command", c.converse("Please look again.", plugin...)[1], "the standard rate is missing", "It passed after:", "+rate = 19")
	})
}
