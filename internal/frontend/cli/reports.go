package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"lore/internal/answer/cost"
	"lore/internal/answer/report"
	"lore/internal/answer/top"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
	"lore/internal/upkeep/status"
)

// recentReport makes cmd a report that looks back some days unless it is given a period.
func recentReport[T any](a *app, cmd *cobra.Command, days int, build func(*store.Tx, *scope.Scope, top.Limit) (T, error), render func(T)) *cobra.Command {
	cmd.Args = noArguments
	cmd.Long = fmt.Sprintf("%s.\n\nIt covers the last %d days or, if nothing happened in them, all time. --since all does so always.", cmd.Short, days)
	filters, limit := addFilterFlags(cmd), addLimitFlag(cmd)
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		return a.queryIn(cmd.Context(), filters, func(tx *store.Tx, in *scope.Scope) (err error) {
			if filters.since+filters.until+filters.Session == "" {
				if in, err = report.Recent(tx, in, days, a.now); err != nil {
					return err
				}
			}
			result, err := build(tx, in, limit.Limit)
			return emitReport(a, tx, result, err, render)
		})
	})
	return cmd
}

// emitReport writes a report or, where there is no history at all, says so instead.
func emitReport[T any](a *app, tx *store.Tx, result T, err error, render func(T)) error {
	if err != nil {
		return err
	}
	if empty, err := status.IsEmpty(tx); err != nil || empty && !a.json {
		a.sayNoHistory()
		return err
	}
	return emit(a, result, func() { render(result) })
}

// priced gives a report the prices that it needs.
func priced[T any](a *app, build func(*store.Tx, *scope.Scope, *price.Table, top.Limit) (T, error)) func(*store.Tx, *scope.Scope, top.Limit) (T, error) {
	return func(tx *store.Tx, in *scope.Scope, limit top.Limit) (result T, err error) {
		prices, err := price.NewTable(a.config.Prices)
		if err != nil {
			return result, err
		}
		return build(tx, in, prices, limit)
	}
}

func (a *app) hotspotsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "hotspots", Short: "Show the files that were changed and read the most", Example: "  lore hotspots --project ."}
	return recentReport(a, cmd, report.HotspotDays, report.FindHotspots, func(h *report.Hotspots) {
		a.heading("Hotspots", h.Scope)
		a.showFileUses("Most changed", "Edits", h.Edited)
		a.showFileUses("Most read", "Reads", h.Read)
	})
}

func (a *app) showFileUses(title, counted string, list top.List[report.FileUses]) {
	showList(a, listing{title, "file", fileColumns(right(counted), right("Sessions"))}, list,
		func(f report.FileUses) []terminal.Span {
			return a.fileCells(f.File, number(f.Count), number(f.Sessions))
		})
}

func (a *app) showErrors(title string, list top.List[*report.Error], d scope.Description) {
	showList(a, listing{title, "error", []terminal.Column{right("Times"), spare("Sessions"), spare("Last seen"), elastic("Project"), elastic("Tool"), elastic("Error")}},
		list, func(e *report.Error) []terminal.Span {
			return cells(number(e.Count), number(e.Sessions), dim(date(e.LastSeen, d.Zone)), accent(a.label(e.ProjectPath)), plain(e.Tool), brief(e.Error))
		})
}

func (a *app) loopsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "loops", Short: "Show where work went in circles", Example: "  lore loops --since 30d"}
	return recentReport(a, cmd, report.LoopDays, report.FindLoops, func(l *report.Loops) {
		a.heading("Loops", l.Scope)
		showList(a, listing{"The same call 3 times or more in a session", "call",
			[]terminal.Column{right("Times"), spare("Failed"), left("Session"), elastic("Project"), elastic("Tool"), {Title: "Input", Elastic: true, IsPath: true}}},
			l.Repeats, func(r *report.Repeat) []terminal.Span {
				return cells(number(r.Count), number(r.Failed), dim(r.ShortID), accent(a.label(r.ProjectPath)), plain(r.Tool), brief(inProject(r.Input, r.ProjectPath)))
			})
		a.showErrors("The same error twice or more", l.Errors, l.Scope)
		a.showFileUses("Files changed 10 times or more, in 3 sessions or more", "Edits", l.Churn)
	})
}

func (a *app) healthCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "health", Short: "Show how sessions ended, and what went wrong in them", Example: "  lore health --project api"}
	return recentReport(a, cmd, report.HealthDays, priced(a, report.CheckHealth), a.renderHealth)
}

func (a *app) renderHealth(h *report.Health) {
	a.heading("Health of "+terminal.Count(h.Sessions, "session"), h.Scope)
	meaning := map[report.Outcome]string{
		report.Shipped: "made a commit", report.Worked: "6 to 20 calls, edits, no commit", report.Explored: "over 5 calls, no edits",
		report.Quick: "5 calls or fewer", report.Burned: "over 20 calls, edits, no commit",
	}
	var all cost.Sum
	showList(a, listing{columns: []terminal.Column{left("Outcome"), right("Sessions"), right("Mean value"), right("Mean active"), elastic("")}},
		top.First(h.Outcomes, top.All), func(o *report.OutcomeRow) []terminal.Span {
			all.Merge(o.Usage)
			return cells(plain(string(o.Outcome)), number(o.Sessions), plain(when(o.Sessions > 0, present.DollarsEach(o.Usage, o.Sessions))),
				plain(when(o.Sessions > 0, duration(o.ActiveSeconds))), dim(meaning[o.Outcome]))
		})
	if h.LongSessions > 0 {
		a.out.Line(dim("… and " + terminal.Count(h.LongSessions, "session") + " left out for spanning more than a day."))
	}
	columns := []terminal.Column{left("Session"), right("Value"), right("Calls"), spare("Edits"), right("Errors"), elastic("Project"), elastic("Title")}
	row := func(s *report.SessionRow) []terminal.Span {
		return cells(dim(s.ShortID), plain(present.Dollars(s.Usage)), number(s.Calls), number(s.Edits), number(s.Errors), accent(a.label(s.ProjectPath)), brief(present.Title(s.Title)))
	}
	showList(a, listing{"Costliest burned sessions", "session", columns}, h.Burned, row)
	showList(a, listing{"Sessions with the most errors", "session", columns}, h.ErrorProne, row)
	showList(a, listing{"Files changed 5 times or more in one session", "file", fileColumns(right("Edits"), left("Session"))}, h.Reworked,
		func(f *report.ReworkedFile) []terminal.Span {
			return a.fileCells(f.File, number(f.Edits), dim(f.ShortID))
		})
	a.showErrors("Recurring errors", h.Errors, h.Scope)
	showList(a, listing{title: "Compactions", columns: []terminal.Column{left("Session length"), right("Sessions"), right("Compacted"), right("Compactions")}},
		top.First(h.Compactions, top.All), func(c *report.CompactionRow) []terminal.Span {
			return cells(plain(c.Length), number(c.Sessions), number(c.Compacted), number(c.Compactions))
		})
	a.qualifyCost(all, h.Unpriced)
}

// qualifyCost says what the dollars above leave out, or may overstate.
func (a *app) qualifyCost(sum cost.Sum, unpriced []cost.Unpriced) {
	if len(unpriced) > 0 || sum.ApproximateResponses > 0 {
		a.out.Line()
	}
	a.sayUnpriced(unpriced)
	a.sayApproximate(sum)
}

func (a *app) sayApproximate(sum cost.Sum) {
	if sum.ApproximateResponses > 0 {
		a.out.Wrap("", terminal.S(terminal.Warning, "Approximate: "), plain("figures marked ~ include "+terminal.Count(sum.ApproximateResponses, "record")+
			" that could not be counted by request, such as a whole session's totals."))
	}
}
