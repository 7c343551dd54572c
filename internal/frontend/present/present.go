// Package present owns the words and figures that the command line and the web pages both show,
// so that they read alike.
package present

import (
	"cmp"
	"strings"
	"time"

	"lore/internal/answer/cost"
	"lore/internal/answer/search"
	"lore/internal/answer/session"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
	"lore/internal/text/verdict"
	"lore/internal/transcript"
)

// DateTime writes a time to the minute.
func DateTime(at scope.Instant, zone *time.Location) string {
	if at == 0 {
		return "undated"
	}
	return at.In(zone).Format("2006-01-02 15:04")
}

// Title names a session that may have no title.
func Title(title string) string { return cmp.Or(title, "(untitled)") }

// Speaker names who a message is from, and in what capacity.
func Speaker(t transcript.Type, author scope.Author, agent, tool, subagent string) string {
	if subagent != "" {
		agent = "subagent"
	}
	switch t {
	case transcript.Prompt, transcript.Answer, transcript.Command:
		return author.Or("you")
	case transcript.Reply:
		return agent
	case transcript.Plan, transcript.Thinking, transcript.Summary:
		return agent + " (" + t.String() + ")"
	case transcript.Report:
		return "subagent (report)"
	case transcript.Tool:
		return cmp.Or(tool, "tool")
	default:
		return t.String()
	}
}

// Dollars never shows unpriced usage as $0, and marks a sum that leaves some out or is approximate.
func Dollars(sum cost.Sum) string { return DollarsEach(sum, 1) }

// DollarsEach is [Dollars] shared among some number.
func DollarsEach(sum cost.Sum, among int) string {
	if sum.Priced() == nil {
		return "unpriced"
	}
	text := terminal.USD(sum.USD / float64(max(1, among)))
	if sum.ApproximateResponses > 0 {
		text = "~" + text
	}
	if sum.UnpricedResponses > 0 {
		text += "+"
	}
	return text
}

// SpeakerOf is [Speaker] for a stored message.
func SpeakerOf(m *session.Message, in session.Summary) string {
	if m.Tool != nil {
		return Speaker(m.Type, in.Author, in.Agent, m.Tool.Name, m.Subagent)
	}
	return Speaker(m.Type, in.Author, in.Agent, "", m.Subagent)
}

// Outcome says how a call ended, unless it succeeded.
func Outcome(call *session.ToolCall) string {
	switch {
	case call.Verdict.Failed():
		return "failed"
	case call.Outcome == transcript.Succeeded, call.Verdict.Passed():
		return ""
	case call.Outcome == transcript.Started:
		return "in the background"
	case call.Outcome == transcript.Pending:
		return "no result"
	case call.Outcome == transcript.Refused:
		return "refused"
	case call.Verdict == verdict.NotRun:
		return "cancelled"
	}
	return "" // only a filter failed, as a grep that found nothing does
}

// Weak says that a search has hits but likely no answer, and which of its words nothing has. It is
// empty for a search that is not weak.
func Weak(results *search.Results) string {
	const mostNamed = 3
	const nearest = "Nothing here is likely to answer that; these are only the nearest matches."
	switch missing := results.Missing; {
	case !results.Weak:
		return ""
	case len(missing) == 0 || len(missing) > mostNamed:
		return nearest
	default:
		return nearest + ` Nothing has "` + terminal.Truncate(strings.Join(missing, `" or "`), 120) + `".`
	}
}

// ShortMessageID abbreviates a UUID, unless it is of version 7: those begin with the time, and so alike.
func ShortMessageID(id string) string {
	isUUID := len(id) == 36 && id[8] == '-'
	if isUUID && (id[14] != '7' || id[:2] != "01") {
		return id[:8]
	}
	return id
}

// Separator stands between the facts of one line.
const Separator = " · "

// Joined puts a [Separator] between the parts that are not empty.
func Joined(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, Separator)
}

// OnlyEnds says that a message's middle cannot be shown. It takes the message's WhyCut.
func OnlyEnds(why string) string { return "Only the ends of this are kept: " + why + "." }
