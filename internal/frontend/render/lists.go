package render

import (
	"fmt"
	"strings"

	"lore/internal/answer/top"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
	"lore/internal/service"
)

// Every report opens with its scope, and each of its lists ends with what was left out.

func describeScope(d scope.Description) string {
	where := joined(when(d.Project != "", "project "+d.Project), when(d.Agent != "", "agent "+d.Agent),
		when(d.Branch != "", "branch "+d.Branch), when(d.Session != "", "session "+d.Session),
		when(d.Person == scope.Me, "your own"), when(d.Person != "" && d.Person != scope.Me, "person "+d.Person), when(d.Machine != "", "machine "+d.Machine),
		when(len(d.Made) > 0, "the whole of the sessions behind "+strings.Join(d.Made, " and ")))
	return joined(when(d.Project+d.Session == "" && len(d.Made) == 0, "all projects"), where, describeWindow(d))
}

func describeWindow(d scope.Description) string {
	// An end is shown as its day if it lies on a midnight.
	format := func(at scope.Instant, isEnd bool) string {
		if t := at.In(d.Zone); !t.Equal(scope.Days(t, 1).From) {
			return present.DateTime(at, d.Zone)
		} else if isEnd {
			at--
		}
		return date(at, d.Zone)
	}
	switch {
	case d.From == 0 && d.To == 0:
		return "all time" + when(d.QuietDays > 0, fmt.Sprintf(" (nothing in the last %d days)", d.QuietDays))
	case d.To == 0:
		return "since " + format(d.From, false)
	case d.From == 0:
		return "up to " + format(d.To, true)
	case format(d.From, false) == format(d.To, true):
		return format(d.From, false)
	}
	return format(d.From, false) + " to " + format(d.To, true)
}

func (w *Writer) heading(title string, d scope.Description) {
	w.out.Wrap("", bold(title), dim(separator+describeScope(d)))
}

// A listing is how a list is shown.
type listing struct {
	title   string
	noun    string // of one row
	columns []terminal.Column
}

func showList[T any](w *Writer, l listing, list top.List[T], row func(T) []terminal.Span) {
	w.out.Line()
	if len(list.Items) == 0 {
		w.out.Wrap("", bold(when(l.title != "", l.title+": ")), dim("none"))
		return
	}
	if l.title != "" {
		w.out.Wrap("", bold(l.title))
	}
	rows := make([][]terminal.Span, len(list.Items))
	for i, item := range list.Items {
		rows[i] = row(item)
	}
	w.out.Table(l.columns, rows)
	w.sayLeftOut(list.LeftOut, l.noun)
}

func (w *Writer) sayLeftOut(n int, noun string) {
	if n > 0 {
		w.out.Line(dim("… " + terminal.Count(n, "more "+noun) + "; " + w.hint(service.ShowAllRows) + "."))
	}
}
