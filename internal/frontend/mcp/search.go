package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"lore/internal/answer/search"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/service"
	"lore/internal/transcript"
)

type searchInput struct {
	Query string `json:"query" jsonschema:"a question, words, identifiers or \"exact phrases\""`
	filters
	Mode    search.Mode     `json:"mode,omitempty" jsonschema:"default hybrid, where vectors exist"`
	Kind    string          `json:"kind,omitempty"`
	File    string          `json:"file,omitempty" jsonschema:"only sessions that touched this path"`
	Role    transcript.Role `json:"role,omitempty"`
	Session string          `json:"session_id,omitempty" jsonschema:"list this session's matches; otherwise each session gives its best"`
	Limit   int             `json:"limit,omitempty" jsonschema:"default 5, at most 25"`
	Offset  int             `json:"offset,omitempty"`
}

// The best few hits are given at length, so that most questions need no second call.
const usualHits, hitsAtLength, mostHits = 5, 2, 25

func roles() []string {
	return words([]transcript.Role{transcript.User, transcript.Assistant, transcript.ToolRole})
}

func searchChoices() choices {
	return choices{"kind": search.Kinds(), "role": roles(), "mode": words(search.Modes())}
}

func searchTool(ctx context.Context, call *service.Call, in searchInput) (string, error) {
	const deepest = 1000
	if in.Offset < 0 || in.Offset > deepest || in.Limit < 0 {
		return "", errors.New("limit and offset cannot be negative, nor offset over 1000; narrow the search instead")
	}
	req := search.Request{
		Query: in.Query, Role: in.Role, Kind: in.Kind, File: in.File, Mode: in.Mode, AtLength: hitsAtLength,
		ByMessage: in.Session != "", Limit: in.Offset + min(cmp.Or(in.Limit, usualHits), mostHits),
	}
	filter, err := in.parse(call.Now())
	if err != nil {
		return "", err
	}
	filter.Session = in.Session
	found, err := ask(ctx, call, service.Search(service.SearchRequest{Request: req}), filter)
	if err != nil {
		return "", err
	}
	return describeResults(call, found.Results, in.Offset)
}

func describeResults(call *service.Call, results *search.Results, offset int) (string, error) {
	if len(results.Hits) == 0 {
		return "No matches. Try other words or fewer filters; status shows what is stored.", nil
	} else if offset >= len(results.Hits) {
		return fmt.Sprintf("No more hits: there are %d.", len(results.Hits)), nil
	}
	var text strings.Builder
	for _, c := range results.Corrections {
		fmt.Fprintf(&text, "Nothing has %q; showing %s instead.\n", clip(c.Word, 80), clip(strings.Join(c.Instead, ", "), 200))
	}
	end := offset
	for _, hit := range results.Hits[offset:] {
		entry := fmt.Sprintf("%d. %s", end+1, clip(describeHit(call, hit), longestRemark))
		if text.Len()+len(entry) > pageBytes {
			break
		}
		text.WriteString(entry)
		end++
	}
	footer := fmt.Sprintf("Hits %d to %d of %s%d.", offset+1, end, when(results.AtLeast, "at least "), results.Total)
	reply, err := paging{}.quote(text.String(), footer+when(end < results.Total, fmt.Sprintf(" Next: the same call with offset=%d", end)))
	return when(results.Weak, present.Weak(results)+"\n") + reply, err
}

func describeHit(call *service.Call, hit search.Hit) string {
	project, title := hit.Project, terminal.Truncate(hit.Title, 100)
	if hit.ProjectPath != "" {
		project = call.Label(hit.ProjectPath)
	}
	if hit.Kind == search.KindMessage {
		return line(project, dateTime(hit.Timestamp), hit.Agent, hit.Byline(), title) +
			"   " + line("session_id="+hit.ShortID+when(hit.MessageID != "", " message_id="+present.ShortMessageID(hit.MessageID)),
			when(hit.Matches > 1, terminal.Count(hit.Matches, "message")+" match"), when(hit.Gone, "gone from disk")) +
			askedLine(hit) +
			indented("   ", speaker(hit.Type, hit.Author, hit.Tool)+when(hit.Subagent != "", " (in a subagent)")+": "+hit.Excerpt) +
			when(hit.Outcome != nil, indented("   ", "then: "+present.HowItWent(hit.Outcome, hit.Or("the user"), time.Local, 160))) +
			runnerUpLine(hit)
	}
	return line(project, dateTime(hit.Timestamp), hit.Byline(), hit.Kind+when(hit.NoteType != "", " ["+hit.NoteType+"]"), when(hit.Kind != search.KindNote, title)) +
		"   " + line(cmp.Or(hit.Path, fmt.Sprintf("note id=%d", hit.NoteID)), when(len(hit.Tags) > 0, "tags: "+strings.Join(hit.Tags, ", "))) +
		indented("   ", hit.Excerpt)
}

func askedLine(hit search.Hit) string {
	if hit.Question == nil {
		return ""
	}
	return indented("   ", "asked: "+hit.Question.Text)
}

func runnerUpLine(first search.Hit) string {
	hit := first.RunnerUp
	if hit == nil {
		return ""
	}
	order := "earlier"
	if hit.Timestamp > first.Timestamp {
		order = "later"
	}
	return indented("   ", order+", message_id="+present.ShortMessageID(hit.MessageID)+", "+speaker(hit.Type, hit.Author, hit.Tool)+": "+hit.Excerpt)
}
