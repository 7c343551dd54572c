package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"lore/internal/service"
	"lore/internal/text/redact"
	"lore/internal/written/tome"
)

type tomesInput struct {
	Action    string   `json:"action"`
	Name      string   `json:"name,omitempty" jsonschema:"the tome; needed except for list"`
	Content   string   `json:"content,omitempty" jsonschema:"for write"`
	Type      string   `json:"type,omitempty" jsonschema:"write: default progress. show: only this"`
	Tags      []string `json:"tags,omitempty" jsonschema:"write: its tags. show: any of these"`
	Last      int      `json:"last,omitempty" jsonschema:"show: only the newest N"`
	Directory string   `json:"directory,omitempty" jsonschema:"default this project"`
	paging
}

func tomesChoices() choices {
	return choices{"action": {"list", "show", "tags", "write", "create"}, "type": tome.Types()}
}

func tomesTool(_ context.Context, call *service.Call, in tomesInput) (string, error) {
	if in.Name == "" && in.Action != "list" {
		return "", errors.New("name is missing; list shows the tomes")
	}
	shelf, err := findShelf(call, in.Directory)
	if err != nil {
		return "", err
	}
	switch in.Action {
	case "list":
		return listTomes(call, shelf, in.paging)
	case "create":
		return createTome(shelf, in.Name)
	case "write":
		return writeEntry(call, shelf, in.Name, tome.Entry{Type: in.Type, Content: in.Content, Tags: in.Tags})
	}
	if in.Action == "tags" {
		tags, err := shelf.Tags(in.Name)
		if err != nil {
			return "", err
		}
		return in.quote(redact.Text(describeTags(tags)), "")
	}
	entries, err := shelf.Entries(in.Name, tome.Filter{Types: strings.Fields(in.Type), Tags: in.Tags, Last: in.Last})
	if err != nil {
		return "", err
	}
	return in.quote(redact.Text(describeEntries(entries)), "")
}

// folder returns the directory that a call names, or the server's own.
func folder(call *service.Call, directory string) (string, error) {
	if directory == "" {
		return call.WorkDir()
	}
	dir := call.Config().AbsPath(directory)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a directory; give the project's absolute path", directory)
	}
	return dir, nil
}

func findShelf(call *service.Call, directory string) (tome.Shelf, error) {
	dir, err := folder(call, directory)
	if err != nil {
		return tome.Shelf{}, err
	}
	shelf, err := tome.Find(dir)
	if err != nil {
		return shelf, err
	}
	if err := shelf.SetUpMerging(); err != nil {
		call.Warn("git may not merge these tomes; run lore init --shared: " + err.Error())
	}
	return shelf, nil
}

func listTomes(call *service.Call, shelf tome.Shelf, page paging) (string, error) {
	tomes, damaged, err := shelf.List()
	if err != nil {
		return "", err
	}
	for _, problem := range damaged {
		call.Warn(problem.Error())
	}
	if len(tomes) == 0 {
		return "No tomes.", nil
	}
	var text strings.Builder
	for _, t := range tomes {
		fmt.Fprintf(&text, "%s (%d entries)\n", t.Name, t.Entries)
	}
	return page.quote(text.String(), "")
}

func createTome(shelf tome.Shelf, name string) (string, error) {
	stored, err := shelf.Create(name)
	return "Created tome: " + stored, err
}

func writeEntry(call *service.Call, shelf tome.Shelf, name string, entry tome.Entry) (string, error) {
	if short := shelf.ShortName(name); short != "" {
		call.Warn(fmt.Sprintf("no tome is named %s, so this is the one named %s", name, short))
	}
	err := shelf.Write(name, &entry)
	if redact.Text(entry.Content) != entry.Content {
		call.Warn("that entry has what looks like a secret, and was written as it is")
	}
	return fmt.Sprintf("Entry appended to %s [%s]", name, entry.Type), err
}

func describeEntries(entries []*tome.Entry) string {
	lines := make([]string, len(entries))
	for i, e := range entries {
		lines[i] = fmt.Sprintf("[%s] %s — %s%s", e.Type, e.Timestamp, e.Content, when(len(e.Tags) > 0, " #"+strings.Join(e.Tags, " #")))
	}
	return cmp.Or(strings.Join(lines, "\n\n"), "No entries found.")
}

func describeTags(tags []string) string {
	return cmp.Or(strings.Join(tags, ", "), "No tags in this tome.")
}
