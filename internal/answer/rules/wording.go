package rules

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"lore/internal/text/intent"
)

// This file chooses which of the user's wordings stands for a rule, and how it is written down.

// standingLabel goes before a wording such as "open a draft PR", which an agent would take for a task.
const standingLabel = "Standing preference, for when it applies: "

// asKept is the rule as a note or an instruction file has it.
func (r *Rule) asKept() string {
	if r.typical.IsGeneral {
		return r.Text
	}
	return standingLabel + r.Text
}

// Line is the rule as an item of an instruction file.
func (r *Rule) Line() string { return "- " + r.asKept() }

// typical returns the saying that has most of what the others say and least besides, and that reads
// best on its own.
func (g group) typical() *saying {
	const (
		usualShare = 0.25 // a word that fewer of the others have counts against
		topicGain  = 0.4  // for being about the same part of the work as half of them
		idealWords = 5
		wordCost   = 0.01 // of each more or fewer
	)
	if len(g) == 1 {
		return g[0]
	}
	shares, own := g.shares(), 1/float64(len(g))
	wordings, topics := map[string]float64{}, map[string]int{}
	for _, s := range g {
		wordings[strings.ToLower(s.Text)]++
		topics[s.Topic()]++
	}
	scores := map[*saying]float64{}
	for _, s := range g {
		score := s.readability() + wordings[strings.ToLower(s.Text)]/float64(2*len(g))
		score -= wordCost * math.Abs(float64(len(strings.Fields(s.Text))-idealWords))
		for _, t := range s.Terms {
			score += shares[wordOf(t)] - own - usualShare
		}
		if s.Topic() != "" && 2*topics[s.Topic()] >= len(g) {
			score += topicGain
		}
		scores[s] = score
	}
	candidates := g.preferring((*saying).statesARule).preferring(func(s *saying) bool { return !s.isLesserPart })
	return slices.MaxFunc(candidates, func(a, b *saying) int { return cmp.Compare(scores[a], scores[b]) })
}

// preferring returns the sayings that are wanted, or all if none is.
func (g group) preferring(wants func(*saying) bool) group {
	if wanted := g.where(wants); len(wanted) > 0 {
		return wanted
	}
	return g
}

// statesARule reports whether a saying can word a rule. A question cannot, nor "put this in a separate PR".
func (s *saying) statesARule() bool {
	return !s.IsHint && (!s.PointsAway || s.IsWish() || s.Reach != intent.Unstated)
}

// readability is how well a saying reads as a rule, on the scale of [group.typical].
func (s *saying) readability() (score float64) {
	const (
		pointingCost = 0.5
		mannerGain   = 0.5 // "open PRs as drafts" says how, where "open a draft PR" says what
		standingGain = 0.2
	)
	if s.PointsAway {
		score -= pointingCost
	}
	if s.IsGeneral || slices.ContainsFunc(s.Terms, func(t intent.Term) bool { return t.Kind == intent.Manner && t.IsPlace }) {
		score += mannerGain
	}
	if s.Reach == intent.Standing {
		score += standingGain
	}
	return score
}
