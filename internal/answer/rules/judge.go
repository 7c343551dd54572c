package rules

import (
	"slices"
	"time"

	"lore/internal/text/intent"
)

// In how many sessions a thing must have been asked for. Twice may be chance, unless the user said
// that it is a rule.
const (
	leastSessions         = 3
	leastStandingSessions = 2
)

const half = 0.5

// isRule reports whether the user keeps asking for this, and not only within one task.
func (g group) isRule() bool {
	reach := intent.Unstated
	for _, s := range g {
		reach = max(reach, s.Reach)
	}
	least := leastSessions
	if reach == intent.Standing {
		least = leastStandingSessions
	}
	if len(g) < least {
		return false
	}
	echoes := g.echoes()
	near := g.where(func(s *saying) bool { return echoes[s] >= half })
	same := g.where(func(s *saying) bool { return echoes[s] > half })
	if len(near.sessions()) < least || len(same.sessions()) < 2 {
		return false
	}
	return reach == intent.Standing || g.outlastsATask(reach)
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
		// "No emojis in the README" repeats "no emojis": where a ban applies hardly matters.
		sharesBan := slices.ContainsFunc(s.Terms, func(t intent.Term) bool { return t.IsRejected && t.Kind == intent.Detail && isShared[wordOf(t)] })
		for _, t := range s.Terms {
			if s.isJoinedByMeaning || isShared[wordOf(t)] || sharesBan && t.Kind == intent.Practice {
				echoes[s]++
			}
		}
		echoes[s] /= float64(len(s.Terms))
		// In "prefer X, to save time", the rest is only the reason.
		if first := s.Terms[0]; first.IsMeans && isShared[wordOf(first)] {
			echoes[s] = max(echoes[s], half)
		}
	}
	return echoes
}

// outlastsATask tells a rule from the subject of a task that took several sessions. The less a
// directive sounds like a way of working, the longer it must have been kept up.
func (g group) outlastsATask(reach intent.Reach) bool {
	const day = 24 * time.Hour
	core := g.core()
	if len(core) > 0 && !slices.ContainsFunc(core, func(w word) bool { return w.kind == intent.Detail }) {
		return true
	}
	// Somebody who keeps typing such a request varies it, and a script does not.
	if reach == intent.Unstated && len(distinct(g, func(s *saying) string { return s.Text })) == 1 {
		return false
	}
	if len(g.projects()) > 1 {
		return true
	}
	span := time.Duration(g[len(g)-1].at-g[0].at) * time.Millisecond
	branches := distinct(g, func(s *saying) string { return s.branch })
	isOneFeature := len(branches) == 1 && !slices.Contains([]string{"", "HEAD", "main", "master", "trunk", "develop"}, branches[0])
	withTopic := g.where(func(s *saying) bool { return s.Topic() != "" })
	if !isOneFeature && (reach == intent.Habitual || 2*len(withTopic) > len(g)) {
		return span >= day
	}
	return span >= 14*day
}
