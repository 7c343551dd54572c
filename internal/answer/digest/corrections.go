package digest

import (
	"slices"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// addCorrections takes from a message of the user's, given by its place in the log, what they typed
// against the agent's work or to constrain it.
func (d *digester) addCorrections(at int) {
	step := &d.log.Steps[at]
	if len(d.Corrections) == most || step.Cue == intent.FromClient {
		return
	}
	said, before := d.log.Text(step), d.agentsStepBefore(at)
	if intent.IsMachineMade(said.Text) {
		return
	}
	isRefusal := step.Type == transcript.Answer && before != nil && before.Outcome == transcript.Refused
	text := said.Text
	if step.Type == transcript.Answer && !isRefusal {
		text = withoutQuestions(text)
	}
	sentences := slices.DeleteFunc(intent.Typed(text), func(sentence string) bool { return d.repeatsAgent(sentence, before) })
	keep := func(words string) {
		if intent.SubstanceOf(words) != intent.Empty || intent.Constrains(words) && len(strings.Fields(words)) > 1 {
			add(&d.Corrections, Item{Text: words, MessageID: said.ID})
		}
	}
	// Before the agent has done anything, "it doesn't work" is the task.
	if isRefusal || before != nil && intent.Objects(strings.Join(sentences, "\n")) {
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

// agentsStepBefore returns the last reply, plan or call of the main thread before a place, or nil.
func (d *digester) agentsStepBefore(at int) *activity.Step {
	for i := at - 1; i >= 0; i-- {
		step := &d.log.Steps[i]
		if step.Thread == "" && (step.Type == transcript.Reply || step.Type == transcript.Plan || step.Type == transcript.Tool) {
			return step
		}
	}
	return nil
}

// repeatsAgent reports whether a sentence was copied from the reply that it follows, or is one of
// the choices that a call offered.
func (d *digester) repeatsAgent(sentence string, before *activity.Step) bool {
	const tooLongForChance = 30
	if before == nil {
		return false
	}
	isChoice := before.Action == transcript.Other && before.Outcome == transcript.Succeeded
	if !isChoice && (before.Type == transcript.Tool || len(sentence) < tooLongForChance) {
		return false
	}
	unmarked := strings.NewReplacer("`", "", "**", "", `"`, "")
	return strings.Contains(unmarked.Replace(d.log.Text(before).Text), unmarked.Replace(sentence))
}

// withoutQuestions leaves the user's part of an answer that is stored as "question\n→ answer".
func withoutQuestions(answer string) string {
	lines := strings.Split(answer, "\n")
	var kept []string
	for i, line := range lines {
		if i+1 == len(lines) || !strings.HasPrefix(lines[i+1], "→ ") {
			kept = append(kept, strings.TrimPrefix(line, "→ "))
		}
	}
	return strings.Join(kept, "\n")
}
