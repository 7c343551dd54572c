package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"lore/internal/answer/top"
	"lore/internal/frontend/render"
	"lore/internal/service"
	"lore/internal/text/shell"
)

// ask puts a report to the service, within the flags' filters.
func ask[T any](a *app, cmd *cobra.Command, report service.Report[T], filters *filterFlags, limit top.Limit) (service.Answer[T], error) {
	filter, err := filters.parse(a.call.Now())
	if err != nil {
		return service.Answer[T]{}, usageError{err}
	}
	collectSeldom()
	return report.Ask(cmd.Context(), a.call, filter, limit)
}

// collectSeldom lets a short command end before its second garbage collection. One that needs much memory collects as usual.
func collectSeldom() {
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(200 << 20)
}

// show asks for a report, and writes it as JSON or by its view.
func show[T any](a *app, cmd *cobra.Command, report service.Report[T], filters *filterFlags, limit top.Limit, view func(*render.Writer, T)) error {
	answer, err := ask(a, cmd, report, filters, limit)
	if err != nil {
		return err
	}
	defer a.warnOfUnmatched(answer.Context)
	return emit(a, answer.Value, func() { render.Text(a.renderOptions(), answer, view) })
}

// warnOfUnmatched names the filters that match nothing. It comes after the answer, where it is seen.
func (a *app) warnOfUnmatched(about service.Context) {
	for _, unmatched := range about.Scope.Notes {
		a.warning(unmatched)
	}
}

func (a *app) renderOptions() render.Options {
	return render.Options{Out: a.out, Word: a.word, Warn: a.warning, Full: a.full}
}

// writer is for a command that puts a view into text of its own.
func (a *app) writer() *render.Writer { return render.New(a.renderOptions(), a.call.Context()) }

// word spells a hint as a flag or a command.
func (a *app) word(hint service.Hint) string {
	switch hint.Kind {
	case service.ShowAllRows:
		return "--limit 0 shows all"
	case service.ShowWholeText:
		return "with --full"
	case service.ShowAllSteps:
		return "lore fixes --full shows more"
	case service.ReadAround:
		return a.program() + " session show " + shell.Quote(hint.Session) + " --around " + shell.Quote(hint.Message)
	case service.ListProblems:
		return "--problems lists them"
	case service.ListSessions:
		return "lore session list shows them"
	case service.ListNotes:
		return "lore remember list shows them"
	case service.ListTomes:
		return "lore list shows them, and lore create makes one"
	case service.SinceOption:
		return "--since"
	case service.UntilOption:
		return "--until"
	}
	return ""
}
