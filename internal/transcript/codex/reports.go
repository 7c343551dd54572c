package codex

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"lore/internal/transcript"
)

// A subagent's report reaches its parent up to three times: in the result of wait_agent, in a
// <subagent_notification>, and in the result of close_agent. The first of them is kept.

// An agentStatus is an object once the subagent has finished, and until then a string.
type agentStatus struct {
	Completed string `json:"completed"`
}

// readNotification returns whether the text has a report.
func (p *parser) readNotification(text string) bool {
	body, isNotification := strings.CutPrefix(strings.TrimSpace(text), "<subagent_notification>")
	if !isNotification {
		return false
	}
	notification := lenient[struct {
		Path   string      `json:"agent_path"`
		ID     string      `json:"agent_id"`
		Status agentStatus `json:"status"`
	}]([]byte(strings.TrimSuffix(body, "</subagent_notification>")))
	subagent := cmp.Or(notification.ID, notification.Path)
	return p.addReports(map[string]agentStatus{subagent: notification.Status})
}

// readResultReports returns whether the output of a call is nothing but reports.
func (p *parser) readResultReports(tool string, args arguments, output string) bool {
	switch tool {
	case "wait_agent", "wait":
		return p.addReports(lenient[struct {
			Status map[string]agentStatus `json:"status"`
		}]([]byte(output)).Status)
	case "close_agent":
		closed := lenient[struct {
			Status agentStatus `json:"previous_status"`
		}]([]byte(output))
		return args.Target != "" && p.addReports(map[string]agentStatus{args.Target: closed.Status})
	}
	return false
}

// addReports returns whether there are subagents, and each has a report.
func (p *parser) addReports(bySubagent map[string]agentStatus) (allReported bool) {
	const remembered = 128
	allReported = len(bySubagent) > 0
	for i, subagent := range slices.Sorted(maps.Keys(bySubagent)) {
		report := transcript.NewReport(subagent, "", p.Scope, bySubagent[subagent].Completed)
		if report.Text == "" {
			allReported = false
			continue
		}
		if slices.Contains(p.Reports, report.UID) {
			continue
		}
		p.Reports = append(p.Reports[max(0, len(p.Reports)-remembered):], report.UID)
		report.Position, report.Offset = p.position(), p.line.Offset
		report.Seq += int64(1 + i) // after the record's own message
		p.batch.Messages = append(p.batch.Messages, report)
	}
	return allReported
}
