package render

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"lore/internal/answer/recap"
	"lore/internal/frontend/present"
	"lore/internal/text/markdown"
)

// RecapMarkdown writes the work of a period as a note to paste.
func (w *Writer) RecapMarkdown(r *recap.Recap) {
	fmt.Fprintf(w.out, "# Recap%s%s\n", separator, markdown.Line(describeRecap(r)))
	w.listWork(r, "No work was recorded.", func(work *recap.Work) []string {
		results := present.Results(work)
		lines := collect(results, func(result recap.Result) string { return resultMarkdown(work, result) + suffixMarkdown(result.Caveat) })
		for _, p := range work.PullRequests {
			if !slices.ContainsFunc(results, func(result recap.Result) bool { return result.Ref == p.URL }) {
				lines = append(lines, "Pull request "+pullRequestLink(p))
			}
		}
		if others := present.OtherCommits(work); len(others) > 0 {
			lines = append(lines, "Commits: "+strings.Join(firstOf(collect(others, commitMarkdown), mostOtherCommits), "; "))
		}
		return slices.Concat(lines, firstOf(collect(work.OpenItems, itemMarkdown), mostOpenItems))
	})
	if r.Total.Responses > 0 {
		fmt.Fprintf(w.out, "\n%s %s\n", present.TotalLabel(r), markdown.Line(present.Dollars(r.Total.Sum)))
	}
	for _, model := range r.Unpriced {
		fmt.Fprintf(w.out, "\nUnpriced: %s\n", markdown.Line(present.Unpriced(model)))
	}
}

// OpenWorkMarkdown writes what is unfinished as a list of tasks.
func (w *Writer) OpenWorkMarkdown(r *recap.Recap) {
	fmt.Fprintf(w.out, "# Open work%s%s\n", separator, markdown.Line(describeScope(r.Scope)))
	w.listWork(r, nothingOpen, func(work *recap.Work) []string { return collect(work.OpenItems, itemMarkdown) })
}

// listWork takes details that are markdown already.
func (w *Writer) listWork(r *recap.Recap, none string, details func(*recap.Work) []string) {
	if len(r.Work) == 0 {
		fmt.Fprintf(w.out, "\n%s\n", none)
	}
	for i, work := range r.Work {
		if i == 0 || work.ProjectPath != r.Work[i-1].ProjectPath {
			fmt.Fprintf(w.out, "\n## %s\n\n", markdown.Line(w.label(work.ProjectPath)))
		}
		goal := "**" + markdown.Phrase(present.Title(work.Goal)) + "**"
		fmt.Fprintf(w.out, "- %s\n", joined(goal, markdown.Code(work.Branch), markdown.Line(joined(present.WorkFacts(work)...))))
		for _, line := range details(work) {
			fmt.Fprintf(w.out, "  - %s\n", line)
		}
	}
	if r.LeftOut > 0 {
		w.out.Line()
	}
	w.sayLeftOut(r.LeftOut, "goal")
}

func resultMarkdown(work *recap.Work, result recap.Result) string {
	text := markdown.Phrase(result.Text)
	if at := slices.IndexFunc(work.PullRequests, func(p recap.PullRequest) bool { return p.URL == result.Ref }); at >= 0 {
		return text + " (" + pullRequestLink(work.PullRequests[at]) + ")"
	}
	return text + when(result.Ref != "", " ("+markdown.Code(present.ShortHash(result.Ref))+")")
}

func commitMarkdown(c recap.Commit) string {
	return strings.TrimSpace(markdown.Code(present.ShortHash(c.Hash))+" "+markdown.Phrase(c.Subject)) + suffixMarkdown(c.Caveat)
}

// suffixMarkdown escapes a caveat, since a folder may have any name.
func suffixMarkdown(c recap.Caveat) string {
	words := strings.TrimSpace(c.Suffix())
	return when(words != "", " "+markdown.Phrase(words))
}

func itemMarkdown(item recap.Item) string {
	if item.Kind == recap.Failing {
		return "[ ] " + item.Kind.Label() + ": " + markdown.Code(item.Text) + when(item.Error != "", " → "+markdown.Phrase(item.Error))
	}
	return "[ ] " + markdown.Phrase(item.String())
}

// pullRequestLink links only to a plain web address, since a transcript may give any text as one.
func pullRequestLink(p recap.PullRequest) string {
	name := markdown.Line(present.PullRequestName(p))
	address, err := url.Parse(p.URL)
	if err != nil || address.Scheme != "https" || strings.ContainsAny(address.String(), "()<>\\ `") {
		return name
	}
	return "[" + strings.TrimPrefix(name, `\`) + "](" + address.String() + ")"
}
