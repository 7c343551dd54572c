package service

import (
	"errors"

	"lore/internal/index/note"
	"lore/internal/index/scope"
	"lore/internal/written/tome"
)

// A Hint is something that the user can give or do next, which each front end spells its own way:
// the command line as a flag or a command, MCP as a tool or its argument.
type Hint struct {
	Kind HintKind

	Session, Message string // for ReadAround
}

// A HintKind says what a [Hint] leads to.
type HintKind int

// The kinds. The comments give the command line's words, to show the grammar that each must fit.
const (
	ShowAllRows   HintKind = iota // --limit 0 shows all
	ShowWholeText                 // with --full
	ShowAllSteps                  // lore fixes --full shows more
	ReadAround                    // lore session show ID --around MESSAGE
	ListProblems                  // --problems lists them
	ListSessions                  // lore session list shows them
	ListNotes                     // lore remember list shows them
	ListTomes                     // lore list shows them, and lore create makes one
	SinceOption                   // --since
	UntilOption                   // --until

	// HintKinds is how many there are.
	HintKinds
)

// A Wording spells a hint for one front end. It returns "" for advice that its user cannot follow.
type Wording func(Hint) string

// A UsageError is the error of a request that makes no sense, whatever is stored.
type UsageError struct{ Err error }

func (e UsageError) Error() string { return e.Err.Error() }

func (e UsageError) Unwrap() error { return e.Err }

// Explain returns an error's text with what to do next, in a front end's words.
func Explain(err error, word Wording) string {
	if bad, ok := errors.AsType[*scope.PeriodError](err); ok {
		return bad.Describe(word(Hint{Kind: SinceOption}), word(Hint{Kind: UntilOption}))
	}
	hint, ok := hintFor(err)
	if !ok || word(hint) == "" {
		return err.Error()
	}
	return err.Error() + "; " + word(hint)
}

func hintFor(err error) (Hint, bool) {
	if _, ok := errors.AsType[scope.UnknownSessionError](err); ok {
		return Hint{Kind: ListSessions}, true
	}
	switch {
	case errors.Is(err, note.ErrUnknown):
		return Hint{Kind: ListNotes}, true
	case errors.Is(err, tome.ErrNotFound):
		return Hint{Kind: ListTomes}, true
	}
	return Hint{}, false
}
