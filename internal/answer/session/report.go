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
func addReportsOfCopies(tx *store.Tx, thread []Entry) ([]Entry, error) {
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
		report := Entry{Thread: call.Thread, Type: transcript.Report, callID: call.callID}
		_, isFound, err := store.First(tx, `SELECT report.id, report.at, report.spawned, report.packed_uid FROM whole_message call CROSS JOIN message report
			WHERE call.id = ?1 AND call.outcome = 'ok' AND call.output = '' AND report.type = 'report' AND report.call_id = call.call_id
			AND report.source_id IN (SELECT source_id FROM placement WHERE message_id = ?1 AND source_id <> ?2)`,
			func(*Entry) []any {
				return []any{&report.Row, &report.At, &report.Spawned, (*store.PackedUID)(&report.uid)}
			}, call.Row, call.Source)
		if err != nil {
			return nil, err
		}
		if isFound {
			thread = append(thread, report)
		}
	}
	return thread, nil
}

func (e Entry) isReport() bool { return e.Type == transcript.Report }

// placeReports moves each report of a thread up to its call, and returns those calls by the
// report's row.
//
// A report that does not name its call is tied to the one that started its subagent. Only the first
// such report moves. A later one answers something that the subagent was told since, and stays put.
func placeReports(thread []Entry) (placed []Entry, callOf map[int64]Entry) {
	if !slices.ContainsFunc(thread, Entry.isReport) {
		return thread, nil
	}
	callOf = map[int64]Entry{}
	byID, bySubagent := map[string]Entry{}, map[string]Entry{}
	reportsOf := map[int64][]Entry{} // by the call's row
	var unmoved []Entry
	for _, e := range thread {
		if e.Type == transcript.Tool {
			byID[e.callID], bySubagent[e.Spawned] = e, e
		}
		if !e.isReport() {
			unmoved = append(unmoved, e)
			continue
		}
		call, isNamed := byID[e.callID]
		isNamed = isNamed && e.callID != "" && (call.Spawned == "" || call.Spawned == e.Spawned)
		isKnown := isNamed
		if !isNamed && e.Spawned != "" {
			call, isKnown = bySubagent[e.Spawned]
		}
		if isKnown {
			callOf[e.Row] = call
		}
		if isNamed || isKnown && len(reportsOf[call.Row]) == 0 {
			reportsOf[call.Row] = append(reportsOf[call.Row], e)
		} else {
			unmoved = append(unmoved, e)
		}
	}
	for _, e := range unmoved {
		placed = append(append(placed, e), reportsOf[e.Row]...)
	}
	return placed, callOf
}
