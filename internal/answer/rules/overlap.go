package rules

import "strings"

// This file keeps one wish from being listed as two rules.

// groupMostlyAmong returns the place of a group most of whose sayings are among those of a key. That
// key is another name for it, as "not npm" is where most have said "use pnpm, not npm".
func groupMostlyAmong(keyed group, groups []group, home map[*saying]int) (at int, found bool) {
	counts := map[int]int{}
	for _, s := range keyed {
		at, isTaken := home[s]
		if !isTaken {
			continue
		}
		counts[at]++
		if 2*counts[at] > len(groups[at]) {
			return at, true
		}
	}
	return 0, false
}

// joinPartsOfOneAct joins groups that say how to do the same thing, if the user has asked for both
// in one sentence: "reply in the thread, and link the commit".
func joinPartsOfOneAct(groups []group) (joined []group) {
	type occasion struct {
		act      string
		message  *message
		sentence string
	}
	home := map[occasion]int{} // a place in joined
	for _, g := range groups {
		act, at := g.act(), len(joined)
		for _, s := range g {
			if earlier, isShared := home[occasion{act, s.message, s.sentence}]; isShared && act != "" {
				at = min(at, earlier)
			}
		}
		if at == len(joined) {
			joined = append(joined, nil)
		}
		lesser := g
		if len(joined[at]) < len(g) {
			lesser = joined[at]
		}
		for _, s := range lesser {
			s.isLesserPart = true
		}
		joined[at] = joined[at].with(g)
		for _, s := range g {
			home[occasion{act, s.message, s.sentence}] = at
		}
	}
	return joined
}

// act returns the part of the work that is the verb of at least half of the sayings, or "".
func (g group) act() string {
	counts := map[string]int{}
	for _, s := range g {
		verb := s.Terms[0]
		if !verb.IsTopic || !strings.HasPrefix(strings.ToLower(s.Text), verb.Word+" ") {
			continue
		}
		counts[verb.Stem]++
		if 2*counts[verb.Stem] >= len(g) {
			return verb.Stem
		}
	}
	return ""
}
