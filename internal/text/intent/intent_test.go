package intent

import (
	"slices"
	"testing"
)

func check(t *testing.T, judge func(string) bool, yes, no []string) {
	t.Helper()
	for want, texts := range map[bool][]string{true: yes, false: no} {
		for _, text := range texts {
			if judge(text) != want {
				t.Errorf("%q: want %v", text, want)
			}
		}
	}
}

func TestObjects(t *testing.T) {
	check(t, Objects,
		[]string{"No, put it back.", "scrap that", "Let’s not do that", "That's the wrong file", "now the app crashes on startup", "it doesn't work",
			"hm, go back to the previous layout", "Could you undo that?", "Nein, so nicht", "不对，改回去"},
		[]string{"No errors now, thanks!", "no idea, you pick", "Great. Now revert the temporary change", "Don't revert it", "Now add a test", "```\nrevert\n```",
			"the release is out, so we can go back to the importer", "Add an undo stack to the editor", "No tests cover the parser yet",
			"Could it pick the wrong shard?", "from the bot:\n> revert this, it is wrong", "High: the retry does not work after a timeout",
			"# Plan\nRevert the flag, which does not work."})
}

func TestConstrains(t *testing.T) {
	check(t, Constrains,
		[]string{"Use pnpm, not npm", "Please keep the public API as it is", "Only change files under src/", "Leave the lockfile alone", "Actually the port is 8081", "Avoid lodash", "I'd prefer that we vendor it"},
		[]string{"Must it be a list?", "Keep going", "Add an index", "Never mind", "I'd prefer this.", "It is slow in production, but never locally", "It always seems to be the same file"})
}

func TestDirects(t *testing.T) {
	check(t, Directs,
		[]string{"use the pool", "could you use the pool?", "I think we should use the pool", "I guess that is the wrong file"},
		[]string{"is there a pool?", "fine, I suppose that is the convention", "I suspect the clock is what trips it"})
}

func TestIsMachineMade(t *testing.T) {
	check(t, IsMachineMade, []string{"/lore:recall x", " <task-notification>", "!ls"}, []string{"/etc/hosts is wrong", "You are slow today"})
}

func TestSentencesLeaveOutWhatWasPasted(t *testing.T) {
	got := Sentences("It broke. See e.g. this:\nTypeError: name must be str\nmake sure it is\n\n```\nnever\n```\nKeep the API.")
	if want := []string{"It broke.", "See e.g. this:", "Keep the API."}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
