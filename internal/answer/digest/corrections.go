package digest

import (
	"slices"
	"strings"

	"lore/internal/text/intent"
)

// addCorrections takes from a message of the user's, given by its place in the log, what they typed
// against the agent's work or to constrain it.
func (d *digester) addCorrections(at int) {
	step := &d.log.Steps[at]
	if len(d.Corrections) == most || step.Cue == intent.FromClient {
		return
	}
	said, before := d.log.Text(step), agentsStepBefore(d.log, at)
	sentences := TypedAt(d.log, at)
	keep := func(words string) {
		if intent.SubstanceOf(words) != intent.Empty || intent.Constrains(words) && len(strings.Fields(words)) > 1 {
			add(&d.Corrections, Item{Text: words, MessageID: said.ID})
		}
	}
	// Before the agent has done anything, "it doesn't work" is the task.
	if isRefusal(step, before) || before != nil && intent.Objects(strings.Join(sentences, "\n")) {
		opening := sentences[:openingLength(sentences)]
		if slices.ContainsFunc(opening, intent.Directs) {
			keep(strings.Join(opening, " "))
		}
		sentences = sentences[len(opening):]
	}
	for _, sentence := range sentences {
		if intent.Constrains(sentence) {
			keep(sentence)
		}
	}
}

// openingLength returns how many sentences make up an objection: all of a short one, and the start of a long one.
func openingLength(sentences []string) int {
	const short = 300
	length := 0
	for i, sentence := range sentences {
		length += len(sentence)
		if i > 0 && length >= short {
			return i
		}
	}
	return len(sentences)
}
