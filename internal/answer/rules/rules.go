// Package rules owns what the user keeps asking for across sessions about how to work, and could put
// in CLAUDE.md instead.
//
// Nothing of it is stored. Each answer picks the directives out of what the user typed (gather.go),
// groups them by their words (group.go) and then by meaning (meaning.go), and keeps the groups that
// recur beyond one task (judge.go). Those that an agent's instruction files have already are set aside
// (written.go), and the rest get one of the user's wordings (wording.go).
// Whatever is in doubt is no rule.
//
// A group changes as history grows, and with the model. So every saying has an id of its own, a rule
// goes by that of its first, and any of them finds it. The user's marks lie on sayings too (marks.go).
package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/index/note"
	"lore/internal/index/scope"
	"lore/internal/store"
)

// A Rule is one thing that the user keeps asking for.
type Rule struct {
	ID       string    `json:"id"`
	Text     string    `json:"text"` // the user's own words
	Times    int       `json:"times"`
	Sessions []string  `json:"sessions"`
	Projects []string  `json:"project_paths"`
	Examples []Example `json:"examples"` // that of Text and the newest of other sessions, oldest first

	Kept      bool   `json:"kept"`
	Dismissed bool   `json:"dismissed"`
	WrittenIn string `json:"written_in,omitempty"` // an instruction file that says it already

	all     group // in any scope
	counted group
	notes   []note.Note // that keep it

	typical        *saying // whose words Text is
	typicalSession string
}

// An Example is one time that the user asked for it.
type Example struct {
	Text        string        `json:"text"` // the whole sentence
	SessionID   string        `json:"session_id"`
	ShortID     string        `json:"short_id"`
	MessageID   string        `json:"message_id"`
	ProjectPath string        `json:"project_path"`
	Timestamp   scope.Instant `json:"timestamp"`
}

// A Listing is the rules of a scope.
type Listing struct {
	Scope     scope.Description `json:"scope"`
	Rules     []*Rule           `json:"rules"`
	LeftOut   int               `json:"left_out"`
	Dismissed int               `json:"dismissed_left_out"`
	Written   int               `json:"written_left_out"`
	ByMeaning bool              `json:"by_meaning"` // a model helped to group them
}

// Sources are what rules are found with, beside the store.
type Sources struct {
	Model     Model    // nil to go by words alone
	UserFiles []string // the instruction files that hold in every project
	Memory    *Memory  // of earlier answers, or nil
}

// List returns the rules of a scope, the most insisted on first. Those that were dismissed, or that are
// written down already, are only counted unless all are asked for.
func List(tx *store.Tx, in *scope.Scope, from Sources, withAll bool, limit top.Limit) (*Listing, error) {
	f, err := newFinder(tx, in, from)
	if err != nil {
		return nil, err
	}
	listing := &Listing{Scope: in.Describe(), ByMeaning: from.Model != nil}
	var shown []*Rule
	for _, g := range f.groups {
		if !g.inScope().isRule() {
			continue
		}
		r, err := f.ruleOf(g)
		switch {
		case err != nil:
			return nil, err
		case r.Dismissed && !withAll:
			listing.Dismissed++
		case r.WrittenIn != "" && !withAll:
			listing.Written++
		default:
			shown = append(shown, r)
		}
	}
	list := top.Of(shown, limit, func(a, b *Rule) int {
		return cmp.Or(cmp.Compare(b.Times, a.Times), cmp.Compare(b.counted.weight(), a.counted.weight()), cmp.Compare(b.lastAsked(), a.lastAsked()), cmp.Compare(a.ID, b.ID))
	})
	listing.Rules, listing.LeftOut = list.Items, list.LeftOut
	return listing, nil
}

func (r *Rule) lastAsked() int64 { return r.counted[len(r.counted)-1].at }

// Find returns the rule with an id or a unique prefix, as [List] has it in the same scope.
func Find(tx *store.Tx, in *scope.Scope, from Sources, prefix string) (*Rule, error) {
	f, err := newFinder(tx, in, from)
	if err != nil {
		return nil, err
	}
	matches := slices.DeleteFunc(f.groups, func(g group) bool { return !g.hasID(prefix) })
	switch {
	case len(matches) == 0:
		return nil, fmt.Errorf("no rule's id starts with %q; lore rules shows them", prefix)
	case len(matches) > 1:
		return nil, fmt.Errorf("%d rules have an id that starts with %q; give more of it", len(matches), prefix)
	case len(matches[0].inScope()) == 0:
		return nil, fmt.Errorf("rule %s was never asked for within those filters", prefix)
	}
	return f.ruleOf(matches[0])
}

// hasID takes a former id only whole, so that it makes no prefix ambiguous.
func (g group) hasID(prefix string) bool {
	if strings.HasPrefix(g[0].id, prefix) && (g.isRule() || g.inScope().isRule()) {
		return true
	}
	return slices.ContainsFunc(g, func(s *saying) bool { return s.id == prefix })
}

func (g group) inScope() group { return g.where(func(s *saying) bool { return s.isInScope }) }

// A finder has the groups of all history, and makes rules of them.
type finder struct {
	tx      *store.Tx
	groups  []group
	notes   []note.Note // of the type rule
	written *written
}

func newFinder(tx *store.Tx, in *scope.Scope, from Sources) (*finder, error) {
	everywhere, err := scope.Filter{}.Resolve(tx)
	if err != nil {
		return nil, err
	}
	sayings, err := gather(tx, everywhere, in, cmp.Or(from.Memory, &Memory{}))
	if err != nil {
		return nil, err
	}
	groups := groupByWords(sayings)
	if from.Model != nil {
		if groups, err = joinByMeaning(groups, from.Model); err != nil {
			return nil, err
		}
	}
	notes, err := note.List(tx, everywhere, note.Query{Type: note.Rule})
	if err != nil {
		return nil, err
	}
	return &finder{tx: tx, groups: groups, notes: notes, written: newWritten(tx, from)}, nil
}

func (f *finder) ruleOf(g group) (r *Rule, err error) {
	r = &Rule{ID: g[0].id, all: g}
	if r.counted, r.WrittenIn, err = f.written.setAside(g.inScope()); err != nil {
		return nil, err
	}
	if r.Dismissed, err = g.isDismissed(f.tx); err != nil {
		return nil, err
	}
	r.notes = g.notesAmong(f.notes)
	r.Kept = len(r.notes) > 0
	return r, r.describe(f.tx)
}

// describe fills in what the counted sayings tell.
func (r *Rule) describe(tx *store.Tx) error {
	const mostExamples = 3
	rows := r.counted.sessions()
	sessions, err := session.ByRow(tx, rows)
	if err != nil {
		return err
	}
	r.typical = r.counted.typical()
	r.typicalSession = sessions[r.typical.session].ID
	r.Text, r.Projects = r.typical.Text, r.counted.projects()
	r.Times = len(distinct(r.counted, func(s *saying) *message { return s.message }))
	for _, row := range rows {
		r.Sessions = append(r.Sessions, sessions[row].ID)
	}
	examples := group{r.typical}
	for _, s := range slices.Backward(r.counted) {
		if len(examples) < mostExamples && !slices.Contains(examples.sessions(), s.session) {
			examples = append(examples, s)
		}
	}
	slices.SortStableFunc(examples, byTime)
	for _, s := range examples {
		in := sessions[s.session]
		r.Examples = append(r.Examples, Example{
			Text: s.sentence, SessionID: in.ID, ShortID: in.ShortID, MessageID: s.message.id, ProjectPath: s.project, Timestamp: scope.Instant(s.at),
		})
	}
	return nil
}
