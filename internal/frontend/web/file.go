package web

import (
	"errors"
	"fmt"
	"path"

	"lore/internal/answer/graph"
	"lore/internal/answer/top"
	"lore/internal/frontend/render"
	"lore/internal/frontend/terminal"
	"lore/internal/index/activity"
	"lore/internal/text/shell"
)

// A file has three tabs, and each is a page that does only its own work: its history is here, and the
// others are in file_lines.go and file_versions.go.

// A fileHead is what the tabs share.
type fileHead struct {
	File *activity.File
	Tabs []fileTab
}

type fileTab struct {
	Label, URL string
	IsCurrent  bool
}

// findFile looks up the request's path among those that transcripts name. All that a tab reads is
// found by the recorded path, and never by the request's.
func (v *visit) findFile() (*graph.Named, error) {
	name := v.Params.Get("path")
	if name == "" {
		return nil, notFound(errors.New("no file is named"))
	}
	named, err := graph.FindNamed(v.tx, v.in, name)
	if err != nil {
		return nil, err
	}
	if len(named.Files) == 0 {
		return nil, notFound(fmt.Errorf("no session read or changed %s", name))
	}
	return named, nil
}

// findChangedFile is for the tabs that show content. What an agent only read is not theirs to show.
func (v *visit) findChangedFile() (*graph.Named, error) {
	named, err := v.findFile()
	switch {
	case err != nil:
		return nil, err
	case named.IsAmbiguous():
		return nil, redirection(v.Link("/file", "path", v.Params.Get("path"))) // which lists them
	case !named.WasChanged:
		return nil, notFound(fmt.Errorf("no session changed %s, so lore shows nothing of what it holds", named.Files[0].FullPath()))
	}
	return named, nil
}

// headFile gives the page its title, and returns its head with one tab as the current.
func (v *visit) headFile(named *graph.Named, current string) fileHead {
	head := fileHead{File: named.Files[0]}
	v.Title = path.Base(head.File.Path)
	if !named.WasChanged {
		return head
	}
	for _, tab := range []option{{"/file", "History"}, {"/file/lines", "Lines"}, {"/file/versions", "Versions"}} {
		head.Tabs = append(head.Tabs, fileTab{tab.Label, v.Link(tab.Value, "path", head.File.FullPath()), tab.Label == current})
	}
	return head
}

// fileCommand is a command of lore's on a file, to be copied.
func (v *visit) fileCommand(verb string, file *activity.File) string {
	return render.Program(v.call.Context().Demo) + " " + verb + " " + shell.Quote(file.FullPath())
}

type filePage struct {
	Candidates top.List[*activity.File] // if the name fits several, there is nothing else

	fileHead
	Edits, Reads, Sessions int
	Stories                []*fileStory
	Neighbours             ranking
	More                   string
}

// A fileStory is one session's changes to a file, by day and then by the prompt that led to them.
type fileStory struct {
	*graph.FileSession
	Days []*dayChanges
}

type dayChanges struct {
	Day     string
	Prompts []*promptChanges
}

type promptChanges struct {
	Prompt, PromptID string
	Changes          []*graph.Change
}

func (v *visit) file() error {
	const step, neighbours, candidates = 20, 12, 100
	named, err := v.findFile()
	if err != nil {
		return err
	}
	if named.IsAmbiguous() {
		v.Title, v.Page = "Which file?", &filePage{Candidates: top.First(named.Files, candidates)}
		return nil
	}
	limit := v.limit(step)
	history, with, err := named.Describe(v.tx, v.in, limit, neighbours)
	if err != nil {
		return err
	}
	p := &filePage{
		fileHead: v.headFile(named, "History"), Edits: history.Edits, Reads: history.Reads, Sessions: with.Sessions,
		Neighbours: v.neighbourRanking(with.Neighbours.Items), More: v.more(limit, history.Sessions.LeftOut),
	}
	for _, session := range history.Sessions.Items {
		p.Stories = append(p.Stories, v.fileStory(session))
	}
	v.Page = p
	return nil
}

// fileStory repeats a prompt on each day that its work went on into.
func (v *visit) fileStory(session *graph.FileSession) *fileStory {
	story := &fileStory{FileSession: session}
	var day *dayChanges
	var prompt *promptChanges
	for i, change := range session.Changes {
		if date := v.Day(change.Timestamp); day == nil || day.Day != date {
			day, prompt = &dayChanges{Day: date}, nil
			story.Days = append(story.Days, day)
		}
		if prompt == nil || change.PromptID != prompt.PromptID || change.Prompt != session.Changes[i-1].Prompt {
			prompt = &promptChanges{Prompt: terminal.Truncate(change.Prompt, 300), PromptID: change.PromptID}
			day.Prompts = append(day.Prompts, prompt)
		}
		prompt.Changes = append(prompt.Changes, change)
	}
	return story
}

func (v *visit) neighbourRanking(neighbours []*graph.Neighbour) ranking {
	var rows []rankedRow
	for _, n := range neighbours {
		folder := path.Dir(n.Path)
		if folder == "." {
			folder = ""
		}
		rows = append(rows, rankedRow{Label: path.Base(n.Path), Detail: folder, URL: v.FileURL(n.File), value: n.Sessions})
	}
	return newRanking("Touched with it", "sessions", rows)
}
