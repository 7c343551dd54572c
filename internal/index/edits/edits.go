// Package edits owns the judgement of which lines a call wrote in which file, and its record in the
// store (stored.go). The record holds fingerprints and no text. They are made after redaction, so
// they tell nothing of a secret.
package edits

import (
	"slices"
	"strings"

	"lore/internal/system/project"
	"lore/internal/text/diff"
	"lore/internal/text/lineprint"
	"lore/internal/text/redact"
	"lore/internal/text/shell"
	"lore/internal/transcript"
)

// Version rises whenever the same call would give other fingerprints.
const Version = 1

// Written is the lines that a call changed in one file.
type Written struct {
	Path  string
	Lines []byte // an encoded [lineprint.Edit]
}

// A Builder gathers what one call wrote. A call may name a file more than once.
type Builder struct {
	paths []string
	edits map[string]*lineprint.Edit
}

func (b *Builder) editOf(path string, basis lineprint.Basis) *lineprint.Edit {
	if b.edits == nil {
		b.edits = map[string]*lineprint.Edit{}
	}
	if b.edits[path] == nil {
		b.paths, b.edits[path] = append(b.paths, path), &lineprint.Edit{Basis: basis}
	}
	return b.edits[path]
}

// Written returns the files in which a line that counts was changed.
func (b *Builder) Written() (all []Written) {
	for _, path := range b.paths {
		if edit := b.edits[path]; !edit.IsEmpty() {
			all = append(all, Written{path, edit.Encode()})
		}
	}
	return all
}

// MayHaveWritten reports whether a call can have changed files. Some agents record no results, and a
// script that failed may have written a file first.
func MayHaveWritten(call *transcript.Call) bool {
	switch call.Action {
	case transcript.Shell:
		return call.Outcome != transcript.Refused
	case transcript.Edit, transcript.Write:
		return call.Outcome == transcript.Succeeded || call.Outcome == transcript.Pending
	default:
		return false
	}
}

// AddTouch adds a change as the transcript has it, with its Changes redacted. The client's own record
// comes before the call's input: it has whole lines, every occurrence, and what a write replaced.
func (b *Builder) AddTouch(path string, touch *transcript.FileTouch) {
	switch {
	case len(touch.Changes) == 0:
	case len(touch.Hunks) > 0:
		edit := b.editOf(path, lineprint.ClientRecord)
		for _, hunk := range touch.Hunks {
			before, after := diff.Sides(hunk.Lines)
			edit.ReplaceLines(redact.Text(before), redact.Text(after))
		}
	case touch.Old.Known && touch.New.Known:
		b.editOf(path, lineprint.ClientRecord).ReplaceLines(redact.Text(touch.Old.Text), redact.Text(touch.New.Text))
	case touch.Old.Known && touch.Action == transcript.Write:
		b.editOf(path, lineprint.ClientRecord).ReplaceLines(redact.Text(touch.Old.Text), touch.Changes[0].After)
	default:
		edit := b.editOf(path, lineprint.CallInput)
		edit.IsBlind = touch.Action == transcript.Write && !touch.Creates
		for _, change := range touch.Changes {
			if change.Match == transcript.Once || change.Match == transcript.Everywhere {
				edit.ReplaceText(change.Before, change.After)
			} else {
				edit.ReplaceLines(change.Before, change.After)
			}
		}
	}
}

// AddStoredDiff adds what is left of a change whose transcript is gone.
func (b *Builder) AddStoredDiff(path string, action transcript.Action, shown string) {
	edit := b.editOf(path, lineprint.StoredDiff)
	edit.IsBlind = action == transcript.Write
	for stretch := range strings.SplitSeq(shown, diff.Separator) {
		parts := strings.Split(stretch, diff.CutMark)
		for i, part := range parts {
			// A cut falls within a line, so the lines on each side of it are not whole.
			lines := strings.Split(part, "\n")
			if i > 0 {
				lines = lines[1:]
			}
			if i < len(parts)-1 && len(lines) > 0 {
				lines = lines[:len(lines)-1]
			}
			edit.ReplaceLines(diff.Sides(lines))
		}
	}
}

// AddScript adds the here-documents that a redacted shell script, run in dir, puts into files.
func (b *Builder) AddScript(dir, script string) {
	if !strings.Contains(script, "<<") || !strings.Contains(script, ">") && !strings.Contains(script, "tee ") {
		return // as nearly all do not, and parsing is dear
	}
	for _, command := range shell.Locate(script) {
		name, appends := fileWrittenBy(command)
		path := shell.Enter(command.Dir, name)
		if path == shell.Unknown || strings.HasPrefix(path, "/dev/") {
			continue
		}
		if !strings.HasPrefix(path, "~") {
			path = project.Join(project.Clean(dir), path)
		}
		edit := b.editOf(path, lineprint.CallInput)
		edit.IsBlind = edit.IsBlind || !appends
		edit.ReplaceLines("", command.Input)
	}
}

// fileWrittenBy returns the file that a command copies its here-document to, if any.
func fileWrittenBy(c shell.Located) (name string, appends bool) {
	operand := slices.IndexFunc(c.Args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	switch {
	case c.Input == "":
	case c.Program == "cat" && operand < 0:
		return c.Output, c.Appends
	case c.Program == "tee" && operand >= 0:
		return c.Args[operand], slices.Contains(c.Args, "-a")
	}
	return "", false
}
