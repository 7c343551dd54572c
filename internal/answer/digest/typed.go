package digest

import (
	"slices"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// TypedAt returns the user's own sentences in a prompt or an answer, given by its place in a log:
// none that was pasted, that a program wrote, or that the agent had just said or offered.
func TypedAt(log *activity.Log, at int) []string {
	step, before := &log.Steps[at], agentsStepBefore(log, at)
	text := log.Text(step).Text
	if intent.IsMachineMade(text) {
		return nil
	}
	if step.Type == transcript.Answer && !isRefusal(step, before) {
		text = withoutQuestions(text)
	}
	return slices.DeleteFunc(intent.Typed(text), func(sentence string) bool { return repeatsAgent(log, sentence, before) })
}

// isRefusal reports whether a step gives the user's reason for refusing the call before it.
func isRefusal(step, before *activity.Step) bool {
	return step.Type == transcript.Answer && before != nil && before.Outcome == transcript.Refused
}

// agentsStepBefore returns the last reply, plan or call of the main thread before a place, or nil.
func agentsStepBefore(log *activity.Log, at int) *activity.Step {
	for i := at - 1; i >= 0; i-- {
		step := &log.Steps[i]
		if step.Thread == "" && (step.Type == transcript.Reply || step.Type == transcript.Plan || step.Type == transcript.Tool) {
			return step
		}
	}
	return nil
}

// unmarked takes out the marks that copying from a screen may lose.
var unmarked = strings.NewReplacer("`", "", "**", "", `"`, "")

// repeatsAgent reports whether a sentence was copied from the reply that it follows, or is one of
// the choices that a call offered.
func repeatsAgent(log *activity.Log, sentence string, before *activity.Step) bool {
	const tooLongForChance = 30
	if before == nil {
		return false
	}
	isChoice := before.Action == transcript.Other && before.Outcome == transcript.Succeeded
	if !isChoice && (before.Type == transcript.Tool || len(sentence) < tooLongForChance) {
		return false
	}
	return strings.Contains(unmarked.Replace(log.Text(before).Text), unmarked.Replace(sentence))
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
