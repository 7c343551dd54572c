package session

import (
	"slices"

	"lore/internal/store"
	"lore/internal/transcript"
)

// A Report is the rest of a message whose type is report: whose it is, and which call it answers.
type Report struct {
	Subagent      string `json:"subagent_id,omitempty"`
	CallID        string `json:"call_id,omitempty"`
	CallMessageID string `json:"call_message_id,omitempty"` // known only in a [Conversation]
}

// reportedReplies returns the rows of a subagent's replies that its session also has as reports.
func reportedReplies(tx *store.Tx, session int64, thread string) (map[int64]bool, error) {
	const ofSession = " FROM source s CROSS JOIN whole_message m ON m.source_id = s.id WHERE s.session_id = ?1"
	rows, err := store.Column[int64](tx, "SELECT m.id"+ofSession+" AND m.type = 'reply' AND m.thread = ?2 AND m.thread <> ''"+
		" AND "+TrimmedText("m")+" IN (SELECT m.text"+ofSession+" AND m.type = 'report')", session, thread)
	isReported := map[int64]bool{}
	for _, row := range rows {
		isReported[row] = true
	}
	return isReported, err
}

// TrimmedText is SQL for a message's text as a report of it would have it.
func TrimmedText(table string) string { return "trim(" + table + ".text, char(9, 10, 13, 32))" }

// addReportsOfCopies completes a transcript that an older lore read, and that cannot be read again.
// If a fork shares one of its calls, the report has moved from that call's output into the fork.
func addReportsOfCopies(tx *store.Tx, thread []entry) ([]entry, error) {
	isAnswered := map[string]bool{}
	for _, e := range thread {
		if e.isReport() {
			isAnswered[e.callID] = true
		}
	}
	for _, call := range thread {
		if call.action != transcript.Delegate || isAnswered[call.callID] {
			continue
		}
		report := entry{thread: call.thread, typeName: transcript.Report.String(), callID: call.callID}
		_, isFound, err := store.First(tx, `SELECT report.id, report.at, report.spawned FROM whole_message call CROSS JOIN message report
			WHERE call.id = ?1 AND call.outcome = 'ok' AND call.output = '' AND report.type = 'report' AND report.call_id = call.call_id
			AND report.source_id IN (SELECT source_id FROM placement WHERE message_id = ?1 AND source_id <> ?2)`,
			func(*entry) []any { return []any{&report.row, &report.at, &report.spawned} }, call.row, call.source)
		if err != nil {
			return nil, err
		}
		if isFound {
			thread = append(thread, report)
		}
	}
	return thread, nil
}

func (e entry) isReport() bool { return e.typeName == transcript.Report.String() }

// placeReports moves each report of a thread up to its call, and returns those calls by the
// report's row.
//
// A report that does not name its call is tied to the one that started its subagent. Only the first
// such report moves. A later one answers something that the subagent was told since, and stays put.
func placeReports(thread []entry) (placed []entry, callOf map[int64]entry) {
	if !slices.ContainsFunc(thread, entry.isReport) {
		return thread, nil
	}
	callOf = map[int64]entry{}
	byID, bySubagent := map[string]entry{}, map[string]entry{}
	reportsOf := map[int64][]entry{} // by the call's row
	var unmoved []entry
	for _, e := range thread {
		if e.typeName == transcript.Tool.String() {
			byID[e.callID], bySubagent[e.spawned] = e, e
		}
		if !e.isReport() {
			unmoved = append(unmoved, e)
			continue
		}
		call, isNamed := byID[e.callID]
		isNamed = isNamed && e.callID != "" && (call.spawned == "" || call.spawned == e.spawned)
		isKnown := isNamed
		if !isNamed && e.spawned != "" {
			call, isKnown = bySubagent[e.spawned]
		}
		if isKnown {
			callOf[e.row] = call
		}
		if isNamed || isKnown && len(reportsOf[call.row]) == 0 {
			reportsOf[call.row] = append(reportsOf[call.row], e)
		} else {
			unmoved = append(unmoved, e)
		}
	}
	for _, e := range unmoved {
		placed = append(append(placed, e), reportsOf[e.row]...)
	}
	return placed, callOf
}
