package fixes

import (
	"path"
	"slices"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/store"
	"lore/internal/text/failure"
	"lore/internal/transcript"
)

// addDiagnosis finds what the agent said of the cause, between the error and its cure. With nothing
// that reads as one, there is none.
func (f *Fix) addDiagnosis(tx *store.Tx, problem failure.Error) error {
	const longest = 320
	until := f.gone
	if len(f.Cure) > 0 {
		until = f.Cure[0].seq
	}
	type said struct {
		seq  int64
		kind string
	}
	all, err := store.All(tx, `SELECT p.seq, type FROM (SELECT * FROM placement WHERE source_id = ? AND seq > ? AND seq < ?) p
		CROSS JOIN whole_message m ON m.id = p.message_id WHERE p.thread = ? AND type IN ('reply', 'thinking') ORDER BY p.seq`,
		func(s *said) []any { return []any{&s.seq, &s.kind} }, f.failed.Source, f.lastSeen, until, f.Subagent)
	if err != nil {
		return err
	}
	c := cluesTo(problem)
	for _, file := range problem.Files() {
		c[strings.ToLower(path.Base(file))] = ofWord
	}
	for _, word := range failure.Words(problem.Test) {
		if strings.HasPrefix(word, "test") && word != "test" {
			c[word] = ofName
		}
	}
	best := 0
	for i, s := range all {
		text, err := activity.Ref{Source: f.failed.Source, Seq: s.seq}.Text(tx)
		if err != nil {
			return err
		}
		passage, score := explanationIn(text.Text, c, i == 0)
		if score > 0 && s.kind == transcript.Reply.String() {
			score += 2 // it was written to be read
		}
		if score > best {
			best, f.Diagnosis, f.DiagnosisID = score, activity.Start(passage, longest), text.ID
		}
	}
	return nil
}

// explanationIn returns the paragraph of a message that best explains an error, and how well. The first
// thing said after an error is about it; anything later must show that it is.
func explanationIn(text string, c clues, isFirst bool) (best string, bestScore int) {
	const leastWords, forExplaining = 5, 2
	for i, outsideCode := range strings.Split(text, "```") {
		if i%2 == 1 {
			continue
		}
		for paragraph := range strings.SplitSeq(strings.ReplaceAll(outsideCode, ":\n\n", ":\n"), "\n\n") {
			paragraph = strings.Join(sentencesAbout(paragraph, c), " ")
			if len(strings.Fields(paragraph)) < leastWords {
				continue
			}
			score := min(c.weightIn(paragraph), ofName)
			if explains(paragraph) && (score > 0 || isFirst) {
				score += forExplaining
			}
			if isFirst && best == "" && score > 0 {
				score++
			}
			if score > bestScore && (isFirst || score > forExplaining) {
				best, bestScore = paragraph, score
			}
		}
	}
	return best, bestScore
}

var listItem = failure.NewForm(" ", `^\s*(\d+[.)]|[-*]) `)

// sentencesAbout returns a paragraph's sentences, without those that only say where the agent will look
// next. Of a list of several errors, it keeps the item for this one.
func sentencesAbout(paragraph string, c clues) (kept []string) {
	const shortestLeadIn = 6 // words
	lines := strings.Split(paragraph, "\n")
	items := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !listItem.Fits(line) })
	at, weight := c.heaviest(items)
	for _, line := range lines {
		if listItem.Fits(line) {
			if weight > 0 && line != items[at] {
				continue
			}
			_, line, _ = strings.Cut(strings.TrimSpace(line), " ")
		}
		for sentence := range strings.SplitAfterSeq(line, ". ") {
			if sentence = strings.TrimSpace(sentence); sentence != "" && !isNarration(sentence) {
				kept = append(kept, sentence)
			}
		}
	}
	if last := len(kept) - 1; last >= 0 && strings.HasSuffix(kept[last], ":") {
		if len(strings.Fields(kept[last])) < shortestLeadIn { // to code or a call that is not shown
			return kept[:last]
		}
		kept[last] = strings.TrimSuffix(kept[last], ":") + "."
	}
	return kept
}

func isNarration(sentence string) bool {
	lower := strings.ToLower(sentence)
	return slices.ContainsFunc([]string{"let me ", "let's ", "now let", "i'll check", "i'll look", "i need to check", "i need to look", "i need to see"},
		func(opening string) bool { return strings.HasPrefix(lower, opening) })
}

func explains(paragraph string) bool {
	lower := strings.ReplaceAll(strings.ToLower(paragraph), "as expected", "")
	return slices.ContainsFunc([]string{
		"because", "since ", "cause", "the issue", "the problem", "the bug", "the error", "due to", "missing", "no longer", "still ", "instead",
		"n't ", " not ", "need", "expect", "forgot", "wrong", "require", "unused", "stale",
	}, func(mark string) bool { return strings.Contains(lower, mark) })
}
