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
	"unicode/utf8"

	"lore/internal/answer/search"
	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/fulltext"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/failure"
	"lore/internal/text/shell"
	"lore/internal/text/words"
	"lore/internal/transcript"
)

// A Command is the runs of one command line.
type Command struct {
	Command  string `json:"command"`
	Passes   int    `json:"passes"`
	Failures int    `json:"failures"`
	Unknown  int    `json:"unknown"` // its exit code was hidden, or never recorded

	LastSuccess scope.Instant `json:"last_success"`
	LastRun     scope.Instant `json:"last_run"`
	LastError   string        `json:"last_error,omitempty"` // if its last run failed

	// These are of its last success or, with none, its last run.
	Dir         string `json:"cwd"`
	Project     string `json:"project"`
	ProjectPath string `json:"project_path"`
	SessionID   string `json:"session_id"`
	ShortID     string `json:"short_id"`
	MessageID   string `json:"message_id"`

	passed, last run
}

type run struct {
	activity.Ref
	session, place, at int64
	outcome            transcript.Outcome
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

// Find returns the commands that have every word of a query: those that passed, the most often
// first; then those that may have.
func Find(tx *store.Tx, in *scope.Scope, query string, limit top.Limit) (*Commands, error) {
	if err := Check(query); err != nil {
		return nil, err
	}
	byInput, err := tally(tx, in, query)
	if err != nil {
		return nil, err
	}
	var found []*Command
	wanted := strings.Fields(strings.ToLower(query))
	// In the order stored, so that each page is read once.
	for _, c := range slices.SortedFunc(maps.Values(byInput), func(a, b *Command) int {
		return cmp.Or(cmp.Compare(a.last.Source, b.last.Source), cmp.Compare(a.last.Seq, b.last.Seq))
	}) {
		if c.Command, err = c.last.Command(tx); err != nil {
			return nil, err
		}
		if runsIt, isHidden := runs(c.Command, wanted); runsIt {
			found = append(found, c)
			if isHidden {
				c.Unknown, c.Passes, c.Failures, c.LastSuccess, c.last.outcome = c.Unknown+c.Passes+c.Failures, 0, 0, 0, transcript.Pending
			}
		}
	}
	list := top.Of(found, limit, func(a, b *Command) int {
		return cmp.Or(cmp.Compare(b.Passes, a.Passes), cmp.Compare(b.LastSuccess, a.LastSuccess), cmp.Compare(b.Unknown, a.Unknown),
			cmp.Compare(b.LastRun, a.LastRun), strings.Compare(a.Command, b.Command))
	})
	return &Commands{in.Describe(), list.Items, list.LeftOut}, describe(tx, list.Items)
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
	moments, docOf := map[moment]bool{}, index.InOrder()
	for _, p := range all {
		if doc := docOf(p.Doc); transcript.Type(doc.Type) == transcript.Tool {
			moments[moment{int64(doc.Session), doc.Time}] = true
		}
	}
	return moments, index.Err()
}

func tally(tx *store.Tx, in *scope.Scope, query string) (map[uint32]*Command, error) {
	moments, err := mentions(tx, query)
	if err != nil {
		return nil, err
	}
	sessions, byInput := map[int64]bool{}, map[uint32]*Command{}
	for m := range moments {
		sessions[m.session] = true
	}
	return byInput, activity.Each(tx, in.Only(slices.Collect(maps.Keys(sessions))), func(s *activity.Session) {
		for step := range s.Calls() {
			if step.Action != transcript.Shell || step.Outcome == transcript.Refused || !moments[moment{s.Row, step.Time}] {
				continue
			}
			if byInput[step.Input] == nil {
				byInput[step.Input] = &Command{}
			}
			byInput[step.Input].add(run{step.Ref(), s.Row, step.Place, step.Time, step.Outcome}, step.Tool == transcript.UserShell)
		}
	})
}

func (c *Command) add(r run, isUsers bool) {
	if r.at >= c.last.at {
		c.last, c.LastRun = r, scope.Instant(r.at)
	}
	switch {
	case r.outcome == transcript.Failed:
		c.Failures++
	case r.outcome != transcript.Succeeded || isUsers:
		c.Unknown++
	default:
		c.Passes++
		if r.at >= c.passed.at {
			c.passed, c.LastSuccess = r, scope.Instant(r.at)
		}
	}
}

// runs reports whether a script has all the words, and the first in something that it runs: a
// grep for pytest is no run of it.
func runs(script string, wanted []string) (runsIt, isHidden bool) {
	script = strings.ToLower(script)
	if slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(script, word) }) {
		return false, false
	}
	first := strings.Trim(wanted[0], `"'`)
	for _, part := range shell.Parts(script) {
		if (!runsIt || part.IsHidden && !isHidden) && strings.Contains(part.Text, first) && isRunOf(part, first) {
			runsIt, isHidden = true, isHidden || part.IsHidden
		}
	}
	return runsIt, isHidden
}

func isRunOf(part shell.Part, word string) bool {
	if part.Program == word || part.Program == "git" && len(part.Args) > 0 && part.Args[0] == word {
		return true
	}
	return names(part.Text, word) && !part.OnlyTidies()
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
	shown, err := c.shown().Text(tx)
	if err != nil {
		return err
	}
	c.Command, c.MessageID = shown.Text, shown.ID
	c.Dir, err = store.Value[string](tx, "SELECT dir FROM place WHERE id = ?", c.shown().place)
	if err != nil {
		return err
	}
	if c.last.outcome == transcript.Failed {
		last, err := c.last.Text(tx)
		if err != nil {
			return err
		}
		c.LastError = failure.Headline(last.Output)
	}
	return nil
}

// names reports whether text has word other than as a file's extension or the start of a longer
// word: go is not in gofmt -w a.go.
func names(text, word string) bool {
	for at := 0; ; at++ {
		i := strings.Index(text[at:], word)
		if i < 0 || word == "" {
			return i >= 0
		}
		at += i
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at+len(word):])
		if before != '.' && !isPlainLetter(before) && !isPlainLetter(after) {
			return true
		}
	}
}

// isPlainLetter leaves out the scripts that put no space between words.
func isPlainLetter(r rune) bool { return 'a' <= r && r <= 'z' }
