package intent

import (
	"strings"
	"testing"
	"unicode/utf8"

	"lore/internal/transcript"
)

func FuzzWording(f *testing.F) {
	for _, seed := range []string{"No, revert that. Never use tabs, e.g. here!", "```\ndon’t\n```\n  pasted\nError: x\n\nwhy?", "/clear", "it should fail as expected \xff",
		"# Plan: x\n## Goal\n1. a\n**2)** b\n| 3 | c |\n\nWhich?\x001-3", "see https://a.example/bbbbbbbbbbbbbbbbbbbbbbbbbb/1?q:\n  - x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, sentence := range Sentences(text) {
			if sentence == "" || !utf8.ValidString(sentence) || strings.Contains(sentence, "\n") || utf8.ValidString(text) && !strings.Contains(text, sentence) {
				t.Errorf("%q is no sentence of it", sentence)
			}
		}
		verdicts := func(text string) [5]bool {
			return [...]bool{Objects(text), Constrains(text), Negates(text), Contrasts(text), ExpectsFailure(text)}
		}
		IsMachineMade(text)
		CueOf(transcript.Prompt, text)
		Gist(text)
		Goal(text)
		Referenced(text)
		Concedes(text)
		message, answer, _ := strings.Cut(text, "\x00")
		TakesUp(message, answer)
		Accepted(message, answer)
		if code := "```\n" + strings.ReplaceAll(text[:min(len(text), 900)], "`", "") + "\n```"; verdicts(code) != [5]bool{} {
			t.Errorf("code is taken for the user's words: %v", verdicts(code))
		}
		verdicts(text)
	})
}
