package web

import (
	"errors"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"lore/internal/answer/blame"
	"lore/internal/answer/deadend"
	"lore/internal/answer/revision"
	"lore/internal/frontend/markup"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/request"
	"lore/internal/service"
)

// A linesPage is a file's lines, with their history in the margin.
type linesPage struct {
	fileHead
	Problem string // why the lines cannot be shown

	Blame    *blame.Blame
	Passages []marginPassage
}

type marginPassage struct {
	present.Passage
	Commit  string
	Request string
	Colour  int // of its session
	Code    []numberedLine
	Told    *toldLines // if the chosen lines begin here
}

type numberedLine struct {
	Number   int
	Code     template.HTML
	IsChosen bool
}

// toldLines is all that is known of the chosen lines.
type toldLines struct {
	Start, End int
	Lines      string // their range, as it is typed
	Passages   []toldPassage
	DeadEnds   []toldDeadEnd
}

type toldPassage struct {
	present.Passage
	Commit        string
	Request       []present.RequestPart
	IsSameRequest bool // as the passage before
	Replaced      template.HTML
}

type toldDeadEnd struct {
	*deadend.DeadEnd
	Tried []template.HTML // the diff of each change
}

func (v *visit) fileLines() error {
	named, err := v.findChangedFile()
	if err != nil {
		return err
	}
	chosen, err := v.chosenLines()
	if err != nil {
		return err
	}
	p := &linesPage{fileHead: v.headFile(named, "Lines")}
	v.Page = p
	listing, err := v.snapshot.ListBlame(p.File.FullPath(), chosen)
	if _, ok := errors.AsType[blame.NoLineError](err); ok || errors.Is(err, revision.ErrNoFile) {
		return notFound(err)
	}
	p.Problem = whyNoLines(listing, err)
	if p.Problem != "" {
		return nil
	}
	for _, warning := range listing.Whole.Warnings {
		v.warn(warning)
	}
	p.Blame, p.Passages = listing.Whole, marginOf(listing)
	return nil
}

// whyNoLines is "" if the lines can be shown. Otherwise the page says why not, and keeps its other tabs.
func whyNoLines(listing *blame.Listing, err error) string {
	if err != nil { // it may have become a folder, or too large
		return "Its lines cannot be shown: " + err.Error() + "."
	}
	if isOnDisk := listing.Whole.RecordedAt == 0; isOnDisk && listing.Whole.Traced == 0 { // so it is no session's work
		return "No recorded call wrote any line of this file as it now stands."
	}
	return ""
}

func (v *visit) chosenLines() (blame.Range, error) {
	typed := strings.TrimSpace(v.Params.Get("lines"))
	if typed == "" {
		return blame.Range{}, nil
	}
	lines, ok := blame.ParseRange(typed)
	if !ok {
		return lines, service.UsageError{Err: fmt.Errorf("%q is no range of lines; write one as 12 or 12-20, counting from 1", typed)}
	}
	return lines, nil
}

func marginOf(listing *blame.Listing) (passages []marginPassage) {
	const colours = 6
	whole := listing.Whole
	code := markup.Lines(strings.Join(whole.Text, "\n")+"\n", whole.Path)
	var chosen present.Passage
	if listing.Chosen != nil {
		runs := listing.Chosen.Runs
		chosen.Start, chosen.End = runs[0].Start, runs[len(runs)-1].End
	}
	var sessions []string
	for _, passage := range present.Passages(whole) {
		p := marginPassage{Passage: passage, Commit: passage.CommitLabel(whole)}
		if passage.Author != nil {
			if !slices.Contains(sessions, passage.ShortID) {
				sessions = append(sessions, passage.ShortID)
			}
			p.Request, p.Colour = marginRequest(passage), slices.Index(sessions, passage.ShortID)%colours
		}
		for number := passage.Start; number <= passage.End; number++ {
			p.Code = append(p.Code, numberedLine{number, code[number-1], chosen.Start <= number && number <= chosen.End})
			if number == chosen.Start {
				p.Told = tellLines(listing.Chosen, chosen)
			}
		}
		passages = append(passages, p)
	}
	return passages
}

// marginRequest skips a "yes" for what it agreed to, since the margin may have room for only a few words.
func marginRequest(p present.Passage) string {
	const longest = 200
	if p.Reason != nil && p.Reason.Kind == request.Acceptance {
		return terminal.Truncate("Agreed to: "+p.Reason.Accepted.Text, longest)
	}
	return terminal.Truncate(*p.Prompt, longest)
}

func tellLines(b *blame.Blame, chosen present.Passage) *toldLines {
	told := &toldLines{Start: chosen.Start, End: chosen.End, Lines: chosen.Lines()}
	lastRequest := ""
	for _, passage := range present.Passages(b) {
		p := toldPassage{Passage: passage, Commit: passage.CommitLabel(b)}
		if passage.Author != nil {
			p.IsSameRequest, lastRequest = passage.RequestKey() == lastRequest, passage.RequestKey()
			p.Request = present.RequestParts(passage.RequestBesideWhy(), passage.Whose)
			for i, part := range p.Request {
				p.Request[i].Text = terminal.Truncate(part.Text, 3*part.Room)
			}
			if len(passage.Replaced) > 0 {
				p.Replaced = markup.Diff("-"+strings.Join(passage.Replaced, "\n-"), b.Path)
			}
		}
		told.Passages = append(told.Passages, p)
	}
	for _, d := range b.DeadEnds {
		end := toldDeadEnd{DeadEnd: d}
		for _, change := range d.Changes {
			end.Tried = append(end.Tried, markup.Diff(change.Diff, change.Path))
		}
		told.DeadEnds = append(told.DeadEnds, end)
	}
	return told
}
