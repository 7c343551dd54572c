package rules

import (
	"slices"
	"strings"
	"time"

	"lore/internal/text/intent"
)

// In how many sessions a thing must have been asked for. Twice may be chance, unless the user said
// it as a correction or as a rule.
const (
	leastSessions          = 3
	leastInsistentSessions = 2
)

const half = 0.5

// isRule reports whether the user keeps asking for this, and not only within one task.
func (g group) isRule() bool {
	if len(g) < leastInsistentSessions || !slices.ContainsFunc(g, (*saying).statesARule) {
		return false
	}
	echoes := g.echoes()
	// Twice is too little to take a model's word for it.
	inWords := g.repeated(echoes)
	if inWords.reach() == intent.Standing {
		return true
	}
	for _, s := range g {
		if s.isJoinedByMeaning {
			echoes[s] = 1
		}
	}
	isOftenEnough := inWords.reach() == intent.Insistent || len(g.repeated(echoes).sessions()) >= leastSessions
	return isOftenEnough && g.outlastsATask()
}

func (g group) reach() (furthest intent.Reach) {
	for _, s := range g {
		furthest = max(furthest, s.Reach)
	}
	return furthest
}

// weight ranks the rules that were asked for equally often. Two sessions with a correction outweigh five with a plain request.
func (g group) weight() int {
	const insistentGain = 2
	insistent := g.where(func(s *saying) bool { return s.Reach >= intent.Insistent })
	return len(g.sessions()) + insistentGain*len(insistent.sessions())
}

// repeated returns the sayings of which other sessions repeat at least half. It returns none unless
// two sessions have more than that in common.
func (g group) repeated(echoes map[*saying]float64) group {
	same := g.where(func(s *saying) bool { return echoes[s] > half })
	if len(same.sessions()) < leastInsistentSessions {
		return nil
	}
	return g.where(func(s *saying) bool { return echoes[s] >= half })
}

// echoes returns for each saying the part of it that other sessions repeat. Requests that only have
// a subject in common share a word or two, and differ in the rest.
func (g group) echoes() map[*saying]float64 {
	firstSession, isShared := map[word]int64{}, map[word]bool{}
	for _, s := range g {
		for _, t := range s.Terms {
			if first, isSeen := firstSession[wordOf(t)]; !isSeen {
				firstSession[wordOf(t)] = s.session
			} else if first != s.session {
				isShared[wordOf(t)] = true
			}
		}
	}
	echoes := map[*saying]float64{}
	for _, s := range g {
		echoes[s] = s.echo(func(t intent.Term) bool { return isShared[wordOf(t)] })
	}
	return echoes
}

// echo returns the part of a saying that is shared, leaving aside what hardly matters.
func (s *saying) echo(isShared func(intent.Term) bool) float64 {
	sharesAll := func(isOfSort func(intent.Term) bool) bool {
		lacksOne := slices.ContainsFunc(s.Terms, func(t intent.Term) bool { return isOfSort(t) && !isShared(t) })
		return !lacksOne && slices.ContainsFunc(s.Terms, isOfSort)
	}
	// Beside a field, the rest is only the task.
	if sharesAll(func(t intent.Term) bool { return t.IsField }) {
		return 1
	}
	// In "use X, not Y" and "I'd prefer X for this", it is X that is asked for.
	first := s.Terms[0]
	if first.IsMeans && s.Reach >= intent.Insistent && sharesAll(func(t intent.Term) bool { return t.IsMeans && t.IsRejected == first.IsRejected && !t.IsPlace }) {
		return 1
	}
	// "No emojis in the README" repeats "no emojis": where a ban applies hardly matters.
	sharesBan := slices.ContainsFunc(s.Terms, func(t intent.Term) bool {
		return t.IsRejected && t.SaysHow && t.Kind == intent.Detail && !t.IsPlace && isShared(t)
	})
	shared := 0
	for _, t := range s.Terms {
		if isShared(t) || sharesBan && (t.Kind == intent.Practice || t.IsPlace) {
			shared++
		}
	}
	part := float64(shared) / float64(len(s.Terms))
	// In "use X, to save time", the rest is only the reason.
	if first.IsMeans && isShared(first) {
		return max(part, half)
	}
	return part
}

// outlastsATask tells a rule from the subject of a task that took several sessions. The less a
// directive sounds like a way of working, the longer it must have been kept up.
func (g group) outlastsATask() bool {
	const day = 24 * time.Hour
	core := g.core()
	if len(core) > 0 && !slices.ContainsFunc(core, func(w word) bool { return w.kind == intent.Detail }) {
		return true
	}
	if g.isScripted() {
		return false
	}
	if len(g.projects()) > 1 {
		return true
	}
	span := time.Duration(g[len(g)-1].at-g[0].at) * time.Millisecond
	branches := distinct(g, func(s *saying) string { return s.branch })
	isOneFeature := len(branches) == 1 && !slices.Contains([]string{"", "HEAD", "main", "master", "trunk", "develop"}, branches[0])
	withTopic := g.where(func(s *saying) bool { return s.Topic() != "" })
	switch {
	case isOneFeature, g.reach() == intent.Unstated && 2*len(withTopic) <= len(g):
		return span >= 14*day
	case len(branches) == 1 && len(g.sessions()) < leastSessions: // the second may only go on with the first
		return span >= 7*day
	}
	return span >= day
}

// isScripted goes by this: somebody who keeps typing a request varies it, or what stands around it.
func (g group) isScripted() bool {
	const leastWordsAround = 3
	if g.reach() == intent.Unstated {
		return len(distinct(g, func(s *saying) string { return s.Text })) == 1
	}
	prompts := distinct(g, func(s *saying) string { return strings.Join(s.sentences, " ") })
	return len(prompts) == 1 && len(g[0].wordsAround()) >= leastWordsAround
}
