package intent

import (
	"slices"
	"strings"
)

// IsPlan reports whether a prompt is a document with sections, after at most a line or two that hand it over.
func IsPlan(prompt string) bool {
	const mostLeadIn, longestLeadIn, leastHeadings = 2, 200, 2
	lines := slices.Concat(paragraphs(prompt)...)
	isHeading := func(line string) bool {
		_, is := headingOf(line)
		return is
	}
	first := slices.IndexFunc(lines, isHeading)
	if first < 0 || first > mostLeadIn || len(strings.Join(lines[:first], "")) > longestLeadIn {
		return false
	}
	headings := slices.DeleteFunc(lines, func(line string) bool { return !isHeading(line) })
	return len(headings) >= leastHeadings || strings.HasPrefix(prompt, planHandOver)
}

// Heading returns the heading that a document has near its start, without a label such as "Plan:".
// It is empty if that only names a section, as "Summary" does.
func Heading(document string) string {
	const firstFew = 4
	lines := slices.Concat(paragraphs(document)...)
	for _, line := range lines[:min(len(lines), firstFew)] {
		heading, isHeading := headingOf(line)
		if !isHeading {
			continue
		}
		heading = unformatted(heading)
		if label, rest, found := strings.Cut(heading, ": "); found && isIn(" plan implementationplan summary ", strings.ToLower(strings.ReplaceAll(label, " ", ""))) {
			heading = rest
		}
		if len(strings.Fields(heading)) == 1 && tallyOf(heading)[specific] < 2 || SubstanceOf(heading) == Empty {
			return ""
		}
		return heading
	}
	return ""
}

// Goal returns what a plan sets out to do: its heading and its first prose, or that under "Goal".
func Goal(plan string) string {
	const longest = 300
	prose, isUnderGoal, isPastLeadIn := "", false, !IsPlan(plan)
	for _, paragraph := range paragraphs(strings.TrimPrefix(plan, planHandOver)) {
		if heading, isHeading := headingOf(paragraph[0]); isHeading {
			isUnderGoal, isPastLeadIn = isIn(" goal goals objective ", strings.ToLower(heading)), true
			paragraph = paragraph[1:]
		}
		if len(paragraph) > 0 && isPastLeadIn && (prose == "" || isUnderGoal) {
			prose = shorten(unformatted(strings.Join(paragraph, " ")), longest)
			if isUnderGoal {
				break
			}
		}
	}
	heading := Heading(plan)
	if heading == "" || prose == "" {
		return heading + prose
	}
	return strings.TrimSuffix(heading, ".") + ". " + prose
}
