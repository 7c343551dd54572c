//go:build e2e

package e2e

import (
	"encoding/json"
	"strings"
	"testing"
)

// scores are percentages, by set or kind of question and then by name.
type scores map[string]map[string]float64

// leeway is how many points a score may be worse than docs/search-quality.md says.
const leeway = 2

func TestRetrievalQuality(t *testing.T) {
	t.Parallel()
	for mode, reached := range map[string]scores{
		"keyword": {
			"locomo": {"session hit@1": 78.2, "session hit@5": 93.3, "session R@5": 88.7, "message R@10": 77.2},
			"beam":   {"session hit@1": 47.2, "session hit@5": 77.8, "session R@5": 61.2, "message R@10": 58.6},
		},
		"hybrid": {
			"locomo": {"session hit@1": 79.5, "session hit@5": 94.2, "session R@5": 90.4, "message R@10": 79.8},
			"beam":   {"session hit@1": 44.4, "session hit@5": 83.3, "session R@5": 66.3, "message R@10": 63.6},
		},
	} {
		h := newHome(t)
		h.env = []string{"LORE_MODEL=" + realModel(t)}
		h.expectScores(mode, reached, h.python(shared(t, "tools/retrieval_eval.py"), binary, "--mode", mode))
	}
}

func TestRetrievalQualityOnARealHistory(t *testing.T) {
	t.Parallel()
	h := historyHome(t)
	h.env = []string{"LORE_MODEL=" + realModel(t)}
	score := func(mode string) string {
		return h.python(shared(t, "tools/history_eval.py"), binary, h.dir, shared(t, "history/questions.json"), "--mode", mode) + h.recallScores()
	}
	h.expectScores("keyword", scores{
		"asked": {"hit@1": 67.2, "hit@5": 85.1, "answer@3": 50.0, "weak": 10.4},
		"vague": {"hit@5": 52.0}, "commit": {"hit@1": 54.5, "weak": 9.1}, "absent": {"weak": 80.0},
		"recall": {"cites": 66.7, "right": 91.8, "silent": 100},
	}, score("keyword"))
	h.expectScores("hybrid", scores{
		"asked": {"hit@1": 78.4, "hit@5": 94.0, "answer@3": 56.7, "weak": 7.5},
		"vague": {"hit@5": 76.0}, "commit": {"hit@1": 51.5, "weak": 5.1}, "absent": {"weak": 85.0},
		"recall": {"cites": 65.5, "right": 96.5, "silent": 100},
	}, score("hybrid"))
}

// expectScores reads an evaluation's output, which has a line for each set: its name, then JSON.
func (h home) expectScores(mode string, reached scores, output string) {
	got := scores{}
	for line := range strings.Lines(output) {
		set, figures, _ := strings.Cut(line, " ")
		var parsed map[string]float64
		h.check(json.Unmarshal([]byte(figures), &parsed))
		got[set] = parsed
		h.Log(mode, strings.TrimSpace(line))
	}
	for set := range reached {
		for name, want := range reached[set] {
			score, isThere := got[set][name]
			loss := want - score
			if name == "weak" && set != "absent" { // these have an answer
				loss = -loss
			}
			if !isThere || loss > leeway {
				h.Errorf("%s: %s %s is %.1f, and was %.1f", mode, set, name, score, want)
			}
		}
	}
}
