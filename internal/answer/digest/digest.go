// Package digest owns what of a session is worth carrying on with: the user's corrections, the
// commands that worked, the attempts that failed and the files being changed. It picks and
// never paraphrases, and each item names its message.
package digest

import (
	"slices"

	"lore/internal/answer/deadend"
	"lore/internal/index/activity"
	"lore/internal/text/diff"
	"lore/internal/transcript"
)

// most is the length of each list.
const most = 30

// A Digest has the most useful of each list first, which is mostly the newest.
type Digest struct {
	Corrections []Item `json:"corrections"`
	Worked      []Item `json:"commands_that_worked"`
	Failed      []Item `json:"failed_attempts"`
	Files       []Item `json:"files_changed"`
}

// An Item is words of the user's, a command, a change or a path.
type Item struct {
	Text      string `json:"text"`
	Error     string `json:"error,omitempty"` // of an attempt, or the user's objection to it
	MessageID string `json:"message_id"`
}

// Of returns the digest of a log. Corrections are of its main thread, and the rest of any.
func Of(log *activity.Log) Digest {
	d := &digester{log: log, Digest: Digest{[]Item{}, []Item{}, []Item{}, []Item{}}, commands: map[uint32]bool{}}
	for _, dead := range slices.Backward(deadend.In(log)) {
		d.addDeadEnd(dead)
	}
	for i := len(log.Steps) - 1; i >= 0; i-- {
		switch step := &log.Steps[i]; {
		case step.Thread == "" && (step.Type == transcript.Prompt || step.Type == transcript.Answer):
			d.addCorrections(i)
		case step.Action == transcript.Shell:
			d.addCommand(step)
		default:
			addFiles(&d.Files, log, step)
		}
	}
	return d.Digest
}

type digester struct {
	Digest
	log      *activity.Log
	commands map[uint32]bool // of which a later run was seen
}

func has(items []Item, text string) bool {
	return slices.ContainsFunc(items, func(item Item) bool { return item.Text == text })
}

func add(items *[]Item, item Item) {
	if len(*items) < most && !has(*items, item.Text) {
		*items = append(*items, item)
	}
}

func addFiles(files *[]Item, log *activity.Log, step *activity.Step) {
	for i := 0; step.Changes() && i < len(step.Files); i++ {
		if path := log.File(step, step.Files[i]).Relative; !has(*files, path) {
			*files = append(*files, Item{Text: path, MessageID: log.Text(step).ID})
		}
	}
}

func (d *digester) addDeadEnd(dead *deadend.DeadEnd) {
	first := dead.Changes[0]
	add(&d.Failed, Item{Text: "undone in " + first.Path + ": " + diff.Parse(first.Diff).Gist(), Error: dead.Error, MessageID: dead.MessageID})
}
