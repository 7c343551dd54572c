package web

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"lore/internal/answer/blame"
	"lore/internal/answer/graph"
	"lore/internal/answer/top"
	"lore/internal/frontend/present"
	"lore/internal/frontend/render"
	"lore/internal/frontend/terminal"
	"lore/internal/index/activity"
	"lore/internal/index/request"
	"lore/internal/service"
	"lore/internal/text/shell"
)

type filePage struct {
	File *activity.File
	*graph.FileHistory
	Annotated  *annotatedFile
	Stories    []fileStory
	Neighbours ranking
	More       string
	Versions   string // the command that lists them
}

// A fileStory is one session's changes to a file, under the prompts that led to them.
type fileStory struct {
	*graph.FileSession
	Prompts []promptChanges
}

type promptChanges struct {
	Prompt, PromptID string
	Changes          []*graph.Change
}

func (v *visit) file() (err error) {
	const step, most, neighbours = 20, 500, 12
	name, limit := v.Params.Get("path"), max(1, v.number("limit", step, most))
	if name == "" {
		return notFound(errors.New("no file is named"))
	}
	p := &filePage{}
	var with *graph.Cooccurrence
	if p.FileHistory, with, err = graph.DescribeFile(v.tx, v.in, name, top.Limit(limit), neighbours); err != nil {
		return err
	}
	if len(p.Files.Items) == 0 {
		return notFound(fmt.Errorf("no session read or changed %s", name))
	}
	for _, s := range p.Sessions.Items {
		story := fileStory{FileSession: s}
		for i, change := range s.Changes {
			if i == 0 || change.PromptID != s.Changes[i-1].PromptID || change.Prompt != s.Changes[i-1].Prompt {
				story.Prompts = append(story.Prompts, promptChanges{Prompt: terminal.Truncate(change.Prompt, 300), PromptID: change.PromptID})
			}
			last := &story.Prompts[len(story.Prompts)-1]
			last.Changes = append(last.Changes, change)
		}
		p.Stories = append(p.Stories, story)
	}
	var rows []rankedRow
	for _, n := range with.Neighbours.Items {
		rows = append(rows, rankedRow{Label: path.Base(n.Path), Detail: strings.TrimPrefix(path.Dir(n.Path), "."), URL: v.FileURL(n.File), value: n.Sessions})
	}
	if p.Sessions.LeftOut > 0 && limit < most {
		p.More = v.Again("limit", strconv.Itoa(2*limit))
	}
	p.File, p.Neighbours = p.Files.Items[0], newRanking("Touched with it", "sessions", rows)
	if p.Edits > 0 {
		p.Annotated = v.annotate(p.File)
	}
	v.Page, v.Title, p.Versions = p, path.Base(p.File.Path), "lore file versions "+shell.Quote(p.File.FullPath())
	return nil
}

// An annotatedFile is a file's lines, with their history in the margin.
type annotatedFile struct {
	*blame.Blame
	Passages []annotatedLines
	Command  string // that tells more of a line
}

type annotatedLines struct {
	present.Passage
	Commit  string
	Request string
	Colour  int // of its session
	Code    []numberedLine
}

type numberedLine struct {
	Number int
	Text   string
}

// annotate returns nil for a file that has no line of a session's. What an agent only read is not the
// page's to show.
func (v *visit) annotate(file *activity.File) *annotatedFile {
	b, err := service.Blame(file.FullPath()).From(v.snapshot, top.All)
	if err != nil {
		v.warn("its lines cannot be shown: " + err.Error())
		return nil
	}
	if b.Traced == 0 {
		return nil
	}
	annotated := &annotatedFile{Blame: b, Command: render.Program(v.call.Context().Demo) + " blame " + shell.Quote(file.Path+":LINE")}
	const colours = 6
	var sessions []string
	for _, passage := range present.Passages(b) {
		lines := annotatedLines{Passage: passage, Commit: passage.CommitLabel(b)}
		if passage.Author != nil {
			lines.Request = terminal.Truncate(*passage.Prompt, 400)
			if passage.Reason != nil && passage.Reason.Kind == request.Acceptance { // the margin may have room for only a few words
				lines.Request = terminal.Truncate(passage.Reason.Accepted.Text, 400)
			}
			if !slices.Contains(sessions, passage.ShortID) {
				sessions = append(sessions, passage.ShortID)
			}
			lines.Colour = slices.Index(sessions, passage.ShortID) % colours
		}
		for number := passage.Start; number <= passage.End; number++ {
			lines.Code = append(lines.Code, numberedLine{number, b.Text[number-1]})
		}
		annotated.Passages = append(annotated.Passages, lines)
	}
	return annotated
}
