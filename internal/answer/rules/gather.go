package rules

import (
	"cmp"
	"maps"
	"slices"

	"lore/internal/answer/digest"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// A message is one that the user sent.
type message struct {
	ref       activity.Ref
	kind      transcript.Type
	session   int64
	project   string
	branch    string
	at        int64
	isInScope bool

	id        string
	sentences []string // the user's own
}

// A saying is one time that the user gave a directive.
type saying struct {
	intent.Directive
	*message

	id       string
	sentence string

	isJoinedByMeaning bool // a model found it the same as another
	isLesserPart      bool // it asks for the less repeated of two things that were joined
}

// gather returns every directive that the user typed, oldest first. It reads all of history whatever
// the scope, so that a rule has the same id and the same marks under every filter.
func gather(tx *store.Tx, everywhere, in *scope.Scope) ([]*saying, error) {
	messages, err := listMessages(tx, everywhere, in)
	if err != nil {
		return nil, err
	}
	const batch = 64
	readings, err := store.Map(tx, slices.Collect(slices.Chunk(messages, batch)), 1, readDirecting)
	if err != nil {
		return nil, err
	}
	var read []*message
	known := directives{}
	for _, r := range readings {
		read = append(read, r.messages...)
		maps.Copy(known, r.known)
	}
	slices.SortStableFunc(read, func(a, b *message) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.id, b.id)) })
	return sayingsOf(read, known), nil
}

// A reading is the messages that may have a directive, and those that were found in telling so.
type reading struct {
	messages []*message
	known    directives
}

func readDirecting(tx *store.Tx, messages []*message) (reading, error) {
	r := reading{known: directives{}}
	var log *activity.Log
	for _, m := range messages {
		text, err := m.ref.Command(tx)
		if err != nil {
			return r, err
		}
		if !r.known.mayBeIn(m.kind, text) {
			continue
		}
		if log == nil || indexOf(log, m.ref) < 0 {
			if log, err = activity.LoadLog(tx, m.ref.Source, m.ref.Seq, m.ref.Seq); err != nil {
				return r, err
			}
		}
		read := *m
		if err := read.readFrom(log); err != nil {
			return r, err
		}
		r.messages = append(r.messages, &read)
	}
	return r, nil
}

// listMessages leaves out a fork's copies, and the sessions of programs and of other people.
func listMessages(tx *store.Tx, everywhere, in *scope.Scope) (messages []*message, err error) {
	others, err := store.Column[int64](tx, "SELECT id FROM source WHERE NOT "+scope.IsOwn+" OR is_subagent ORDER BY id")
	if err != nil {
		return nil, err
	}
	branches, err := loadBranches(tx)
	if err != nil {
		return nil, err
	}
	err = activity.Each(tx, everywhere, func(s *activity.Session) {
		for i := range s.Steps {
			step := &s.Steps[i]
			if !step.Counts || !isSentByUser(step) {
				continue
			}
			if _, isOthers := slices.BinarySearch(others, step.Source); isOthers {
				continue
			}
			isInScope := in.HasSession(s.Row) && in.HasTime(step.Time) && in.HasPlace(step.Place)
			messages = append(messages, &message{
				ref: step.Ref(), kind: step.Type, session: s.Row, project: s.Project, branch: branches[step.Place], at: step.Time, isInScope: isInScope,
			})
		}
	})
	return messages, err
}

// loadBranches returns them by place.
func loadBranches(tx *store.Tx) (map[int64]string, error) {
	branches := map[int64]string{}
	err := tx.Each("SELECT id, branch FROM place", func(row store.Row) error {
		var place int64
		var branch string
		err := row.Scan(&place, &branch)
		branches[place] = branch
		return err
	})
	return branches, err
}

func isSentByUser(step *activity.Step) bool {
	isUsers := step.Type == transcript.Prompt || step.Type == transcript.Answer || step.Type == transcript.Command
	return isUsers && step.Thread == "" && step.Cue != intent.FromClient && step.Cue != intent.BareCommand
}

// directives has those of each sentence that gave some, which is then not parsed again.
type directives map[string][]intent.Directive

func (known directives) of(sentence string) []intent.Directive {
	if found, isKnown := known[sentence]; isKnown {
		return found
	}
	found := intent.Directives(sentence)
	if len(found) > 0 {
		known[sentence] = found
	}
	return found
}

// mayBeIn spares most messages the reading of what came before them.
func (known directives) mayBeIn(kind transcript.Type, text string) bool {
	switch kind {
	case transcript.Answer:
		return true // it is stored with the agent's question
	case transcript.Command:
		_, text = intent.CutCommand(text)
	default:
	}
	return slices.ContainsFunc(intent.Typed(text), func(sentence string) bool { return len(known.of(sentence)) > 0 })
}

func indexOf(log *activity.Log, ref activity.Ref) int {
	return slices.IndexFunc(log.Steps, func(s activity.Step) bool { return s.Ref() == ref })
}

func (m *message) readFrom(log *activity.Log) error {
	at := indexOf(log, m.ref)
	said := log.Text(&log.Steps[at])
	m.id = said.ID
	switch {
	case intent.IsPlan(said.Text):
	case m.kind == transcript.Command:
		_, arguments := intent.CutCommand(said.Text)
		m.sentences = intent.Typed(arguments)
	default:
		m.sentences = digest.TypedAt(log, at)
	}
	return log.Err
}
