package deadend

import (
	"fmt"
	"path"
	"strings"
	"time"

	"lore/internal/index/activity"
	"lore/internal/text/diff"
	"lore/internal/text/markdown"
	"lore/internal/text/shell"
	"lore/internal/text/visible"
	"lore/internal/written/vault"
)

// Draft returns a vault note for somebody to finish. Its texts were redacted as they were read.
func (d *DeadEnd) Draft(title string, zone *time.Location) vault.Draft {
	var body strings.Builder
	// Indented, no line of it can be taken for a heading, or end its block.
	quote := func(text string) {
		fmt.Fprintf(&body, "\n    %s\n\n", strings.ReplaceAll(visible.Text(strings.TrimSpace(text)), "\n", "\n    "))
	}
	if d.Goal != "" {
		body.WriteString("## Goal\nThe prompt was:\n")
		quote(d.Goal)
	}
	body.WriteString("## What was tried\n")
	for _, c := range d.Changes {
		fmt.Fprintf(&body, "A change to %s, later undone:\n", markdown.Code(c.Path))
		quote("@@\n" + c.Diff)
	}
	body.WriteString("## Why it failed\n")
	switch d.Cause {
	case Revert:
		body.WriteString("It was reverted, in " + markdown.Code(d.Commit) + ":\n")
		quote(d.Error)
	case Failure:
		body.WriteString("This failed:\n")
		quote("$ " + d.Command + "\n" + d.Error)
	case Objection:
		body.WriteString(markdown.Line(d.Or("The user")) + " objected:\n")
		quote(d.Error)
	}
	command := "lore session show " + shell.Quote(d.SessionID) + " --around " + shell.Quote(d.MessageID)
	fmt.Fprintf(&body, "## Related\nFrom %s: %s\n", markdown.Line(d.Project), markdown.Code(command))
	if title == "" {
		title = activity.Start(oneLine(diff.Parse(d.Changes[0].Diff).Gist()), 70) + " in " + oneLine(path.Base(d.Changes[0].Path))
		if markdown.Prose(title) != title { // it becomes a heading, and the code in it may be HTML
			title = markdown.Code(title)
		}
	}
	fields := map[string]string{"project": d.Project}
	if d.Timestamp != 0 {
		fields["tried"] = d.Timestamp.In(zone).Format(time.DateOnly)
	}
	return vault.Draft{Kind: vault.KindNamed("dead-end"), Title: title, Body: body.String(), Fields: fields}
}

func oneLine(text string) string { return visible.Text(strings.Join(strings.Fields(text), " ")) }
