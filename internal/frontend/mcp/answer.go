package mcp

import (
	"context"
	"strings"

	"lore/internal/answer/top"
	"lore/internal/frontend/render"
	"lore/internal/frontend/terminal"
	"lore/internal/service"
	"lore/internal/text/shell"
)

// A question is what every report is asked with.
type question struct {
	filter service.Filter
	limit  top.Limit
	full   bool
}

// An answerer asks for one report, and returns its text.
type answerer func(context.Context, *service.Call, question) (string, error)

// textOf pairs a report with its view. The text is the command line's, so the two cannot disagree.
func textOf[T any](report service.Report[T], view func(*render.Writer, T)) answerer {
	return func(ctx context.Context, call *service.Call, q question) (string, error) {
		answer, err := report.Ask(ctx, call, q.filter, q.limit)
		if err != nil {
			return "", err
		}
		warnOfUnmatched(call, answer.Context)
		var text strings.Builder
		out := terminal.NewPlainOutput(&text)
		render.Text(render.Options{Out: out, Word: word, Warn: call.Warn, Full: q.full}, answer, view)
		if err := out.Flush(); err != nil {
			return "", err
		}
		return text.String(), nil
	}
}

// quoted returns one page of the text, as quoted history.
func (a answerer) quoted(ctx context.Context, call *service.Call, q question, page paging) (string, error) {
	text, err := a(ctx, call, q)
	if err != nil {
		return "", err
	}
	return page.quote(text, "")
}

// ask is for a tool that writes the answer in a form of its own.
func ask[T any](ctx context.Context, call *service.Call, report service.Report[T], filter service.Filter) (T, error) {
	answer, err := report.Ask(ctx, call, filter, top.All)
	if err != nil {
		return answer.Value, err
	}
	warnOfUnmatched(call, answer.Context)
	return answer.Value, nil
}

func warnOfUnmatched(call *service.Call, about service.Context) {
	for _, unmatched := range about.Scope.Notes {
		call.Warn(unmatched)
	}
}

// word spells a hint as a tool or its argument.
func word(hint service.Hint) string {
	switch hint.Kind {
	case service.ShowAllRows:
		return "a higher limit shows more"
	case service.ShowWholeText:
		return "with full=true"
	case service.ShowAllSteps:
		return "fixes with full=true shows more"
	case service.ReadAround:
		return "session_id=" + shell.Quote(hint.Session) + " message_id=" + shell.Quote(hint.Message)
	case service.ListProblems:
		return "lore status --problems lists them" // no tool does
	case service.ListSessions:
		return "a search gives ids"
	case service.ListNotes:
		return "list shows them"
	case service.ListTomes:
		return "list shows them, and create makes one"
	case service.SinceOption:
		return "since"
	case service.UntilOption:
		return "until"
	}
	return ""
}
