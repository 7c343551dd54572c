package search

import (
	"math"

	"lore/internal/answer/session"
	"lore/internal/index/fulltext"
	"lore/internal/store"
	"lore/internal/transcript"
)

// dropRepeatedReports drops a subagent's reply where the report that repeats it was found too. The
// report stands for both, since it opens beside the call that asked for it.
func (s *search) dropRepeatedReports(found *candidates) error {
	reports := map[uint32][]*candidate{} // by session
	for i := range found.messages {
		if m := &found.messages[i]; m.kind() == transcript.Report {
			reports[m.Session] = append(reports[m.Session], m)
		}
	}
	if len(reports) == 0 {
		return nil
	}
	isRepeated := map[uint32]bool{}
	for i := range found.messages {
		m := &found.messages[i]
		if m.kind() != transcript.Reply || m.Flags&fulltext.InSubagent == 0 {
			continue
		}
		isSame, err := s.isAmong(m, reports[m.Session])
		if err != nil {
			return err
		}
		if isSame {
			isRepeated[m.id] = true
		}
	}
	found.keep(func(m *candidate) bool { return !isRepeated[m.id] })
	return nil
}

// isAmong reads only the reports of about the reply's size. A long one of just that size, which matches
// the same words, is taken for the repeat unread: reading them all would double the time of a search.
func (s *search) isAmong(reply *candidate, reports []*candidate) (bool, error) {
	const mostTrimmed = 4 // bytes of white space around a reply
	const long = 500
	for _, report := range reports {
		if reply.Size < report.Size || reply.Size-report.Size > mostTrimmed {
			continue
		}
		if reply.Size == report.Size && long < reply.Size && reply.Size < math.MaxUint16 && reply.clauses == report.clauses {
			return true, nil
		}
		isSame, err := store.Value[bool](s.tx, "SELECT "+session.TrimmedText("reply")+" = report.text FROM whole_message reply, whole_message report WHERE reply.id = ? AND report.id = ?",
			int64(reply.id), int64(report.id))
		if err != nil || isSame {
			return isSame, err
		}
	}
	return false, nil
}
