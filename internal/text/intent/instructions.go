package intent

import "strings"

// An Instruction is a sentence of a file such as CLAUDE.md.
type Instruction struct {
	Text       string
	Terms      []Term
	Directives []Directive // none if it only describes
}

// Instructions returns the sentences of a markdown document, without its code.
func Instructions(document string) (found []Instruction) {
	for _, paragraph := range paragraphs(document) {
		for _, item := range unwrapped(paragraph) {
			for _, sentence := range splitSentences(item) {
				found = append(found, Instruction{Text: withoutSignOff(sentence), Terms: termsOf(sentence, true, has(plain(sentence), standingPhrases)), Directives: Directives(sentence)})
			}
		}
	}
	return found
}

// unwrapped returns a paragraph's heading, prose and list items, each on one line and without its marks.
func unwrapped(paragraph []string) (items []string) {
	isOpen := false
	for _, line := range paragraph {
		line = strings.TrimSpace(line)
		_, isHeading := headingOf(line)
		text := withoutBullet(line)
		if isOpen && text == line && !strings.HasPrefix(line, "|") {
			items[len(items)-1] += " " + unformatted(text)
			continue
		}
		items, isOpen = append(items, unformatted(text)), !isHeading
	}
	return items
}
