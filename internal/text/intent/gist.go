package intent

import (
	"slices"
	"strings"
)

// Gist returns what a prompt asks, on one line: a pasted plan's heading, or else its prose from the
// first sentence that says something. It is empty if the prompt is all code or output.
func Gist(prompt string) string {
	if IsPlan(prompt) {
		if heading := Heading(prompt); heading != "" {
			return heading
		}
		return Goal(prompt)
	}
	gist := gistOfProse(unindent(prompt, func(line string) bool { return hasAnyPrefix(line, "- ", "* ") }))
	if strings.HasSuffix(gist, ":") { // it is about what was pasted
		return gistOfProse(unindent(prompt, func(string) bool { return true }))
	}
	return gist
}

// unindent takes the indent from some lines of a text's start, so that they count as prose.
func unindent(text string, wants func(line string) bool) string {
	var result strings.Builder
	for line := range strings.Lines(text[:min(len(text), start)]) {
		if bare := strings.TrimLeft(line, " \t"); wants(bare) {
			line = bare
		}
		result.WriteString(line)
	}
	return result.String()
}

func gistOfProse(prompt string) string {
	sentences := slices.DeleteFunc(Sentences(prompt), func(sentence string) bool {
		return hasAnyPrefix(sentence, "You are a ", "You are an ") || isCommand(sentence) && SubstanceOf(withoutCommands(sentence)) == Empty
	})
	for i, sentence := range sentences {
		sentences[i] = shortenLinks(unformatted(strings.TrimPrefix(sentence, "❯")))
	}
	first := slices.IndexFunc(sentences, func(sentence string) bool { return SubstanceOf(sentence) != Empty })
	if first > 0 && SubstanceOf(strings.Join(sentences[first:], " ")) == Specific {
		sentences = sentences[first:]
	}
	return withoutBullet(strings.Join(sentences, " "))
}

// Referenced returns the number of the ticket, issue or pull request that a request points at,
// unless the request also says what it is about.
func Referenced(request string) string {
	const mostSpecific = 5
	if tallyOf(request)[specific] > mostSpecific {
		return ""
	}
	for field := range strings.FieldsSeq(request) {
		field = strings.Trim(field, ".,:;!?()")
		number := field[len(strings.TrimRight(field, "0123456789")):]
		if number != "" && (isReference(strings.ToUpper(field)) || isReference(field) || field == "#"+number) {
			return number
		}
	}
	return ""
}

func withoutCommands(sentence string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(sentence), isCommand), " ")
}

// shortenLinks leaves of each long link the end of its path, which is where a site names the thing.
func shortenLinks(sentence string) string {
	const long = 30
	fields := strings.Fields(sentence)
	for i, field := range fields {
		if !isURL(field) || len(field) <= long {
			continue
		}
		address, _, _ := strings.Cut(field, "?")
		address, _, _ = strings.Cut(address, "#")
		parts := strings.Split(strings.TrimRight(address, "/"), "/")
		const scheme, kept = 2, 3
		fields[i] = "…/" + strings.Join(parts[min(len(parts), max(scheme, len(parts)-kept)):], "/")
	}
	return strings.Join(fields, " ")
}
