package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"lore/internal/answer/outcome"
	"lore/internal/answer/search"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/document"
	"lore/internal/service"
	"lore/internal/text/shell"
)

// Hits writes what a search found, each hit with the way to read more.
func (w *Writer) Hits(results service.Found) {
	if len(results.Hits) == 0 {
		w.sayNoMatches(results)
		return
	}
	zone, unit := w.about.Scope.Zone, "session"
	if results.ByMessage {
		unit = "message"
	}
	for _, c := range results.Corrections {
		w.out.Line(terminal.S(terminal.Warning, fmt.Sprintf("Nothing has %q; showing %s instead.", c.Word, strings.Join(c.Instead, ", "))))
	}
	if results.Weak {
		w.out.Wrap("", terminal.S(terminal.Warning, present.Weak(results.Results)))
	}
	if len(results.Corrections) > 0 || results.Weak {
		w.out.Line()
	}
	digits := len(strconv.Itoa(len(results.Hits)))
	indent := strings.Repeat(" ", digits+2)
	for i, hit := range results.Hits {
		if hit.Kind != search.KindMessage {
			w.showWrittenHit(hit, fmt.Sprintf("%*d. ", digits, i+1), zone)
			continue
		}
		w.out.Fit(dim(fmt.Sprintf("%*d. ", digits, i+1)), accent(w.label(hit.ProjectPath)),
			dim(separator+joined(present.DateTime(hit.Timestamp, zone), hit.Byline())+separator), bold(present.Title(hit.Title)))
		if hit.Question != nil {
			w.out.Fit(dim(indent + "asked: " + hit.Question.Text))
		}
		w.out.Wrap(indent, append([]terminal.Span{dim(present.Speaker(hit.Type, hit.Author, hit.Agent, hit.Tool, hit.Subagent) + ": ")}, w.highlighted(hit)...)...)
		w.showOutcome(hit.Outcome, hit.Or("you"), indent)
		open := w.program() + " session show " + shell.Quote(hit.ShortID)
		if hit.MessageID != "" {
			open = w.readAround(hit.ShortID, hit.MessageID)
		}
		if hit.OnlyOnHub != "" {
			open = w.onlyOnHub(hit)
		}
		remarks := joined(when(!results.ByMessage && hit.Matches > 1, terminal.Count(hit.Matches, "message")+" match"), when(hit.Gone, "gone from disk"))
		w.out.Line(dim(indent + open + when(remarks != "", "  # "+remarks)))
		w.showExplanation(hit, indent)
		w.out.Line()
	}
	total := joined(when(results.Total > results.Notes, terminal.Count(results.Total-results.Notes, unit)), when(results.Notes > 0, terminal.Count(results.Notes, "note")))
	total = strings.Replace(total, separator, " and ", 1)
	if len(results.Hits) < results.Total {
		w.out.Line(dim(fmt.Sprintf("%d of %s%s; %s.", len(results.Hits), when(results.AtLeast, "at least "), total, w.hint(service.ShowAllRows))))
	} else {
		w.out.Line(dim(total + "."))
	}
}

func (w *Writer) onlyOnHub(hit search.Hit) string {
	return w.program() + " hub follow " + shell.Quote(hit.OnlyOnHub) + "  # fetches " + cmp.Or(when(hit.SessionID != "", "session "+hit.SessionID), "it")
}

func (w *Writer) showOutcome(o *outcome.Outcome, user, indent string) {
	if o == nil {
		return
	}
	line := dim("then: " + present.HowItWent(o, user, w.about.Scope.Zone, 120))
	if o.IsOverturned() {
		line.Style = terminal.Warning
	}
	w.out.Wrap(indent, line)
}

func (w *Writer) sayNoMatches(results service.Found) {
	const message = "No matches."
	if results.HasWritten { // there was something to search, even without history
		w.out.Line(plain(message))
	} else {
		w.sayNothingFound(message)
	}
}

func (w *Writer) showWrittenHit(hit search.Hit, number string, zone *time.Location) {
	kind, open := hit.Kind+when(hit.NoteType != "", " ["+hit.NoteType+"]"), hit.Path
	title, at := hit.Title, present.DateTime(hit.Timestamp, zone)
	switch hit.Kind {
	case search.KindNote:
		kind, title, open = fmt.Sprintf("note #%d [%s]", hit.NoteID, hit.NoteType), "", fmt.Sprintf("%s remember get %d", w.program(), hit.NoteID)
	case document.Vault:
		at = date(hit.Timestamp, zone)
	}
	if hit.OnlyOnHub != "" {
		kind, open = "note ["+hit.NoteType+"]", w.onlyOnHub(hit)
	}
	indent := strings.Repeat(" ", len(number))
	w.out.Fit(dim(number), accent(cmp.Or(when(hit.ProjectPath != "", w.about.Labels[hit.ProjectPath]), hit.Project, w.label(hit.ProjectPath))),
		dim(separator+joined(at, hit.Byline())+separator), bold(joined(kind, title)))
	w.out.Wrap(indent, w.highlighted(hit)...)
	w.out.Line(dim(indent + open + when(len(hit.Tags) > 0, "  # "+strings.Join(hit.Tags, ", "))))
	w.showExplanation(hit, indent)
	w.out.Line()
}

func (w *Writer) showExplanation(hit search.Hit, indent string) {
	p := hit.Explanation
	if p == nil {
		return
	}
	var parts []string
	add := func(name string, value float32, remark string) {
		if value >= 0.005 {
			parts = append(parts, fmt.Sprintf("%s %.2f%s", name, value, remark))
		}
	}
	basis := " (estimated: it has no vector)"
	if p.Similarity != nil {
		basis = fmt.Sprintf(" (similarity %.2f)", *p.Similarity)
	}
	add("words", p.Words, "")
	add("context", p.Context, "")
	add("session", p.WholeSession, "")
	add("meaning", p.Meaning, basis)
	add("exact", p.Exact, "")
	add("form", p.Form, "")
	w.out.Wrap(indent, dim(fmt.Sprintf("score %.2f = %s%s", hit.Score, cmp.Or(strings.Join(parts, " + "), "nothing"),
		when(p.DateFactor != 1, fmt.Sprintf(", all times %g for its date", p.DateFactor)))))
}

// highlighted marks matches with colour or, without that, with «guillemets».
func (w *Writer) highlighted(hit search.Hit) (spans []terminal.Span) {
	end := 0
	for _, h := range hit.Highlights {
		match := hit.Excerpt[h.Start:h.End]
		if !w.out.Colour {
			match = "«" + match + "»"
		}
		spans = append(spans, plain(hit.Excerpt[end:h.Start]), terminal.S(terminal.Match, match))
		end = h.End
	}
	return append(spans, plain(hit.Excerpt[end:]))
}
