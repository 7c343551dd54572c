// Package how owns the answer to "what was the command that worked?": the distinct commands that
// agents ran, and how they came out.
package how

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lore/internal/answer/search"
	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/fulltext"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/failure"
	"lore/internal/text/redact"
	"lore/internal/text/shell"
	"lore/internal/text/verdict"
	"lore/internal/text/words"
	"lore/internal/transcript"
)

// A Command is the runs of one command, whatever its pipes, paths and messages were.
type Command struct {
	Command  string `json:"command"`  // the whole script
	Matched  string `json:"matched"`  // the part of it that the words name
	Variants int    `json:"variants"` // of the script, that are counted here
	Passes   int    `json:"passes"`
	Failures int    `json:"failures"`
	Unknown  int    `json:"unknown"` // neither an exit code nor the output says

	LastSuccess scope.Instant `json:"last_success"`
	LastRun     scope.Instant `json:"last_run"`
	LastError   string        `json:"last_error,omitempty"` // if its last run failed

	// These are of its last success or, with none, its last run.
	Dir         string `json:"cwd"`
	Project     string `json:"project"`
	ProjectPath string `json:"project_path"`
	SessionID   string `json:"session_id"`
	ShortID     string `json:"short_id"`
	scope.Author
	MessageID string `json:"message_id"`

	passed, last run
}

// Key names the call that is shown.
func (c *Command) Key() string { return session.Key(c.MessageID, c.shown().Seq) }

type run struct {
	activity.Ref
	session, place, at int64
	outcome            transcript.Outcome
	verdict            verdict.Verdict
	grade              failure.Grade
	matched            string
}

// Commands are the answer.
type Commands struct {
	Scope    scope.Description `json:"scope"`
	Commands []*Command        `json:"commands"`
	LeftOut  int               `json:"left_out"`
}

// Check reports what is wrong with a query.
func Check(query string) error {
	switch {
	case len(query) > search.MaxQuery:
		return fmt.Errorf("the query is %d bytes long, and the limit is 8 KiB", len(query))
	case len(termsOf(query)) == 0:
		return errors.New("give a word of the command, such as pytest")
	}
	return nil
}

func termsOf(query string) (terms []string) {
	for word := range words.Split(query) {
		if word.Term() != "" {
			terms = append(terms, word.Term())
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(terms)))
}

// Find returns the commands that a query names: those that passed, the most recent first, and then
// those that may have.
func Find(tx *store.Tx, in *scope.Scope, text string, limit top.Limit) (*Commands, error) {
	if err := Check(text); err != nil {
		return nil, err
	}
	byInput, err := candidates(tx, in, text)
	if err != nil {
		return nil, err
	}
	// In the order stored, so that each page is read once.
	inputs := slices.SortedFunc(maps.Values(byInput), func(a, b []run) int {
		return cmp.Or(cmp.Compare(a[0].Source, b[0].Source), cmp.Compare(a[0].Seq, b[0].Seq))
	})
	const batch = 64
	variants, err := store.Map(tx, inputs, batch, newQuery(text).variantsOf)
	if err != nil {
		return nil, err
	}
	byKind := map[string]*Command{}
	for _, v := range slices.Concat(variants...) {
		if byKind[v.kind] == nil {
			byKind[v.kind] = &Command{}
		}
		byKind[v.kind].Variants++
		for _, r := range v.runs {
			byKind[v.kind].add(r)
		}
	}
	list := top.Of(slices.Collect(maps.Values(byKind)), limit, func(a, b *Command) int {
		return cmp.Or(cmp.Compare(b.LastSuccess, a.LastSuccess), cmp.Compare(b.Passes, a.Passes), cmp.Compare(min(1, b.Unknown), min(1, a.Unknown)),
			cmp.Compare(b.LastRun, a.LastRun), strings.Compare(a.last.matched, b.last.matched))
	})
	return &Commands{in.Describe(), list.Items, list.LeftOut}, describe(tx, list.Items)
}

// A variant is one way in which a kind of command was typed, with its runs.
type variant struct {
	kind string
	runs []run
}

// variantsOf takes the runs of one script, and returns those of each command in it that the query names.
func (q query) variantsOf(tx *store.Tx, runs []run) (variants []variant, err error) {
	command, err := runs[0].Command(tx)
	if err != nil {
		return nil, err
	}
	script, parts := q.runsIn(command)
	for kind, part := range parts {
		v := variant{kind, slices.Clone(runs)}
		for i := range v.runs {
			if err := v.runs[i].narrowTo(tx, script, part); err != nil {
				return nil, err
			}
		}
		variants = append(variants, v)
	}
	return variants, nil
}

// A moment is all that the full-text index knows of where a message is.
type moment struct{ session, at int64 }

// mentions returns when a call or its output had all of a query's words.
func mentions(tx *store.Tx, query string) (map[moment]bool, error) {
	index, err := fulltext.NewReader(tx)
	if err != nil {
		return nil, err
	}
	var all []fulltext.Posting
	for i, term := range termsOf(query) {
		postings, err := index.Postings(term)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			postings = fulltext.Intersect(all, postings)
		}
		all = postings
	}
	moments, docOf := map[moment]bool{}, index.Peek
	for _, p := range all {
		if doc := docOf(p.Doc); transcript.Type(doc.Type) == transcript.Tool {
			moments[moment{int64(doc.Session), doc.Time}] = true
		}
	}
	return moments, index.Err()
}

// candidates returns the runs that mention a query's words, by their input.
func candidates(tx *store.Tx, in *scope.Scope, query string) (map[uint32][]run, error) {
	moments, err := mentions(tx, query)
	if err != nil {
		return nil, err
	}
	sessions, byInput := map[int64]bool{}, map[uint32][]run{}
	for m := range moments {
		sessions[m.session] = true
	}
	return byInput, activity.Each(tx, in.Only(slices.Collect(maps.Keys(sessions))), func(s *activity.Session) {
		for step := range s.Calls() {
			if step.Action == transcript.Shell && step.Verdict != verdict.NotRun && moments[moment{s.Row, step.Time}] {
				r := run{Ref: step.Ref(), session: s.Row, place: step.Place, at: step.Time, outcome: step.Outcome, verdict: step.Verdict, grade: failure.GradeIn(step.Error)}
				byInput[step.Input] = append(byInput[step.Input], r)
			}
		}
	})
}

// narrowTo makes a script's run that of one of its commands.
func (r *run) narrowTo(tx *store.Tx, script shell.Script, part shell.Part) error {
	r.verdict, r.matched = r.verdict.For(script, part, r.outcome, r.grade), part.Source
	if r.verdict != verdict.Unknown || !verdict.MayShow(part) {
		return nil
	}
	said, err := r.Text(tx)
	r.verdict = verdict.OfPart(part, said.Output)
	return err
}

func (c *Command) add(r run) {
	if r.at >= c.last.at {
		c.last, c.LastRun = r, scope.Instant(r.at)
	}
	switch {
	case r.verdict.Failed():
		c.Failures++
	case r.verdict.Passed():
		c.Passes++
		if r.at >= c.passed.at {
			c.passed, c.LastSuccess = r, scope.Instant(r.at)
		}
	default:
		c.Unknown++
	}
}

func (c *Command) shown() run {
	if c.Passes > 0 {
		return c.passed
	}
	return c.last
}

func describe(tx *store.Tx, commands []*Command) error {
	rows := make([]int64, len(commands))
	for i, c := range commands {
		rows[i] = c.shown().session
	}
	sessions, err := session.ByRow(tx, rows)
	if err != nil {
		return err
	}
	for i, c := range commands {
		if err := c.describe(tx, sessions[rows[i]]); err != nil {
			return err
		}
	}
	return nil
}

func (c *Command) describe(tx *store.Tx, of session.Summary) error {
	c.SessionID, c.ShortID, c.Project, c.ProjectPath = of.ID, of.ShortID, of.Project, of.ProjectPath
	c.Author = of.Author
	shown, err := c.shown().Text(tx)
	if err != nil {
		return err
	}
	c.Command, c.Matched, c.MessageID = shown.Text, redact.Text(c.shown().matched), shown.ID
	c.Dir, err = store.Value[string](tx, "SELECT dir FROM place WHERE id = ?", c.shown().place)
	if err != nil {
		return err
	}
	if c.last.verdict.Failed() {
		last, err := c.last.Text(tx)
		if err != nil {
			return err
		}
		c.LastError = failure.Headline(last.Output)
	}
	return nil
}
