package mcp

import (
	"context"
	"encoding/json"

	"lore/internal/service"
	"lore/internal/written/tome"
)

// The tomes tool's seven tools, with its names, parameters and results.

type inDirectory struct {
	Directory string `json:"directory" jsonschema:"the project's absolute path"`
}

func (in inDirectory) directory() string { return in.Directory }

type inTome struct {
	inDirectory
	Name string `json:"name" jsonschema:"the tome's name"`
}

type writeInput struct {
	inTome
	Content string   `json:"content"`
	Type    string   `json:"type,omitempty" jsonschema:"default progress"`
	Tags    []string `json:"tags,omitempty"`
}

type showInput struct {
	inTome
	Types []string `json:"types,omitempty" jsonschema:"any of progress, decision, pattern, mistake, reference, question"`
	Tags  []string `json:"tags,omitempty" jsonschema:"any of these"`
	Since string   `json:"since,omitempty" jsonschema:"an ISO date or time, inclusive"`
	Last  int      `json:"last,omitempty" jsonschema:"only the last N of those"`
}

func onShelf[In interface{ directory() string }](run func(*service.Call, tome.Shelf, In) (string, error)) handler[In, string] {
	return func(_ context.Context, call *service.Call, in In) (string, error) {
		shelf, err := findShelf(call, in.directory())
		if err != nil {
			return "", err
		}
		return run(call, shelf, in)
	}
}

func (s *server) addTomesTools() {
	addText(s, tool{name: "init", access: adds, about: "Start tomes in a project: make .lore/ and add it to .gitignore."},
		func(_ context.Context, call *service.Call, in inDirectory) (string, error) {
			dir, err := folder(call, in.Directory)
			if err != nil {
				return "", err
			}
			_, err = tome.Init(dir, false)
			return "Initialized .lore/ in " + in.Directory, err
		})
	addText(s, tool{name: "list", access: reads, about: "List a project's tomes, with their numbers of entries."},
		onShelf(func(_ *service.Call, shelf tome.Shelf, _ inDirectory) (string, error) {
			tomes, _, err := shelf.List()
			if err != nil {
				return "", err
			}
			text, err := json.MarshalIndent(tomes, "", "  ")
			return string(text), err
		}))
	addText(s, tool{name: "create", access: adds, about: "Create an empty tome."},
		onShelf(func(_ *service.Call, shelf tome.Shelf, in inTome) (string, error) { return createTome(shelf, in.Name) }))
	addText(s, tool{name: "write", access: adds, about: "Add an entry to a tome.", choices: choices{"type": tome.Types()}},
		onShelf(func(call *service.Call, shelf tome.Shelf, in writeInput) (string, error) {
			return writeEntry(call, shelf, in.Name, tome.Entry{Type: in.Type, Content: in.Content, Tags: in.Tags})
		}))
	addText(s, tool{name: "show", access: reads, about: "Show a tome's entries, oldest first. " + quoting},
		onShelf(func(_ *service.Call, shelf tome.Shelf, in showInput) (string, error) {
			entries, err := shelf.Entries(in.Name, tome.Filter{Types: in.Types, Tags: in.Tags, SinceText: in.Since, Last: in.Last})
			return describeEntries(entries), err
		}))
	addText(s, tool{name: "tags", access: reads, about: "List a tome's tags."},
		onShelf(func(_ *service.Call, shelf tome.Shelf, in inTome) (string, error) {
			tags, err := shelf.Tags(in.Name)
			return describeTags(tags), err
		}))
	addText(s, tool{name: "delete", access: deletes, about: "Delete a tome and all its entries."},
		onShelf(func(_ *service.Call, shelf tome.Shelf, in inTome) (string, error) {
			return "Deleted: " + in.Name, shelf.Delete(in.Name)
		}))
}
