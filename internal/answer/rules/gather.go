package rules

import (
	"cmp"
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
	session   int64
	project   string
	branch    string
	at        int64
	isInScope bool

	id         string
	sentences  []string             // the user's own
	directives [][]intent.Directive // of each of those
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
func gather(tx *store.Tx, everywhere, in *scope.Scope, known *Memory) ([]*saying, error) {
	others, err := store.Column[int64](tx, "SELECT id FROM source WHERE NOT "+scope.IsOwn+" OR is_subagent ORDER BY id")
	if err != nil {
		return nil, err
	}
	branches, err := loadBranches(tx)
	if err != nil {
		return nil, err
	}
	newJob := func(tx *store.Tx) (store.Job[*activity.Session, []*message], error) {
		return reader{tx: tx, in: in, others: others, branches: branches, known: known}.directingIn, nil
	}
	var messages []*message
	err = activity.EachWith(tx, everywhere, newJob, func(_ *activity.Session, own []*message) { messages = append(messages, own...) })
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(messages, func(a, b *message) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.id, b.id)) })
	return sayingsOf(messages), nil
}

// A reader picks out the messages that may have a directive. It is for one goroutine.
type reader struct {
	tx       *store.Tx
	in       *scope.Scope
	others   []int64          // the sources of subagents and of other people, in order
	branches map[int64]string // by place
	known    *Memory
}

// directingIn leaves out a fork's copies.
func (r reader) directingIn(s *activity.Session) (messages []*message, err error) {
	for log := range s.Logs(r.tx) {
		if _, isOthers := slices.BinarySearch(r.others, log.Steps[0].Source); isOthers {
			continue
		}
		for i := range log.Steps {
			step := &log.Steps[i]
			if !step.Counts || !isSentByUser(step) {
				continue
			}
			mayDirect, err := r.mayDirect(step)
			if err != nil {
				return nil, err
			}
			if mayDirect {
				messages = append(messages, r.read(s, log, i))
			}
		}
		if log.Err != nil {
			return nil, log.Err
		}
	}
	return messages, nil
}

// mayDirect spares most messages the reading of what came before them.
func (r reader) mayDirect(step *activity.Step) (bool, error) {
	if step.Type == transcript.Answer {
		return true, nil // it is stored with the agent's question
	}
	text, err := step.Ref().Command(r.tx)
	if step.Type == transcript.Command {
		_, text = intent.CutCommand(text)
	}
	return r.known.hasDirective(text), err
}

func (r reader) read(s *activity.Session, log *activity.Log, at int) *message {
	step := &log.Steps[at]
	said := log.Text(step)
	m := &message{
		id: said.ID, session: s.Row, project: s.Project, branch: r.branches[step.Place], at: step.Time,
		isInScope: r.in.HasSession(s.Row) && r.in.HasTime(step.Time) && r.in.HasPlace(step.Place),
	}
	switch {
	case intent.IsPlan(said.Text):
	case step.Type == transcript.Command:
		_, arguments := intent.CutCommand(said.Text)
		m.setSentences(intent.Typed(arguments), r.known)
	default:
		m.setSentences(digest.TypedAt(log, at), r.known)
	}
	return m
}

func (m *message) setSentences(sentences []string, known *Memory) {
	m.sentences = sentences
	for _, sentence := range sentences {
		m.directives = append(m.directives, known.directivesOf(sentence))
	}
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
