package deadend

import (
	"slices"

	"lore/internal/index/activity"
	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// count returns how many of the steps between two pass a test.
func (t *thread) count(after, before int, test func(*activity.Step) bool) (n int) {
	for _, step := range t.steps[after+1 : before] {
		if test(step) {
			n++
		}
	}
	return n
}

// isObjection reports whether the edit was undone because of a message of the user's. Its wording
// is not enough: it must be about recent work, and the undoing must be part of the agent's response.
func (a attempt) isObjection(said int) bool {
	const mostMessagesAgo = 8
	isRecent := a.edit == beforeTheSession || a.count(a.edit, said, (*activity.Step).IsTheUsers) <= mostMessagesAgo
	if !isRecent || a.wasDealtWith(said) {
		return false
	}
	return a.objects(said) || a.wasConceded(said)
}

// objects judges a message's wording only once, however many edits were undone after it.
func (t *thread) objects(said int) bool {
	if t.objections == nil {
		t.objections = map[int]bool{}
	}
	objects, isJudged := t.objections[said]
	if !isJudged {
		objects = intent.Objects(t.text(said).Text)
		t.objections[said] = objects
	}
	return objects
}

// wasDealtWith reports whether the agent made changes for a message, and the user spoke again, all
// before the undoing.
func (a attempt) wasDealtWith(said int) bool {
	for i := a.by - 1; i > said; i-- {
		if a.steps[i].IsTheUsers() {
			return a.count(said, i, (*activity.Step).Changes) > 0
		}
	}
	return false
}

// wasConceded finds an objection that is put too politely for its words to show it: the agent
// grants the point, and the first change that it makes is the undoing.
func (a attempt) wasConceded(said int) bool {
	if a.count(said, a.by, (*activity.Step).IsTheUsers) > 0 || a.count(said, a.by, (*activity.Step).Changes) > 0 || len(intent.Typed(a.text(said).Text)) == 0 {
		return false
	}
	var replies []string
	for i := said + 1; i < a.by; i++ {
		if a.steps[i].Type == transcript.Reply {
			replies = append(replies, a.text(i).Text)
		}
	}
	return len(replies) > 0 && intent.Concedes(replies[0]) && !slices.ContainsFunc(replies, intent.ExpectsFailure)
}
