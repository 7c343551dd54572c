package render

import (
	"cmp"
	"fmt"
	"strings"

	"lore/internal/answer/recap"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
)

// A stand-up note has room for only the first of each list. JSON has them all.
const (
	mostOtherCommits = 4
	mostOpenItems    = 5
)

// Recap writes the work of a period.
func (w *Writer) Recap(r *recap.Recap) {
	w.out.Wrap("", bold("Recap"), dim(separator+describeRecap(r)))
	w.showWork(r, "No work was recorded.", func(work *recap.Work) {
		w.showLabelled("Result", collect(present.Results(work), func(result recap.Result) string {
			return result.Text + when(result.Source == recap.FromCommit, " ("+cmp.Or(present.ShortHash(result.Ref), "committed")+")") + result.Suffix()
		}))
		w.showLabelled("PR", collect(work.PullRequests, func(p recap.PullRequest) string { return p.URL }))
		w.showLabelled("Commits", firstOf(collect(present.OtherCommits(work), commitName), mostOtherCommits))
		w.showLabelled("Open", firstOf(work.Open, mostOpenItems))
	})
	if r.Total.Responses > 0 {
		w.out.Line()
		w.out.Line(plain(present.TotalLabel(r) + " " + present.Dollars(r.Total.Sum)))
	}
	w.qualifyCost(r.Total.Sum, r.Unpriced)
}

// OpenWork writes what is unfinished, with where to read of it.
func (w *Writer) OpenWork(r *recap.Recap) {
	w.heading("Open work", r.Scope)
	w.showWork(r, nothingOpen, func(work *recap.Work) {
		last := work.OpenItems[len(work.OpenItems)-1]
		w.showLabelled("Open", work.Open)
		w.out.Line(dim("  " + joined(date(last.Timestamp, r.Scope.Zone), w.readAround(last.ShortID, last.MessageID))))
	})
}

const nothingOpen = "Nothing is known to be open."

func commitName(c recap.Commit) string {
	return strings.TrimSpace(present.ShortHash(c.Hash)+" "+c.Subject) + c.Suffix()
}

func describeRecap(r *recap.Recap) string {
	if !r.SinceLastWorkingDay {
		return describeScope(r.Scope)
	}
	return describeScope(r.Scope) + " (" + r.Scope.From.In(r.Scope.Zone).Weekday().String() + ", the last working day)"
}

func (w *Writer) showWork(r *recap.Recap, none string, details func(*recap.Work)) {
	if len(r.Work) == 0 {
		w.out.Line()
		w.out.Line(plain(none))
	}
	for _, work := range r.Work {
		facts := joined(append([]string{work.Branch}, present.WorkFacts(work)...)...)
		w.out.Line()
		w.out.Wrap("", accent(w.label(work.ProjectPath)), dim(when(facts != "", separator+facts)))
		w.out.Hang(dim("  Goal     "), bold(present.Title(work.Goal)))
		details(work)
	}
	if r.LeftOut > 0 {
		w.out.Line()
	}
	w.sayLeftOut(r.LeftOut, "goal")
}

// showLabelled writes some lines, with a label before the first.
func (w *Writer) showLabelled(label string, lines []string) {
	for i, line := range lines {
		w.out.Hang(dim(fmt.Sprintf("  %-9s", when(i == 0, label))), plain(line))
	}
}

// firstOf cuts a list, and ends it with how many are left out. Saying so of one would save no room.
func firstOf(lines []string, most int) []string {
	if len(lines) <= most+1 {
		return lines
	}
	return append(lines[:most:most], "and "+terminal.Int(len(lines)-most)+" more")
}
